"""The one way to run an engine, built in or not."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from plyhall._engines.timing import time_for_move
from plyhall._notation import Move
from plyhall._numbers import signed
from plyhall._referee import Clock
from plyhall._rules import Outcome, Position


class Terms(NamedTuple):
    """What one game is played under."""

    start: Position
    clock: Clock | None = None  # the engine's own
    depth: int | None = None
    komi: Decimal | None = None  # fixed or set by bids, from the first seat's side
    nodes: int | None = None  # the most positions to search for a move


class Request(NamedTuple):
    """The engine must move. The game is not over, but its only move may be a pass."""

    position: Position
    moves: Sequence[Move] = ()  # from the start to `position`
    befores: Sequence[Position] = ()  # where each of those was made
    left: int = 0  # milliseconds on its clock; meaningless without one
    opponent_left: int = 0
    allowance: int | None = None  # milliseconds until its flag falls
    seconds: float | None = None  # the most to think, for an engine that is ours
    every_move: bool = False  # score the other moves too, if it can
    salt: str = ""  # with a seed, what is left to chance depends only on that and this
    lines: bool = False  # give the play that it expects, if it can

    def time_on(self, clock: Clock, limit: float) -> float:
        """The seconds that this move can have."""
        return time_for_move(self.position, clock, self.left, len(self.moves) // 2, limit)

    def share_of(self, clock: Clock) -> float:
        """The same for an engine that may overshoot."""
        return 0.7 * self.time_on(clock, 3600)


class Thought(NamedTuple):
    move: Move
    score: float | None = None  # the margin expected for the side to move, before any komi set by bids
    depth: int | None = None
    exact: bool = False  # the score is that of perfect play
    others: Sequence[Thought] = ()  # moves that were scored as carefully, the best first
    line: Sequence[Move] = ()  # the play that it expects, from `move` on
    error: float = 0.0  # the standard error that chance leaves in the score
    hopeless: bool = False  # it would resign

    def as_bid(self) -> Move:
        return self.move.with_messages("Bid" + signed(Decimal(f"{self.score or 0:.2f}")))


Report = Callable[[Thought], object]


class Session(ABC):
    """An engine at one board. It keeps what it knows from move to move. Calls block."""

    @abstractmethod
    def begin(self, terms: Terms) -> None:
        """Set a game up from its start. Raises Fault, or PlyhallError if the engine cannot play it."""

    @abstractmethod
    def think(self, request: Request, report: Report | None = None) -> Thought:
        """Its move. `report` hears each deeper result on the way. Raises Fault or Resigned."""

    @abstractmethod
    def stop(self) -> None:
        """From any thread: have the `think` in progress answer now, as far as the engine can be hurried."""

    def end(self, outcome: Outcome) -> None:  # noqa: B027
        """The game is over, or given up."""

    def close(self) -> None:  # noqa: B027
        """Free all that it holds."""
