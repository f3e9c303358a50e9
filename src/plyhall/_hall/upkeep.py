"""Stops the clocks while the store is in trouble and says so, and runs the hall's periodic chores."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from plyhall._hall.errors import HallError
from plyhall._hall.presence import Presence
from plyhall._hall.store import Store
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visitor import Notice

_log = logging.getLogger(__name__)

_LONG_THOUGHT_MS = 3_600_000


@dataclass(frozen=True)
class ServerState(Notice):
    state: str  # paused, running or stopping


async def every(seconds: float, chore: Callable[[], Awaitable[None] | None]) -> None:
    """Now, and then after each pause."""
    while True:
        try:
            if pending := chore():
                await pending
        except HallError:
            pass  # the store is away, which it reports itself
        except Exception:
            _log.exception("a periodic chore failed")
        await asyncio.sleep(seconds)


class Upkeep:
    def __init__(self, store: Store, presence: Presence, tables: Tables, timekeeper: Timekeeper) -> None:
        self._store = store
        self._presence = presence
        self._tables = tables
        self._timekeeper = timekeeper
        self._is_paused = False

    def follow_store(self) -> None:
        self._timekeeper.now()  # the time up to here still counts as it did
        self._timekeeper.is_stopped = bool(self._store.trouble)
        # A slow commit passes by itself, so only a failure is news.
        if self._is_paused != self._store.is_failing:
            self._is_paused = not self._is_paused
            self._presence.interrupt(ServerState("paused" if self._is_paused else "running"))

    async def note_long_thoughts(self) -> None:
        for table in self._tables:
            table.note_time(at_least=_LONG_THOUGHT_MS)
            await asyncio.sleep(0)
