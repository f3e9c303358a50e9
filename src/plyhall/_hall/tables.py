"""All the matches in progress, and who plays or watches each."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from plyhall._errors import PlyhallError
from plyhall._hall import archive
from plyhall._hall.errors import HallError
from plyhall._hall.limits import Limits
from plyhall._hall.presence import Presence
from plyhall._hall.receipts import not_stored
from plyhall._hall.scheduler import REPLAYS, Scheduler
from plyhall._hall.store import Store
from plyhall._hall.table import Table
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility
from plyhall._hall.visitor import Notice, Visitor
from plyhall._referee import Match, Setup

_log = logging.getLogger(__name__)

GRACE_SECONDS = 60.0
"""After a restart the clocks wait until no player has come back for this long."""
_LONGEST_GRACE_SECONDS = 900.0


@dataclass(frozen=True)
class Mishap(Notice):
    error: PlyhallError


class Tables:
    def __init__(
        self,
        store: Store,
        presence: Presence,
        limits: Limits,
        visibility: Visibility,
        scheduler: Scheduler,
        timekeeper: Timekeeper,
    ) -> None:
        self._visibility = visibility
        self._scheduler = scheduler
        self._timekeeper = timekeeper
        self._store = store
        self._limits = limits
        self._presence = presence
        self._last_id = 0
        self._tables: dict[int, Table] = {}
        self._by_player: dict[str, dict[int, Table]] = {}
        self._watched: dict[Visitor, set[int]] = {}
        self._grace: asyncio.TimerHandle | None = None
        self._awaited: set[str] = set()  # who has not been back since the restart
        self._last_return = 0
        self.set_aside: set[int] = set()
        """The stored matches that do not replay. They stay as they are, for a later release or an operator."""
        self.on_start: list[Callable[[Table], None]] = []
        """Called before a new match is announced; what they write is committed with it."""
        self.on_finish: list[Callable[[Table], None]] = []
        """What they write is committed with the result, and what they announce follows it."""

    async def restore(self) -> None:
        """Set up the matches that were in progress when the server last stopped."""
        self._last_id = await self._store.read(archive.last_id)
        for stored in await self._store.read(lambda connection: list(archive.unfinished(connection))):
            try:
                match = stored.replay()
            except Exception as error:
                _log.error("match %d does not replay, and is set aside: %r", stored.id, error)
                self.set_aside.add(stored.id)
                continue
            table = self._add(stored.id, match, stored.rated, stored.started, stored.tournament)
            table.wait_for(frozenset(table.players))
            self._awaited.update(table.players)
        self._last_return = self._timekeeper.now()
        self._end_grace(list(self), self._timekeeper.now())

    def finish_the_decided(self) -> None:
        """Close any restored match whose log has its end, though its result was never stored."""
        for table in self:
            if table.match.result:
                self._finish(table)

    def _end_grace(self, tables: list[Table], began: int) -> None:
        left = (
            min(self._last_return / 1000 + GRACE_SECONDS, began / 1000 + _LONGEST_GRACE_SECONDS)
            - self._timekeeper.now() / 1000
        )
        if left > 0:
            self._grace = asyncio.get_running_loop().call_later(left, self._end_grace, tables, began)
            return
        self._awaited.clear()
        for table in tables:
            table.wait_for(frozenset())

    def end_long_pauses(self) -> None:
        for table in self:
            if (due := table.match.pause_ends) is not None and due <= self._timekeeper.wall():
                table.publish(table.match.end_pause())

    def suspend(self) -> None:
        """Stop every clock, for a shutdown."""
        if self._grace:
            self._grace.cancel()
        for table in self:
            table.wait_for(frozenset(table.players))

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._tables.values()))

    def __len__(self) -> int:
        return len(self._tables)

    def get(self, id: int) -> Table | None:
        return self._tables.get(id)

    def of(self, name: str) -> list[Table]:
        return list(self._by_player.get(name, {}).values())

    def is_shown(self, table: Table, viewer: str | None) -> bool:
        return self._visibility.sees_match(viewer, table.players, table.tournament)

    def shown_to(self, viewer: str | None, player: str | None = None) -> list[Table]:
        """All in progress that this viewer may see, or those of one player."""
        return [table for table in (self if player is None else self.of(player)) if self.is_shown(table, viewer)]

    def in_progress(self, id: int, viewer: str | None) -> Table | None:
        table = self.get(id)
        return table if table and self.is_shown(table, viewer) else None

    async def finished(self, id: int, viewer: str | None) -> archive.StoredMatch:
        stored = await self._store.read(partial(archive.finished, id=id))
        if not stored or not self._visibility.sees_match(viewer, stored.setup["players"], stored.tournament):
            raise HallError("no-such-match", "there is no match {id}", id=id)
        return stored

    async def find(self, id: int, viewer: str | None) -> Table:
        """A match in progress, or a finished one from the archive."""
        if table := self.in_progress(id, viewer):
            return table
        if id in self.set_aside:
            raise HallError("no-such-match", "match {id} could not be restored, and is set aside", id=id)
        stored = await self.finished(id, viewer)
        match = await self._scheduler.run(REPLAYS, stored.replay)
        return self._table(id, match, stored.rated, stored.started, stored.tournament)

    def _table(self, id: int, match: Match, rated: bool, started: float, tournament: int | None) -> Table:
        return Table(id, match, rated, started, tournament, self._store, self._limits, self._timekeeper, self._finish)

    def open(self, setup: Setup, rated: bool, tournament: int | None = None) -> Table:
        self._last_id += 1
        table = self._add(self._last_id, Match(setup), rated, self._timekeeper.wall(), tournament)
        self._store.write(
            partial(archive.add, id=table.id, setup=setup, rated=rated, started=table.started, tournament=tournament),
            partial(self._call_off, table),
        )
        for hook in self.on_start:
            hook(table)
        for name in setup.players:
            for visitor in self._presence.visitors(name):
                table.admit(visitor)
        table.publish([])  # the clocks start even if nobody is there
        return table

    def reserve_ids(self, count: int) -> int:
        """The first of so many in a row, which this run of the server will not use."""
        self._last_id += count
        return self._last_id - count + 1

    def _call_off(self, table: Table) -> None:
        """Its start could not be stored."""
        if table.id in self._tables:
            self.report(table, not_stored())
            table.abort()

    def put_aside(self, id: int) -> None:
        """Part of its log could not be stored. It goes on from what was, once the server is started again."""
        if table := self._tables.get(id):
            self.report(table, not_stored())
            table.is_set_aside = True
            self._remove(table)
            self.set_aside.add(id)

    def _add(self, id: int, match: Match, rated: bool, started: float, tournament: int | None) -> Table:
        table = self._tables[id] = self._table(id, match, rated, started, tournament)
        for name in table.players:
            self._by_player.setdefault(name, {})[id] = table
        return table

    def _remove(self, table: Table) -> None:
        del self._tables[table.id]
        for name in table.players:
            del self._by_player[name][table.id]
            if not self._by_player[name]:
                del self._by_player[name]
        for visitor in table.watchers:
            self._watched.get(visitor, set()).discard(table.id)

    def _finish(self, table: Table) -> None:
        self._remove(table)
        close = partial(archive.close, id=table.id, match=table.match, ended=self._timekeeper.wall())
        with self._store.together():
            # If this fails the log still has the result, which the next start files and rates.
            self._store.write(close, partial(self.set_aside.add, table.id))
            for hook in self.on_finish:
                hook(table)

    def report(self, table: Table, error: PlyhallError) -> None:
        """Tell a match's players of something that has gone wrong with it."""
        self._presence.notify(table.players, Mishap(error))

    def rename(self, old: str, new: str) -> None:
        for id, table in self._by_player.pop(old, {}).items():
            self._by_player.setdefault(new, {})[id] = table
            table.rename(old, new)

    def dismiss_strangers(self) -> None:
        for visitor, ids in self._watched.items():
            for id in [id for id in ids if not self.in_progress(id, visitor.account.name)]:
                self.unwatch(visitor, id)

    def watch(self, visitor: Visitor, table: Table) -> None:
        if table.id in self._tables:
            self._watched.setdefault(visitor, set()).add(table.id)
        table.admit(visitor)

    def unwatch(self, visitor: Visitor, id: int) -> None:
        self._watched.get(visitor, set()).discard(id)
        if (table := self.get(id)) and visitor.account.name not in table.players:
            table.dismiss(visitor)

    def greet(self, visitor: Visitor) -> None:
        if visitor.account.name in self._awaited:
            self._awaited.remove(visitor.account.name)
            self._last_return = self._timekeeper.now()
        for table in self.of(visitor.account.name):
            table.admit(visitor)

    def forget(self, visitor: Visitor) -> None:
        watched = filter(None, map(self.get, self._watched.pop(visitor, ())))
        for table in (*self.of(visitor.account.name), *watched):
            table.dismiss(visitor)
