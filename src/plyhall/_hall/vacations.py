"""Vacations: while a player is on one, the clocks of their correspondence games stand still."""

from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from plyhall._hall.errors import HallError
from plyhall._hall.fair_play import is_correspondence
from plyhall._hall.limits import Limits
from plyhall._hall.store import Store
from plyhall._hall.store.schema.correspondence import vacations
from plyhall._hall.table import Table
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper

VACATION = "vacation"
"""The reason for which it holds a table."""
_DAY = 86_400


class Span(NamedTuple):
    since: float
    until: float


def _year_of(moment: float) -> Span:
    year = datetime.fromtimestamp(moment, UTC).year
    return Span(*(datetime(each, 1, 1, tzinfo=UTC).timestamp() for each in (year, year + 1)))


def _replace_rows(connection: Connection, name: str, spans: list[Span]) -> None:
    connection.execute(delete(vacations).filter_by(name=name))
    if spans:
        connection.execute(insert(vacations), [{"name": name, **span._asdict()} for span in spans])


class Vacations:
    def __init__(self, store: Store, tables: Tables, limits: Limits, timekeeper: Timekeeper) -> None:
        self._store = store
        self._tables = tables
        self._limits = limits
        self._timekeeper = timekeeper
        self._spans: dict[str, list[Span]] = {}  # oldest first
        self._away: set[str] = set()

    async def restore(self) -> None:
        query = select(vacations).order_by(vacations.c.since)
        for name, *span in await self._store.read(lambda connection: connection.execute(query).all()):
            self._spans.setdefault(name, []).append(Span(*span))
        for name in filter(self.until, self._spans):
            self._follow(name)

    def until(self, name: str) -> float | None:
        """When the present vacation ends."""
        spans = self._spans.get(name)
        return spans[-1].until if spans and spans[-1].until > self._timekeeper.wall() else None

    def days_left(self, name: str) -> int:
        """Whole days. A vacation counts against the year in which it begins."""
        year = _year_of(self._timekeeper.wall())
        taken = sum(until - since for since, until in self._spans.get(name, ()) if since >= year.since)
        return max(0, (self._limits["vacation-days"] * _DAY - round(taken)) // _DAY)

    def begin(self, name: str, days: int) -> None:
        if self.until(name):
            raise HallError("not-now", "you are on vacation already")
        if not 1 <= days <= (left := self.days_left(name)):
            raise HallError("limit", "a vacation is at least one day, and this year you have {count} left", count=left)
        now = self._timekeeper.wall()
        this_year = [span for span in self._spans.get(name, ()) if span.since >= _year_of(now).since]
        self._save(name, [*this_year, Span(now, now + days * _DAY)])

    def end(self, name: str) -> None:
        """What is left of it is given back."""
        if self.until(name):
            *earlier, last = self._spans[name]
            now = self._timekeeper.wall()
            self._save(name, [*earlier, Span(last.since, now)] if now > last.since else earlier)

    def rename(self, old: str, new: str) -> None:
        if old in self._spans:
            self._away.discard(old)
            self._set(new, self._spans.pop(old))

    def forget(self, name: str) -> None:
        self._save(name, [])

    def _save(self, name: str, spans: list[Span]) -> None:
        undo = partial(self._set, name, self._spans.get(name, []))
        self._store.write(partial(_replace_rows, name=name, spans=spans), undo)
        self._set(name, spans)

    def _set(self, name: str, spans: list[Span]) -> None:
        self._spans[name] = spans
        self._follow(name)

    def _follow(self, name: str) -> None:
        (self._away.add if self.until(name) else self._away.discard)(name)
        for table in self._tables.of(name):
            self.hold_for(table)

    def hold_for(self, table: Table) -> None:
        is_held = not self._away.isdisjoint(table.players) and all(map(is_correspondence, table.match.setup.clocks))
        if is_held != (VACATION in table.holds):
            (table.hold if is_held else table.release)(VACATION)

    def end_the_over(self) -> None:
        for name in [name for name in self._away if not self.until(name)]:
            self._follow(name)
