"""Processes for the built-in players to think in. A thread would share the GIL with the event loop."""

import asyncio
import heapq
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

from plyhall import _platform

_T = TypeVar("_T")


def _prepare_worker(in_background: bool) -> None:
    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for _ in range(3 if in_background else 1):  # each call goes a step lower
        _platform.yield_priority()
    threading.Thread(target=follow_parent, daemon=True).start()


class Workers:
    """They end with this process, however it ends."""

    def __init__(self, count: int, in_background: bool = False) -> None:
        """Workers in the background get little more than the processor time that nothing else wants."""
        self.count = count
        self._in_background = in_background
        self.jobs = 0  # running or waiting
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self.count, context, _prepare_worker, (self._in_background,))

    def warm_up(self, load: Callable[[], object] = os.getpid) -> None:
        """Start a process now, so that the first job does not wait for it."""
        self._pool.submit(load)

    async def run(self, function: Callable[..., _T], *arguments: Any) -> _T:
        """Raises BrokenProcessPool if a worker dies; the next call gets new ones."""
        pool = self._pool
        self.jobs += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, function, *arguments)
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = self._new_pool()
            raise
        finally:
            self.jobs -= 1

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class Queue:
    """Gives workers the most urgent job first. A job is made only when its turn comes, so it can fit the time left."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._waiting: list[tuple[float, int, Callable[[], Callable[[], Any]], asyncio.Future[Any]]] = []
        self._running: set[asyncio.Task[None]] = set()
        self._tickets = itertools.count()

    @property
    def crowding(self) -> float:
        """How many jobs wait for each worker."""
        return len(self._waiting) / self._workers.count

    def add(self, deadline: float, make_job: Callable[[], Callable[[], _T]]) -> asyncio.Future[_T]:
        """Cancelling the result drops a job that has not begun."""
        result: asyncio.Future[_T] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (deadline, next(self._tickets), make_job, result))
        if len(self._running) < self._workers.count:
            self._running.add(asyncio.create_task(self._serve()))
        return result

    async def _serve(self) -> None:
        while self._waiting:
            *_, make_job, result = heapq.heappop(self._waiting)
            # Its owner may give up at any time, which makes a result invalid.
            with suppress(asyncio.InvalidStateError):
                try:
                    if not result.done():
                        result.set_result(await self._workers.run(make_job()))
                except Exception as error:
                    result.set_exception(error)
        self._running = {task for task in self._running if task is not asyncio.current_task()}
