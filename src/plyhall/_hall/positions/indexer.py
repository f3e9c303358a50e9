"""Keeps the index of positions up with the archive, in the background."""

import asyncio
import logging
import time
from collections import deque
from contextlib import suppress
from functools import partial
from itertools import islice

from sqlalchemy import Connection, select

from plyhall._errors import PlyhallError
from plyhall._hall import archive
from plyhall._hall.errors import HallError
from plyhall._hall.positions import index
from plyhall._hall.scheduler import BACKGROUND, Scheduler
from plyhall._hall.store import Store
from plyhall._hall.store.schema.matches import matches
from plyhall._hall.store.schema.study import trails
from plyhall._hall.table import Table

_log = logging.getLogger(__name__)

_REST_SECONDS = 60
_PATIENCE_SECONDS = 3
_BATCH = 50
_BATCH_SECONDS = 0.5
_WINDOW = 5000


def _unindexed(connection: Connection, after: int) -> tuple[list[int], int | None]:
    """Those among the next matches, and where to go on."""
    last = connection.scalar(select(matches.c.id).where(matches.c.id > after).order_by("id").offset(_WINDOW).limit(1))
    lacking = ~select(trails.c.match).where(trails.c.match == matches.c.id).exists()
    found = select(matches.c.id).where(matches.c.id.between(after + 1, last or archive.last_id(connection)), lacking)
    return list(connection.scalars(found.order_by("id"))), last


def _additions(batch: list[archive.StoredMatch]) -> list[index.Addition]:
    """Of as many as there is time for."""
    additions, until = [], time.monotonic() + _BATCH_SECONDS
    for stored in batch:
        try:
            rows = index.rows_of(stored.records(), stored.setup, not stored.is_annulled)
        except PlyhallError:  # its game is not installed just now; the next start tries again
            rows = []
        except Exception as error:
            _log.error("match %d cannot be indexed: %r", stored.id, error)
            rows = []
        players = stored.setup["players"] if stored.imported else ()
        additions.append(index.Addition(stored.id, rows, players, stored.tournament))
        if time.monotonic() > until:
            break
    return additions


class Indexer:
    def __init__(self, store: Store, scheduler: Scheduler) -> None:
        self._store = store
        self._scheduler = scheduler
        self._waiting: deque[int] = deque()
        self._checked_to: int | None = 0  # the archive is gone through once after each start
        self._is_wanted, self._is_idle = asyncio.Event(), asyncio.Event()

    @property
    def is_behind(self) -> bool:
        return self._checked_to is not None or len(self._waiting) > _BATCH

    def finished(self, table: Table) -> None:
        self._waiting.append(table.id)

    def wake(self) -> None:
        self._is_idle.clear()
        self._is_wanted.set()

    async def catch_up(self) -> None:
        """Wait for the games that have just ended, or for a small archive to be indexed."""
        if self._waiting or self._checked_to is not None:
            self.wake()
            if len(self._waiting) <= _BATCH and not self._checked_to:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._is_idle.wait(), _PATIENCE_SECONDS)

    async def run(self) -> None:
        while True:
            self._is_wanted.clear()
            try:
                while await self._step() or self._waiting:
                    pass
            except HallError as error:  # the store is away
                _log.warning("the explorer's index must wait: %s", error)
            except Exception:
                _log.exception("the explorer's index could not be brought up to date")
            if not self._is_wanted.is_set():
                self._is_idle.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_wanted.wait(), _REST_SECONDS)

    async def _step(self) -> bool:
        """False if there was nothing to do."""
        store, run = self._store, partial(self._scheduler.run, BACKGROUND)
        if segment := await store.read(index.due_segment):
            for sealing in await run(index.seal, segment):
                await store.commit(sealing.write)
        elif self._waiting:
            ids = list(islice(self._waiting, _BATCH))
            batch = await store.read(partial(archive.finished_among, ids=ids))
            while batch:
                additions = await run(_additions, batch)
                await store.commit(partial(index.add, additions=additions))
                del batch[: len(additions)]
            for _ in ids:
                self._waiting.popleft()
        elif self._checked_to is not None:
            ids, self._checked_to = await store.read(partial(_unindexed, after=self._checked_to))
            self._waiting.extend(ids)
        else:
            return False
        return True
