"""The log of all that administrators and organisers have done."""

from typing import NamedTuple

from sqlalchemy import insert, select

from plyhall._hall.store import Store
from plyhall._hall.store.schema.club import admin_log
from plyhall._hall.timekeeping import Timekeeper


class Act(NamedTuple):
    id: int
    time: float
    actor: str | None
    action: str
    subject: str | None
    tournament: int | None
    detail: str


class AdminLog:
    def __init__(self, store: Store, timekeeper: Timekeeper) -> None:
        self._store = store
        self._timekeeper = timekeeper

    def note(
        self, actor: str | None, action: str, subject: str = "", detail: str = "", tournament: int | None = None
    ) -> None:
        """No actor is the shell. An account's name goes in `subject`, where a renaming finds it."""
        row = {"time": self._timekeeper.wall(), "actor": actor, "action": action, "subject": subject or None}
        change = insert(admin_log).values(**row, tournament=tournament, detail=detail)
        self._store.write(lambda connection: connection.execute(change))

    async def read(self, count: int, name: str | None = None, before: int | None = None) -> list[Act]:
        """Newest first: all, or what this account has done and what was done to it."""
        query = select(admin_log).order_by(admin_log.c.id.desc()).limit(count)
        if name:
            query = query.where((admin_log.c.actor == name) | (admin_log.c.subject == name))
        if before is not None:
            query = query.where(admin_log.c.id < before)
        return await self._store.read(lambda connection: [Act(*row) for row in connection.execute(query)])
