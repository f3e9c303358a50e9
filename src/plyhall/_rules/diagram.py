"""A position described for whatever draws it, with nothing of the rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from plyhall._notation import Space

COLOURS = ("black", "white", "blue", "orange", "green", "pink", "yellow", "sky", "brown", "grey")
FIGURES = ("dot", "crown", "king", "queen", "rook", "bishop", "knight", "pawn")


class Piece(NamedTuple):
    space: Space
    seat: int
    kind: str = ""  # empty where a player has only one kind
    dead: bool = False


class Outline(NamedTuple):
    """A closed line through these spaces, with its inside shaded."""

    seat: int
    spaces: tuple[Space, ...]


@dataclass(frozen=True)
class Diagram:
    axes: tuple[range, ...]  # the whole coordinates of each dimension
    grid: Literal["cells", "crossings", "chequered"]
    pieces: tuple[Piece, ...]  # a stack is listed top first
    missing: frozenset[Space] = frozenset()
    owned: tuple[tuple[Space, int], ...] = ()  # spaces out of play, and whose they are
    outlines: tuple[Outline, ...] = ()
    hands: tuple[tuple[str, ...], ...] = ()  # each seat's pieces off the board
    rows_count_up: bool = False  # row 1 is at the bottom, and is the first seat's side
    colours: tuple[str, ...] = COLOURS  # by seat, and over again if there are more seats
    figures: Mapping[str, str] = field(default_factory=dict)  # by kind; any other is a disc with its letter
    shows_scores: bool = False

    def colour(self, seat: int) -> str:
        return self.colours[seat % len(self.colours)]
