"""Group commits. Writes gather while the last batch is on its way to disk, off the event loop."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import Context
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from plyhall._hall.errors import HallError
from plyhall._hall.receipts import Receipt, current_receipt, not_stored
from plyhall._hall.store.database import StoreError, StoreInUse, describe, engine_for, locate, lock_file, unopenable
from plyhall._hall.store.outbox import Outbox, Parcels
from plyhall._hall.store.writer import OUTAGES, Change, Writer, is_outage

_T = TypeVar("_T")
_log = logging.getLogger(__name__)

_READERS = 2
_RETRY_SECONDS = 0.5
_SLOW_SECONDS = 0.5
_CLOSING_SECONDS = 10
_CONGESTED_FROM = 100_000


Undo = Callable[[], object]


class _Unit:
    """Changes that are stored all or not at all, with what puts the memory back if they are not."""

    __slots__ = ("cause", "changes", "receipt", "undos")

    def __init__(self, cause: object, receipt: Receipt | None) -> None:
        self.cause, self.receipt = cause, receipt
        self.changes: list[Change] = []
        self.undos: list[Undo] = []

    def __call__(self, connection: Connection) -> None:
        for change in self.changes:
            change(connection)

    def fail(self) -> None:
        if self.receipt:
            self.receipt.has_failed = True
        for undo in reversed(self.undos):
            try:
                undo()
            except Exception:
                _log.exception("a change that was not stored could not be undone")


class _Batch:
    __slots__ = ("changes", "entries", "parcels")

    def __init__(self, parcels: Parcels) -> None:
        self.entries: list[tuple[int, int, str]] = []
        self.changes: list[_Unit] = []
        self.parcels = parcels


def _unavailable() -> HallError:
    return HallError("unavailable", "the server cannot reach its store; try again soon")


class Store:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        """The store in `folder`, or at `url`. Raises StoreError, also if another server has it."""
        place = locate(folder, url)
        self.name = describe(place)
        with ExitStack() as resources:
            lock_file(place, resources)
            self._engine = engine_for(place)
            resources.callback(self._engine.dispose)
            try:
                self.writer = Writer(self._engine)
                resources.callback(self.writer.close)
                # Opened now, so that running out of file descriptors later cannot keep players out.
                with ExitStack() as readers:
                    for _ in range(_READERS):
                        readers.enter_context(self._engine.connect()).exec_driver_sql("SELECT 1 FROM commits")
            except DBAPIError as error:
                raise unopenable(place, error) from None
            self._writing = resources.enter_context(ThreadPoolExecutor(1, "store-writer"))
            self._reading = resources.enter_context(ThreadPoolExecutor(_READERS, "store-reader"))
            self._resources = resources.pop_all()
        self._open: _Batch | None = None  # still gathering
        self._changing: _Batch | None = None  # the newest with changes, until it is committed
        self._waiters: set[asyncio.Event] = set()  # those who give up if the store fails
        self.outbox = Outbox()
        self._flusher: asyncio.Task[None] | None = None
        self.commits = 0
        self.entries = 0
        self.trouble = ""
        """`slow` or `failing` while commits are held up, and `lost` if they can never go on."""
        self.on_trouble: list[Callable[[], object]] = []
        """Called when `trouble` changes."""
        self.on_refused_log: list[Callable[[int], object]] = []
        """Called with a match of whose log a line cannot be stored, before anyone has heard of that line."""
        self._refused_logs: set[int] = set()
        self._together: object = None

    def _batch(self) -> _Batch:
        if self._open is None:
            self._open = _Batch(self.outbox.hold())
            self._flusher = self._flusher or asyncio.create_task(self._flush(), context=Context())
        return self._open

    def append(self, match: int, number: int, line: str) -> None:
        """Add a line to the log of a match in progress."""
        (self._open or self._batch()).entries.append((match, number, line))

    def write(self, change: Change, undo: Undo | None = None) -> None:
        """Run `change` on the writer's thread, in the next commit. It may be run again if that fails.

        If it cannot be stored, neither is the rest of its command, `undo` is called, and whoever asked is told.
        """
        receipt = current_receipt.get()
        self._write(change, receipt if receipt and receipt.is_open else None, undo)

    @contextmanager
    def together(self) -> Iterator[None]:
        """What is written inside, without awaiting, is stored all or not at all, though no command asked for it."""
        outer = self._together
        self._together = outer or object()
        try:
            yield
        finally:
            self._together = outer

    def _write(self, change: Change, receipt: Receipt | None, undo: Undo | None = None) -> None:
        batch = self._changing = self._batch()
        cause = receipt or self._together
        if not (cause and batch.changes and batch.changes[-1].cause is cause):
            batch.changes.append(_Unit(cause, receipt))
        batch.changes[-1].changes.append(change)
        if undo:
            batch.changes[-1].undos.append(undo)
        if receipt:
            receipt.has_written = True
            self.outbox.put(receipt.report)

    async def commit(self, change: Change) -> None:
        """`write`, for a caller that goes on only once it is on disk. Raises a HallError if it cannot be stored."""
        receipt = Receipt("")
        self._write(change, receipt)
        await self.settled(patiently=True)
        if receipt.has_failed:
            raise not_stored()

    @property
    def is_congested(self) -> bool:
        """So much waits for the disk that no more commands should be taken."""
        return len(self.outbox.newest or ()) > _CONGESTED_FROM

    @property
    def is_failing(self) -> bool:
        return self.trouble in ("failing", "lost")

    def probe(self) -> None:
        """Find out whether a remote database is still there, with an empty commit."""
        if self.writer.is_remote:
            self._batch()

    async def settled(self, patiently: bool = False) -> None:
        """Wait until everything written so far is on disk. Unless `patiently`, an outage raises a HallError."""
        if self.outbox.newest is None:
            return
        done = asyncio.Event()
        if not patiently:
            self._waiters.add(done)
        try:
            if patiently or not self.is_failing:
                self.outbox.put(done.set)
                await done.wait()
        finally:
            self._waiters.discard(done)
        if self.is_failing and not patiently:
            raise _unavailable()

    async def read(self, query: Callable[[Connection], _T]) -> _T:
        """Run `query` off the event loop. It sees every change that was written before this call."""
        if self._changing:
            await self.settled()

        def run() -> _T:
            # The first try may only find out that a pooled connection died in an outage that is over.
            with suppress(*OUTAGES), self._engine.connect() as connection:
                return query(connection)
            with self._engine.connect() as connection:
                return query(connection)

        try:
            return await asyncio.get_running_loop().run_in_executor(self._reading, run)
        except OUTAGES as error:
            if not self.trouble:
                _log.error("cannot read the store: %s", error.orig)
            self.probe()
            raise _unavailable() from None

    async def close(self) -> None:
        """Commit what is left. If that cannot be done, nobody was told of it either."""
        if flusher := self._flusher:
            await asyncio.wait([flusher], timeout=_CLOSING_SECONDS)
            flusher.cancel()
        self._resources.close()

    def _set_trouble(self, trouble: str) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            for waiter in self._waiters if self.is_failing else ():
                waiter.set()
            for callback in self.on_trouble:
                callback()

    async def _commit(self, batch: _Batch) -> None:
        loop = asyncio.get_running_loop()
        watchdog = loop.call_later(_SLOW_SECONDS, self._set_trouble, "slow")
        while True:
            try:
                dropped = await loop.run_in_executor(
                    self._writing, self.writer.commit, self.commits + 1, batch.entries, batch.changes
                )
                self._take_back([batch.changes[index] for index in sorted(dropped, reverse=True)])
                return
            except (DBAPIError, StoreInUse) as error:
                if isinstance(error, DBAPIError) and not is_outage(error):
                    raise StoreError("the store refuses every commit: {reason}", reason=error.orig) from None
                if self.trouble != "failing":
                    _log.error("cannot write to the store, so the clocks stop: %s", getattr(error, "orig", error))
                self._set_trouble("failing")
            finally:
                watchdog.cancel()
            await asyncio.sleep(_RETRY_SECONDS)

    def _take_back(self, units: list[_Unit]) -> None:
        for unit in units:
            unit.fail()
        for match in self.writer.refused_logs - self._refused_logs:
            self._refused_logs.add(match)
            for callback in self.on_refused_log:
                callback(match)

    async def _flush(self) -> None:
        while batch := self._open:
            self._open = None
            try:
                await self._commit(batch)
            except StoreError as error:
                _log.critical("%s", error)
                self._set_trouble("lost")
                return
            self.commits += 1
            self.entries += len(batch.entries)
            if self.trouble == "failing":
                _log.warning("the store works again")
            self._set_trouble("")
            if self._changing is batch:
                self._changing = None
            self.outbox.release(batch.parcels)
        self._flusher = None
