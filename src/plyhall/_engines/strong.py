"""Finds a game's own engine: the module `strong_<family>` beside this one, if its native kernel is built."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from random import Random
from typing import Protocol, cast

from plyhall import _native
from plyhall._engines.builtin import Thought, play_basic
from plyhall._games import Game, Position
from plyhall._games.kropki import KropkiPosition

_FAMILIES_WITH_KERNELS = ("othello", "kropki")
_SPARE_MOVES = 3  # passes and extra turns give one side more than half of the moves


class _Engine(Protocol):
    def think(
        self, position: Position, seconds: float, rng: Random, *, max_depth: int | None, noise: float
    ) -> Thought: ...


@cache
def _engine(family: str) -> _Engine | None:
    if family not in _FAMILIES_WITH_KERNELS or not _native.find(family):
        return None
    name = f"plyhall._engines.strong_{family}"
    return cast(_Engine, import_module(name)) if find_spec(name) else None


def missing_kernel(game: Game | None = None) -> str | None:
    """What to tell the user if this game's engine, or without a game any engine, was not built."""
    families = [each for each in _FAMILIES_WITH_KERNELS if not game or game.family == each]
    missing = [family.title() for family in families if _engine(family) is None]
    if not missing:
        return None
    return (
        f"the native kernel for {' and '.join(missing)} is not built, so the basic search stands in for "
        "builtin:strong; install a C++17 compiler and Python's headers, then install Plyhall again"
    )


def moves_left(position: Position) -> int | None:
    """The most moves that the side to move may still have to make, in games that fill their board."""
    if isinstance(position, KropkiPosition):
        return position.field.free.bit_count() // 2 + _SPARE_MOVES
    if position.game.stake:
        return (position.game.stake - sum(position.scores)) // 2 + _SPARE_MOVES
    return None


def think(position: Position, seconds: float, rng: Random, max_depth: int | None, noise: float) -> Thought:
    if engine := _engine(position.game.family):
        return engine.think(position, seconds, rng, max_depth=max_depth, noise=noise)
    thought = play_basic(position, seconds, rng, max_depth)
    # The basic search cannot misjudge, so its low levels overlook a move now and then instead.
    if rng.random() < noise / 32:
        return thought._replace(move=rng.choice(position._candidates()))
    return thought
