"""The built-in players. They know no game: all they use is the `Position` interface."""

import math
import time
from collections.abc import Callable
from decimal import Decimal
from random import Random
from typing import NamedTuple

from plyhall._games import Position
from plyhall._notation import Move
from plyhall._numbers import signed

_WIN = 10_000.0
_MAX_DEPTH = 40


class Thought(NamedTuple):
    move: Move
    score: float | None = None  # the margin expected for the side to move

    def as_bid(self) -> Move:
        return self.move.with_messages("Bid" + signed(Decimal(f"{self.score or 0:.2f}")))


Player = Callable[[Position, float, Random], Thought]
"""Chooses a move in a position, within about so many seconds."""


def play_random(position: Position, seconds: float, rng: Random) -> Thought:
    return Thought(rng.choice(position.legal_moves()))


class _OutOfTime(Exception):
    pass


class _Search:
    """Alpha-beta on seat 0's score. Asking whose turn it is keeps extra moves right."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.cut_short = False

    def value(self, position: Position, depth: int, low: float, high: float) -> float:
        if outcome := position.outcome:
            return {0: _WIN, 1: -_WIN, None: 0.0}[outcome.winner] + float(outcome.margin or 0)
        if depth == 0:
            self.cut_short = True
            return position._estimate()
        for move in position._candidates():
            if time.monotonic() > self.deadline:
                raise _OutOfTime
            value = self.value(position._play(move), depth - 1, low, high)
            if position.to_move == 0:
                low = max(low, value)
            else:
                high = min(high, value)
            if low >= high:
                break
        return low if position.to_move == 0 else high


def play_basic(position: Position, seconds: float, rng: Random, max_depth: int = _MAX_DEPTH) -> Thought:
    """Search one ply deeper at a time. The first ply is always finished, so the move is never blind."""
    if not position.game.has_rules:
        return play_random(position, seconds, rng)
    search = _Search(time.monotonic() + seconds)
    sign = -1 if position.to_move else 1
    options = [(move, position._play(move)) for move in position._candidates()]
    rng.shuffle(options)
    best = 0.0
    try:
        for depth in range(max_depth):
            search.cut_short = False
            leader, floor = 0, -math.inf
            for number, (_, after) in enumerate(options):
                window = (floor, math.inf) if sign > 0 else (-math.inf, -floor)
                if (value := sign * search.value(after, depth, *window)) > floor:
                    leader, floor = number, value
            options.insert(0, options.pop(leader))
            best = floor
            if not search.cut_short or len(options) == 1:
                break
    except _OutOfTime:
        pass
    return Thought(options[0][0], best - math.copysign(_WIN, best) if abs(best) > _WIN / 2 else best)


PLAYERS: dict[str, Player] = {"builtin:random": play_random, "builtin:basic": play_basic}


def thinking_time(left: int, limit: float = 0.25) -> float:
    """Seconds to spend on a move with `left` milliseconds on the clock."""
    return min(limit, left / 1000 / 60)
