"""Where each pair of games starts. A round's opening depends only on the seed and the round's number."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

from plyhall._arena.settings import Settings
from plyhall._errors import PlyhallError
from plyhall._notation import PASS, Move
from plyhall._records.files import read_paths
from plyhall._records.model import Record
from plyhall._records.part import formats_of
from plyhall._referee.setup import check_start
from plyhall._rules import Game, Position

_TRIES = 200
# Unless told otherwise, a pair's opening is one of about so many.
_VARIETY = 100_000
_MOST_USUAL_PLIES = 8


class Opening(NamedTuple):
    """As text. The moves are kept apart from the start, since some engines cannot be given a position."""

    start: str
    moves: tuple[str, ...] = ()


class _Line(NamedTuple):
    start: Position
    moves: tuple[Move, ...]
    end: Position

    def then(self, move: Move) -> "_Line":
        return _Line(
            self.start, (*self.moves, Move(tuple(p._replace(messages=()) for p in move.parts))), self.end.play(move)
        )


def _line_of(record: Record, game: Game, plies: int | None) -> _Line:
    if not game.takes_openings_of(record.game):
        raise PlyhallError("it is a game of {name}", name=record.game.name)
    try:
        start = game.position(str(record.start))
    except PlyhallError:
        raise PlyhallError("its board, of {name}, does not fit this game", name=record.game.name) from None
    line = _Line(start, (), start)
    for seat, move, *_ in record.moves[:plies]:
        if seat != line.end.to_move and line.end.legal_moves() == [PASS]:
            line = line.then(PASS)
        try:
            if seat != line.end.to_move:
                raise PlyhallError("out of turn")
            line = line.then(move)
        except PlyhallError:
            # What only an old record may do, such as a cross written as moves, becomes part of the start.
            start = line.end.replay(move, seat)
            line = _Line(start, (), start)
    return line


def _read(path: Path, game: Game, plies: int | None) -> list[_Line]:
    lines = []
    book = formats_of(game).read_book(path, game)
    for number, record in enumerate(book or (entry.record for entry in read_paths([path])), 1):
        try:
            if not isinstance(record, Record):
                raise record
            lines.append(_line_of(record, game, plies))
            if lines[-1].end.outcome or (plies is None and record.result and len(record.moves) > 0):
                raise PlyhallError("that game is over: give --opening-plies to use only its first moves")
        except PlyhallError as error:
            raise PlyhallError("{path}, opening {number}: {error}", path=path, number=number, error=error) from None
    if not lines:
        raise PlyhallError("{path} holds no opening", path=path)
    return lines


def _usual_plies(game: Game) -> int:
    """Enough random plies for `_VARIETY`, but no more than a third of a game."""
    rng = Random(0)
    if len({game.start(Random(seed)) for seed in range(100)}) == 100:
        return 0
    position, lines, plies = game.start(rng), 1, 0
    for length in range(3 * _MOST_USUAL_PLIES):
        if position.outcome:
            return min(plies, length // 3)
        moves = _placements(position.candidates())
        if lines < _VARIETY and plies < _MOST_USUAL_PLIES:
            lines, plies = lines * len(moves), plies + 1
        position = position.play(rng.choice(moves))
    return plies


def _placements(moves: Iterable[Move]) -> list[Move]:
    """In a fixed order, and without passes where there is anything else."""
    ordered = sorted(moves, key=str)
    return [move for move in ordered if move.parts[0].steps] or ordered


class Openings:
    def __init__(self, settings: Settings) -> None:
        self._game = game = settings.conditions.rules
        self._is_usual = settings.random_plies is None
        self._random_plies = _usual_plies(game) if settings.random_plies is None else settings.random_plies
        self._book: list[_Line] = []
        self.digest = None
        """Of what a file holds, however it is saved."""
        if settings.openings:
            self._book = _read(settings.openings, game, settings.opening_plies)
            texts = (" ".join(map(str, (line.start, *line.moves))) for line in self._book)
            self.digest = hashlib.sha256("\n".join(texts).encode()).hexdigest()
        elif settings.position is not None:
            start = check_start(game.position(settings.position))
            self._book = [_Line(start, (), start)]
        self._order: tuple[object, list[_Line]] = (None, [])

    def of_round(self, seed: int, number: int) -> Opening:
        rng = Random(f"{seed} round {number}")
        if self._book:
            if self._order[0] != seed:
                shuffler = Random(f"{seed} book")
                self._order = (seed, sorted(self._book, key=lambda _: shuffler.random()))
            line = self._order[1][number % len(self._book)]
        else:
            start = check_start(self._game.start(rng))
            line = _Line(start, (), start)
        line = self._wander(line, rng)
        # A bid goes with the first move, so a komi game's opening is all in its start.
        if self._game.bidding:
            return Opening(str(line.end))
        return Opening(str(line.start), tuple(map(str, line.moves)))

    def _wander(self, first: _Line, rng: Random) -> _Line:
        for _ in range(_TRIES):
            line = first
            for _ in range(self._random_plies):
                # A move far from the others would make a new record, but not a new game.
                moves = line.end.candidates() if self._is_usual else line.end.legal_moves()
                line = line.then(rng.choice(_placements(moves)))
                if line.end.outcome:
                    break
            else:
                return line
        raise PlyhallError(
            "{random_plies} random plies keep ending the game: ask for fewer", random_plies=self._random_plies
        )

    def starts(self, seed: int, rounds: int) -> list[str]:
        """What the engines must be able to set up: every start in a file, and a sample of those that are drawn."""
        starts = [str(line.end if self._game.bidding else line.start) for line in self._book]
        return list(dict.fromkeys([self.of_round(seed, n).start for n in range(min(rounds, 8))] + starts))
