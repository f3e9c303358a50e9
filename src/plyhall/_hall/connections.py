"""Counts the open connections of every gateway, in all and from each address."""

from collections import Counter
from collections.abc import Callable

from plyhall._hall.limits import Limits


class Connections:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._addresses: dict[object, str | None] = {}
        self._counts: Counter[str] = Counter()
        self._closers: dict[object, Callable[[], object]] = {}

    def __len__(self) -> int:
        return len(self._addresses)

    def admit(self, connection: object, address: str | None, close: Callable[[], object] | None = None) -> None:
        """Raises a HallError if there is no room. None is no one's address. `close` is called when the server stops."""
        self._limits.check("connections", len(self) + 1)
        if address is not None:
            self._limits.check("address-connections", self._counts[address] + 1)
            self._counts[address] += 1
        self._addresses[connection] = address
        if close:
            self._closers[connection] = close

    def release(self, connection: object) -> None:
        self._closers.pop(connection, None)
        if (address := self._addresses.pop(connection, None)) is not None:
            self._counts[address] -= 1
            if not self._counts[address]:
                del self._counts[address]

    def close_all(self) -> None:
        for close in list(self._closers.values()):
            close()
