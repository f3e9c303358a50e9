"""What a match announces. Events are snapshots, so they can be delivered after play has gone on.

`player` counts as in the setup; `seating` and `clocks` go by seat. A viewer is a player's number, or
None for a watcher.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from plyhall._notation import Move
from plyhall._rules import Outcome, Position


@dataclass(slots=True)
class Event:
    board: int
    only: int | None = field(default=None, kw_only=True)  # the one player who is told
    but: int | None = field(default=None, kw_only=True)  # the one player who already knows


def seen_by(viewer: int | None, events: Iterable[Event]) -> list[Event]:
    """The events that this viewer may see. Whatever is sent to anyone passes through here."""
    return [e for e in events if (e.only is None or e.only == viewer) and (e.but is None or e.but != viewer)]


@dataclass(slots=True)
class Started(Event):
    """Set the board up afresh: at the start, after the bids and after an undo."""

    position: Position
    seating: tuple[int, ...]
    komi: Decimal | None
    bidding: bool


@dataclass(slots=True)
class Moved(Event):
    ply: int
    player: int
    move: Move
    spent: int


@dataclass(slots=True)
class Shown(Event):
    """How the board stands after `ply` moves."""

    ply: int
    position: Position
    seating: tuple[int, ...]
    clocks: tuple[int, ...]


@dataclass(slots=True)
class Turn(Event):
    ply: int
    player: int
    position: Position
    clocks: tuple[int, ...]
    bidding: bool
    seat: int


@dataclass(slots=True)
class Played:
    """A move that all may see, after which play simply goes on. Nearly every move is one, and needs no events made."""

    board: int
    ply: int
    player: int
    move: Move
    spent: int
    position: Position
    seating: tuple[int, ...]
    clocks: tuple[int, ...]
    mover: int  # of the next move

    def events(self) -> list[Event]:
        board, count, position = self.board, self.ply + 1, self.position
        return [
            Moved(board, self.ply, self.player, self.move, self.spent),
            Shown(board, count, position, self.seating, self.clocks),
            Turn(board, count, self.mover, position, self.clocks, False, position.to_move, only=self.mover),
        ]


@dataclass(slots=True)
class Held(Event):
    """A bid waits for the other one."""


@dataclass(slots=True)
class Overtime(Event):
    """A soft timeout: the player goes on, but can no longer win this board."""

    player: int


@dataclass(slots=True)
class Proposed(Event):
    player: int
    kind: str
    value: Decimal | None


@dataclass(slots=True)
class Rejected(Event):
    player: int


@dataclass(slots=True)
class Objected(Event):
    """The move at this ply has been taken back, and must be made again."""

    ply: int
    player: int
    move: Move  # with the objector's messages


@dataclass(slots=True)
class Paused(Event):
    """By agreement."""

    is_paused: bool


@dataclass(slots=True)
class Left(Event):
    """A player is out of a game that two or more others play on."""

    player: int
    reason: str


@dataclass(slots=True)
class Ended(Event):
    outcome: Outcome
    seating: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Result:
    """A whole match's result, by player."""

    winner: int | None
    margins: tuple[Decimal, ...] | None
    aborted: bool = False


@dataclass(slots=True)
class Finished(Event):
    result: Result
    seating: tuple[int, ...]
