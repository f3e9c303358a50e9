"""PointsXT's binary saves: always 39x32, under the Russian rules."""

import struct
from datetime import datetime, timedelta
from typing import IO

from plyhall._notation import Move
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._rules import parse_game

_HEADER = 58
_DOT = struct.Struct("<BBxHd")  # column, row, colour, Delphi's date
_SEATS = {0x0000: 0, 0xFFFF: 1}
_WIDTH, _HEIGHT = 39, 32


def is_pointsxt(head: bytes) -> bool:
    # The first byte is the program's version. Nothing else marks the format, so the first dot must look like one.
    if len(head) < _HEADER + _DOT.size or head[2] > _WIDTH * _HEIGHT >> 8 or b"\0" not in head[5:11]:
        return False
    x, y, colour, _ = _DOT.unpack_from(head, _HEADER)
    return x < _WIDTH and y < _HEIGHT and colour in _SEATS and 100 <= head[0] < 140


def read_pointsxt(stream: IO[bytes], encoding: str | None) -> Record:
    header = stream.read(_HEADER)
    count = int.from_bytes(header[1:3], "little") + 1
    body = stream.read(count * _DOT.size + 1)
    if len(body) != count * _DOT.size:
        raise RecordError("the PointsXT header promises {count} dots, which is not what the file holds", count=count)
    dots = list(_DOT.iter_unpack(body))
    if any(colour not in _SEATS for _, _, colour, _ in dots):
        raise RecordError("a dot in the PointsXT file is neither red nor blue")
    moves = [RecordedMove(_SEATS[colour], Move.at(x + 1, y + 1)) for x, y, colour, _ in dots]
    game = parse_game(f"kropki:{_WIDTH}x{_HEIGHT}:russian")
    start = game.position(str(game.start())[:-1] + "XO"[moves[0].seat])
    names = (header[20:29], header[11:20])  # blue is Black
    players = tuple(name.decode(encoding or "cp1251", "replace").strip(" \0") for name in names)
    days = dots[0][3]
    date = (datetime(1899, 12, 30) + timedelta(days)).replace(microsecond=0) if 30_000 < days < 80_000 else None
    return Record(start, moves, players, date=date)
