"""Stores an import. A large one is written by a second process, while this one goes on reading."""

import gc
import multiprocessing
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from plyhall._errors import PlyhallError
from plyhall._hall.import_targets import Alone, target_at
from plyhall._hall.imports import BATCH_CHARACTERS, Importer, Prepared
from plyhall._hall.store import StoreError


class Counts(NamedTuple):
    """Of matches. Those that were completed are among the known ones."""

    added: int
    known: int
    completed: int
    first_id: int
    last_id: int


def _batches(matches: Iterable[Prepared]) -> Iterator[list[Prepared]]:
    batch, characters = list[Prepared](), 0
    for match in matches:
        batch.append(match)
        characters += len(match.row["log"])
        if len(batch) == Alone.batch or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


def _collect_seldom() -> None:
    """A batch is many small objects without cycles, which the collector would go through again and again."""
    gc.freeze()
    gc.set_threshold(100_000)


def _store(batches: Iterable[list[Prepared]], folder: Path, url: str | None) -> Counts:
    with target_at(folder, url) as target:
        importer = Importer(target)
        for match in chain.from_iterable(batches):
            importer.add(match)
        importer.flush()
    return Counts(importer.added, importer.known, importer.completed, importer.first_id, importer.last_id)


def _serve(pipe: Connection, folder: Path, url: str | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends with its pipe
    _collect_seldom()
    with suppress(EOFError, ConnectionError):
        try:
            pipe.send(_store(iter(pipe.recv, None), folder, url))
        except (PlyhallError, OSError) as error:
            pipe.send(error)


def store_all(matches: Iterable[Prepared], folder: Path, url: str | None) -> Counts:
    """Raises StoreError."""
    _collect_seldom()
    batches = _batches(matches)
    first = next(batches)
    if len(first) < Alone.batch:
        return _store(chain([first], batches), folder, url)
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    writer = context.Process(target=_serve, args=(theirs, folder, url))
    writer.start()
    theirs.close()
    try:
        with suppress(ConnectionError):  # it has stopped, and has said why
            for batch in chain([first], batches, [None]):
                ours.send(batch)
        answer: Counts | Exception = ours.recv()
    except (EOFError, ConnectionError):
        raise StoreError("the process that writes the store has died: run the import again") from None
    finally:
        ours.close()
        writer.join()
    if isinstance(answer, Exception):
        raise answer
    return answer
