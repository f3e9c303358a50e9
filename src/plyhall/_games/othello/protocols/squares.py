"""What the Othello protocols share. Their squares are named as ours are."""

import re

from plyhall._engines.faults import Fault
from plyhall._errors import quoted
from plyhall._games.othello.position import OthelloPosition
from plyhall._notation import PASS, Move, format_space, parse_move
from plyhall._rules import Position

_SQUARE = re.compile(r"[A-Za-z][0-9]{1,2}")


def square_of(move: Move) -> str | None:
    """In lower case; None for a pass."""
    steps = move.parts[0].steps
    return format_space(steps[0].space).lower() if steps else None


def read_move(word: str) -> Move:
    if _SQUARE.fullmatch(word):
        return parse_move(word)
    if word.lower() in ("pa", "pass"):
        return PASS
    raise Fault("illegal", f"answered {quoted(word)}, which is not a move")


def cells_of(position: Position) -> tuple[str, str]:
    """The cells from a1 along the rows, and the side to move, in `*`, `O` and `-`."""
    rows, _, side = str(position).partition(":")
    return rows.replace("/", ""), side


def forced_pass(position: Position) -> Move | None:
    assert isinstance(position, OthelloPosition)
    return None if position.can_place else PASS
