"""Members' complaints about a game, a message or a player, for the administrators."""

import asyncio
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, insert, select, update

from plyhall._hall.errors import HallError
from plyhall._hall.store import Store
from plyhall._hall.store.schema.club import reports
from plyhall._hall.timekeeping import Timekeeper

MAX_OPEN = 20
"""Of one member."""
MAX_REASON = 1000
_SHOWN = 200


class Report(NamedTuple):
    id: int
    time: float
    reporter: str
    subject: str
    match: int | None
    quote: str
    reason: str
    is_open: bool


class Reports:
    def __init__(self, store: Store, timekeeper: Timekeeper) -> None:
        self._store = store
        self._timekeeper = timekeeper
        self._filing = asyncio.Lock()

    async def _read(self, *conditions: ColumnElement[bool]) -> list[Report]:
        query = select(reports).where(reports.c.is_open, *conditions).order_by(reports.c.id).limit(_SHOWN)
        return await self._store.read(lambda connection: [Report(*row) for row in connection.execute(query)])

    async def open_ones(self) -> list[Report]:
        """The oldest."""
        return await self._read()

    async def count(self) -> int:
        query = select(func.count()).where(reports.c.is_open)
        return await self._store.read(lambda connection: connection.scalar(query)) or 0

    async def file(self, reporter: str, subject: str, match: int | None, quote: str, reason: str) -> None:
        """Safe to repeat."""
        reason = " ".join(reason.split())
        if not (0 < len(reason) <= MAX_REASON and reason.isprintable()):
            raise HallError("syntax", "say what is wrong, in up to {limit} characters", limit=MAX_REASON)
        row = {"reporter": reporter, "subject": subject, "match": match, "quote": quote, "reason": reason}
        async with self._filing:
            theirs = await self._read(reports.c.reporter == reporter)
            if any(row.items() <= each._asdict().items() for each in theirs):
                return
            if len(theirs) >= MAX_OPEN:
                raise HallError("too-many", "{limit} of your reports are still waiting to be read", limit=MAX_OPEN)
            change = insert(reports).values(**row, time=self._timekeeper.wall(), is_open=True)
            self._store.write(lambda connection: connection.execute(change))

    async def close(self, id: int) -> Report:
        found = await self._read(reports.c.id == id) if 0 < id < 2**63 else []
        if not found:
            raise HallError("no-such-report", "there is no open report {id}", id=id)
        self._store.write(lambda connection: connection.execute(update(reports).filter_by(id=id).values(is_open=False)))
        return found[0]
