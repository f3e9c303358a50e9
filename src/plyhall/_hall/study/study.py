"""The study tools of one hall: what each uses, and when it runs."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar

from sqlalchemy import Connection

from plyhall._hall.limits import Limits
from plyhall._hall.positions.indexer import Indexer
from plyhall._hall.scheduler import Scheduler
from plyhall._hall.store import Store
from plyhall._hall.study.analysis import Analyses
from plyhall._hall.study.help import Help
from plyhall._hall.study.studies import Studies
from plyhall._hall.study.trainer import Trainer
from plyhall._hall.study.uploaded import Uploaded
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility

_T = TypeVar("_T")


class Study:
    def __init__(
        self,
        store: Store,
        tables: Tables,
        visibility: Visibility,
        limits: Limits,
        scheduler: Scheduler,
        timekeeper: Timekeeper,
    ) -> None:
        self.help = Help(tables, scheduler)
        self.analyses = Analyses(store, tables, self.help, limits, scheduler)
        self.studies = Studies(store, visibility, limits, timekeeper)
        self.trainer = Trainer(store, visibility, self.help, scheduler)
        self.indexer = Indexer(store, scheduler)
        self.uploaded = Uploaded(store, tables, scheduler, self.indexer.wake)
        tables.on_finish.append(self.indexer.finished)
        self._store = store
        self._searching = asyncio.Lock()

    async def search(self, query: Callable[[Connection], _T]) -> _T:
        """`Store.read` for what may go through thousands of games: one at a time, so that a reader stays free."""
        async with self._searching:
            return await self._store.read(query)

    async def start(self, stopping: ExitStack) -> None:
        stopping.callback(self.analyses.stop)
        stopping.callback(self.uploaded.stop)
        stopping.callback(asyncio.create_task(self.indexer.run()).cancel)
