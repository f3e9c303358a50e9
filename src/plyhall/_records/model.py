"""One board's game as a file tells it, right or wrong."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from plyhall._errors import PlyhallError
from plyhall._notation import Move
from plyhall._referee import Clock, Match
from plyhall._rules import Game, Outcome, Position

MAX_DEPTH = 100
"""How deep variations may lie inside one another."""
MAX_STUDIES = 1000
_MAX_NOTES = 50


class RecordError(PlyhallError):
    """A record cannot be read, or cannot be written in the format asked for."""

    code = "bad-record"

    @classmethod
    def of(cls, error: PlyhallError) -> RecordError:
        return cls(error.template, **error.values)


class NoGames(RecordError):
    """A file is in none of the formats, which is no fault in a folder or an archive."""


class Companion(NoGames):
    """A file that is read along with the games that it lies beside."""


class PastLimit(RecordError):
    """Nesting or branching beyond the stated limits."""


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise PastLimit("variations can lie at most {limit} deep inside one another", limit=MAX_DEPTH)


class Hints(NamedTuple):
    """What the user says of files that do not say it themselves."""

    encoding: str | None = None
    rules: str | None = None


class RecordedMove(NamedTuple):
    seat: int
    move: Move
    spent: int | None = None  # milliseconds
    comment: str = ""  # on the position after the move
    variations: tuple[MoveLine, ...] = ()  # each is played instead of this move, and is not empty
    properties: tuple[tuple[str, str], ...] = ()  # SGF's that have no field here, such as labels and time left


MoveLine = tuple[RecordedMove, ...]


@dataclass
class Record:
    """A game. Forced passes are among its moves, even where its file leaves them out."""

    start: Position
    moves: list[RecordedMove] = field(default_factory=list)  # the main line
    players: tuple[str, ...] = ()  # by seat
    result: Outcome | None = None  # as claimed; `played` stands for "no reason given"
    komi: Decimal | None = None  # set by bids; a fixed komi is part of the game
    bids: tuple[RecordedMove, ...] = ()  # by seat
    clocks: tuple[Clock, ...] = ()  # by seat
    date: datetime | None = None  # without a zone if the file gives none
    ratings: tuple[str, ...] = ()  # by seat, as written; "" if unknown
    info: dict[str, str] = field(default_factory=dict)
    """The rest of the header, under PGN's names: Event, Site, Round, Annotator… Date is here if it is no whole day."""
    comment: str = ""  # on the start, or the game as a whole
    solutions: tuple[tuple[Move, int], ...] = ()  # exact margins for the side to move, best first
    studies: tuple[Record, ...] = ()  # branches of an SGF tree that set up another start
    departures: list[str] = field(default_factory=list, compare=False)
    """Where the file leaves its format's standard, in ways that do not put the game in doubt."""
    warnings: list[str] = field(default_factory=list, compare=False)
    """What the reader had to leave out, or may have misread."""
    _omission: str = field(default="", compare=False, repr=False)
    """Moves of the file that are not here, so that to write this record would lose them."""
    _rules_are_read_in: bool = field(default=False, compare=False, repr=False)
    """The file does not name the rules in full, so another release may have read others."""
    _replayed: tuple[Position, list[RecordedMove], Position] | None = field(default=None, compare=False, repr=False)
    """(start, moves, end), left by a reader that had to play the moves, so that the checker need not."""

    @property
    def game(self) -> Game:
        return self.start.game

    def depart(self, how: str) -> None:
        if how not in self.departures and len(self.departures) < _MAX_NOTES:
            self.departures.append(how)

    def warn(self, why: str) -> None:
        if why not in self.warnings and len(self.warnings) < _MAX_NOTES:
            self.warnings.append(why)

    def omit(self, what: str) -> None:
        self.warn(what)
        self._omission = self._omission or what

    def _remark(self, ply: int, text: str) -> None:
        """Add a line to the comment on the position after so many moves, or on the last."""
        if ply := min(ply, len(self.moves)):
            move = self.moves[ply - 1]
            self.moves[ply - 1] = move._replace(comment=f"{move.comment}\n{text}".strip())
        else:
            self.comment = f"{self.comment}\n{text}".strip()

    def positions(self) -> Iterator[Position]:
        """The start, and the position after each move of the main line. Raises IllegalMove on reaching one."""
        position = self.start
        yield position
        for each in self.moves:
            position = position.replay(each.move, each.seat)
            yield position


def all_moves(line: Sequence[RecordedMove]) -> Iterator[RecordedMove]:
    """The moves of a line and of all its variations."""
    for each in line:
        yield each
        for variation in each.variations:
            yield from all_moves(variation)


def alternatives(each: RecordedMove) -> Iterator[MoveLine]:
    """The variations at a move, with those at their own first moves brought up beside them."""
    for variation in each.variations:
        yield (variation[0]._replace(variations=()), *variation[1:])
        yield from alternatives(variation[0])


def are_one_match(first: Record, second: Record) -> bool:
    """Whether two records in a row are the boards of a synchro match."""
    return first.game.synchro and first.players == second.players[::-1] and first.start == second.start


def records_of(match: Match, date: datetime | None = None) -> list[Record]:
    """A record for each board. Nothing is hidden, so this is for matches that have ended."""
    setup = match.setup
    records = []
    for board in match.boards:
        seat_of = {player: seat for seat, player in enumerate(board.seating)}
        bids = () if match.bidding else [match.bids[player] for player in board.seating if match.bids]
        records.append(
            Record(
                setup.start,
                [RecordedMove(seat_of[player], move, spent) for player, move, spent in board.plies],
                tuple(setup.players[player] for player in board.seating),
                board.outcome,
                match.komi,
                tuple(RecordedMove(seat_of[player], move, spent) for player, move, spent in bids),
                tuple(setup.clocks[player] for player in board.seating),
                date,
            )
        )
    for each in match.objections:
        objection = f"{setup.players[each.player]} objected to {each.move.with_messages(*each.why)}"
        records[0]._remark(each.ply, objection)
    return records
