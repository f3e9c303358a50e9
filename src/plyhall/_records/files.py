"""Records from files and folders, one at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from plyhall._errors import PlyhallError
from plyhall._records.formats import read_records
from plyhall._records.model import Record, RecordError


class Entry(NamedTuple):
    file: str
    number: int  # in the file, from 1
    record: Record | RecordError


def read_paths(paths: Iterable[Path], *, encoding: str | None = None) -> Iterator[Entry]:
    """The games in these files, with an error in the place of each that cannot be read."""
    for path in paths:
        try:
            for number, record in enumerate(read_records(path.read_bytes(), encoding=encoding), 1):
                yield Entry(str(path), number, record)
        except (OSError, PlyhallError) as error:
            yield Entry(str(path), 1, RecordError(getattr(error, "strerror", error)))
