"""Bytes to text, for files as players save them."""

import charset_normalizer

from plyhall._errors import PlyhallError, quoted


def decode(data: bytes) -> str:
    readings = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1251"], threshold=1)
    # Any bytes read as cp1251, and in a short text that can look likelier than an emoji.
    best = min(readings, key=lambda reading: reading.encoding == "cp1251", default=None)
    if best is None:
        raise PlyhallError("this is not text in UTF-8, UTF-16 or cp1251")
    return str(best)


def check_encoding(name: str) -> str:
    try:
        "a".encode(name).decode(name, "surrogateescape")
    except (LookupError, ValueError):
        raise PlyhallError(f"unknown encoding {quoted(name)}: use a name such as utf-8, cp1250 or latin-1") from None
    return name
