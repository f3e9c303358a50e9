"""Bytes to text, for files as players save them."""

import re

from plyhall._errors import PlyhallError, quoted

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252", "gb18030", "cp932")
# Only these tell one code page from another, and a game's moves would drown its players' names.
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,12}[\x80-\xff][@-Z\\^-\xff]*")


def decode(data: bytes) -> str:
    import chardet  # slow to load

    words = b" ".join(_FOREIGN_WORD.findall(data))
    found = chardet.detect(words, prefer_superset=True, include_encodings=_ENCODINGS, max_bytes=len(words) + 1)
    try:
        return data.decode(found["encoding"] or "")
    except (LookupError, UnicodeError):
        raise PlyhallError("this is not text in a known encoding: save it as UTF-8") from None


def check_encoding(name: str) -> str:
    try:
        "a".encode(name).decode(name, "surrogateescape")
    except (LookupError, ValueError):
        raise PlyhallError(
            "unknown encoding {name}: use a name such as utf-8, cp1250 or latin-1", name=quoted(name)
        ) from None
    return name
