"""Cheap rules of thumb that let a small search play Kropki sensibly."""

from itertools import islice

from plyhall._games.kropki.field import Field
from plyhall._rules.grid import indexes

_BREADTH = 16


def _hemmed(field: Field, seat: int) -> tuple[int, int]:
    """`seat`'s inner dots with at least two, and at least three, enemy dots orthogonally beside them."""
    enemy, stride = field.live(1 - seat), field.paper.stride
    left, right, up, down = enemy << 1, enemy >> 1, enemy << stride, enemy >> stride
    dots = field.live(seat) & ~field.paper.edge
    two = (left & right) | (up & down) | ((left | right) & (up | down))
    three = (left & right & (up | down)) | (up & down & (left | right))
    return dots & two, dots & three


def pressure(field: Field) -> float:
    """How much better Black's dots stand than White's, in captured dots."""

    def worth(seat: int) -> float:
        dots, stride = field.live(seat), field.paper.stride
        two, three = _hemmed(field, seat)
        links = (dots & dots << 1).bit_count() + (dots & dots << stride).bit_count()
        inner = (dots & ~field.paper.edge).bit_count()
        return 0.02 * (links + inner) - 0.08 * two.bit_count() - 0.2 * three.bit_count()

    return worth(0) - worth(1)


def points(field: Field, seat: int, recent: tuple[int, ...]) -> list[int]:
    """A few free points, the most urgent first."""
    paper = field.paper
    free = field.free & ~paper.cut_off(field.live(1 - seat)) or field.free
    near = [paper.around(1 << point) for point in reversed(recent)]
    centre = 1 << paper.rows[paper.height // 2][paper.width // 2]
    urgent = _hemmed(field, 0)[1] | _hemmed(field, 1)[1]
    urgent = urgent << 1 | urgent >> 1 | urgent << paper.stride | urgent >> paper.stride
    found: list[int] = []
    for zone in (urgent, *near, paper.around(field.live(1 - seat)), paper.around(centre)):
        found += islice(indexes(zone & free), _BREADTH - len(found))
        free &= ~zone
    return found or list(islice(indexes(free), _BREADTH))
