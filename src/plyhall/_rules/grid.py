"""Sets of spaces as big integers. A spare column keeps shifts from wrapping round a row."""

from collections.abc import Iterable, Iterator
from functools import cache

from plyhall._notation import Move, Space, format_space
from plyhall._rules.interface import IllegalMove


def indexes(bits: int) -> Iterator[int]:
    """The members of a set, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def bits_of(members: Iterable[int]) -> int:
    bits = 0
    for index in members:
        bits |= 1 << index
    return bits


@cache
def _placement(x: int, y: int) -> Move:
    """Shared by boards of every size, as is its space."""
    return Move.at(x, y)


class Grid:
    """A flat board with A1 at the top left, which is bit 0."""

    def __init__(self, width: int, height: int, missing: frozenset[Space] = frozenset()) -> None:
        self.width = width
        self.height = height
        self.stride = width + 1
        self.missing = missing
        self.axes = (range(1, width + 1), range(1, height + 1))
        self.moves = {
            y * self.stride + x: _placement(x + 1, y + 1)
            for y in range(height)
            for x in range(width)
            if (x + 1, y + 1) not in missing
        }
        self.spaces: dict[int, Space] = {index: move.parts[0].steps[0].space for index, move in self.moves.items()}
        self.index = {space: index for index, space in self.spaces.items()}
        self.all = bits_of(self.spaces)
        self.rows = [
            [index for index in range(y * self.stride, (y + 1) * self.stride) if index in self.spaces]
            for y in range(height)
        ]

    def locate(self, space: Space) -> int:
        index = self.index.get(space)
        if index is None:
            raise IllegalMove("OffBoard", "{space} is not on the board", space=format_space(space))
        return index

    def name(self, index: int) -> str:
        return str(self.moves[index])

    def around(self, bits: int) -> int:
        """`bits` and everything a king's step from them."""
        bits |= bits << 1 | bits >> 1
        return (bits | bits << self.stride | bits >> self.stride) & self.all

    def write(self, blank: str, marks: Iterable[tuple[int, str]]) -> str:
        """The rows from the top joined by `/`, with each set's members shown by its character."""
        cells = [blank] * (self.stride * self.height)
        for bits, character in marks:
            for index in indexes(bits):
                cells[index] = character
        if self.missing:
            return "/".join("".join(cells[index] for index in row) for row in self.rows)
        return "/".join("".join(cells[row[0] : row[-1] + 1]) for row in self.rows)

    def read(self, text: str, characters: str) -> dict[str, int] | None:
        """The set of each character in what `write` wrote; None if the text does not fit the board."""
        rows = text.split("/")
        if [len(row) for row in rows] != [len(row) for row in self.rows]:
            return None
        sets = dict.fromkeys(characters, 0)
        for index, character in zip(self.spaces, "".join(rows), strict=True):
            if character not in sets:
                return None
            sets[character] |= 1 << index
        return sets
