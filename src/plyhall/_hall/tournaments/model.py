"""A tournament as data."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from plyhall._errors import quoted
from plyhall._hall.errors import HallError
from plyhall._hall.fair_play import why_unrated
from plyhall._referee import Clock, parse_clock
from plyhall._rules import Game, parse_game

SWISS, ROUND_ROBIN, LADDER = "swiss", "round-robin", "ladder"
MAX_ENTRANTS = {SWISS: 256, ROUND_ROBIN: 64, LADDER: 500}
MAX_ROUNDS = 30
MAX_CYCLES = 10
MAX_TITLE = 80
MAX_SECONDS = 366 * 86_400
LADDER_MEMORY = 500
"""How many of a ladder's pairings stay at hand. It has at most half as many in one round."""

POINTS = {
    "1-0": (1.0, 0.0),
    "0-1": (0.0, 1.0),
    "draw": (0.5, 0.5),
    "1F-0F": (1.0, 0.0),
    "0F-1F": (0.0, 1.0),
    "0F-0F": (0.0, 0.0),
    "bye": (1.0, 0.0),
}
"""Each result, F standing for a forfeit, and what it gives the first and the second player."""
PLAYED = ("1-0", "0-1", "draw")

State = Literal["waiting", "running", "finished", "cancelled"]
Status = Literal["in", "invited", "withdrawn", "removed"]

AT_THE_BOARD = "otb:"
"""Stands before the name of an entrant without an account, so that it is never taken for an account's."""

_USUAL_WAIT = 120
_CORRESPONDENCE_MS = 6 * 3_600_000


def written(name: str) -> str:
    """An entrant's name as people know it."""
    return name.removeprefix(AT_THE_BOARD)


def as_word(name: str) -> str:
    """An entrant's name where it must be one word."""
    return re.sub(r"[\s,/=]+", ".", written(name))


@dataclass(frozen=True)
class Plan:
    """What the organiser settles at the outset."""

    format: str
    game: Game
    clock: Clock
    title: str = ""
    rated: bool = False
    rounds: int | None = None  # of a Swiss, where None suits it to the field; or the cycles of a round robin
    rest: int = 10  # seconds between rounds
    wait: int | None = None  # seconds until an absent player forfeits; with 0 their clock just runs
    otb: bool = False  # over the board: the entrants are only names, and the organiser enters the results
    brightwell: int | None = None  # the tie-break's constant, where None suits it to the rounds

    def __post_init__(self) -> None:
        if self.format not in MAX_ENTRANTS:
            raise HallError(
                "bad-tournament",
                "a tournament is one of {choices}, not {format}",
                choices=", ".join(MAX_ENTRANTS),
                format=quoted(self.format),
            )
        if len(self.game.seats) != 2:
            raise HallError("bad-tournament", "a tournament needs a game for two players")
        if self.otb and (self.rated or self.format == LADDER):
            raise HallError("bad-tournament", "a tournament over the board is a Swiss or a round robin, and unrated")
        if self.brightwell is not None and not (self.is_counted and 0 <= self.brightwell <= 1000):
            raise HallError("bad-tournament", "Brightwell's constant is 0 to 1000, for discs counted over the board")
        if self.rated and (reason := why_unrated(self.game, [self.clock])):
            raise HallError("unrated", reason)
        if len(self.title) > MAX_TITLE or not self.title.isprintable():
            raise HallError(
                "bad-tournament", "a title is one line of up to {limit} printable characters", limit=MAX_TITLE
            )
        if self.rounds is not None:
            if self.format == LADDER:
                raise HallError("bad-tournament", "a ladder has no set number of rounds")
            if self.format == SWISS and not 1 <= self.rounds <= MAX_ROUNDS:
                raise HallError("bad-tournament", "a Swiss has 1 to {limit} rounds", limit=MAX_ROUNDS)
            if self.format == ROUND_ROBIN and not 1 <= self.rounds <= MAX_CYCLES:
                raise HallError(
                    "bad-tournament", "in a round robin each pair meets 1 to {limit} times", limit=MAX_CYCLES
                )
        if not all(0 <= seconds <= MAX_SECONDS for seconds in (self.rest, self.wait or 0)):
            raise HallError(
                "bad-tournament", "the rest between rounds, and the wait for a player, can be at most a year"
            )

    @property
    def is_counted(self) -> bool:
        return self.otb and self.game.is_counted

    @property
    def patience(self) -> int:
        """`wait`, or its default: nobody is expected to be there when a correspondence game starts."""
        if self.wait is not None:
            return self.wait
        return 0 if max(self.clock.main, self.clock.increment) >= _CORRESPONDENCE_MS else _USUAL_WAIT

    def to_json(self) -> dict[str, Any]:
        texts = {"game": self.game.name, "definition": self.game.definition, "clock": str(self.clock)}
        return {"version": 1, **vars(self), **texts}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Plan:
        game, clock = parse_game(data["game"], data["definition"]), parse_clock(data["clock"])
        rated = data["rated"] and not why_unrated(game, [clock])  # the first release rated handicaps
        rest = {key: data[key] for key in ("rounds", "rest", "wait", "otb", "brightwell") if key in data}
        return cls(data["format"], game, clock, data["title"], rated, **rest)


@dataclass
class Entrant:
    name: str
    status: Status
    number: int = 0  # the seed, from 1; until the start, the order of joining. 0 for who has never been in.
    rating: float = 0.0  # on entering
    late: bool = False
    versus: dict[str, list[float]] = field(default_factory=dict)
    """In a ladder, whose games are too many to keep at hand: wins, draws, losses and margins against each opponent."""


class Side(NamedTuple):
    """A decided pairing as one of its players sees it."""

    pairing: Pairing
    name: str
    opponent: str | None
    points: float
    margin: float

    @property
    def played(self) -> bool:
        return self.pairing.result in PLAYED


@dataclass(eq=False)
class Pairing:
    number: int  # within the tournament, from 1
    round: int
    first: str  # has the first seat
    second: str | None  # None in a bye
    match: int | None = None
    result: str | None = None  # a key of POINTS
    margin: float = 0.0  # the first player's, in games that have one
    corrected: bool = False
    transcript: str | None = None  # of a game over the board, in the notation

    def sides(self) -> Iterator[Side]:
        if points := POINTS.get(self.result or ""):
            yield Side(self, self.first, self.second, points[0], self.margin)
            if self.second:
                yield Side(self, self.second, self.first, points[1], 0.0 - self.margin)


@dataclass(eq=False)
class Tournament:
    id: int
    organiser: str
    plan: Plan
    created: float = 0.0
    key: str = ""  # lets its holder see and join a private one
    state: State = "waiting"
    private: bool = False
    paused: bool = False
    closed: bool = False  # to new entrants
    round: int = 0
    due: float | None = None  # when the next round starts, the first included
    entrants: dict[str, Entrant] = field(default_factory=dict)
    pairings: dict[int, Pairing] = field(default_factory=dict)  # by number, in order
    revision: int = field(default_factory=time.time_ns)  # changes whenever anything else does

    @property
    def is_over(self) -> bool:
        return self.state in ("finished", "cancelled")

    @property
    def players(self) -> list[Entrant]:
        """All who have a place in the standings, best seed first."""
        return sorted((each for each in self.entrants.values() if each.number), key=lambda each: each.number)

    @property
    def people(self) -> set[str]:
        """The organiser, and all who have a place or an invitation."""
        return {self.organiser, *(each.name for each in self.entrants.values() if each.status != "removed")}

    @property
    def active(self) -> list[str]:
        return [each.name for each in self.players if each.status == "in"]

    def has(self, name: str) -> bool:
        return name in self.entrants and self.entrants[name].status == "in"

    def invites(self, name: str) -> bool:
        return name in self.entrants and self.entrants[name].status == "invited"

    @property
    def rounds(self) -> int | None:
        """How many are expected as things stand."""
        if self.plan.format == LADDER:
            return None
        if self.state == "finished":
            return self.round
        size = max(2, sum(not each.late for each in self.players))
        if self.plan.format == SWISS:
            return self.plan.rounds or min(size - 1, math.ceil(math.log2(size)) + 1)
        return max(self.round, (size - 1 + size % 2) * (self.plan.rounds or 1))

    @property
    def brightwell(self) -> int:
        """The constant, by default as PAPP proposes it."""
        usual = 6 if ((self.plan.format == SWISS and self.plan.rounds) or self.rounds or 0) >= 8 else 0
        return usual if self.plan.brightwell is None else self.plan.brightwell

    def count_of(self, pairing: Pairing) -> tuple[int, int] | None:
        """The discs of both players, if they are known."""
        is_known = self.plan.is_counted and (pairing.margin or pairing.result == "draw")
        return self.plan.game.count_of_margin(round(pairing.margin)) if is_known else None

    def undecided(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings.values() if not pairing.result]

    def of_round(self, round: int) -> list[Pairing]:
        return [pairing for pairing in self.pairings.values() if pairing.round == round]
