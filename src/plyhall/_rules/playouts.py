"""Many games at once: random playouts and perft."""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from plyhall._native import KernelMissing
from plyhall._rules.interface import Game, GameError, Outcome, Position

MAX_PLAYOUTS = 100_000_000
_LONGEST_PLAYOUT = 100_000  # moves


def _needs_rules(game: Game) -> None:
    if not game.has_rules:
        raise GameError("{game} has no rules, so its moves cannot be listed", game=game)


def margin_of(outcome: Outcome) -> float:
    """The first seat's: 1, 0 or -1 in a game that is not counted."""
    if outcome.margin is not None:
        return float(outcome.margin)
    return 0 if outcome.winner is None else 1 if outcome.winner == 0 else -1


def _playout(position: Position, rng: Random) -> float:
    for _ in range(_LONGEST_PLAYOUT):
        if outcome := position.outcome:
            return margin_of(outcome)
        position = position.after(rng.choice(position.legal_moves()))
    raise GameError(
        "a random game of {game} did not end within {longest_playout:,} moves",
        game=position.game,
        longest_playout=_LONGEST_PLAYOUT,
    )


def random_playouts(position: Position, count: int, seed: int | None = None) -> list[float]:
    """Play `count` games of random moves from `position`, and return the first seat's margin in each.

    A game that is not counted gives 1, 0 or -1. The same seed gives the same games again.
    """
    if not 0 <= count <= MAX_PLAYOUTS:
        raise GameError("the number of playouts must be from 0 to {limit:,}", limit=MAX_PLAYOUTS)
    _needs_rules(position.game)
    rng = Random(seed)
    with suppress(KernelMissing):
        if (margins := position.playouts(count, rng.getrandbits(63))) is not None:
            return margins
    return [_playout(position, rng) for _ in range(count)]


def plain_perft(position: Position, depth: int) -> int:
    """`perft` by the Python rules."""
    total = 0
    stack = [(position, depth)]
    while stack:
        position, depth = stack.pop()
        if depth == 0 or not (moves := position.legal_moves()):
            total += depth == 0 or position.game.perft_counts_endings
        elif depth == 1:
            total += len(moves)
        else:
            stack += ((position.after(move), depth - 1) for move in moves)
    return total


def perft(position: Position, depth: int, threads: int = 1, on_slow: Callable[[KernelMissing], object] = str) -> int:
    """The number of lines of play that are `depth` moves long. `on_slow` hears of a kernel that would have helped."""
    _needs_rules(position.game)
    try:
        if (total := position.perft(depth, threads)) is not None:
            return total
    except KernelMissing as error:
        on_slow(error)
    return plain_perft(position, depth)
