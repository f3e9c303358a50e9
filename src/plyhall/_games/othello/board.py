"""The seven boards, and how discs flip on them."""

from functools import cache

from plyhall._notation import Space
from plyhall._rules.grid import Grid, bits_of

OCTAGON = 88
BOARD_NUMBERS = (4, 6, 8, 10, 12, 14, OCTAGON)

_CUT_CORNERS: frozenset[Space] = frozenset(
    (x, y) for x in range(1, 11) for y in range(1, 11) if min(x, 11 - x) + min(y, 11 - y) <= 3
)


class Board(Grid):
    def __init__(self, number: int) -> None:
        side = 10 if number == OCTAGON else number
        super().__init__(side, side, _CUT_CORNERS if number == OCTAGON else frozenset())
        self.number = number
        self.cells = len(self.spaces)
        self.by_name = {str(move): index for index, move in self.moves.items()}
        self.shifts = (1, self.stride - 1, self.stride, self.stride + 1)
        self._rays = {index: self._rays_from(index) for index in self.spaces}
        # A corner has at least four of its eight neighbours off the board; an edge cell has three.
        self.corners = bits_of(index for index in self.spaces if self.around(1 << index).bit_count() <= 5)

    def __reduce__(self) -> tuple[object, tuple[int]]:
        return board_of, (self.number,)

    def _rays_from(self, origin: int) -> list[tuple[int, list[int]]]:
        rays = []
        for step in (*self.shifts, *(-shift for shift in self.shifts)):
            ray = []
            index = origin + step
            while index in self.spaces:
                ray.append(1 << index)
                index += step
            if len(ray) > 1:
                rays.append((ray[0], ray[1:]))
        return rays

    def flips(self, own: int, other: int, index: int) -> int:
        flips = 0
        for run, beyond in self._rays[index]:
            if run & other:
                for cell in beyond:
                    if not cell & other:
                        if cell & own:
                            flips |= run
                        break
                    run |= cell
        return flips

    def can_place(self, own: int, other: int) -> bool:
        empty = self.all ^ own ^ other
        for shift in self.shifts:  # there is nearly always a move that flips a single disc
            if (own << shift & other) << shift & empty or (own >> shift & other) >> shift & empty:
                return True
        return self.placements(own, other, any_will_do=True) != 0

    def placements(self, own: int, other: int, any_will_do: bool = False) -> int:
        empty = self.all ^ own ^ other
        found = 0
        for shift in self.shifts:
            run = own << shift & other
            while run:
                run <<= shift
                found |= run & empty
                run &= other
            run = own >> shift & other
            while run:
                run >>= shift
                found |= run & empty
                run &= other
            if found and any_will_do:
                break
        return found


@cache
def board_of(number: int) -> Board:
    return Board(number)
