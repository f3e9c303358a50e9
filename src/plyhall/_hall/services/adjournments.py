"""Adjourned matches, which GGS calls stored games. They stay at their tables, with the clocks held."""

from __future__ import annotations

import asyncio
import time
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from sqlalchemy import delete, insert, select, update

from plyhall._hall.service import Service
from plyhall._hall.store.schema.ggs import adjournments
from plyhall._hall.table import Table
from plyhall._hall.timekeeping import now
from plyhall._hall.visitor import Visitor

if TYPE_CHECKING:
    from plyhall._hall.hall import Hall

KEEP_SECONDS = 30 * 86_400
"""A match that is not taken up again in this time is lost by the player who left it."""
_SWEEP_SECONDS = 3600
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


class Adjournments(Service):
    def __init__(self, hall: Hall) -> None:
        super().__init__(hall)
        self._all: dict[int, _Adjournment] = {}  # by match
        self._sweeper: asyncio.TimerHandle | None = None
        hall.tables.on_finish.append(self._forget)

    async def start(self) -> None:
        for id, *facts in await self.hall.store.read(lambda connection: connection.execute(select(adjournments)).all()):
            if table := self.hall.tables.get(id):
                self._all[id] = _Adjournment(*facts)
                table.hold(_REASON)
        # Not at once: the other services must have started before a match ends.
        self._sweeper = asyncio.get_running_loop().call_later(1, self._sweep)

    def stop(self) -> None:
        if self._sweeper:
            self._sweeper.cancel()

    def _sweep(self) -> None:
        self._sweeper = asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep)
        for id, each in list(self._all.items()):
            if each.since < time.time() - KEEP_SECONDS and (table := self.hall.tables.get(id)):
                match = table.match
                table.publish(
                    match.abort(now()) if each.loser is None else match.forfeit(each.loser, now(), "abandoned")
                )

    def since(self, table: Table) -> float:
        """When it was adjourned, or else begun."""
        return self._all[table.id].since if table in self else table.started

    def __contains__(self, table: Table) -> bool:
        return table.id in self._all

    def of(self, name: str) -> list[Table]:
        return [table for table in self.hall.tables.of(name) if table in self]

    def adjourn(self, table: Table, leaver: int) -> None:
        self._all[table.id] = each = _Adjournment(time.time(), leaver, [])
        change = insert(adjournments).values(match=table.id, **asdict(each))
        self.hall.store.write(lambda connection: connection.execute(change))
        table.hold(_REASON)

    def _note(self, table: Table, **facts: Any) -> None:
        self._all[table.id] = replace(self._all[table.id], **facts)
        change = update(adjournments).filter_by(match=table.id).values(facts)
        self.hall.store.write(lambda connection: connection.execute(change))

    def declined(self, table: Table, name: str) -> None:
        """This player was asked to go on, and would not."""
        if table in self and table.player(name) != self._all[table.id].leaver:
            self._note(table, leaver=None)

    def resume(self, table: Table) -> None:
        """Show the players the match afresh, and run its clocks."""
        self._forget(table)
        for name in table.players:
            for visitor in self.hall.presence.visitors(name):
                table.admit(visitor)
        table.release(_REASON)

    def _forget(self, table: Table) -> None:
        if self._all.pop(table.id, None) is not None:
            change = delete(adjournments).filter_by(match=table.id)
            self.hall.store.write(lambda connection: connection.execute(change))

    def entered(self, visitor: Visitor) -> None:
        """Players who both come back by other protocols have no way to ask, so their match simply goes on."""
        for table in self.of(visitor.account.name):
            present = [self.hall.presence.visitors(name) for name in table.players]
            self._note(table, returned=sorted({*self._all[table.id].returned, *(n for n in (0, 1) if present[n])}))
            if all(present) and not any(isinstance(each, Adjourner) for visitors in present for each in visitors):
                self.resume(table)


SERVICE = Adjournments
