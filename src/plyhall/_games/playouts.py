"""Many games at once: random playouts and perft. A position offers a quick way through a private method."""

from contextlib import suppress
from random import Random
from typing import cast

from plyhall._games.interface import Game, GameError, Outcome, Position
from plyhall._native import KernelMissing

MAX_PLAYOUTS = 100_000_000
_LONGEST_PLAYOUT = 100_000  # moves


def _needs_rules(game: Game) -> None:
    if not game.has_rules:
        raise GameError(f"{game} has no rules, so its moves cannot be listed")


def _margin(outcome: Outcome) -> float:
    if outcome.margin is not None:
        return float(outcome.margin)
    return 0 if outcome.winner is None else 1 if outcome.winner == 0 else -1


def _playout(position: Position, rng: Random) -> float:
    for _ in range(_LONGEST_PLAYOUT):
        if outcome := position.outcome:
            return _margin(outcome)
        position = position._play(rng.choice(position.legal_moves()))
    raise GameError(f"a random game of {position.game} did not end within {_LONGEST_PLAYOUT:,} moves")


def random_playouts(position: Position, count: int, seed: int | None = None) -> list[float]:
    """Play `count` games of random moves from `position`, and return the first seat's margin in each.

    A game that is not counted, such as chess, gives 1, 0 or -1. The same seed gives the same games again.
    """
    if not 0 <= count <= MAX_PLAYOUTS:
        raise GameError(f"the number of playouts must be from 0 to {MAX_PLAYOUTS:,}")
    _needs_rules(position.game)
    rng = Random(seed)
    if quick := getattr(position, "_playouts", None):
        with suppress(KernelMissing):
            return cast(list[float], quick(count, rng.getrandbits(63)))
    return [_playout(position, rng) for _ in range(count)]


def plain_perft(position: Position, depth: int) -> int:
    """`perft` by the Python rules."""
    total = 0
    stack = [(position, depth)]
    while stack:
        position, depth = stack.pop()
        if depth == 0 or not (moves := position.legal_moves()):
            total += depth == 0 or position.game.family == "othello"
        elif depth == 1:
            total += len(moves)
        else:
            stack += ((position._play(move), depth - 1) for move in moves)
    return total


def perft(position: Position, depth: int, threads: int = 1) -> int:
    """The number of lines of play that are `depth` moves long.

    By each game's custom, a line that ends sooner counts in Othello and nowhere else.
    """
    _needs_rules(position.game)
    if quick := getattr(position, "_perft", None):
        with suppress(KernelMissing):
            return int(quick(depth, threads))
    return plain_perft(position, depth)
