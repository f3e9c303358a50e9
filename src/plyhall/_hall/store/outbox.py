"""How nobody hears of anything before it is durable."""

import logging
from collections.abc import Callable
from typing import Any

_log = logging.getLogger(__name__)

Parcels = list[tuple[Callable[..., object], tuple[Any, ...]]]

# So many parcels are made ready, then written. More would keep the first of them waiting.
_AT_ONCE = 256


class Outbox:
    """What is put here goes out in order, each once everything written before it has been committed."""

    def __init__(self) -> None:
        self.newest: Parcels | None = None
        """What waits for the newest batch, while any is uncommitted."""
        self.writes: Parcels | None = None
        """During a release, a connection gathers what it is sent, and puts its one write here."""
        self._afterwards: Parcels = []

    def put(self, send: Callable[..., object], *arguments: Any) -> None:
        if self.newest is None:
            send(*arguments)
        else:
            self.newest.append((send, arguments))

    def once_written(self, act: Callable[..., object], *arguments: Any) -> None:
        """Act as soon as all that has gone out so far has been handed to the sockets."""
        if self.writes is None:
            act(*arguments)
        else:
            self._afterwards.append((act, arguments))

    # The store's side

    def hold(self) -> Parcels:
        """A batch has been opened: all that follows waits for its `release`."""
        self.newest = []
        return self.newest

    def release(self, parcels: Parcels) -> None:
        # Sending may add to this list, and what it adds goes out too.
        while some := parcels[:_AT_ONCE]:
            del parcels[:_AT_ONCE]
            writes: Parcels = []
            self.writes = writes
            _carry_out(some)
            afterwards, self._afterwards, self.writes = self._afterwards, [], None
            _carry_out(writes + afterwards)
        if self.newest is parcels:
            self.newest = None


def _carry_out(parcels: Parcels) -> None:
    for send, arguments in parcels:
        try:
            send(*arguments)
        except Exception:
            _log.exception("an announcement failed")
