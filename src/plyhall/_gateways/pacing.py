"""Keeps one connection from taking the event loop, however cheap or dear its commands are."""

import time

TURN_SECONDS = 0.002
"""After this long, a connection's remaining commands let the others go first."""
_SHARE = 0.1
_BURST_SECONDS = 0.1
_MOST_FOR_WAITING = 0.005


class Pace:
    __slots__ = ("is_rationed", "_paid_until")

    def __init__(self, is_rationed: bool) -> None:
        self.is_rationed = is_rationed
        self._paid_until = 0.0

    def rest_after(self, began: float) -> float:
        """How long to rest after work that began at this `time.perf_counter()`, to keep to a tenth of the time."""
        # A stall of the whole process is not this client's doing.
        return self._charge(began, _BURST_SECONDS / 2)

    def rest_after_waiting(self, began: float) -> float:
        """The same for a command that waited for other threads, and so may have cost far less than it took."""
        return self._charge(began, _MOST_FOR_WAITING)

    def _charge(self, began: float, at_most: float) -> float:
        if not self.is_rationed:
            return 0.0
        now = time.perf_counter()
        self._paid_until = max(self._paid_until, began) + min(now - began, at_most) / _SHARE
        return max(0.0, self._paid_until - now - _BURST_SECONDS / _SHARE)
