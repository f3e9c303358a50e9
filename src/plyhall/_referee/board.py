"""One board of a match: its moves, its clocks and how it ended."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from plyhall._games import Outcome, Position
from plyhall._notation import Move
from plyhall._referee.clock import Clock
from plyhall._referee.events import Event, Moved, Shown, Turn
from plyhall._referee.timer import Timer


class Ply(NamedTuple):
    player: int
    move: Move
    spent: int


class Board:
    def __init__(self, number: int, start: Position, seating: tuple[int, ...], clocks: Sequence[Clock]) -> None:
        self.number = number
        self.seating = seating
        self.position = start
        self.plies: list[Ply] = []
        self.timers = [Timer(clock) for clock in clocks]  # by player
        self.overran_first: int | None = None
        self.outcome: Outcome | None = None
        # In synchro, what the others still see while the last move waits for the other board.
        self.veil: Shown | None = None

    @property
    def mover(self) -> int:
        return self.seating[self.position.to_move]

    @property
    def in_play(self) -> bool:
        """Whether a move is awaited here."""
        return self.outcome is None and self.veil is None

    def charge(self, player: int, spent: int) -> bool:
        """False is a hard timeout."""
        timer = self.timers[player]
        in_time = spent <= timer.allowance
        in_time &= timer.charge(spent)
        if in_time and timer.overran and self.overran_first is None:
            self.overran_first = player
        return in_time

    def readings(self, now: int) -> tuple[int, ...]:
        return tuple([self.timers[player].reading(now) for player in self.seating])

    def shown(self, now: int, only: int | None = None, but: int | None = None) -> Shown:
        ply = len(self.plies)
        return Shown(self.number, ply, self.position, self.seating, self.readings(now), only=only, but=but)

    def last_move(self, now: int, only: int | None = None, but: int | None = None) -> list[Event]:
        moved = Moved(self.number, len(self.plies) - 1, *self.plies[-1], only=only, but=but)
        return [moved, self.shown(now, only, but)]

    def turn(self, player: int, now: int, bidding: bool = False) -> Turn:
        ply, seat = len(self.plies), self.seating.index(player)
        return Turn(self.number, ply, player, self.position, self.readings(now), bidding, seat, only=player)

    def margin_of(self, player: int) -> Decimal | None:
        if self.outcome is None or self.outcome.margin is None:
            return None
        return self.outcome.margin if self.seating[0] == player else -self.outcome.margin
