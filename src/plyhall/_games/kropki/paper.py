"""The geometry of the squared paper: floods, chains and what they cut off."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from weakref import WeakValueDictionary

from plyhall._rules.grid import Grid, bits_of

Chain = tuple[int, ...]
"""A closed loop of points, without the first repeated."""


def segments(chain: Chain) -> Iterator[tuple[int, int]]:
    return zip(chain, chain[1:] + chain[:1], strict=True)


def _flood(seed: int, within: int, stride: int) -> int:
    reached = seed & within
    while True:
        grown = (reached | reached << 1 | reached >> 1 | reached << stride | reached >> stride) & within
        if grown == reached:
            return reached
        reached = grown


def _rectangle(width: int, height: int) -> tuple[int, int]:
    """All the points of a board, and those on its edge."""
    column = bits_of(y * (width + 1) for y in range(height))
    row = (1 << width) - 1
    return column * row, column | column << (width - 1) | row | row << (height - 1) * (width + 1)


class Paper(Grid):
    def __init__(self, width: int, height: int) -> None:
        super().__init__(width, height)
        self.edge = _rectangle(width, height)[1]

    def __reduce__(self) -> tuple[object, tuple[int, int]]:
        return paper_of, (self.width, self.height)

    def flood(self, seed: int, within: int) -> int:
        """What can be reached from `seed` by orthogonal steps inside `within`."""
        return _flood(seed, within, self.stride)

    def cut_off(self, wall: int) -> int:
        """The points, wall excluded, that a flood from the edge cannot reach."""
        rest = self.all ^ wall
        return rest ^ self.flood(self.edge, rest)

    def is_ringed(self, point: int, wall: int) -> bool:
        """Whether `point` is in `cut_off(wall)`; quick in the usual case that it is not."""
        rest, stride, reached = self.all ^ wall, self.stride, 1 << point
        while not reached & self.edge:
            grown = (reached | reached << 1 | reached >> 1 | reached << stride | reached >> stride) & rest
            if grown == reached:
                return True
            reached = grown
        return False

    def may_close_ring(self, point: int, wall: int) -> bool:
        """False if a dot there could cut nothing off, since the wall does not part the points beside it."""
        stride = self.stride
        ring = (-stride, -stride + 1, 1, stride + 1, stride, stride - 1, -1, -stride - 1)
        is_open = [point + step < 0 or not wall >> (point + step) & 1 for step in ring]
        return sum(is_open[n] and not (is_open[n - 1] and is_open[n - 2]) for n in (0, 2, 4, 6)) > 1

    def are_neighbours(self, one: int, other: int) -> bool:
        return abs(one - other) in (1, self.stride - 1, self.stride, self.stride + 1)

    def minimal_chain(self, point: int, wall: int) -> Chain:
        """The smallest chain of `wall` round a ringed point."""
        area = self.flood(1 << point, self.all ^ wall)
        steps = (-self.stride, 1, self.stride, -1)  # clockwise from up
        start = ((area & -area).bit_length() - 1, 0)
        inside, side = start
        chain: dict[int, None] = {}
        # Walk clockwise round the area with one hand on the wall.
        while True:
            dot = inside + steps[side]
            # A dot met again closes a spur or loop, which is left inside the chain.
            while dot in chain:
                chain.popitem()
            chain[dot] = None
            ahead = inside + steps[(side + 1) % 4]
            if not area >> ahead & 1:
                side = (side + 1) % 4
            elif area >> (ahead + steps[side]) & 1:
                inside, side = ahead + steps[side], (side - 1) % 4
            else:
                inside = ahead
            if (inside, side) == start:
                return tuple(chain)

    def behind(self, lines: Iterable[tuple[int, int]]) -> int:
        """The points that drawn lines cut off from the edge. Unlike dots, lines leave gaps between them."""
        # On a grid twice as fine, a line is its two ends and its midpoint.
        stride = 2 * self.width
        everything, edge = _rectangle(2 * self.width - 1, 2 * self.height - 1)

        def fine(point: int) -> int:
            y, x = divmod(point, self.stride)
            return 2 * (y * stride + x)

        ends = [(fine(one), fine(other)) for one, other in lines]
        rest = everything ^ bits_of(mark for one, other in ends for mark in (one, other, (one + other) // 2))
        unreached = rest ^ _flood(edge, rest, stride)
        return bits_of(point for point in self.spaces if unreached >> fine(point) & 1)


_in_use: WeakValueDictionary[tuple[int, int], Paper] = WeakValueDictionary()


@lru_cache(maxsize=8)
def paper_of(width: int, height: int) -> Paper:
    """All games of one size share theirs."""
    return _in_use.get((width, height)) or _in_use.setdefault((width, height), Paper(width, height))
