"""Tells a crowd of watchers a little at a time, so that one popular match delays no other."""

import asyncio
import time
from collections.abc import Callable

from plyhall._hall.visitor import Visitor
from plyhall._referee.events import Event

CROWD = 32
"""Up to this many visitors are told at once."""
_SLICE_SECONDS = 0.0003
_REST_SECONDS = 0.002


class Watchers:
    def __init__(self, tell: Callable[[Visitor, list[Event]], None]) -> None:
        self._tell = tell
        # Whoever has waited longest is first, and gets all that has gathered meanwhile in one write.
        self.waiting: dict[Visitor, list[Event]] = {}
        self._is_due = False

    def add(self, watchers: list[Visitor], events: list[Event]) -> None:
        for watcher in watchers:
            self.waiting.setdefault(watcher, []).extend(events)
        self._come_back()

    def _come_back(self) -> None:
        if self.waiting and not self._is_due:
            self._is_due = True
            asyncio.get_running_loop().call_later(_REST_SECONDS, self._tell_some)

    def _tell_some(self) -> None:
        self._is_due = False
        until = time.perf_counter() + _SLICE_SECONDS
        try:
            while self.waiting and time.perf_counter() < until:
                watcher = next(iter(self.waiting))
                self._tell(watcher, self.waiting.pop(watcher))
        finally:
            self._come_back()
