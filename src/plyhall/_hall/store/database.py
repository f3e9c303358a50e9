"""Opens the database, for one server at a time, and brings its schema up to date."""

import os
import sqlite3
from contextlib import ExitStack
from pathlib import Path

import platformdirs
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from plyhall._errors import PlyhallError
from plyhall._hall.store.prepared import Prepared

_BEGIN, _BEGIN_WRITING = Prepared(text("BEGIN")), Prepared(text("BEGIN IMMEDIATE"))

# Notice a dead connection in seconds, where the system would wait for minutes.
_POSTGRES_SETTINGS = {
    "client_encoding": "utf8",
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}


class StoreError(PlyhallError):
    """The store cannot be opened, or can no longer be used."""


class StoreInUse(StoreError):
    """Someone else holds its lock; after a lost connection, perhaps only our own old session."""


class StoreAway(StoreError):
    """Its database does not answer."""


def default_folder() -> Path:
    return platformdirs.user_data_path("plyhall", appauthor=False)


def locate(folder: Path, url: str | None) -> URL:
    """Where the store is: in the data folder, unless `--db` names another database."""
    try:
        place = make_url(url) if url else URL.create("sqlite", database=str(folder / "plyhall.db"))
    except (ArgumentError, ValueError):
        place = URL.create("")
    if place.get_backend_name() in ("postgres", "postgresql"):
        return place.set(drivername="postgresql+psycopg")
    is_file = place.database != ":memory:" and Path(place.database or "").name
    if place.drivername in ("sqlite", "sqlite+pysqlite") and is_file:
        return place
    raise _wrong_url()


def _wrong_url() -> StoreError:
    # The text is not repeated, since it may hold a password.
    return StoreError("--db must be postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///FILE")


def sqlite_file(place: URL) -> Path | None:
    return Path(str(place.database)) if place.get_backend_name() == "sqlite" else None


def describe(place: URL) -> str:
    """For messages: without the password, wherever in the URL it stands."""
    return str(sqlite_file(place) or place.set(drivername="postgresql", query={}).render_as_string())


def engine_for(place: URL) -> Engine:
    if not sqlite_file(place):
        try:
            return create_engine(place, hide_parameters=True, connect_args=_POSTGRES_SETTINGS)
        except ImportError:
            raise StoreError("PostgreSQL needs the postgres extra: pip install '.[postgres]'") from None
        except ArgumentError:
            raise _wrong_url() from None
    try:
        engine = create_engine(place, hide_parameters=True)
    except (ArgumentError, ValueError):
        raise _wrong_url() from None

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # Left to itself the driver would run a migration's DDL outside any transaction.
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA fullfsync=ON")  # on macOS a plain fsync stops at the drive's cache
        # Or a large commit would open a temporary file, which is slow and fails when descriptors have run out.
        connection.execute("PRAGMA temp_store=MEMORY")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer waits its turn at once: after a read it could only fail, if another process had written meanwhile.
        (_BEGIN_WRITING if connection.info.get("writes") else _BEGIN).run(connection)

    return engine


def owner_only(path: str, flags: int) -> int:
    """An `opener` for files that hold passwords."""
    return os.open(path, flags, 0o600)


def lock_file(place: URL, resources: ExitStack) -> None:
    """Keep other servers from an SQLite store until `resources` closes."""
    file = sqlite_file(place)
    if file is None:
        return
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        resources.enter_context(FileLock(file.with_suffix(".lock"), blocking=False, thread_local=False))
    except Timeout:
        raise in_use(place) from None
    except OSError as error:
        raise StoreError(
            "cannot use the data folder {parent}: {reason}", parent=file.parent, reason=error.strerror
        ) from None
    try:
        # SQLite gives its other files the mode of this one.
        open(file, "ab", opener=owner_only).close()
        for each in (file, Path(f"{file}-wal"), Path(f"{file}-shm")):
            if each.exists() and each.stat().st_mode & 0o007:
                each.chmod(0o600)
    except OSError as error:
        raise StoreError("cannot keep the store {file} private: {reason}", file=file, reason=error.strerror) from None


def in_use(place: URL) -> StoreInUse:
    return StoreInUse("another server is using the store {place}", place=describe(place))


def unopenable(place: URL, error: DBAPIError) -> StoreError:
    return StoreAway(
        "cannot open the store {place}: {choices}", place=describe(place), choices=" ".join(str(error.orig).split())
    )


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def is_current(connection: Connection) -> bool:
    head = ScriptDirectory.from_config(alembic_config()).get_current_head()
    return MigrationContext.configure(connection).get_current_revision() == head


def migrate(connection: Connection) -> None:
    config = alembic_config()
    config.attributes["connection"] = connection
    try:
        command.upgrade(config, "head")
    except CommandError:
        place = describe(connection.engine.url)
        raise StoreError("the store {place} was written by a later release of Plyhall", place=place) from None
