"""Making and checking passwords. Hashing takes tens of milliseconds, so the server does it off the event loop."""

import secrets

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from plyhall._hall.errors import HallError

MAX_LENGTH = 256

# OWASP's first argon2id setting.
_hasher = PasswordHasher(time_cost=2, memory_cost=19_456, parallelism=1)


def check_password(password: str) -> str:
    if not 0 < len(password) <= MAX_LENGTH:
        raise HallError("bad-password", "a password has 1 to {limit} characters", limit=MAX_LENGTH)
    if password != password.strip() or "\n" in password:
        raise HallError("bad-password", "a password is one line, and does not start or end with a space")
    return password


def new_password() -> str:
    """One that can be copied from paper, and that no spreadsheet takes for a number or a date."""
    syllables = [secrets.choice("bdfghkmnprstvz") + secrets.choice("aeiou") for _ in range(8)]
    return "-".join(a + b for a, b in zip(syllables[::2], syllables[1::2], strict=True))


def hashed(password: str) -> str:
    return _hasher.hash(password)


def fits(hash: str, password: str) -> bool:
    try:
        return _hasher.verify(hash, password)
    except VerificationError:
        return False
