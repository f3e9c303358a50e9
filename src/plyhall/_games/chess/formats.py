"""The files that hold chess: PGN, with or without tags, and EPD."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from plyhall._decoding import decode
from plyhall._errors import PlyhallError
from plyhall._games.chess import pgn
from plyhall._records.model import Record, RecordError
from plyhall._records.part import Claim, Formats, Games, each_board
from plyhall._records.source import Source
from plyhall._rules import Game


class ChessFormats(Formats):
    writers = {"pgn": each_board(pgn.write_pgn)}  # noqa: RUF012

    def claims_pgn(self, text: str) -> Claim:
        return Claim.LIKELY if pgn.is_chess(text) else Claim.NO

    def read_pgn(self, text: str) -> Games:
        return pgn.read_pgn(text)

    def claims_text(self, head: str) -> Claim:
        return Claim.POSSIBLY if pgn.is_chess(head) else Claim.NO

    def read_text(self, source: Source) -> Games:
        return chain.from_iterable(source.read(text, pgn.read_pgn) for text in source.pieces(re.compile("(?!)")))

    def read_book(self, path: Path, game: Game) -> Games | None:
        return _read_epd(path, game) if path.suffix.lower() in (".epd", ".fen") else None


def _read_epd(path: Path, game: Game) -> Iterator[Record | RecordError]:
    """A FEN on each line, whose move counters may give way to EPD's operations."""
    for number, line in enumerate(decode(path.read_bytes()).splitlines(), 1):
        if (words := line.split()) and not line.startswith("#"):
            counters = words[4:6] if len(words) > 5 and "".join(words[4:6]).isdigit() else ["0", "1"]
            try:
                yield Record(game.position(" ".join(words[:4] + counters)))
            except PlyhallError as error:
                yield RecordError("line {number}: {error}", number=number, error=error)
