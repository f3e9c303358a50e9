"""Stops the clocks while the store is in trouble, says so, and does the hall's periodic chores."""

import asyncio
from dataclasses import dataclass
from itertools import count

from plyhall._hall.service import Service
from plyhall._hall.timekeeping import now, timekeeper
from plyhall._hall.visitor import Notice

_PROBE_SECONDS = 2
_NOTE_TIME_SECONDS = 3600


@dataclass(frozen=True)
class ServerState(Notice):
    state: str  # paused, running or stopping


class Upkeep(Service):
    _chores: asyncio.Task[None] | None = None
    _is_paused = False

    async def start(self) -> None:
        self.hall.store.on_trouble.append(self._follow_store)
        self._chores = asyncio.create_task(self._do_chores())

    def stop(self) -> None:
        if self._chores:
            self._chores.cancel()
            self.hall.store.on_trouble.remove(self._follow_store)
        timekeeper.stops.discard(self)

    def _follow_store(self) -> None:
        trouble = self.hall.store.trouble
        now()  # the time up to here still counts as it did
        (timekeeper.stops.add if trouble else timekeeper.stops.discard)(self)
        # A slow commit passes by itself, so only a failure is news.
        if self._is_paused != (trouble in ("failing", "lost")):
            self._is_paused = not self._is_paused
            self.hall.presence.interrupt(ServerState("paused" if self._is_paused else "running"))

    async def _do_chores(self) -> None:
        for number in count(1):
            await asyncio.sleep(_PROBE_SECONDS)
            self.hall.store.probe()
            if number * _PROBE_SECONDS % _NOTE_TIME_SECONDS == 0:
                for table in self.hall.tables:
                    table.note_time(at_least=_NOTE_TIME_SECONDS * 1000)
                    await asyncio.sleep(0)


SERVICE = Upkeep
