"""Processes for the built-in players to think in. A thread would share the GIL with the event loop."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from plyhall import _platform

_T = TypeVar("_T")


def _prepare_worker() -> None:
    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _platform.yield_priority()
    threading.Thread(target=follow_parent, daemon=True).start()


class Workers:
    """They end with this process, however it ends."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.jobs = 0  # running or waiting
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self.count, multiprocessing.get_context("spawn"), _prepare_worker)

    def warm_up(self) -> None:
        """Start a process now, so that the first job does not wait for it."""
        self._pool.submit(os.getpid)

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
