"""The Othello engine: the native kernel's search and solver, on every board."""

import math
import time
from functools import cache
from random import Random
from typing import Any, NamedTuple

from plyhall._engines import othello_weights
from plyhall._engines.builtin import Thought
from plyhall._games import IllegalMove, Position
from plyhall._games.othello import Othello, OthelloPosition, kernel
from plyhall._notation import PASS, Move

_NO_DEPTH_LIMIT = 1000


class Search(NamedTuple):
    thoughts: list[Thought]  # the best first; scores are margins for the side to move, before any komi
    depth: int
    exact: bool  # the scores are those of perfect play
    nodes: int


class Solution(NamedTuple):
    move: Move | None  # None in a finished game
    score: int
    nodes: int


@cache
def _engine(build: Any, name: str) -> Any:
    game = Othello(name)
    return build.Engine(game.board.number, game.anti, othello_weights.load(game))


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
) -> Search:
    """The best move, or a score for every move. `komi` is the margin that Black has to beat.

    With `cpu_clock` the seconds are the process's CPU time, so that a busy machine plays no worse.
    """
    assert isinstance(position, OthelloPosition)
    if position.outcome:
        raise IllegalMove("GameOver", "the game is over")
    started = time.thread_time()
    engine = _engine(kernel.require(), othello_weights.name_of(position.game))
    seconds -= time.thread_time() - started  # the first search of a board unpacks its weights
    mover = position if position.can_place else position._play(PASS)
    cells = position.game.board.cells
    choices, depth, exact, nodes = engine.think(
        *kernel.discs_of(mover),
        max(seconds, 0.0),
        min(max_depth or _NO_DEPTH_LIMIT, _NO_DEPTH_LIMIT),
        threads,
        max(-cells, min(cells, -komi if mover.to_move else komi)),
        every_move and position.can_place,
        seed,
        cpu_clock,
    )
    if not position.can_place:
        return Search([Thought(PASS, 0.0 - choices[0][1])], depth, exact, nodes)
    moves = position.game.board.moves
    return Search([Thought(moves[index], score) for index, score in choices], depth, exact, nodes)


def score_moves(position: Position, seconds: float, *, max_depth: int | None = None, threads: int = 1) -> list[Thought]:
    """Every legal move with its score, the best first, all from searches of one depth."""
    return search(position, seconds, max_depth=max_depth, threads=threads, every_move=True).thoughts


def think(
    position: Position,
    seconds: float,
    rng: Random,
    *,
    max_depth: int | None = None,
    threads: int = 1,
    noise: float = 0.0,
    komi: float = 0.0,
) -> Thought:
    """Choose a move. `noise` is the standard deviation, in discs, by which each move is misjudged."""
    seed = rng.getrandbits(64)
    found = search(position, seconds, max_depth=max_depth, threads=threads, komi=komi, every_move=noise > 0, seed=seed)
    return max(found.thoughts, key=lambda thought: rng.gauss(thought.score or 0.0, noise))


def solve(position: Position, threads: int = 1) -> Solution:
    """The margin for the side to move under perfect play, and a move that gets it, however long that takes."""
    if outcome := position.outcome:
        return Solution(None, int(outcome.margin or 0) * (-1 if position.to_move else 1), 0)
    found = search(position, math.inf, threads=threads)
    move, score = found.thoughts[0]
    assert found.exact and score is not None
    return Solution(move, round(score), found.nodes)
