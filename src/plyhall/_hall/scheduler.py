"""Runs all work that is too slow for the event loop, and shares it out fairly.

Each kind of work has a lane of its own, so that none waits behind a slower kind. In a lane, a move on the clock goes
first, and then whoever has had the least time. Nobody holds two workers of a lane, or has more than a limit waiting.
"""

import asyncio
import heapq
import itertools
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from contextvars import Context
from functools import partial
from typing import Any, NamedTuple, TypeVar

from plyhall import _platform
from plyhall._hall.limits import Limits
from plyhall._hall.receipts import current_receipt

_T = TypeVar("_T")
_SLICE_SECONDS = 0.002
_SERVER = ""  # as a user: the work that nobody has asked for


class Lane(NamedTuple):
    name: str
    workers: int
    yields: int = 0
    """With none, the workers are threads. Otherwise they are processes, so many steps lower in priority."""


RULES = Lane("rules", 3)  # these only wait: a slow game's rules run in processes of its own
PASSWORDS = Lane("passwords", 1)  # or logins could take both the memory and the processor
REPLAYS = Lane("replays", 2)  # more would only take more of the interpreter from the games in progress
FRAMES = Lane("frames", 2, 2)  # what may take seconds, and begins and ends as text
MOVES = Lane("moves", max(1, min(4, (os.cpu_count() or 1) - 1)), 1)
SLOW_MOVES = Lane("slow moves", 1, 1)  # a slow game's shortest thought is too long for the others to wait for
BACKGROUND = Lane("background", 1, 3)


def _prepare_process(yields: int) -> None:
    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for _ in range(yields):
        _platform.yield_priority()
    threading.Thread(target=follow_parent, daemon=True).start()


class _Job(NamedTuple):
    make: Callable[[], Callable[[], Any]]
    result: asyncio.Future[Any]


class _Queue:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._pool = self._new_pool()
        self._tickets = itertools.count()
        self._serving: set[asyncio.Task[None]] = set()
        self._busy: set[str] = set()  # the users whose job is running
        self._spent: dict[str, float] = {}  # seconds by user, since the lane was last idle
        self._floor = 0.0  # where a newcomer's count starts
        self.urgent: list[tuple[float, int, _Job]] = []
        self.waiting: dict[str, deque[_Job]] = {}  # by user

    def _new_pool(self) -> Executor:
        name, workers, yields = self._lane
        if not yields:
            return ThreadPoolExecutor(workers, name)
        return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_process, (yields,))

    def add(self, make: Callable[[], Callable[[], _T]], user: str, deadline: float | None) -> asyncio.Future[_T]:
        job = _Job(make, asyncio.get_running_loop().create_future())
        if deadline is None:
            self.waiting.setdefault(user, deque()).append(job)
            self._spent[user] = max(self._spent.get(user, 0), self._floor)
        else:
            heapq.heappush(self.urgent, (deadline, next(self._tickets), job))
        if len(self._serving) < self._lane.workers:
            self._serving.add(asyncio.create_task(self._serve(), context=Context()))
        return job.result

    def _next(self) -> tuple[str | None, _Job] | None:
        if self.urgent:
            return None, heapq.heappop(self.urgent)[2]
        free = [user for user in self.waiting if user == _SERVER or user not in self._busy]
        if not free:
            return None
        user = min(free, key=self._spent.__getitem__)
        job, self._floor = self.waiting[user].popleft(), self._spent[user]
        if not self.waiting[user]:
            del self.waiting[user]
        self._busy.add(user)
        return user, job

    async def _serve(self) -> None:
        while found := self._next():
            (user, job), began = found, time.monotonic()
            await self._run(job)
            if user is not None:
                self._busy.discard(user)
                self._spent[user] = self._spent.get(user, self._floor) + time.monotonic() - began
        self._serving = {task for task in self._serving if task is not asyncio.current_task()}
        if not self._serving:
            self._spent.clear()

    async def _run(self, job: _Job) -> None:
        pool = self._pool
        # Its owner may give up at any time, which makes a result invalid.
        with suppress(asyncio.InvalidStateError):
            try:
                if not job.result.done():
                    job.result.set_result(await asyncio.get_running_loop().run_in_executor(pool, job.make()))
            except Exception as error:
                if isinstance(error, BrokenProcessPool) and self._pool is pool:
                    self._pool = self._new_pool()
                job.result.set_exception(error)

    def close(self) -> None:
        for task in self._serving:
            task.cancel()
        self._pool.shutdown(wait=bool(self._lane.yields), cancel_futures=True)


class Scheduler:
    """A lane's workers start when they are first needed, and end with this process, however it ends."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._queues: dict[Lane, _Queue] = {}
        self._slicing = asyncio.Lock()

    def _queue(self, lane: Lane) -> _Queue:
        if lane not in self._queues:
            self._queues[lane] = _Queue(lane)
        return self._queues[lane]

    async def run(self, lane: Lane, function: Callable[..., _T], *arguments: Any) -> _T:
        """On the budget of whoever has asked. Raises a HallError if they have too much waiting."""
        queue, receipt = self._queue(lane), current_receipt.get()
        user = receipt.user if receipt else _SERVER
        if user != _SERVER:
            self._limits.check("waiting-jobs", len(queue.waiting.get(user, ())) + 1)
        return await queue.add(lambda: partial(function, *arguments), user, None)

    async def in_slices(self, items: Iterable[_T]) -> list[_T]:
        """`list(items)` on the event loop, for what reads the hall as it goes. All long ones share half the time."""
        taken: list[_T] = []
        rest = iter(items)

        def take_some() -> bool:
            until = time.perf_counter() + _SLICE_SECONDS
            for item in rest:
                taken.append(item)
                if time.perf_counter() > until:
                    return True
            return False

        has_more = take_some()
        while has_more:
            async with self._slicing:
                await asyncio.sleep(_SLICE_SECONDS)
                has_more = take_some()
        return taken

    def run_by(self, lane: Lane, deadline: float, make_job: Callable[[], Callable[[], _T]]) -> asyncio.Future[_T]:
        """The job is made only when its turn comes, so it can fit the time left. Cancelling the result drops it."""
        return self._queue(lane).add(make_job, _SERVER, deadline)

    def crowding(self, lane: Lane) -> float:
        """How many jobs with a deadline wait for each worker."""
        return len(self._queue(lane).urgent) / lane.workers

    def close(self) -> None:
        for queue in self._queues.values():
            queue.close()
