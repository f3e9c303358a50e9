"""The standard record of each game."""

from collections.abc import Sequence

from plyhall._games import Game
from plyhall._records.formats import WRITERS
from plyhall._records.model import Record, RecordError

_FORMATS = {"othello": "ggf", "kropki": "sgf", "chess": "pgn"}


def format_of(game: Game) -> str:
    return _FORMATS.get(game.family, "txt")


def write_records(format: str, records: Sequence[Record]) -> str:
    """Text that can follow itself in a file. What the standard format cannot hold is kept in the notation."""
    try:
        text = WRITERS[format](records)
    except RecordError:
        format, text = "txt", WRITERS["txt"](records)
    return text.rstrip("\n") + ("\n\n" if format in ("txt", "pgn") else "\n")
