"""Lists as a club's spreadsheets save and open them."""

import csv
import io
from collections.abc import Iterable

from plyhall._decoding import check_encoding, decode
from plyhall._hall.errors import HallError

MAX_LIST_BYTES = 1_000_000


def text_of_list(content: bytes, encoding: str | None = None) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise HallError("syntax", "this is a workbook or a document: save the list as CSV")
    if len(content) > MAX_LIST_BYTES:
        raise HallError("syntax", "the list is too long: the limit is {limit} bytes", limit=MAX_LIST_BYTES)
    # A byte that does not fit becomes a character that no name may have.
    return (content.decode(check_encoding(encoding), "replace") if encoding else decode(content)).removeprefix("\ufeff")


def as_text(cell: str) -> str:
    """A user's words, which a spreadsheet must not take for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode("utf-8-sig")
