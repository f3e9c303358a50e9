"""What the hall needs of a connection, whatever protocol it speaks."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from plyhall._hall.accounts import Account
from plyhall._referee.events import Event, Played, seen_by

if TYPE_CHECKING:
    from plyhall._hall.table import Table


@dataclass(frozen=True)
class Notice:
    """News that belongs to no table. A gateway passes over the kinds that it does not know."""


class Visitor(ABC):
    """One logged-in connection. An account may have several. Each call comes only once the news is on disk."""

    account: Account

    @abstractmethod
    def tell(self, table: Table, events: list[Event]) -> None:
        """Events that this visitor may see. The table's match may have gone on since."""

    def tell_move(self, table: Table, played: Played, viewer: int | None) -> None:
        """`tell`, for the usual move. `viewer` is this visitor's number as a player."""
        self.tell(table, seen_by(viewer, played.events()))

    @abstractmethod
    def notify(self, notice: Notice) -> None: ...
