"""How nobody hears of anything before it is durable."""

import logging
from collections.abc import Callable
from typing import Any

_log = logging.getLogger(__name__)

Parcels = list[tuple[Callable[..., object], tuple[Any, ...]]]


class Outbox:
    """What is put here goes out in order, each once everything written before it has been committed."""

    def __init__(self) -> None:
        self._newest: Parcels | None = None

    def put(self, send: Callable[..., object], *arguments: Any) -> None:
        if self._newest is None:
            send(*arguments)
        else:
            self._newest.append((send, arguments))

    def __len__(self) -> int:
        """How much waits for the newest batch."""
        return len(self._newest or ())

    # The store's side

    @property
    def is_held(self) -> bool:
        return self._newest is not None

    def hold(self) -> Parcels:
        """A batch has been opened: all that follows waits for its `release`."""
        self._newest = []
        return self._newest

    def release(self, parcels: Parcels) -> None:
        # Sending may add to this list, and what it adds goes out too.
        for send, arguments in parcels:
            try:
                send(*arguments)
            except Exception:
                _log.exception("an announcement failed")
        if self._newest is parcels:
            self._newest = None
