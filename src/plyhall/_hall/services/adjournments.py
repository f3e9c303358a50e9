"""Adjourned matches, which GGS calls stored games. They stay at their tables, with the clocks held."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING

from sqlalchemy import delete, insert, select

from plyhall._hall.service import Service
from plyhall._hall.store.schema.ggs import adjournments
from plyhall._hall.table import Table, now
from plyhall._hall.visitor import Visitor

if TYPE_CHECKING:
    from plyhall._hall.hall import Hall

KEEP_SECONDS = 30 * 86_400
"""A match that is not taken up again in this time is aborted."""
_SWEEP_SECONDS = 3600
_REASON = "adjourned"


class Adjourner(Visitor):
    """A visitor whose protocol can adjourn a match and take it up again."""


class Adjournments(Service):
    def __init__(self, hall: Hall) -> None:
        super().__init__(hall)
        self.since: dict[int, float] = {}  # by match
        self._sweeper: asyncio.TimerHandle | None = None
        hall.tables.on_finish.append(self._forget)

    async def start(self) -> None:
        for id, since in await self.hall.store.read(lambda connection: connection.execute(select(adjournments)).all()):
            if table := self.hall.tables.get(id):
                self.since[id] = since
                table.hold(_REASON)
        # Not at once: the other services must have started before a match ends.
        self._sweeper = asyncio.get_running_loop().call_later(1, self._sweep)

    def stop(self) -> None:
        if self._sweeper:
            self._sweeper.cancel()

    def _sweep(self) -> None:
        self._sweeper = asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep)
        for id, since in list(self.since.items()):
            if since < time.time() - KEEP_SECONDS and (table := self.hall.tables.get(id)):
                table.publish(table.match.abort(now()))

    def __contains__(self, table: Table) -> bool:
        return table.id in self.since

    def of(self, name: str) -> list[Table]:
        return [table for table in self.hall.tables.of(name) if table in self]

    def adjourn(self, table: Table) -> None:
        self.since[table.id] = time.time()
        change = insert(adjournments).values(match=table.id, since=self.since[table.id])
        self.hall.store.write(lambda connection: connection.execute(change))
        table.hold(_REASON)

    def resume(self, table: Table) -> None:
        """Show the players the match afresh, and run its clocks."""
        self._forget(table)
        for name in table.players:
            for visitor in self.hall.presence.visitors(name):
                table.admit(visitor)
        table.release(_REASON)

    def _forget(self, table: Table) -> None:
        if self.since.pop(table.id, None) is not None:
            change = delete(adjournments).filter_by(match=table.id)
            self.hall.store.write(lambda connection: connection.execute(change))

    def entered(self, visitor: Visitor) -> None:
        """Players who both come back by other protocols have no way to ask, so their match simply goes on."""
        for table in self.of(visitor.account.name):
            present = [self.hall.presence.visitors(name) for name in table.players]
            if all(present) and not any(isinstance(each, Adjourner) for visitors in present for each in visitors):
                self.resume(table)


SERVICE = Adjournments
