"""The one connection that writes. Everything here runs on the writer's thread."""

import json
import logging
import secrets
import sqlite3
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Connection, Engine, func, select, text, update
from sqlalchemy.exc import DBAPIError, InterfaceError, InternalError, OperationalError

from plyhall._hall.store.database import StoreError, describe, in_use, migrate
from plyhall._hall.store.prepared import Prepared
from plyhall._hall.store.schema.commits import commits

_log = logging.getLogger(__name__)

Change = Callable[[Connection], object]
OUTAGES = (OperationalError, InterfaceError, InternalError)
"""The database is full, away or read-only, as against being asked for something wrong."""

_ADVISORY_LOCK = int.from_bytes(b"plyhall")
# One statement for the whole batch: with one for each row, the writer would queue for the GIL each time.
_INSERT_ENTRIES = {
    "sqlite": Prepared(
        text(
            "INSERT INTO entries SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), "
            "json_extract(value, '$[2]') FROM json_each(:rows)"
        )
    ),
    "postgresql": Prepared(
        text(
            "INSERT INTO entries SELECT CAST(value->>0 AS bigint), CAST(value->>1 AS integer), value->>2 "
            "FROM json_array_elements(CAST(:rows AS json))"
        )
    ),
}


# If this machine dies without closing its connection, the database lets go of the lock within 5 s.
_SESSION = (
    "SET synchronous_commit = on; SET tcp_keepalives_idle = 2; SET tcp_keepalives_interval = 1; "
    "SET tcp_keepalives_count = 2; SET tcp_user_timeout = 4000"
)


def is_outage(error: Exception) -> bool:
    """Whether trying again later can help. Drivers also call a missing table or an overlong key operational."""
    if not isinstance(error, OUTAGES):
        return False
    is_wrong = getattr(error.orig, "sqlite_errorcode", 0) == sqlite3.SQLITE_ERROR
    return not (is_wrong or str(getattr(error.orig, "sqlstate", "")).startswith("54"))


def _taken_over() -> StoreError:
    return StoreError("the store has changed under this server, which must be started again")


class Writer:
    def __init__(self, engine: Engine) -> None:
        """Takes the store, and migrates it."""
        self._engine = engine
        self.is_remote = engine.dialect.name == "postgresql"
        self.dropped_changes = 0
        self._dropped: dict[int, set[int]] = {}  # of the last batch, by its number
        self._owner = secrets.token_hex(8)
        self._connection: Connection | None = None
        self._has_owned = False
        self.refused_logs: set[int] = set()
        """The matches of which a line could not be stored. Their later lines are left out too."""
        try:
            connection = self._connect()
            with connection.begin():
                if self.is_remote and (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
                    raise StoreError(
                        "the database {place} is in {encoding}, which cannot hold every name and message: "
                        "make one with createdb --encoding=UTF8 --template=template0",
                        place=describe(engine.url),
                        encoding=encoding,
                    )
                migrate(connection)
                connection.execute(update(commits).values(owner=self._owner, number=0))
            self._has_owned = True
        except BaseException:
            self.close()
            raise

    def _connect(self) -> Connection:
        self._connection = connection = self._engine.connect()
        connection.info["writes"] = True
        if self.is_remote:
            with connection.begin():
                connection.exec_driver_sql(_SESSION)
                is_ours = connection.scalar(select(func.pg_try_advisory_lock(_ADVISORY_LOCK)))
                is_taken = self._has_owned and connection.scalar(select(commits.c.owner)) != self._owner
            if is_taken or not is_ours:
                self.close()
                raise _taken_over() if is_taken else in_use(self._engine.url)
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
            except Exception as error:
                if is_outage(error) or isinstance(error, StoreError):
                    raise
                # A faulty change would fail for ever, and must not take everyone's moves with it.
                dropped = self._dropped[number] = set()
                logs = groupby(sorted(entries), itemgetter(0))
                each_log = [_guarded(partial(self._append, list(lines)), id, self.refused_logs) for id, lines in logs]
                self._commit(number, (), each_log + [_guarded(each, n, dropped) for n, each in enumerate(changes)])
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
            self._append(entries, connection)
            for change in changes:
                change(connection)

    def _append(self, entries: Sequence[tuple[int, int, str]], connection: Connection) -> None:
        if self.refused_logs:
            entries = [entry for entry in entries if entry[0] not in self.refused_logs]
        if entries:
            _INSERT_ENTRIES[self._engine.dialect.name].run(connection, rows=json.dumps(entries, check_circular=False))

    def _claim(self, connection: Connection, number: int) -> bool:
        """False if the batch is there already: a connection can break between a commit and its answer."""
        ours = commits.c.owner == self._owner
        if connection.execute(
            update(commits).where(ours, commits.c.number == number - 1).values(number=number)
        ).rowcount:
            return True
        if connection.scalar(select(commits.c.number).where(ours)) == number:
            return False
        raise _taken_over()


def _guarded(change: Change, index: int, dropped: set[int]) -> Change:
    def attempt(connection: Connection) -> None:
        try:
            with connection.begin_nested():
                change(connection)
        except Exception as error:
            if is_outage(error):
                raise
            dropped.add(index)
            _log.exception("a change could not be stored")

    return attempt
