"""Replays a record's dots many at a time.

While nothing is captured, walls only grow. So if nothing is ringed after a stretch of dots, nothing was during it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING

from plyhall._games.kropki.paper import Paper
from plyhall._notation import Move, Part
from plyhall._rules.interface import IllegalMove

if TYPE_CHECKING:
    from plyhall._games.kropki.position import KropkiPosition

_STRETCH = 64


@lru_cache(maxsize=32)
def _points(paper: Paper) -> dict[tuple[Part, ...], int]:
    return {move.parts: point for point, move in paper.moves.items()}


def replayed(position: KropkiPosition, moves: Sequence[Move], seats: Sequence[int]) -> tuple[int, KropkiPosition]:
    """How many of the moves are legal, and the position after those."""
    done, stretch = 0, _STRETCH if position.game.rules.must_surround else 4 * _STRETCH
    while done < len(moves):
        count, position = _quiet_dots(position, moves[done : done + stretch], seats[done : done + stretch])
        done += count
        if count == stretch:
            stretch = min(2 * stretch, 4 * _STRETCH)
        elif done < len(moves):
            stretch = _STRETCH // 8  # captures come in clusters
            try:
                position = position.replay(moves[done], seats[done])
            except IllegalMove:
                break
            done += 1
    return done, position


def _quiet_dots(position: KropkiPosition, moves: Sequence[Move], seats: Sequence[int]) -> tuple[int, KropkiPosition]:
    """Plays the first moves, as far as they are bare dots that capture nothing and leave a point free."""
    field = position.field
    (black, white), free = field.dots, field.free
    points, dots = list[int](), list[tuple[int, int]]()
    for point, seat in zip(map(_points(field.paper).get, map(attrgetter("parts"), moves)), seats, strict=True):
        if point is None or not free & (dot := 1 << point) or not (free := free ^ dot):
            break
        black, white = (black, white | dot) if seat else (black | dot, white)
        points.append(point)
        dots.append((black, white))

    def has_prey(seat: int, dots: tuple[int, int]) -> bool:
        return bool(field.paper.cut_off(dots[seat] & alive) & dots[1 - seat] & alive)

    count, alive = len(dots), ~field.dead
    for seat in (0, 1) if position.game.rules.must_surround else ():
        if count and has_prey(seat, dots[count - 1]):
            count = bisect_left(dots, True, hi=count - 1, key=partial(has_prey, seat))
    if not count:
        return 0, position
    recent = (*position.recent, *points[:count])[-2:]
    field = field._replace(dots=dots[count - 1])
    return count, type(position)(position.game, field, 1 - seats[count - 1], recent=recent)
