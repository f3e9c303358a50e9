"""WTHOR, the French Othello Federation's database: a binary file for each year, with the names in two others."""

import struct
from collections.abc import Iterator
from typing import IO

from plyhall._games.othello.formats.moves import record_of, regular_start
from plyhall._records.containers import Beside
from plyhall._records.copies import NUMBERS
from plyhall._records.model import Record, RecordError
from plyhall._rules import Outcome
from plyhall._rules.phrases import phrase

_HEADER = struct.Struct("<4BIHH3Bx")
_GAME = struct.Struct("<3H2B60s")
# A byte is ten times the row and the column. One that is neither names a cell off the board.
_CELLS = [f"{'zabcdefghi'[byte % 10]}{byte // 10}" for byte in range(256)]


def is_wthor(head: bytes) -> bool:
    return len(head) >= _HEADER.size and head[0] in (19, 20) and head[1] < 100 and head[2] <= 12 and head[3] <= 31


def is_name_list(head: bytes) -> bool:
    return is_wthor(head) and not any(head[4:8]) and any(head[8:10])


def _names(data: bytes | None, size: int, encoding: str) -> list[str]:
    fields = (data[at : at + size] for at in range(_HEADER.size, len(data), size)) if data else ()
    return [field.partition(b"\0")[0].decode(encoding, "replace").strip() for field in fields]


def read_wthor(stream: IO[bytes], beside: Beside, encoding: str | None) -> Iterator[Record | RecordError]:
    *_, count, _, year, size, kind, depth = _HEADER.unpack(stream.read(_HEADER.size))
    if size not in (0, 8) or kind:
        raise RecordError("this WTHOR file holds puzzles or 10x10 games, and only 8x8 games are read")
    players = _names(beside("WTHOR.JOU"), 20, encoding or "latin-1")
    events = _names(beside("WTHOR.TRN"), 26, encoding or "latin-1")
    found, warned = 0, False
    while len(data := stream.read(_GAME.size)) == _GAME.size:
        found += 1
        event, black, white, score, perfect, cells = _GAME.unpack(data)
        if score > 64:
            yield RecordError("Black cannot have {score} discs", score=score)
            continue
        record = record_of(regular_start(), [_CELLS[byte] for byte in cells.rstrip(b"\0")])
        record.result = Outcome.by_margin(2 * score - 64)
        record.players = (
            players[black] if black < len(players) else "",
            players[white] if white < len(players) else "",
        )
        record.info = {"Event": events[event]} if event < len(events) and events[event] else {}
        if year:
            record.info["Date"] = str(year)
        record.info["PerfectPlay"] = f"{perfect}-{64 - perfect} from {depth or 22} empties"
        if max(black, white) >= len(players) or event >= len(events):
            record.info[NUMBERS] = f"{event} {black} {white}"
        if NUMBERS in record.info and not warned:
            warned = True
            record.warn(phrase("names are missing: put an up-to-date WTHOR.JOU and WTHOR.TRN beside this file"))
        yield record
    if data or found != count:
        held = f"{found} and a part" if data else found
        yield RecordError("the header promises {count} games, but the file holds {held}", count=count, held=held)
