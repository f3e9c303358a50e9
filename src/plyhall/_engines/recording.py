"""How an engine's games are kept."""

from plyhall._records.formats import NOTATION, standard_format, write_boards
from plyhall._records.model import Record, RecordError


def written(boards: list[Record]) -> tuple[str, str]:
    """The format and the text. What the game's standard format cannot hold is kept in the notation."""
    format = standard_format(boards[0].game)
    try:
        return format, write_boards(boards, format)
    except RecordError:
        return NOTATION, write_boards(boards, NOTATION)
