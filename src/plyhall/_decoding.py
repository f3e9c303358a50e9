"""Bytes to text, for files as players save them."""

from plyhall._errors import PlyhallError, quoted

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252", "gb18030", "cp932")


def decode(data: bytes) -> str:
    import chardet  # slow to load

    found = chardet.detect(data, prefer_superset=True, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    try:
        return data.decode(found["encoding"] or "")
    except (LookupError, UnicodeError):
        raise PlyhallError("this is not text in a known encoding: save it as UTF-8") from None


def check_encoding(name: str) -> str:
    try:
        "a".encode(name).decode(name, "surrogateescape")
    except (LookupError, ValueError):
        raise PlyhallError(f"unknown encoding {quoted(name)}: use a name such as utf-8, cp1250 or latin-1") from None
    return name
