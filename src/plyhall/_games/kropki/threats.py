"""Proves that a capture can be forced by a run of threats.

A threatened ring needs one more dot. The defender can spoil it only by taking that point, or by capturing some of
the ring; a stop loses the same dots. So a proof tries each such point, and gives up where the defender can capture.
"""

import math
import time
from collections.abc import Iterator
from functools import lru_cache

from plyhall._games.kropki.field import Field
from plyhall._games.kropki.moves import Choice
from plyhall._games.kropki.paper import Paper
from plyhall._games.kropki.position import KropkiPosition
from plyhall._notation import Move
from plyhall._rules.grid import indexes


def _joints(paper: Paper, wall: int) -> int:
    """All the points for which `may_close_ring` holds."""
    stride = paper.stride
    ring = (-stride, -stride + 1, 1, stride + 1, stride, stride - 1, -1, -stride - 1)
    walled = [wall >> step if step > 0 else wall << -step for step in ring]
    once = twice = 0
    for n in (0, 2, 4, 6):
        gap = ~walled[n] & (walled[n - 1] | walled[n - 2])
        once, twice = once | gap, twice | once & gap
    return twice & paper.all


def _closing(paper: Paper, wall: int, enemies: int, among: int) -> Iterator[int]:
    return (point for point in indexes(among & _joints(paper, wall)) if paper.cut_off(wall | 1 << point) & enemies)


def capturing_points(field: Field, seat: int) -> list[int]:
    if field.prey(seat):  # any dot will do
        return list(indexes(field.free & -field.free))
    return list(_closing(field.paper, field.live(seat), field.live(1 - seat), field.free))


@lru_cache(maxsize=512)
def _threatening_points(field: Field, seat: int) -> list[int]:
    """Where nothing can be captured yet. The ring's two new dots touch, or else each of them joins two old ones."""
    paper, wall, enemies, free = field.paper, field.live(seat), field.live(1 - seat), field.free
    joints, found = _joints(paper, wall) & free, 0
    for point in indexes(free & paper.around(wall)):
        dot = 1 << point
        partners = (paper.around(dot) & free | (joints if joints & dot else 0)) & ~dot
        for partner in _closing(paper, wall | dot, enemies, partners & -dot):
            found |= dot | 1 << partner
    return list(indexes(found))


def put(position: KropkiPosition, point: int) -> tuple[Move, KropkiPosition]:
    move = position.enclosing(Choice(point))
    return move, position.after(move)


def forced_capture(position: KropkiPosition, moves: int, until: float = math.inf) -> list[Move] | None:
    """The line, with the longest defence, by which the side to move captures within so many moves.

    Raises TimeoutError once the process's time has passed `until`.
    """
    if time.process_time() > until:
        raise TimeoutError
    seat = position.to_move
    if position.outcome or not moves:
        return None
    if points := capturing_points(position.field, seat):
        return [put(position, points[0])[0]]
    for point in _threatening_points(position.field, seat) if moves > 1 else ():
        move, after = put(position, point)
        if after.scores == position.scores and (line := _against_any_defence(after, moves - 1, until)):
            return [move, *line]
    return None


def _against_any_defence(position: KropkiPosition, moves: int, until: float) -> list[Move] | None:
    defender, lines = position.to_move, []
    if position.outcome or capturing_points(position.field, defender):
        return None
    for point in capturing_points(position.field, 1 - defender):
        move, after = put(position, point)
        is_in_house = after.scores[1 - defender] > position.scores[1 - defender]
        rest = [] if is_in_house else forced_capture(after, moves, until)
        if rest is None:
            return None
        lines.append([move, *rest])
    return max(lines, key=len, default=None)
