"""Where each pair of games starts. A round's opening depends only on the seed and the round's number."""

from collections.abc import Callable, Iterable
from random import Random
from typing import NamedTuple

from plyhall._arena.book import Book, Line, line_of
from plyhall._arena.settings import Settings
from plyhall._errors import PlyhallError
from plyhall._notation import Move
from plyhall._records.pasted import read_pasted
from plyhall._referee.setup import check_start
from plyhall._rules import Game

_TRIES = 200
# Unless told otherwise, a pair's opening is one of about so many.
_VARIETY = 100_000
_MOST_USUAL_PLIES = 8
_TRIED_FIRST = 16


class Opening(NamedTuple):
    """As text. The moves are kept apart from the start, since some engines cannot be given a position."""

    start: str
    moves: tuple[str, ...] = ()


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
    def __init__(self, settings: Settings, warn: Callable[[str], object] = lambda text: None) -> None:
        self._game = game = settings.conditions.rules
        self._is_usual = settings.random_plies is None
        self._random_plies = _usual_plies(game) if settings.random_plies is None else settings.random_plies
        self._warn = warn
        self._book = settings.openings and Book(settings.openings, game, settings.opening_plies)
        self.digest = self._book.digest() if self._book else None
        self._given = None
        if settings.position is not None:
            record = read_pasted(settings.position, game)
            self._given = line_of(game.position(str(record.start)), ((each.seat, each.move) for each in record.moves))
            check_start(self._given.end)
        self._order: tuple[object, list[int]] = (None, [])
        self._bad: set[int] = set()

    def digest_of_played(self) -> str | None:
        return self._book.digest_of_played() if self._book else None

    def _from_book(self, book: Book, seed: int, number: int) -> Line:
        """A bad line among the first is an error. Once games have been played, it gives way to another."""
        if self._order[0] != seed:
            shuffler = Random(f"{seed} book")
            self._order = (seed, sorted(range(len(book)), key=lambda _: shuffler.random()))
        rng = Random(f"{seed} spare {number}")
        while True:
            index = self._order[1][number % len(book)]
            try:
                if index not in self._bad:
                    return book.line(index)
            except PlyhallError as error:
                if number % len(book) < _TRIED_FIRST:
                    raise
                self._bad.add(index)
                self._warn(f"Left out: {error}")
            number = rng.randrange(len(book))

    def of_round(self, seed: int, number: int) -> Opening:
        rng = Random(f"{seed} round {number}")
        if self._book:
            line = self._from_book(self._book, seed, number)
        elif self._given:
            line = self._given
        else:
            line = line_of(check_start(self._game.start(rng)), ())
        line = self._wander(line, rng)
        # A bid goes with the first move, so a komi game's opening is all in its start.
        if self._game.bidding:
            return Opening(str(line.end))
        return Opening(str(line.start), tuple(map(str, line.moves)))

    def _wander(self, first: Line, rng: Random) -> Line:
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
        """A sample of what the engines must be able to set up."""
        tried = min(len(self._book), _TRIED_FIRST) if self._book else min(rounds, 8)
        return list(dict.fromkeys(self.of_round(seed, number).start for number in range(tried)))
