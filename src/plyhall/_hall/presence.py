"""Who is logged in."""

from collections.abc import Collection, Iterable

from plyhall._hall.accounts import Account
from plyhall._hall.names import key_of
from plyhall._hall.store import Outbox
from plyhall._hall.visitor import Notice, Visitor


class Presence:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._visitors: dict[str, list[Visitor]] = {}
        self._accounts: dict[str, Account] = {}  # by key

    def add(self, visitor: Visitor) -> None:
        self._visitors.setdefault(visitor.account.name, []).append(visitor)
        self._accounts[key_of(visitor.account.name)] = visitor.account

    def remove(self, visitor: Visitor) -> None:
        name = visitor.account.name
        self._visitors[name].remove(visitor)
        if not self._visitors[name]:
            del self._visitors[name], self._accounts[key_of(name)]

    def find(self, name: str) -> Account | None:
        """The logged-in account with this name, in any spelling."""
        return self._accounts.get(key_of(name))

    def names(self) -> Collection[str]:
        return self._visitors.keys()

    def visitors(self, name: str) -> Collection[Visitor]:
        return self._visitors.get(name, ())

    def interrupt(self, notice: Notice) -> None:
        """Tell everyone at once, ahead of whatever waits for the disk."""
        _deliver([visitor for visitors in self._visitors.values() for visitor in visitors], notice)

    def notify(self, names: Iterable[str], notice: Notice) -> None:
        """Tell these accounts' present visitors, once all that led to the notice is on disk."""
        self.notify_visitors((visitor for name in names for visitor in self.visitors(name)), notice)

    def notify_visitors(self, visitors: Iterable[Visitor], notice: Notice) -> None:
        self._outbox.put(_deliver, list(visitors), notice)


def _deliver(visitors: list[Visitor], notice: Notice) -> None:
    for visitor in visitors:
        visitor.notify(notice)
