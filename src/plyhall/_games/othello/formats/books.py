"""Large files of openings, which are split into lines but not played through."""

import re
from collections.abc import Iterator
from pathlib import Path

from plyhall._games.othello.formats.moves import regular_start

_LINE = re.compile(rb"(?:d3|c4|f5|e6)(?:[a-h][1-8]){1,30}|[-xo]{64} [xo];?")
_FEWEST = 100


def plain_book(path: Path) -> Iterator[str] | None:
    """Only for lines of one length, as in XOT, or bare OBF. Any other file takes the reader's judgement."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if not _LINE.fullmatch((first := file.readline(100)).strip().lower()):
            return None
        lines = (first + file.read()).lower().strip().splitlines()
    if len(lines) < _FEWEST or not all(len(line) == len(lines[0]) and _LINE.fullmatch(line) for line in lines):
        return None
    start = str(regular_start())
    texts = (line.decode().upper().rstrip(";") for line in lines)
    return (text if " " in text else "\t".join([start, *re.findall("..", text)]) for text in texts)
