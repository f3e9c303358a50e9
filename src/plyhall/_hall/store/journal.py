"""Group commits. Writes gather while the last batch is on its way to disk, off the event loop.

`after` is how nobody hears of anything before it is durable: its callbacks run in the order given, each
once everything written before it has been committed.
"""

from __future__ import annotations

import asyncio
import json
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from plyhall._hall.store.database import open_database

_T = TypeVar("_T")
_log = logging.getLogger(__name__)

_RETRY_SECONDS = 1.0
# One statement for the whole batch: with one for each row, the writer would queue for the GIL each time.
_INSERT_ENTRIES = (
    "INSERT INTO entries SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), "
    "json_extract(value, '$[2]') FROM json_each(?)"
)


class _Batch:
    __slots__ = ("callbacks", "changes", "entries")

    def __init__(self) -> None:
        self.entries: list[tuple[int, int, str]] = []
        self.changes: list[Callable[[Connection], object]] = []
        self.callbacks: list[tuple[Callable[..., object], tuple[Any, ...]]] = []


class Store:
    def __init__(self, folder: Path) -> None:
        with ExitStack() as resources:
            self._engine = open_database(folder, resources)
            self._writer = resources.enter_context(ThreadPoolExecutor(1, "store-writer"))
            self._readers = resources.enter_context(ThreadPoolExecutor(2, "store-reader"))
            self._resources = resources.pop_all()
        self._open: _Batch | None = None  # still gathering
        self._last: _Batch | None = None  # the newest that has not been announced
        self._flusher: asyncio.Task[None] | None = None

    def _batch(self) -> _Batch:
        if self._open is None:
            self._open = self._last = _Batch()
            self._flusher = self._flusher or asyncio.create_task(self._flush())
        return self._open

    def append(self, match: int, number: int, line: str) -> None:
        """Add a line to the log of a match in progress."""
        (self._open or self._batch()).entries.append((match, number, line))

    def write(self, change: Callable[[Connection], object]) -> None:
        """Run `change` on the writer's thread, in the next commit. It may be run again if that fails."""
        self._batch().changes.append(change)

    def after(self, callback: Callable[..., object], *arguments: Any) -> None:
        if self._last is None:
            callback(*arguments)
        else:
            self._last.callbacks.append((callback, arguments))

    async def settled(self) -> None:
        """Wait until everything written so far is on disk."""
        done = asyncio.Event()
        self.after(done.set)
        await done.wait()

    async def read(self, query: Callable[[Connection], _T]) -> _T:
        """Run `query` off the event loop. It sees what has been committed."""

        def run() -> _T:
            with self._engine.connect() as connection:
                return query(connection)

        return await asyncio.get_running_loop().run_in_executor(self._readers, run)

    async def close(self) -> None:
        while self._flusher:
            await asyncio.shield(self._flusher)
        self._resources.close()

    def _commit(self, batch: _Batch) -> None:
        with self._engine.begin() as connection:
            if batch.entries:
                connection.exec_driver_sql(_INSERT_ENTRIES, (json.dumps(batch.entries),))
            for change in batch.changes:
                change(connection)

    async def _flush(self) -> None:
        loop = asyncio.get_running_loop()
        while batch := self._open:
            self._open = None
            while True:
                try:
                    await loop.run_in_executor(self._writer, self._commit, batch)
                    break
                except DBAPIError as error:
                    _log.error("cannot write to the store, and will try again: %s", error.orig)
                    await asyncio.sleep(_RETRY_SECONDS)
            # A callback may add to this list, and what it adds is run too.
            for callback, arguments in batch.callbacks:
                try:
                    callback(*arguments)
                except Exception:
                    _log.exception("an announcement failed")
            if self._last is batch:
                self._last = None
        self._flusher = None
