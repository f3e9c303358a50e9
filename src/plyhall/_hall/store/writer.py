"""The one connection that writes. Everything here runs on the writer's thread."""

import json
import logging
import secrets
from collections.abc import Callable, Sequence

from sqlalchemy import Connection, Engine, func, select, text, update
from sqlalchemy.exc import DBAPIError, InterfaceError, InternalError, OperationalError

from plyhall._hall.store.database import StoreError, in_use, migrate
from plyhall._hall.store.schema.commits import commits

_log = logging.getLogger(__name__)

Change = Callable[[Connection], object]
OUTAGES = (OperationalError, InterfaceError, InternalError)
"""The database is full, away or read-only, as against being asked for something wrong."""

_ADVISORY_LOCK = int.from_bytes(b"plyhall")
# One statement for the whole batch: with one for each row, the writer would queue for the GIL each time.
_INSERT_ENTRIES = {
    "sqlite": text(
        "INSERT INTO entries SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), "
        "json_extract(value, '$[2]') FROM json_each(:rows)"
    ),
    "postgresql": text(
        "INSERT INTO entries SELECT CAST(value->>0 AS bigint), CAST(value->>1 AS integer), value->>2 "
        "FROM json_array_elements(CAST(:rows AS json))"
    ),
}


class Writer:
    def __init__(self, engine: Engine) -> None:
        """Takes the store, and migrates it."""
        self._engine = engine
        self.is_remote = engine.dialect.name == "postgresql"
        self.dropped_changes = 0
        self._dropped: dict[int, set[int]] = {}  # of the last batch, by its number
        self._owner = secrets.token_hex(8)
        self._connection: Connection | None = None
        try:
            connection = self._connect()
            with connection.begin():
                migrate(connection)
                connection.execute(update(commits).values(owner=self._owner, number=0))
        except BaseException:
            self.close()
            raise

    def _connect(self) -> Connection:
        self._connection = connection = self._engine.connect()
        if self.is_remote:
            with connection.begin():
                connection.exec_driver_sql("SET synchronous_commit = on")
                # Lets go of the lock soon if this machine dies without closing the connection.
                connection.exec_driver_sql("SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2")
                is_ours = connection.scalar(select(func.pg_try_advisory_lock(_ADVISORY_LOCK)))
            if not is_ours:
                self.close()
                raise in_use(self._engine.url)
        return connection

    def close(self) -> None:
        if self._connection:
            self._connection.invalidate()
            self._connection.close()
            self._connection = None

    def commit(self, number: int, entries: Sequence[tuple[int, int, str]], changes: Sequence[Change]) -> set[int]:
        """Write batch `number`, exactly once however often this is called. Raises one of `OUTAGES`.

        Returns the indexes of the changes that were faulty, and are left out.
        """
        try:
            try:
                self._commit(number, entries, changes)
            except (*OUTAGES, StoreError):
                raise
            except Exception:
                # A faulty change would fail for ever, and must not take everyone's moves with it.
                dropped = self._dropped[number] = set()
                self._commit(number, entries, [_guarded(each, n, dropped) for n, each in enumerate(changes)])
        except DBAPIError:
            if self.is_remote:
                self.close()
            raise
        dropped = self._dropped.pop(number, set())
        self.dropped_changes += len(dropped)
        return dropped

    def _commit(self, number: int, entries: Sequence[tuple[int, int, str]], changes: Sequence[Change]) -> None:
        connection = self._connection or self._connect()
        with connection.begin():
            if self.is_remote and not self._claim(connection, number):
                return
            if entries:
                connection.execute(_INSERT_ENTRIES[self._engine.dialect.name], {"rows": json.dumps(entries)})
            for change in changes:
                change(connection)

    def _claim(self, connection: Connection, number: int) -> bool:
        """False if the batch is there already: a connection can break between a commit and its answer."""
        ours = commits.c.owner == self._owner
        if connection.execute(
            update(commits).where(ours, commits.c.number == number - 1).values(number=number)
        ).rowcount:
            return True
        if connection.scalar(select(commits.c.number).where(ours)) == number:
            return False
        raise StoreError("the store has changed under this server, which must be started again")


def _guarded(change: Change, index: int, dropped: set[int]) -> Change:
    def attempt(connection: Connection) -> None:
        try:
            with connection.begin_nested():
                change(connection)
        except OUTAGES:
            raise
        except Exception:
            dropped.add(index)
            _log.exception("a change could not be stored")

    return attempt
