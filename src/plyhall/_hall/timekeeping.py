"""The hall's two kinds of time. Nothing else in it looks at a clock."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

_ticks = time.perf_counter_ns  # before Python 3.13, `monotonic` moves in steps of 15.6 ms on Windows
_BEAT_SECONDS = 0.025
# A longer silence means that the process was held up, and could not have heard a move.
_LONGEST_GAP_MS = 100


class Timekeeper:
    def __init__(self) -> None:
        self._last_seen = self._time = _ticks() // 1_000_000
        self._beating = 0
        self.is_stopped = False

    def now(self) -> int:
        """What game clocks run on, in milliseconds. It is monotonic, and stands still whenever the server does."""
        real = _ticks() // 1_000_000
        gap, self._last_seen = real - self._last_seen, real
        if not self.is_stopped:
            self._time += gap if gap < _LONGEST_GAP_MS or not self._beating else _LONGEST_GAP_MS
        return self._time

    def wall(self) -> float:
        """Unix time, for dates and appointments."""
        return time.time()

    @contextmanager
    def beating(self) -> Iterator[None]:
        """Look at the time so often that a gap can only mean a stall."""

        handle: asyncio.Handle

        def beat() -> None:
            nonlocal handle
            self.now()
            handle = loop.call_later(_BEAT_SECONDS, beat)

        loop = asyncio.get_running_loop()
        handle = loop.call_soon(beat)
        self.now()
        self._beating += 1
        try:
            yield
        finally:
            self._beating -= 1
            handle.cancel()
