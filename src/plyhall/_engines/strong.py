"""Finds a game's own engine: the module `strong_<family>` beside this one, if its native kernel is built."""

from functools import cache
from importlib import import_module
from random import Random
from typing import Protocol, cast

from plyhall import _native
from plyhall._engines.builtin import Thought, play_basic
from plyhall._games import Position
from plyhall._games.kropki import KropkiPosition

FAMILIES_WITH_KERNELS = ("othello", "kropki")
_SPARE_MOVES = 3  # passes and extra turns give one side more than half of the moves


class _Engine(Protocol):
    def think(
        self, position: Position, seconds: float, rng: Random, *, max_depth: int | None, noise: float, komi: float
    ) -> Thought: ...

    def score_moves(self, position: Position, seconds: float, *, max_depth: int | None) -> list[Thought]: ...


@cache
def _engine(family: str) -> _Engine | None:
    if family not in FAMILIES_WITH_KERNELS or not _native.find(family):
        return None
    return cast(_Engine, import_module(f"plyhall._engines.strong_{family}"))


def load() -> None:
    """Import the engines now, so that no move waits for that."""
    for family in FAMILIES_WITH_KERNELS:
        _engine(family)


def moves_left(position: Position) -> int | None:
    """The most moves that the side to move may still have to make, in games that fill their board."""
    if isinstance(position, KropkiPosition):
        return position.field.free.bit_count() // 2 + _SPARE_MOVES
    if position.game.stake:
        return (position.game.stake - sum(position.scores)) // 2 + _SPARE_MOVES
    return None


def score_moves(position: Position, seconds: float, max_depth: int | None) -> list[Thought]:
    """The best move, then any others that the engine scored as carefully. The game must have its kernel."""
    engine = _engine(position.game.family)
    assert engine
    return engine.score_moves(position, seconds, max_depth=max_depth)


def think(position: Position, seconds: float, rng: Random, max_depth: int | None, noise: float, komi: float) -> Thought:
    if engine := _engine(position.game.family):
        return engine.think(position, seconds, rng, max_depth=max_depth, noise=noise, komi=komi)
    if position.game.family in FAMILIES_WITH_KERNELS:
        _native.require(position.game.family)
    thought = play_basic(position, seconds, rng, max_depth)
    # The basic search cannot misjudge, so its low levels overlook a move now and then instead.
    if rng.random() < noise / 32:
        return thought._replace(move=rng.choice(position._candidates()))
    return thought
