"""An administrator's import from the browser.

A worker reads the files and leaves the games, prepared, in a folder. The server commits them a few at a time.
"""

import asyncio
import itertools
import logging
import pickle
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import Connection

from plyhall._errors import PlyhallError
from plyhall._hall.errors import HallError
from plyhall._hall.imports import Importer, Prepared, screen
from plyhall._hall.scheduler import Scheduler
from plyhall._hall.store import Store
from plyhall._hall.store.writer import Change
from plyhall._hall.study.lanes import IMPORTS
from plyhall._hall.tables import Tables
from plyhall._records.files import read_paths
from plyhall._records.formats import in_matches
from plyhall._records.model import Record

_log = logging.getLogger(__name__)

_PARCEL = 200
_MOST_REMARKS = 20

_Parcel = tuple[list[Prepared], list[str], list[str]]  # also why each game was left out, and the readers' warnings


def _read(folder: Path) -> None:
    """It ends if the folder is taken away."""
    files, numbers = folder / "files", itertools.count()
    parcel: _Parcel = [], [], []

    def hand_over() -> None:
        (folder / "draft").write_bytes(pickle.dumps(parcel))
        (folder / "draft").replace(folder / str(next(numbers)))
        for part in parcel:
            part.clear()

    for match in in_matches(read_paths([files], every_file=True), lambda entry: entry.record):
        file, number, record = match[0]
        place = f"{file.removeprefix(str(files))[1:]}, game {number}"
        found = screen([entry.record for entry in match], keep_mismatches=False)
        if isinstance(found, str):
            parcel[1].append(f"{place}: {found}")
        else:
            parcel[0].append(found)
        parcel[2].extend(f"{place}: {each}" for each in (record.warnings if isinstance(record, Record) else ()))
        if len(parcel[0]) + len(parcel[1]) >= _PARCEL:
            hand_over()
    hand_over()


@dataclass
class Progress:
    state: Literal["none", "running", "done", "failed"] = "none"
    added: int = 0
    known: int = 0
    refused: int = 0
    remarks: list[str] = field(default_factory=list)


class _ThroughServer:
    """A target for an importer on another thread."""

    batch = 25
    seals = False

    def __init__(self, store: Store, tables: Tables) -> None:
        self._store, self._tables = store, tables
        self._loop = asyncio.get_running_loop()
        self._first_id = 0
        self.is_stopped = threading.Event()

    def _wait(self, job: Callable[[], Any]) -> Any:
        future: Future[Any] = asyncio.run_coroutine_threadsafe(job(), self._loop)
        while not self.is_stopped.is_set():
            try:
                return future.result(0.2)
            except TimeoutError:
                continue
        raise HallError("unavailable", "the server is stopping")

    def reserve(self, count: int) -> None:
        async def reserve() -> int:
            return self._tables.reserve_ids(count)

        self._first_id = self._wait(reserve)

    def ids(self, connection: Connection) -> Iterator[int]:
        return itertools.count(self._first_id)

    def commit(self, change: Change) -> bool:
        began = time.monotonic()
        self._wait(lambda: self._store.commit(change))
        time.sleep(time.monotonic() - began)  # the games in progress get at least half the time
        return True


class Uploaded:
    def __init__(self, store: Store, tables: Tables, scheduler: Scheduler, on_added: Callable[[], None]) -> None:
        self._store, self._tables, self._scheduler, self._on_added = store, tables, scheduler, on_added
        self._task: asyncio.Task[None] | None = None
        self._stop: Callable[[], None] = lambda: None
        self.progress = Progress()
        """Of the last import."""

    def stop(self) -> None:
        self._stop()

    def check_free(self) -> None:
        if self.progress.state == "running":
            raise HallError("limit", "an import is under way; wait for it to end")

    @staticmethod
    def new_folder() -> Path:
        """The files go into its `files`."""
        folder = Path(tempfile.mkdtemp(prefix="plyhall-import-"))
        (folder / "files").mkdir()
        return folder

    def begin(self, folder: Path) -> None:
        """It removes the folder in the end."""
        self.check_free()
        target = _ThroughServer(self._store, self._tables)

        def stop() -> None:
            target.is_stopped.set()
            shutil.rmtree(folder, ignore_errors=True)

        self.progress, self._stop = Progress("running"), stop
        self._task = asyncio.create_task(self._run(folder, target))

    async def _run(self, folder: Path, target: _ThroughServer) -> None:
        progress = self.progress
        reading = asyncio.create_task(self._scheduler.run(IMPORTS, _read, folder))
        try:
            importer = await asyncio.to_thread(Importer, target)
            for number in itertools.count():
                parcel = folder / str(number)
                while not (reading.done() or parcel.exists()):
                    await asyncio.wait([reading], timeout=0.1)
                if not parcel.exists():
                    break
                await asyncio.to_thread(self._take, parcel, importer)
                self._on_added()
            await reading
            progress.state = "done"
        except Exception as error:
            if not (isinstance(error, PlyhallError) or target.is_stopped.is_set()):
                _log.exception("an import failed")
            progress.state = "failed"
            progress.remarks.append(str(error))
        finally:
            reading.cancel()
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    def _take(self, parcel: Path, importer: Importer) -> None:
        prepared, refusals, warnings = pickle.loads(parcel.read_bytes())
        parcel.unlink()
        for match in prepared:
            importer.add(match)
        importer.flush()
        progress = self.progress
        progress.added, progress.known = importer.added, importer.known
        progress.refused += len(refusals)
        progress.remarks = [*progress.remarks, *refusals, *warnings][:_MOST_REMARKS]
