"""What a player may be called.

A name's key says which account it is, and is stored. Its shapes say which new names it blocks; they are never
stored, so newer Unicode data can refuse more names but cannot lock anyone out.
"""

import re
import unicodedata
from functools import cache

from plyhall._errors import quoted
from plyhall._hall.errors import HallError

MAX_LENGTH = 24
GUEST_PREFIX = "guest-"
DELETED_PREFIX = "deleted:"
"""What a deleted account's games are left under. No account's name has a colon."""

# Unicode counts these as letters, but they draw nothing.
_FILLERS = re.compile("[\u115f\u1160]")


def key_of(name: str) -> str:
    """Two names with one key are the same name."""
    return unicodedata.normalize("NFKC", name).casefold()


def as_login(name: str) -> str:
    """A person's name as it is written, `Anna Żuk`, as that of an account."""
    if not re.fullmatch(r"[\w\s.,'’-]*", unicodedata.normalize("NFKC", name)):
        return name  # to be refused as it was typed
    return ".".join(re.sub("['’]", "", name).replace(",", " ").split())


def mentions_of(name: str) -> re.Pattern[str]:
    """Finds a name among other words, in any letter case, and with spaces for its dots."""
    spelt = "[. ]".join(map(re.escape, name.split(".")))
    return re.compile(rf"(?<![\w+-])(?<!\w\.){spelt}(?![\w+-]|\.\w)", re.IGNORECASE)


@cache
def _prototypes() -> dict[int, str]:
    """Each confusable character's stand-in, from Unicode's UTS #39."""
    from confusable_homoglyphs.confusables import confusables_data  # slow to load

    # The library lists every pair both ways round, and wraps right-to-left letters in direction marks.
    alike = {key.strip("\u200e"): [each["c"].strip("\u200e") for each in row] for key, row in confusables_data.items()}
    return {
        ord(key): max([key, *others], key=lambda text: (len(alike.get(text, ())), len(text), -ord(text[0])))
        for key, others in alike.items()
        if len(key) == 1
    }


def _skeleton(text: str) -> str:
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).translate(_prototypes()))


def shapes_of(name: str) -> set[str]:
    """Two names that share a shape look alike.

    There is one for the name as written and one for it in lower case. A single shape could not tell that `Ian`
    is like both `ian` and `lan`, which are not like each other.
    """
    return {_skeleton(_skeleton(name).casefold()), _skeleton(key_of(name))}


def check_name(name: str) -> str:
    """A new account's name as it will be stored."""
    name = unicodedata.normalize("NFKC", name)
    if len(name) > MAX_LENGTH or not re.fullmatch(r"[^\W_][\w.-]*", name) or _FILLERS.search(name):
        raise HallError(
            "bad-name",
            "a name is up to {limit} letters, digits, _ . and -, and starts with a letter or digit, which {name} "
            "does not fit",
            limit=MAX_LENGTH,
            name=quoted(name),
        )
    if any(shape.startswith(GUEST_PREFIX) for shape in shapes_of(name)):
        raise HallError(
            "bad-name", "names that start with {guest_prefix} are kept for guests", guest_prefix=GUEST_PREFIX
        )
    return name
