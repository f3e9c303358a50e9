"""Runs one function on many jobs: here, or on a Dask cluster."""

import logging
import pickle
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

from plyhall._errors import PlyhallError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_CONNECT_SECONDS = 10


def dask_client(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise PlyhallError("--scheduler needs Dask: pip install '.[cluster]' in Plyhall's folder") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    client: Any = distributed.Client
    try:
        return client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PlyhallError("there is no Dask scheduler at {address}: {error}", address=address, error=error) from None


def _open_parcel(parcel: bytes) -> Any:
    """The call comes pickled, or Dask would search its parts for tasks."""
    return pickle.loads(parcel)()


class Workers(ExitStack):
    def __init__(self, scheduler: str | None = None, threads: int = 1) -> None:
        super().__init__()
        self._threads = threads
        self._client = dask_client(scheduler) if scheduler else None
        if self._client:
            self.callback(self._client.close, timeout=0.5)

    def map(self, function: Callable[[_Job], _Result], jobs: Iterable[_Job]) -> Iterator[_Result]:
        """In order. Only a few jobs are taken ahead of the results."""
        if self._client:
            return self._on_cluster(self._client, function, jobs)
        return map(function, jobs) if self._threads == 1 else self._on_threads(function, jobs)

    def _on_threads(self, function: Callable[[_Job], _Result], jobs: Iterable[_Job]) -> Iterator[_Result]:
        with ThreadPoolExecutor(self._threads) as pool:
            yield from _in_order((pool.submit(function, job).result for job in jobs), lambda: self._threads)

    def _on_cluster(self, client: Any, function: Callable[[_Job], _Result], jobs: Iterable[_Job]) -> Iterator[_Result]:
        def submit(job: _Job) -> Callable[[], _Result]:
            parcel = pickle.dumps(partial(function, job))
            return partial(
                _on_dask, _on_dask(client.submit, _open_parcel, parcel, key=f"plyhall-{uuid.uuid4().hex}").result
            )

        return _in_order(map(submit, jobs), lambda: 2 * sum(_on_dask(client.nthreads).values()))


def _on_dask(call: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    try:
        return call(*arguments, **named)
    except PlyhallError:
        raise
    except Exception as error:
        raise PlyhallError("the cluster failed: {name}: {error}", name=type(error).__name__, error=error) from None


def _in_order(waits: Iterable[Callable[[], _Result]], ahead: Callable[[], int]) -> Iterator[_Result]:
    pending: deque[Callable[[], _Result]] = deque()
    for wait in waits:
        pending.append(wait)
        if len(pending) > ahead():
            yield pending.popleft()()
    while pending:
        yield pending.popleft()()
