"""Reading and writing as the public API offers them."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from plyhall._records import formats
from plyhall._records.files import Entry, read_paths
from plyhall._records.model import Record, RecordError
from plyhall._records.writing import write_match


def read_records(
    source: str | os.PathLike[str] | bytes,
    *,
    encoding: str | None = None,
    rules: str | None = None,
    on_error: Callable[[RecordError], object] | None = None,
) -> Iterator[Record]:
    """The games in a file, folder or archive, or in a file's bytes, one at a time.

    A game that cannot be read raises RecordError, unless `on_error` is there to take it and let the rest go on.
    """
    entries: Iterable[Entry]
    if isinstance(source, bytes):
        entries = (
            Entry("", *pair) for pair in enumerate(formats.read_records(source, encoding=encoding, rules=rules), 1)
        )
    else:
        entries = read_paths([Path(source)], encoding=encoding, rules=rules)
    for file, number, record in entries:
        if isinstance(record, Record):
            yield record
            continue
        error = RecordError(f"{file}, game {number}: {record}".removeprefix(", "))
        if on_error is None:
            raise error
        on_error(error)


def write_records(records: Iterable[Record], format: str, *, on_loss: Callable[[str], object] | None = None) -> str:
    """The records in `notation`, or in one of their game's own formats.

    Raises RecordError if a game's rules, moves or result would not survive. Whatever else the format cannot hold
    is named once to `on_loss`, or else in a warning.
    """
    texts, losses = [], dict[str, None]()
    for boards in formats.in_matches(records, lambda record: record):
        text, lost = write_match(boards, format)
        texts.append(text)
        losses |= dict.fromkeys(lost)
    for what in losses:
        if on_loss:
            on_loss(what)
        else:
            warnings.warn(f"{format} cannot hold {what}", stacklevel=2)
    return "".join(texts)
