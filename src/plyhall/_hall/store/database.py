"""Opens the database, for one server at a time, and brings its schema up to date."""

import sqlite3
from contextlib import ExitStack
from pathlib import Path

import platformdirs
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError

from plyhall import _platform
from plyhall._errors import PlyhallError


class StoreError(PlyhallError):
    """The store cannot be opened."""


def default_folder() -> Path:
    return platformdirs.user_data_path("plyhall", appauthor=False)


def _sqlite_engine(path: Path) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # Left to itself the driver would run a migration's DDL outside any transaction.
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    return engine


def _migrate(engine: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "heads")


def open_database(folder: Path, resources: ExitStack) -> Engine:
    """The database in `folder`, which is created if need be. It is locked until `resources` closes."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = resources.enter_context((folder / "plyhall.lock").open("ab"))
    except OSError as error:
        raise StoreError(f"cannot use the data folder {folder}: {error.strerror}") from None
    try:
        _platform.lock(lock)
    except OSError:
        raise StoreError(f"another server is using the data folder {folder}") from None
    engine = _sqlite_engine(folder / "plyhall.db")
    resources.callback(engine.dispose)
    try:
        _migrate(engine)
    except CommandError:
        raise StoreError(f"the store in {folder} was written by a later release of Plyhall") from None
    except DBAPIError as error:
        raise StoreError(f"cannot open the store in {folder}: {error.orig}") from None
    return engine
