"""Pairs as Dask tasks. Dask places them, and runs again what a lost worker had.

A task hands its pair to a slot that the worker keeps, so engines live on between tasks, and their clocks do not wait
for the worker's other threads.
"""

import pickle
import threading
import time
import uuid
from contextlib import suppress
from typing import Any

from plyhall._arena.runners import Runner
from plyhall._arena.slot import Slot
from plyhall._arena.work import Answer, Job
from plyhall._engines.workers import dask_client
from plyhall._errors import PlyhallError

# A run that was killed cannot say that it has ended.
_IDLE_SECONDS = 30

_lock = threading.Lock()
_busy: dict[Slot, str] = {}
_idle: dict[Slot, tuple[str, threading.Timer]] = {}
_ended: set[str] = set()


def _work(run: str, parcel: bytes) -> list[Answer]:
    """The job comes pickled, or Dask would search its parts for tasks."""
    job: Job = pickle.loads(parcel)
    with _lock:
        if run in _ended:
            return []
        slot = next((slot for slot, (owner, _) in _idle.items() if owner == run), None)
        if slot:
            _idle.pop(slot)[1].cancel()
        slot = slot or Slot()
        _busy[slot] = run
    try:
        answers = list(slot.work(job))
    except PlyhallError:
        with _lock:
            del _busy[slot]
        _end([slot])
        if run in _ended:
            return []
        raise
    timer = threading.Timer(_IDLE_SECONDS, _expire, (slot,))
    timer.daemon = True
    with _lock:
        _idle[slot] = (_busy.pop(slot), timer)
    timer.start()
    return answers


def _expire(slot: Slot) -> None:
    with _lock:
        was_idle = _idle.pop(slot, None)
    if was_idle:
        _end([slot])


def _end_run(run: str) -> None:
    with _lock:
        _ended.add(run)
        slots = [slot for slot, owner in _busy.items() if owner == run]
        slots += (slot for slot, (owner, _) in _idle.items() if owner == run)
    _end(slots)


def _end(slots: list[Slot]) -> None:
    for slot in slots:
        slot.dismiss()
    for slot in slots:
        slot.wait()


class Cluster(Runner):
    def __init__(self, address: str, limit: int | None) -> None:
        super().__init__()
        self._client = dask_client(address)
        self._limit = limit
        self._run = uuid.uuid4().hex
        self._futures: set[Any] = set()
        self._threads = 0
        self._counted = -1e9

    def capacity(self) -> int:
        if self._limit:
            return self._limit
        if time.monotonic() > self._counted + 2:
            self._counted = time.monotonic()
            with suppress(Exception):  # a lost scheduler fails the tasks too, and is reported there
                self._threads = sum(self._client.nthreads().values())
        # A few spare, so that no worker waits for us.
        return self._threads + (self._threads + 1) // 2

    def submit(self, job: Job) -> None:
        try:
            future = self._client.submit(_work, self._run, pickle.dumps(job), key=f"plyhall-{uuid.uuid4().hex}")
        except Exception as error:
            raise PlyhallError("the Dask scheduler was lost: {error}", error=error) from None
        self._futures.add(future)
        future.add_done_callback(self._collect)

    def _collect(self, future: Any) -> None:
        try:
            answers = future.result()
        except PlyhallError as error:
            self.news.put(error)
        except BaseException as error:
            self.news.put(
                PlyhallError(
                    "the cluster could not play a pair: {name}: {error}", name=type(error).__name__, error=error
                )
            )
        else:
            for answer in (*answers, None):
                self.news.put(answer)
        self._futures.discard(future)

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._client.run(_end_run, self._run, on_error="ignore", callback_timeout=0.8)
        with suppress(Exception):
            self._client.close(timeout=0.5)
