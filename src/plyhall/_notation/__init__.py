"""The move notation: text to spaces, moves and rounds, and back. It knows no game."""

from plyhall._notation.model import PASS, Move, Part, Round, Step, format_rounds
from plyhall._notation.parser import NotationError, parse_move, parse_rounds, parse_space
from plyhall._notation.spaces import Coordinate, Space, column_name, format_space

__all__ = [
    "PASS",
    "Coordinate",
    "Move",
    "NotationError",
    "Part",
    "Round",
    "Space",
    "Step",
    "column_name",
    "format_rounds",
    "format_space",
    "parse_move",
    "parse_rounds",
    "parse_space",
]
