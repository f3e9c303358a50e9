"""Unpacks gzip, bzip2, xz, zip and tar as they are read, within a limit on what comes out."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache, partial
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple

from plyhall._records.model import RecordError

MAX_FILE = 4 * 2**30
"""The most bytes that one file may hold, once unpacked."""
MAX_PACKING = 3
"""How many times over a file may be packed."""

MAX_COMPANION = 2_000_000
MAX_TAR_HEADER = 65_536

Beside = Callable[[str], bytes | None]
"""Gives the file of this name that lies beside the one being read, or else any with its extension."""

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_ZIP_DAMAGE = (*DAMAGE, NotImplementedError, RuntimeError, ValueError)  # unknown methods, passwords, bad names
_EXTENDED = (
    tarfile.XHDTYPE,
    tarfile.XGLTYPE,
    tarfile.SOLARIS_XHDTYPE,
    tarfile.GNUTYPE_LONGNAME,
    tarfile.GNUTYPE_LONGLINK,
)
_SPARSE = "it holds a sparse file, which no record is"
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


class Budget:
    """What is left of the limit, at each level of packing."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.left = [limit] * (MAX_PACKING + 1)


def too_large(limit: int) -> RecordError:
    return RecordError("a file can hold at most {limit:,} bytes, once unpacked", limit=limit)


class _Metered(io.RawIOBase):
    """Ends at damage or at the limit, and keeps the cause, so that the games before it are still read."""

    def __init__(self, stream: IO[bytes], budget: Budget, depth: int) -> None:
        self._read: Callable[[int], bytes] = getattr(stream, "read1", stream.read)
        self._budget, self._depth = budget, depth
        self.error: RecordError | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        filled = 0
        try:
            while not self.error and filled < len(buffer) and (data := self._read(len(buffer) - filled)):
                buffer[filled : filled + len(data)] = data
                filled += len(data)
        except DAMAGE as error:
            self.error = RecordError("the file is damaged or cut short: {error}", error=error)
        self._budget.left[self._depth] -= filled
        if self._budget.left[self._depth] < 0:
            raise too_large(self._budget.limit)
        return filled


class Member(NamedTuple):
    name: str  # inside the archive, or ""
    stream: io.BufferedReader | RecordError
    beside: Beside


def is_hidden(name: str) -> bool:
    return any(part[0] == "." or part == "__MACOSX" for part in PurePosixPath(name).parts if part != "..")


def likest(names: list[str], wanted: str) -> str | None:
    """Of the files with the extension of the one wanted, that one if it is there. Letter case does not count."""
    stem, dot, extension = wanted.lower().partition(".")
    fitting = sorted(name for name in names if name.lower().endswith(dot + extension) and not is_hidden(name))
    return max(fitting, key=lambda name: PurePosixPath(name).name.lower().partition(".")[0] == stem, default=None)


def members(stream: IO[bytes], beside: Beside, budget: Budget, name: str = "", depth: int = 0) -> Iterator[Member]:
    """The plain files in a stream. Each must be read before the next is asked for."""
    if depth > MAX_PACKING:
        yield Member(name, RecordError("a file can be packed at most {limit} times over", limit=MAX_PACKING), beside)
        return
    metered = _Metered(stream, budget, depth)
    reader: io.BufferedReader = io.BufferedReader(metered, 1 << 16)
    head = reader.peek(512)
    if unpack := next((unpack for mark, unpack in _UNPACKERS.items() if head.startswith(mark)), None):
        with unpack(reader) as inner:
            yield from members(inner, beside, budget, name, depth + 1)
    elif head.startswith((b"PK\3\4", b"PK\5\6")):
        yield from _zipped(stream if depth == 0 and stream.seekable() else reader, beside, budget, name, depth)
    elif head[257:263] in (b"ustar\0", b"ustar "):
        yield from _tarred(reader, beside, budget, name, depth)
    elif head or not metered.error:
        yield Member(name, reader, beside)
    if metered.error:
        yield Member(name, metered.error, beside)


def _inside(outer: str, name: str) -> str:
    return f"{outer}/{name}".lstrip("/")


def _zipped(stream: IO[bytes], beside: Beside, budget: Budget, outer: str, depth: int) -> Iterator[Member]:
    with ExitStack() as resources:
        if not stream.seekable():  # a zip's index is at its end
            copy = resources.enter_context(tempfile.SpooledTemporaryFile(1 << 20))
            shutil.copyfileobj(stream, copy)
            stream = copy
        try:
            archive = resources.enter_context(zipfile.ZipFile(stream))
        except _ZIP_DAMAGE as error:
            yield Member(outer, RecordError("the zip archive is damaged or cut short: {error}", error=error), beside)
            return
        items = [item for item in archive.infolist() if item.filename and not item.is_dir()]
        if sum(item.file_size for item in items) > budget.limit:
            raise too_large(budget.limit)
        find = cache(partial(likest, archive.namelist()))

        def inside_or_beside(wanted: str) -> bytes | None:
            try:
                with archive.open(find(wanted) or "") as file:
                    return file.read(MAX_COMPANION)
            except (KeyError, *_ZIP_DAMAGE):
                return beside(wanted)

        for item in items:
            if is_hidden(item.filename):
                continue
            name = _inside(outer, item.filename)
            try:
                inner = archive.open(item)
            except _ZIP_DAMAGE as error:
                cause = "it needs a password" if item.flag_bits & 1 else error
                yield Member(name, RecordError("the file cannot be unpacked: {cause}", cause=cause), beside)
                continue
            with inner:
                yield from members(inner, inside_or_beside, budget, name, depth + 1)


class _TarItem(tarfile.TarInfo):
    """tarfile holds an extended header whole, however large, and any number of them in a row."""

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        start = archive.offset  # of this file's first header
        held = sum(len(key) + len(value) for key, value in archive.pax_headers.items())
        if self.type in _EXTENDED and self.offset + self.size - start + held > MAX_TAR_HEADER:
            raise tarfile.ReadError(f"a file's headers can have at most {MAX_TAR_HEADER:,} bytes")
        if self.type == tarfile.GNUTYPE_SPARSE:
            raise tarfile.ReadError(_SPARSE)
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]

    def _proc_gnusparse_10(self, *_: object) -> None:
        raise tarfile.ReadError(_SPARSE)  # its map has no limit either


def _tarred(stream: IO[bytes], beside: Beside, budget: Budget, outer: str, depth: int) -> Iterator[Member]:
    try:
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_TarItem) as archive:
            while item := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would grow with the archive
                if item.isfile() and not is_hidden(item.name) and (inner := archive.extractfile(item)):
                    yield from members(inner, beside, budget, _inside(outer, item.name), depth + 1)
    except DAMAGE as error:
        yield Member(outer, RecordError("the tar archive is damaged or cut short: {error}", error=error), beside)
