"""A file of openings. A line is kept as text, and played through only when it is drawn."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from plyhall._errors import PlyhallError
from plyhall._notation import PASS, Move, parse_move
from plyhall._records.files import read_paths
from plyhall._records.model import Record
from plyhall._records.part import formats_of
from plyhall._rules import Game, Position

_OVER = "that game is over: give --opening-plies to use only its first moves"


class Line(NamedTuple):
    start: Position
    moves: tuple[Move, ...]
    end: Position

    def then(self, move: Move) -> "Line":
        return Line(self.start, (*self.moves, _bare(move)), self.end.play(move))


def _bare(move: Move) -> Move:
    return Move(tuple(part._replace(messages=()) for part in move.parts)) if move.messages else move


def line_of(start: Position, moves: Iterable[tuple[int | None, Move]]) -> Line:
    """Each move comes with its seat, if that is known."""
    line = Line(start, (), start)
    for seat, move in moves:
        if seat != line.end.to_move and (seat is not None or move != PASS) and line.end.legal_moves() == [PASS]:
            line = line.then(PASS)
        seat = line.end.to_move if seat is None else seat
        try:
            if seat != line.end.to_move:
                raise PlyhallError("out of turn")
            line = line.then(move)
        except PlyhallError:
            # What only an old record may do, such as a cross written as moves, becomes part of the start.
            start = line.end.replay(move, seat)
            line = Line(start, (), start)
    return line


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


class Book:
    def __init__(self, path: Path, game: Game, plies: int | None) -> None:
        self._path, self._game, self._plies = path, game, plies
        positions = formats_of(game).book_positions(path)
        self._texts: Sequence[str] = list(self._read(plies) if positions is None else map(self._cut, positions))
        """Each is a position, and after tabs its moves, with the seat and a space before any that a record gave."""
        if not self._texts:
            raise PlyhallError("{path} holds no opening", path=path)

    def __len__(self) -> int:
        return len(self._texts)

    def _error(self, index: int, error: PlyhallError) -> PlyhallError:
        return PlyhallError("{path}, opening {number}: {error}", path=self._path, number=index + 1, error=error)

    def _cut(self, text: str) -> str:
        return text if self._plies is None else "\t".join(text.split("\t")[: 1 + self._plies])

    def _read(self, plies: int | None) -> Iterator[str]:
        start, text = None, ""
        for index, (_, _, record) in enumerate(read_paths([self._path])):
            if not isinstance(record, Record):
                raise self._error(index, record)
            if not self._game.takes_openings_of(record.game):
                raise self._error(index, PlyhallError("it is a game of {name}", name=record.game.name))
            if plies is None and record.result and record.moves:
                raise self._error(index, PlyhallError(_OVER))
            if record.start is not start:
                start, text = record.start, str(record.start)
            yield "\t".join([text, *[f"{each.seat} {_bare(each.move)}" for each in record.moves[:plies]]])

    def line(self, index: int) -> Line:
        """Raises PlyhallError."""
        text, *words = self._texts[index].split("\t")
        try:
            try:
                start = self._game.position(text)
            except PlyhallError as error:
                raise PlyhallError("its position does not fit this game: {error}", error=error) from None
            moves = (word.rpartition(" ") for word in words)
            line = line_of(start, ((int(seat) if seat else None, parse_move(move)) for seat, _, move in moves))
            # A pass that was left out counts as a ply.
            if self._plies is not None and len(line.moves) > self._plies:
                line = line_of(line.start, ((None, move) for move in line.moves[: self._plies]))
            if line.end.outcome:
                raise PlyhallError(_OVER)
        except PlyhallError as error:
            raise self._error(index, error) from None
        return line

    def digest(self) -> str:
        """Of what the file holds, however it is saved."""
        return _digest(self._texts)

    def digest_of_played(self) -> str:
        """As folders before format 3 have it."""
        return _digest(" ".join(map(str, (line.start, *line.moves))) for line in map(self.line, range(len(self))))
