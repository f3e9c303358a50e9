"""What a player may be called."""

import re
import unicodedata

from plyhall._errors import quoted
from plyhall._hall.errors import HallError

MAX_LENGTH = 24
GUEST_PREFIX = "guest-"


def key_of(name: str) -> str:
    """Two names with one key are the same name."""
    return unicodedata.normalize("NFKC", name).casefold()


def check_name(name: str) -> str:
    """A new account's name as it will be stored."""
    name = unicodedata.normalize("NFKC", name)
    if len(name) > MAX_LENGTH or not re.fullmatch(r"[^\W_][\w.-]*", name):
        raise HallError(
            "bad-name",
            f"a name is up to {MAX_LENGTH} letters, digits, _ . and -, and starts with a letter or digit, "
            f"which {quoted(name)} does not fit",
        )
    if key_of(name).startswith(key_of(GUEST_PREFIX)):
        raise HallError("bad-name", f"names that start with {GUEST_PREFIX} are kept for guests")
    return name
