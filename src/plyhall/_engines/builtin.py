"""The built-in players, and how long they think. `random` and `basic` use nothing but the `Position` interface."""

import math
import time
from decimal import Decimal
from functools import partial
from random import Random
from typing import NamedTuple, Protocol

from plyhall import _native
from plyhall._games import Game, Position
from plyhall._notation import Move
from plyhall._numbers import signed
from plyhall._referee import Clock

_WIN = 10_000.0
_MAX_DEPTH = 40
_USUAL_MOVES_TO_GO = 40
_LONGEST_THOUGHT = 5.0  # seconds
_DELIVERY = 0.005  # seconds that a move takes to reach the referee


class Thought(NamedTuple):
    move: Move
    score: float | None = None  # the margin expected for the side to move

    def as_bid(self) -> Move:
        return self.move.with_messages("Bid" + signed(Decimal(f"{self.score or 0:.2f}")))


class Player(Protocol):
    def __call__(
        self, position: Position, seconds: float, rng: Random, /, *, max_depth: int | None = None, komi: float = 0.0
    ) -> Thought:
        """Choose a move within about so many seconds. With `max_depth` and time to spare, `rng` fixes the choice.

        `komi` is what the bids set. The score leaves it out.
        """


def play_random(
    position: Position, seconds: float, rng: Random, max_depth: int | None = None, komi: float = 0.0
) -> Thought:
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


def play_basic(
    position: Position, seconds: float, rng: Random, max_depth: int | None = None, komi: float = 0.0
) -> Thought:
    """Search one ply deeper at a time. The first ply is always finished, so the move is never blind."""
    if not position.game.has_rules:
        return play_random(position, seconds, rng)
    search = _Search(time.monotonic() + seconds)
    sign = -1 if position.to_move else 1
    options = [(move, position._play(move)) for move in position._candidates()]
    rng.shuffle(options)
    best = 0.0
    try:
        for depth in range(max_depth or _MAX_DEPTH):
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


class Level(NamedTuple):
    depth: int | None = None
    noise: float = 0.0  # in Othello's discs: how far the player misjudges each move


LEVELS = {1: Level(1, 8.0), 2: Level(2, 4.0), 3: Level(3, 2.0), 4: Level(5, 0.7), 5: Level(8, 0.2)}


def play_strong(
    position: Position,
    seconds: float,
    rng: Random,
    max_depth: int | None = None,
    komi: float = 0.0,
    level: int | None = None,
) -> Thought:
    """The game's own engine; without a level, at full strength."""
    from plyhall._engines import strong  # which is built on this module

    depth, noise = LEVELS[level] if level else Level()
    return strong.think(position, seconds, rng, min(filter(None, (depth, max_depth)), default=None), noise, komi)


PLAYERS: dict[str, Player] = {
    "builtin:random": play_random,
    "builtin:basic": play_basic,
    **{f"builtin:strong-{level}": partial(play_strong, level=level) for level in LEVELS},
    "builtin:strong": play_strong,
}


def check_player(name: str, game: Game) -> None:
    """Raises KernelMissing, since a weaker search must not play under a strong player's name."""
    from plyhall._engines import strong

    if name.startswith("builtin:strong") and game.family in strong.FAMILIES_WITH_KERNELS:
        _native.require(game.family)


def thinking_time(
    left: int, limit: float = _LONGEST_THOUGHT, *, increment: int = 0, moves_to_go: int | None = None
) -> float:
    """Seconds to spend on a move, when `left` ms must last for `moves_to_go` moves that each earn `increment` ms."""
    moves = max(moves_to_go or _USUAL_MOVES_TO_GO, 1)
    share = (left + increment * (moves - 1)) / moves
    # The rest is for a busy machine; an increment arrives only after the move.
    return max(0.0, min(limit, min(0.85 * share, 0.6 * left) / 1000 - _DELIVERY))


def time_for_move(position: Position, clock: Clock, left: int, made: int, limit: float = _LONGEST_THOUGHT) -> float:
    """`thinking_time` for a player who has made `made` moves on `clock`."""
    from plyhall._engines import strong

    moves = strong.moves_left(position) or _USUAL_MOVES_TO_GO
    if made < clock.main_moves and clock.extension:
        moves = min(moves, clock.main_moves - made)
    elif clock.main_moves and clock.extension_moves and not clock.overrun_is_free:
        moves = min(moves, clock.extension_moves - (made - clock.main_moves) % clock.extension_moves)
    increment = clock.increment if clock.increment_moves == 1 else 0
    return thinking_time(left, limit, increment=increment, moves_to_go=moves)
