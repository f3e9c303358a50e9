"""Adjourned matches, which GGS calls stored games. They stay at their tables, with the clocks held."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import delete, insert, select, update

from plyhall._hall.presence import Presence
from plyhall._hall.store import Store
from plyhall._hall.store.schema.ggs import adjournments
from plyhall._hall.table import Table
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visitor import Visitor

KEEP_SECONDS = 30 * 86_400
"""A match that is not taken up again in this time is lost by the player who left it."""
_REASON = "adjourned"


class Adjourner(Visitor):
    """A visitor whose protocol can adjourn a match and take it up again."""


@dataclass
class _Adjournment:
    since: float
    leaver: int | None  # None once the other player has refused to go on
    returned: list[int]  # the players who have logged in since, or were there when the other did

    @property
    def loser(self) -> int | None:
        return None if self.returned == [self.leaver] else self.leaver


class Adjournments:
    def __init__(self, store: Store, presence: Presence, tables: Tables, timekeeper: Timekeeper) -> None:
        self._store = store
        self._presence = presence
        self._tables = tables
        self._timekeeper = timekeeper
        self._all: dict[int, _Adjournment] = {}  # by match

    async def restore(self) -> None:
        for id, *facts in await self._store.read(lambda connection: connection.execute(select(adjournments)).all()):
            if table := self._tables.get(id):
                self._all[id] = _Adjournment(*facts)
                table.hold(_REASON)

    def end_the_abandoned(self) -> None:
        for id, each in list(self._all.items()):
            if each.since < self._timekeeper.wall() - KEEP_SECONDS and (table := self._tables.get(id)):
                if each.loser is None:
                    table.abort()
                else:
                    table.resign(each.loser, "abandoned")

    def since(self, table: Table) -> float:
        """When it was adjourned, or else begun."""
        return self._all[table.id].since if table in self else table.started

    def __contains__(self, table: Table) -> bool:
        return table.id in self._all

    def of(self, name: str) -> list[Table]:
        return [table for table in self._tables.of(name) if table in self]

    def adjourn(self, table: Table, leaver: int) -> None:
        self._all[table.id] = each = _Adjournment(self._timekeeper.wall(), leaver, [])
        change = insert(adjournments).values(match=table.id, **asdict(each))
        self._store.write(lambda connection: connection.execute(change), lambda: self.resume(table))
        table.hold(_REASON)

    def _note(self, table: Table, **facts: Any) -> None:
        before = self._all[table.id]
        self._all[table.id] = replace(before, **facts)
        change = update(adjournments).filter_by(match=table.id).values(facts)

        def undo() -> None:
            if table in self:
                self._all[table.id] = before

        self._store.write(lambda connection: connection.execute(change), undo)

    def declined(self, table: Table, name: str) -> None:
        """This player was asked to go on, and would not."""
        if table in self and table.player(name) != self._all[table.id].leaver:
            self._note(table, leaver=None)

    def resume(self, table: Table) -> None:
        """Show the players the match afresh, and run its clocks."""
        self.forget(table)
        for name in table.players:
            for visitor in self._presence.visitors(name):
                table.admit(visitor)
        table.release(_REASON)

    def forget(self, table: Table) -> None:
        if self._all.pop(table.id, None) is not None:
            change = delete(adjournments).filter_by(match=table.id)
            self._store.write(lambda connection: connection.execute(change))

    def entered(self, visitor: Visitor) -> None:
        """Players who both come back by other protocols have no way to ask, so their match simply goes on."""
        for table in self.of(visitor.account.name):
            present = [self._presence.visitors(name) for name in table.players]
            self._note(table, returned=sorted({*self._all[table.id].returned, *(n for n in (0, 1) if present[n])}))
            if all(present) and not any(isinstance(each, Adjourner) for visitors in present for each in visitors):
                self.resume(table)
