"""One board of a match: its moves, its clocks and how it ended."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from plyhall._notation import Move
from plyhall._referee.clock import Clock
from plyhall._referee.events import Event, Moved, Shown, Turn
from plyhall._referee.timer import Timer
from plyhall._rules import Outcome, Position

# An undo starts from a position that was kept, so it never plays a long game again.
_KEEP_EVERY = 4
_MOST_KEPT = 33


class Ply(NamedTuple):
    player: int
    move: Move
    spent: int


class Board:
    def __init__(self, number: int, start: Position, seating: tuple[int, ...], clocks: Sequence[Clock]) -> None:
        self.number = number
        self.seating = seating
        self.position = start
        self.mover = seating[start.to_move]  # the player to move
        self.plies: list[Ply] = []
        self.kept = {0: start}  # some of the latest positions, by how many plies led to them
        self.timers = [Timer(clock) for clock in clocks]  # by player
        self.overran_first: int | None = None
        self.outcome: Outcome | None = None
        # In synchro, what the others still see while the last move waits for the other board.
        self.veil: Shown | None = None

    @property
    def in_play(self) -> bool:
        """Whether a move is awaited here."""
        return self.outcome is None and self.veil is None

    def put(self, ply: Ply, after: Position) -> None:
        self.plies.append(ply)
        self.position = after
        self.mover = self.seating[after.to_move]
        if not (count := len(self.plies)) % _KEEP_EVERY:
            self.kept[count] = after
            self.kept.pop(count - _KEEP_EVERY * _MOST_KEPT, None)

    def remembers(self, count: int) -> bool:
        """Whether `position_after` has this one at hand."""
        return count - count % _KEEP_EVERY in self.kept

    def position_after(self, count: int, start: Position) -> Position:
        known = count - count % _KEEP_EVERY if self.remembers(count) else 0
        position = self.kept.get(known, start)
        for ply in self.plies[known:count]:
            position = position.play(ply.move)
        return position

    def take_from(self, other: "Board", count: int) -> None:
        """Put the other's first plies on this fresh board."""
        self.position = other.position_after(count, self.position)
        self.mover = self.seating[self.position.to_move]
        self.plies = other.plies[:count]
        self.kept = {number: position for number, position in other.kept.items() if number <= count}
        for ply in self.plies:
            self.charge(ply.player, ply.spent)

    def charge(self, player: int, spent: int) -> bool:
        """False is a hard timeout."""
        timer = self.timers[player]
        in_time = spent <= timer.left or spent <= timer.allowance
        in_time &= timer.charge(spent)
        if timer.overran and in_time and self.overran_first is None:
            self.overran_first = player
        return in_time

    def readings(self, now: int) -> tuple[int, ...]:
        timers, seating = self.timers, self.seating
        if len(seating) == 2:
            return timers[seating[0]].reading(now), timers[seating[1]].reading(now)
        return tuple(timers[player].reading(now) for player in seating)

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
