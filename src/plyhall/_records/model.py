"""One board's game as a file tells it, right or wrong."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from plyhall._errors import PlyhallError
from plyhall._games import Game, Outcome, Position
from plyhall._notation import Move
from plyhall._referee import Clock, Match


class RecordError(PlyhallError):
    """A record cannot be read, or cannot be written in the format asked for."""


class RecordedMove(NamedTuple):
    seat: int
    move: Move
    spent: int | None = None  # milliseconds


@dataclass
class Record:
    start: Position
    moves: list[RecordedMove] = field(default_factory=list)
    players: tuple[str, ...] = ()  # by seat
    result: Outcome | None = None  # as claimed; `played` stands for "no reason given"
    komi: Decimal | None = None  # set by bids; a fixed komi is part of the game
    bids: tuple[RecordedMove, ...] = ()  # by seat
    clocks: tuple[Clock, ...] = ()  # by seat
    date: datetime | None = None

    @property
    def game(self) -> Game:
        return self.start.game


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
    return records
