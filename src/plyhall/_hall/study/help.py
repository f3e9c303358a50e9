"""The engine's help with any position, as far as fair play and the server's load allow."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from typing import Any, TypeVar

from plyhall._errors import PlyhallError
from plyhall._hall.archive import StoredMatch
from plyhall._hall.errors import HallError
from plyhall._hall.fair_play import rated_live_games
from plyhall._hall.scheduler import RULES, Lane, Scheduler
from plyhall._hall.study.lanes import GLANCES, THOUGHTS
from plyhall._hall.tables import Tables
from plyhall._rules import parse_game
from plyhall._study.lines import Address
from plyhall._study.values import values_of

_T = TypeVar("_T")

SECONDS = (0.03, 0.15, 0.4, 1.0, 2.0, 3.0)
"""For each round of a position's analysis. A page asks for one at a time, so none goes on once it has left."""
MOST_WAITING = 40
"""For each worker."""
_SECONDS_A_TURN = 3.0  # in which a worker gets round to all who wait
_LEAST_GLANCE = 0.005


class StillInPlay(PlyhallError):
    """Help now would be a hint."""

    code = "still-in-play"


class Help:
    def __init__(self, tables: Tables, scheduler: Scheduler) -> None:
        self._tables = tables
        self._scheduler = scheduler
        self._asked: Counter[Lane] = Counter()
        self._warming: asyncio.Task[None] | None = None

    def warm_up(self, address: Address) -> None:
        """A worker takes a second to start, which it can spend while the first page loads."""

        async def warm() -> None:
            with suppress(PlyhallError):
                await self._scheduler.run(GLANCES, values_of, address, _LEAST_GLANCE)

        self._warming = self._warming or asyncio.create_task(warm(), context=Context())

    async def check(self, viewer: str | None, game: str, definition: str = "") -> None:
        """Raises StillInPlay."""
        if viewer and self._tables.of(viewer):
            family = (await self._scheduler.run(RULES, parse_game, game, definition)).family
            if rated_live_games(self._tables, viewer, family):
                raise StillInPlay("there is no analysis while you are playing a rated game")

    def may_be_a_copy(self, stored: StoredMatch) -> bool:
        """A player could copy a rated game into a casual one, resign that, and read the hint logged out."""
        family = stored.setup["game"].partition(":")[0]
        tables = (table for name in stored.setup["players"] for table in rated_live_games(self._tables, name, family))
        return any(table.started <= (stored.ended or 0) for table in tables)

    async def run(self, lane: Lane, function: Callable[..., _T], *arguments: object) -> _T:
        if self._asked[lane] >= MOST_WAITING * lane.workers:
            raise HallError("limit", "the engine is busy; try again in a minute")
        self._asked[lane] += 1
        try:
            return await self._scheduler.run(lane, function, *arguments)
        finally:
            self._asked[lane] -= 1

    async def values(self, viewer: str | None, address: Address, round: int) -> dict[str, Any]:
        """A crowd shortens every thought, so that it costs depth before it costs time."""
        await self.check(viewer, address.game, address.definition)
        lane = THOUGHTS if round else GLANCES
        crowd = 1 + self._asked[lane] / lane.workers
        seconds = min(SECONDS[round], _SECONDS_A_TURN / crowd) if round else max(SECONDS[0] / crowd, _LEAST_GLANCE)
        found = await self.run(lane, values_of, address, seconds)
        return found | {"seconds": seconds, "last": found["exact"] or round == len(SECONDS) - 1}
