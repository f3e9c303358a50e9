"""A table with a game in each row, such as eOthello's data set or WTHOR as CSV."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from plyhall._errors import PlyhallError
from plyhall._games.othello.formats.fields import fill, key_of
from plyhall._games.othello.formats.lines import RUN, words_of
from plyhall._games.othello.formats.moves import record_of, regular_start
from plyhall._records.model import Record, RecordError
from plyhall._records.source import MAX_GAME, Source, too_long

_MOST_TITLE_LINES = 30
_MOST_COLUMNS = 500
_OPENS = re.compile(r"(?<![a-z0-9])(?:d3|c4|f5|e6)[ ,-]?[c-f][3-6]")


class _Headings(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]


def _headings(head: str) -> _Headings | None:
    for number, line in enumerate(head.split("\n")[:_MOST_TITLE_LINES], 1):
        for delimiter in ",;\t|" if len(line) < 10_000 and "\0" not in line else "":
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
            if 1 < len(cells) <= _MOST_COLUMNS and "Moves" in map(key_of, cells) and not RUN.search(line.lower()):
                return _Headings(number, delimiter, cells)
    return None


def is_table(head: str) -> bool:
    return _headings(head) is not None and _OPENS.search(head.lower()) is not None


def read_table(source: Source) -> Iterator[Record | RecordError]:
    headings = _headings(source.head)
    assert headings
    keys: list[str] = []
    for number, name in enumerate(map(source.decoded, headings.cells), 1):
        key = key_of(name) or re.sub(r"\W", "", name)
        keys.append(key if key and key not in keys else f"Column{number}")
    size = 0

    def lines() -> Iterator[str]:
        nonlocal size
        for line in islice(source.lines(), headings.line, None):
            if (size := size + len(line) + 1) > MAX_GAME:
                raise too_long()
            yield line + "\n"

    rows = csv.reader(lines(), delimiter=headings.delimiter, skipinitialspace=True)
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            try:
                if cells != headings.cells and (record := _read_row(source, keys, cells)):
                    size = 0
                    yield record
            except PlyhallError as error:
                yield RecordError("line {number}: {error}", number=headings.line + rows.line_num, error=error)
    except csv.Error as error:
        yield RecordError("line {number}: {error}", number=headings.line + rows.line_num, error=error)


def _read_row(source: Source, keys: list[str], cells: list[str]) -> Record | None:
    """None for an empty row, a total or a remark."""
    # All at once, since a longer text tells its encoding better.
    cells = source.decoded("\0".join(cell.replace("\0", "") for cell in cells)).split("\0")
    fields = dict(zip(keys, cells, strict=False))
    if not fields.get("Moves"):
        if any(RUN.search(cell.lower()) for cell in cells):
            raise RecordError("the row's moves are not in their column")
        if not (fields.get("Black") and fields.get("White")):
            return None
    if any(cells[len(keys) :]):
        raise RecordError("the row has more columns than the headings")
    if any("\n" in cell and RUN.search(cell.lower()) for key, cell in fields.items() if key not in ("Moves", "Notes")):
        raise RecordError("a quotation mark is never closed")
    return fill(record_of(regular_start(), words_of(fields.get("Moves", "").lower().strip("[]"))), fields)
