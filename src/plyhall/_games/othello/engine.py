"""The Othello engine: the native kernel's search and solver, on every board."""

import math
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from plyhall._engines.part import Solution
from plyhall._engines.search import Effort, Search
from plyhall._engines.session import Thought
from plyhall._games.othello import kernel, weight_files
from plyhall._games.othello.game import Othello
from plyhall._games.othello.position import OthelloPosition
from plyhall._notation import PASS
from plyhall._rules import Game, IllegalMove, Position

_NO_DEPTH_LIMIT = 1000


class Found(NamedTuple):
    best: Thought
    nodes: int


@cache
def _engine(build: Any, name: str) -> Any:
    game = Othello(name)
    return build.Engine(game.board.number, game.anti, weight_files.load(game))


def search(
    position: Position,
    seconds: float,
    *,
    max_depth: int | None = None,
    threads: int = 1,
    komi: float = 0.0,
    every_move: bool = False,
    seed: int = 0,
    cpu_clock: bool = False,
    watch: Callable[[Thought | None], bool] | None = None,
    max_nodes: int | None = None,
    lines: bool = False,
) -> Found:
    """The best move, or a score for every move. `komi` is the margin that Black has to beat.

    With `cpu_clock` the seconds are the process's CPU time, so that a busy machine plays no worse.
    """
    assert isinstance(position, OthelloPosition)
    if position.outcome:
        raise IllegalMove("GameOver", "the game is over")
    started = time.thread_time()
    engine = _engine(kernel.require(), weight_files.name_of(position.game))
    seconds -= time.thread_time() - started  # the first search of a board unpacks its weights
    mover = position if position.can_place else position.after(PASS)
    cells, moves = position.game.board.cells, position.game.board.moves

    found: list[list[int]] = []  # a line for each choice, once the search is over

    def best_of(choices: list[tuple[int, float]], depth: int, exact: bool = False) -> Thought:
        played = [tuple(moves.get(index, PASS) for index in line) for line in found]
        if mover is not position:
            return Thought(PASS, 0.0 - choices[0][1], depth, exact, line=(PASS, *played[0]) if played else ())
        best, *others = (
            Thought(moves[index], score, depth, exact, line=line)
            for (index, score), line in zip(choices, played or [()] * len(choices), strict=True)
        )
        return best._replace(others=others)

    choices, depth, exact, nodes = engine.think(
        *kernel.discs_of(mover),
        max(seconds, 0.0),
        min(max_depth or _NO_DEPTH_LIMIT, _NO_DEPTH_LIMIT),
        threads,
        max(-cells, min(cells, -komi if mover.to_move else komi)),
        every_move and position.can_place,
        seed,
        cpu_clock,
        (lambda choices, depth: watch(best_of(choices, depth) if choices else None)) if watch else None,
        max_nodes or 0,
        found if lines else None,
    )
    return Found(best_of(choices, depth, exact), nodes)


class OthelloSearch(Search):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        kernel.require()

    def think(self, position: Position, effort: Effort) -> Thought:
        """The noise is the standard deviation, in discs, by which each move is misjudged."""
        best = search(
            position,
            effort.seconds,
            max_depth=effort.depth,
            komi=effort.komi,
            every_move=effort.every_move or effort.noise > 0,
            seed=effort.rng.getrandbits(64),
            watch=effort.watch,
            max_nodes=effort.nodes,
            lines=effort.lines,
        ).best
        if not effort.noise:
            return best
        thoughts = [best._replace(others=()), *best.others]
        return max(thoughts, key=lambda thought: effort.rng.gauss(thought.score or 0.0, effort.noise))


def solve(position: Position, threads: int = 1) -> Solution:
    if outcome := position.outcome:
        return Solution(None, int(outcome.margin or 0) * (-1 if position.to_move else 1), 0)
    best, nodes = search(position, math.inf, threads=threads)
    assert best.exact and best.score is not None
    return Solution(best.move, round(best.score), nodes)
