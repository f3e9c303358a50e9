"""Where an import writes: into a store that it holds, or beside the server that holds it."""

import asyncio
import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, select, update

from plyhall._hall import archive
from plyhall._hall.imports import Target
from plyhall._hall.running_server import through_server
from plyhall._hall.store import Store, StoreError
from plyhall._hall.store.database import StoreInUse, engine_for, is_current, locate, sqlite_file
from plyhall._hall.store.schema.commits import commits
from plyhall._hall.store.writer import Change

_MOST_RESERVED = 2000


class Alone:
    batch = 1024
    seals = True

    def __init__(self, store: Store) -> None:
        self._store = store

    def reserve(self, count: int) -> None:
        pass  # nobody else gives out ids

    def ids(self, connection: Connection) -> Iterator[int]:
        return itertools.count(archive.last_id(connection) + 1)

    def commit(self, change: Change) -> bool:
        dropped = self._store.writer.commit(self._store.commits + 1, [], [change])
        self._store.commits += 1
        return not dropped


class _BesideServer:
    batch = 50  # the server's moves wait for each of these commits
    seals = False

    def __init__(self, place: URL) -> None:
        self._place = place
        self.engine = engine_for(place)
        with self.engine.connect() as connection:
            if not is_current(connection):
                raise StoreError("the running server is of another release of Plyhall: stop it first")
            self._owner = connection.scalar(select(commits.c.owner))
        self._next = self._end = self._reserved = 0

    def reserve(self, count: int) -> None:
        if self._end - self._next < count:
            self._reserved = min(max(count, 4 * self._reserved), _MOST_RESERVED)
            self._next = int(through_server(self._place, "reserve", [self._reserved])[0])
            self._end = self._next + self._reserved

    def ids(self, connection: Connection) -> Iterator[int]:
        while True:
            self._next += 1
            yield self._next - 1

    def _check_owner(self, connection: Connection) -> None:
        """Another run of the server knows nothing of the ids that were reserved. This also keeps one from starting."""
        if not connection.execute(update(commits).filter_by(owner=self._owner).values(owner=self._owner)).rowcount:
            raise StoreError("the server was started again during the import: run the import again")

    def commit(self, change: Change) -> bool:
        began = time.monotonic()
        with self.engine.begin() as connection:
            if sqlite_file(self._place):  # there a transaction that has read cannot wait its turn to write
                self._check_owner(connection)
            change(connection)
            self._check_owner(connection)
        time.sleep(time.monotonic() - began)
        return True


@contextmanager
def target_at(folder: Path, url: str | None) -> Iterator[Target]:
    try:
        store = Store(folder, url)
    except StoreInUse:
        store = None
    if store:
        try:
            yield Alone(store)
        finally:
            asyncio.run(store.close())
    else:
        beside = _BesideServer(locate(folder, url))
        try:
            yield beside
        finally:
            beside.engine.dispose()
