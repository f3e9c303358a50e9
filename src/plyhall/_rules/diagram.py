"""A position described for whatever draws it, with nothing of the rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from typing import Literal, NamedTuple

from plyhall._notation import Space

COLOURS = ("black", "white", "blue", "orange", "green", "pink", "yellow", "sky", "brown", "grey")
_MOST_SLICES = 64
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
    grid: Literal["cells", "crossings", "chequered", "lines"]  # `lines`: pieces stand where a board's lines cross
    pieces: tuple[Piece, ...]  # a stack is listed top first
    missing: frozenset[Space] = frozenset()
    owned: tuple[tuple[Space, int], ...] = ()  # spaces out of play, and whose they are
    outlines: tuple[Outline, ...] = ()
    hands: tuple[tuple[str, ...], ...] = ()  # each seat's pieces off the board
    rows_count_up: bool = False  # row 1 is at the bottom, and is the first seat's side
    colours: tuple[str, ...] = COLOURS  # by seat, and over again if there are more seats
    figures: Mapping[str, str] = field(default_factory=dict)  # by kind; any other is a disc with its letter
    shows_scores: bool = False
    river: int | None = None  # on `lines`: the columns are broken between this row and the next
    lines: tuple[tuple[Space, Space], ...] = ()  # ruled besides the grid
    checked: tuple[Space, ...] = ()  # pieces that are in check
    checks: tuple[int, ...] = ()  # how many more each seat must give, where that wins

    def colour(self, seat: int) -> str:
        return self.colours[seat % len(self.colours)]

    def slices(self) -> dict[Space, "Diagram"]:
        """Flat boards, by their coordinates beyond the second: all, or of a vast board the first and those in use."""
        if len(self.axes) == 2:
            return {(): self}
        further = self.axes[2:]
        fits = prod(map(len, further)) <= _MOST_SLICES
        pieces: dict[Space, list[Piece]] = {key: [] for key in product(*(a if fits else a[:1] for a in further))}
        for piece in self.pieces:
            pieces.setdefault(piece.space[2:], []).append(piece._replace(space=(*piece.space, 1)[:2]))
        flat = replace(self, axes=(*self.axes, range(1, 2))[:2])
        return {key: replace(flat, pieces=tuple(pieces[key])) for key in sorted(pieces)}
