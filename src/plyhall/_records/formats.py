"""From a file's bytes to records, and from records to text."""

import re
from collections.abc import Callable, Iterator, Sequence

from plyhall._decoding import decode
from plyhall._errors import PlyhallError
from plyhall._records.ggf import read_ggf, write_ggf
from plyhall._records.kropki_sgf import read_kropki, write_kropki
from plyhall._records.model import Record, RecordError
from plyhall._records.notation_file import read_notation, write_notation
from plyhall._records.sgf_grammar import main_lines

WRITERS: dict[str, Callable[[Sequence[Record]], str]] = {
    "ggf": write_ggf,
    "sgf": lambda records: "".join(map(write_kropki, records)),
    "txt": lambda records: "\n".join(map(write_notation, records)),
}
"""By file extension; each writes the boards of one match."""


def read_records(data: bytes, *, encoding: str | None = None, limit: int = 2**32) -> Iterator[Record | RecordError]:
    """The games in a file, with an error in the place of each that cannot be read."""
    if len(data) > limit:
        yield RecordError(f"the file is larger than {limit:,} bytes")
        return
    text = data.decode(encoding) if encoding else decode(data)
    if re.search(r"^Game: \S+\r?$", text, re.MULTILINE) and not re.search(r"^[\d ]*\(;", text, re.MULTILINE):
        yield from read_notation(text)
    elif "(;" in text and re.search(r"GM\[othello\]|BO\[[0-9]+ ", text, re.IGNORECASE):
        yield from read_ggf(text)
    elif re.search(r"\(\s*;", text):
        for nodes in main_lines(text):
            try:
                yield nodes if isinstance(nodes, RecordError) else read_kropki(nodes)
            except PlyhallError as error:
                yield RecordError(str(error))
    else:
        yield RecordError("there is no game here in GGF, SGF or the notation")
