"""What passes between a run and the processes that play its games."""

from dataclasses import dataclass, field
from typing import NamedTuple

from plyhall._arena.openings import Opening
from plyhall._arena.settings import Conditions


class Forfeit(NamedTuple):
    engine: int
    kind: str
    text: str
    last_lines: list[str]
    at_start: bool = False  # the process never got going


@dataclass(frozen=True)
class Trial:
    """Start every engine, and see whether it can play."""

    conditions: Conditions
    starts: list[str]


class Verdict(NamedTuple):
    """One engine's answer to a Trial."""

    engine: int
    files: dict[str, str]  # the digest of its program, and of each file on its command line
    is_missing: bool
    refusal: str | None
    failure: Forfeit | None
    log: bytes


@dataclass(frozen=True)
class Pair:
    """Two games from one opening, with the colours swapped. In synchro they are the boards of one match."""

    conditions: Conditions
    number: int
    engines: tuple[int, int]
    opening: Opening
    halves: tuple[int, ...]  # which of its matches to play; half 0 has the first engine in the first seat
    log_room: int  # bytes for each engine and game
    absent: dict[tuple[int, int], Forfeit]  # by half and engine: it forfeits without being started
    options: tuple[dict[str, str], ...] = ()  # for each of the two, besides its own


@dataclass
class Played:
    """One match, from the side of the first of `engines`. All but `logs` is a line of the journal."""

    pair: int
    half: int
    engines: tuple[int, int]
    points: list[int]  # half points, for each board
    margins: list[float | None]
    moves: int
    digest: str  # of the start, the colours and the moves
    thinking: tuple[float, float]  # seconds charged
    cpu: tuple[float, float]
    record: str
    forfeit: Forfeit | None = None
    has_moved: tuple[bool, bool] = (True, True)
    adjudicated: int = 0  # boards
    logs: tuple[bytes, ...] = field(default=(), repr=False)


Job = Trial | Pair
Answer = Verdict | Played
