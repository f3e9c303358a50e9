"""The dots that are on the paper before the first move. Coordinates here count from 0."""

import re
from random import Random

from plyhall._errors import quoted
from plyhall._rules.interface import GameError
from plyhall._rules.phrases import phrase
from plyhall._texts import marked

Dot = tuple[int, int, int]  # column, row, seat

# Each start's smallest board, and its description.
_STARTS = {
    "empty": (2, 2, marked("The board starts empty, and Black moves first.")),
    "single": (2, 2, marked("Black has a dot in the centre, and White moves first.")),
    "cross": (2, 2, marked("The game starts from a cross in the centre, and Black moves first.")),
    "double-cross": (4, 2, marked("The game starts from two crosses side by side, and Black moves first.")),
    "four-crosses": (4, 4, marked("The game starts from four crosses, and Black moves first.")),
    "random-crosses": (8, 8, marked("The game starts from a cross drawn in each quarter, and Black moves first.")),
}


def _cross(x: int, y: int, seat: int = 0) -> list[Dot]:
    return [(x, y, seat), (x + 1, y + 1, seat), (x + 1, y, 1 - seat), (x, y + 1, 1 - seat)]


class Start:
    def __init__(self, name: str, width: int, height: int) -> None:
        self.name, self._width, self._height = name, width, height
        handicap = re.fullmatch(r"handicap=([1-9])", name)
        self.handicap = int(handicap[1]) if handicap else 0
        if handicap:
            side = 8 if self.handicap <= 4 else 9
            about: str = phrase("Black has {count} handicap dots, and White moves first.", count=self.handicap)
            needs = (side, side, about)
        elif name in _STARTS:
            needs = _STARTS[name]
        else:
            raise GameError(
                "unknown start {name}: use {choices} or handicap=1 to 9", name=quoted(name), choices=", ".join(_STARTS)
            )
        if width < needs[0] or height < needs[1]:
            raise GameError(
                "the start {name} needs a board of at least {need}x{need2}", name=name, need=needs[0], need2=needs[1]
            )
        self.description = needs[2]
        self.first_seat = int(name == "single" or self.handicap > 0)

    def dots(self, rng: Random) -> list[Dot]:
        width, height = self._width, self._height
        x, y = (width + 1) // 2 - 1, height // 2 - 1
        match self.name:
            case "single":
                return [(width // 2, height // 2, 0)]
            case "cross":
                return _cross(x, y)
            case "double-cross":
                return _cross(x - 1, y) + _cross(x + 1, y, 1)
            case "four-crosses":
                # The standard Russian board has its own customary places.
                a, b = (11, 10) if (width, height) == (39, 32) else ((width - 3) // 3, (height - 3) // 3)
                return [dot for x in (a, width - 2 - a) for y in (b, height - 2 - b) for dot in _cross(x, y)]
            case "random-crosses":
                corners = [(_off_centre(width, i, rng), _off_centre(height, j, rng)) for i in (-1, 1) for j in (-1, 1)]
                return [dot for corner in corners for dot in _cross(*corner)]
        return self._handicap_dots()

    def _handicap_dots(self) -> list[Dot]:
        left, right, top, bottom = 3, self._width - 4, 3, self._height - 4
        x, y = self._width // 2, self._height // 2
        points = [(right, top), (left, bottom), (right, bottom), (left, top)]
        points += [(left, y), (right, y), (x, top), (x, bottom)]
        # As in Go, an odd dot beyond the corners goes in the centre.
        if self.handicap > 4 and self.handicap % 2:
            points.insert(self.handicap - 1, (x, y))
        return [(*point, 0) for point in points[: self.handicap]]


def _off_centre(length: int, direction: int, rng: Random) -> int:
    """4 to 7 points from the centre, or as far as a small board allows with the cross clear of the edge."""
    centre = length // 2 - 1
    farthest = min(7, centre - 1)
    return centre + direction * rng.randint(min(4, farthest), farthest)
