"""Records from files, folders and standard input, one at a time; and output that appears whole or not at all."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import IO, NamedTuple

from plyhall._errors import PlyhallError
from plyhall._records.containers import MAX_COMPANION, Budget, is_hidden, likest, members
from plyhall._records.formats import is_skipped, read_stream
from plyhall._records.model import Companion, Hints, NoGames, Record, RecordError

STDIN = Path("-")


class Entry(NamedTuple):
    file: str  # `archive.zip/member` inside an archive
    number: int  # in the file, from 1
    record: Record | RecordError


def files_in(path: Path) -> Iterator[Path]:
    """The path itself, or a folder's files in order. Hidden ones, and links to folders, are left out."""
    if path == STDIN or not path.is_dir():
        yield path
        return
    try:
        children = sorted(path.iterdir())
    except OSError:
        yield path  # reading it will name the cause
        return
    for child in children:
        if not is_hidden(child.name) and (
            child.is_file() or not child.exists() or (child.is_dir() and not child.is_symlink())
        ):
            yield from files_in(child)


def size_of(file: Path) -> int:
    try:
        return 0 if file == STDIN else file.stat().st_size
    except OSError:
        return 0


def _beside(file: Path, wanted: str) -> bytes | None:
    """It may still be packed, as it was published."""
    with suppress(OSError, RecordError):
        names = os.listdir(file.parent) if file != STDIN else []
        for packing in ("", ".gz", ".bz2", ".zip"):
            if name := likest(names, wanted + packing):
                with (file.parent / name).open("rb") as stream:
                    for member in members(stream, lambda _: None, Budget(MAX_COMPANION)):
                        return None if isinstance(member.stream, RecordError) else member.stream.read()
    return None


def read_paths(
    paths: Iterable[Path],
    *,
    encoding: str | None = None,
    rules: str | None = None,
    every_file: bool = False,
    on_skip: Callable[[str], object] = lambda file: None,
    on_progress: Callable[[int], object] | None = None,
) -> Iterator[Entry]:
    """The games in these files and folders, with an error in the place of each that cannot be read.

    `on_skip` hears of each file in a folder or archive that holds no games, and `on_progress` of the bytes read so far.
    With `every_file`, one that might hold games in an unknown form is an error instead.
    """
    done = 0
    for path in paths:
        found = False
        for file in files_in(path):
            previous, number = None, 0
            for member, record, read in _read_file(file, Hints(encoding, rules)):
                name = f"{file}/{member}" if member else str(file)
                previous, number = name, number + 1 if name == previous else 1
                if on_progress:
                    on_progress(done + read)
                if isinstance(record, Companion):
                    found = found or file == path
                elif (
                    isinstance(record, RecordError)
                    and (member or file != path)
                    and is_skipped(name, record, every_file)
                ):
                    on_skip(name)
                else:
                    found = True
                    yield Entry(name, number, record)
            done += size_of(file)
        if not found:
            yield Entry(str(path), 1, NoGames("there is no game in any file here"))


def _read_file(file: Path, hints: Hints) -> Iterator[tuple[str, Record | RecordError, int]]:
    try:
        with nullcontext(sys.stdin.buffer) if file == STDIN else file.open("rb") as stream:
            size = size_of(file)
            for member, record in read_stream(stream, partial(_beside, file), hints, size=size):
                yield member, record, stream.tell() if size and stream.seekable() else 0
    except OSError as error:
        yield "", RecordError(error.strerror or str(error)), 0


class Inputs:
    """The files that are being read, under any of their names."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths

    @cached_property
    def _identities(self) -> set[tuple[int, int]]:
        found = set()
        for file in (file for path in self._paths for file in files_in(path)):
            with suppress(OSError):
                status = os.fstat(0) if file == STDIN else file.stat()
                found.add((status.st_dev, status.st_ino))
        return found

    def refuse_to_replace(self, output: Path, force: bool) -> None:
        if not output.is_file():
            return
        target = output.stat()
        if (target.st_dev, target.st_ino) in self._identities:
            raise PlyhallError(
                "{output} is one of the inputs, and will not be replaced: choose another name", output=output
            )
        if target.st_size and not force:
            raise PlyhallError(
                "{output} exists already: choose another name, or replace it with --force", output=output
            )


def refuse_to_replace(output: Path, inputs: Sequence[Path], force: bool) -> None:
    Inputs(inputs).refuse_to_replace(output, force)


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only if the block ends well."""
    if path.is_dir():
        raise PlyhallError("cannot write {path}: it is a folder", path=path)
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    draft = target.with_name(f".plyhall-{os.urandom(6).hex()}.part")
    try:
        file = draft.open("xb")
    except OSError as error:
        raise PlyhallError("cannot write {path}: {reason}", path=path, reason=error.strerror) from None
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
