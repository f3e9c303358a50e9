"""A backup is one SQLite file, whatever database the store is on, so it also moves a store between the two."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, delete, func, insert, inspect, select
from sqlalchemy.exc import DBAPIError

from plyhall._discovery import modules_of
from plyhall._hall.store import schema
from plyhall._hall.store.database import (
    StoreError,
    alembic_config,
    describe,
    engine_for,
    lock_file,
    migrate,
    sqlite_file,
    unopenable,
)
from plyhall._hall.store.schema.accounts import accounts
from plyhall._hall.store.schema.commits import commits
from plyhall._hall.store.schema.matches import matches
from plyhall._hall.store.writer import Writer

_ROWS_AT_ONCE = 2000


def _in_file(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


@contextmanager
def _opened(place: URL, shown: URL | None = None) -> Iterator[Engine]:
    engine = engine_for(place)
    try:
        yield engine
    except DBAPIError as error:
        raise unopenable(shown or place, error) from None
    finally:
        engine.dispose()


def _copy(source: Connection, target: Connection) -> None:
    """Both are at this release's schema."""
    modules_of(schema)
    for table in schema.metadata.sorted_tables:
        if table is commits:
            continue
        target.execute(delete(table))
        rows = source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)).mappings()
        for some in rows.partitions():
            target.execute(insert(table), [dict(row) for row in some])
        counter = table.autoincrement_column
        if counter is not None and target.dialect.name == "postgresql":
            target.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, counter.name), func.max(counter)))
            )


def back_up(place: URL, file: Path) -> None:
    """Write a snapshot of the store, which may be in use, to a new file. It appears whole or not at all."""
    if file.exists():
        raise StoreError("{file} exists already", file=file)
    if (live := sqlite_file(place)) and not live.exists():
        raise StoreError("there is no store at {live}", live=live)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder, _opened(place) as engine, engine.connect() as source:
        draft = Path(folder, "backup.db")
        if live:
            source.connection.cursor().execute("VACUUM INTO ?", (str(draft),))
        else:
            source.execution_options(isolation_level="REPEATABLE READ")
            heads = ScriptDirectory.from_config(alembic_config()).get_heads()
            if set(MigrationContext.configure(source).get_current_heads()) != set(heads):
                raise StoreError(
                    "{place} holds no store of this release: back it up with its own", place=describe(place)
                )
            with _opened(_in_file(draft)) as copy, copy.begin() as target:
                migrate(target)
                _copy(source, target)
        # It holds password hashes.
        draft.chmod(0o600)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.rename(file)


def restore(file: Path, place: URL) -> None:
    """Fill an empty store from a backup of this or an earlier release."""
    with ExitStack() as resources:
        # Migrated in a copy, so that the backup stays as it is.
        draft = Path(shutil.copyfile(file, Path(resources.enter_context(tempfile.TemporaryDirectory()), "backup.db")))
        with _opened(_in_file(draft), shown=_in_file(file)) as backup, backup.begin() as source:
            if not inspect(source).has_table(matches.name):
                raise StoreError("{file} is not a backup of Plyhall", file=file)
            migrate(source)
            lock_file(place, resources)
            engine = resources.enter_context(_opened(place))
            resources.callback(Writer(engine).close)
            with engine.begin() as target:
                if any(target.execute(select(table).limit(1)).first() for table in (accounts, matches)):
                    raise StoreError("the store {place} is not empty: restore into a new one", place=describe(place))
                _copy(source, target)
