"""The Othello engine: the native kernel's search and solver, on every board."""

import math
import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from plyhall._engines import weights
from plyhall._engines.part import Solution
from plyhall._engines.search import Effort, Search
from plyhall._engines.session import Thought
from plyhall._games.othello import kernel
from plyhall._games.othello.game import Othello
from plyhall._games.othello.position import OthelloPosition
from plyhall._games.othello.training import OthelloTrainer
from plyhall._notation import PASS
from plyhall._rules import Game, IllegalMove, Position

OPTIONS = {"caution": 1.2, "reduction": 1.8}
_NO_DEPTH_LIMIT = 1000
_KEPT_MEMORIES = 2
# Even a shallow search with this evaluation is too strong for the levels, so each of them misjudges by this much more.
_HANDICAP = 1.8

# The tables outlive a session, since a server's processes get theirs anew for each move.
_memories: dict[object, Any] = {}


class Found(NamedTuple):
    best: Thought
    nodes: int


@cache
def _engine(build: Any, number: int, anti: bool, path: Path) -> Any:
    content = weights.load(path)
    try:
        return build.Engine(number, anti, content)
    except ValueError:
        raise weights.misfit(path) from None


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
    options: Mapping[str, float] = OPTIONS,
    remembers: bool = False,
    patience: float = 0.1,
) -> Found:
    """The best move, or a score for every move. `komi` is the margin that Black has to beat.

    With `cpu_clock` the seconds are the process's CPU time, so that a busy machine plays no worse.
    """
    assert isinstance(position, OthelloPosition)
    if position.outcome:
        raise IllegalMove("GameOver", "the game is over")
    started, build, board = time.thread_time(), kernel.require(), position.game.board
    engine = _engine(build, board.number, position.game.anti, OthelloTrainer(position.game).installed())
    seconds -= time.thread_time() - started  # the first search of a board unpacks its weights
    mover = position if position.can_place else position.after(PASS)

    def best_of(choices: list[tuple[int, float, int, bool, list[int]]]) -> Thought:
        best, *others = (
            Thought(board.moves[index], score, depth, exact, line=tuple(board.moves.get(each, PASS) for each in line))
            for index, score, depth, exact, line in choices
        )
        if mover is position:
            return best._replace(others=others)
        return best._replace(move=PASS, score=0.0 - choices[0][1], line=(PASS, *best.line) if lines else ())

    owner = engine, *options.items()
    memory = (remembers and _memories.pop(owner, None)) or build.Memory()
    choices, nodes = engine.think(
        *kernel.discs_of(mover),
        memory=memory,
        seconds=max(seconds, 0.0),
        depth=min(max_depth or _NO_DEPTH_LIMIT, _NO_DEPTH_LIMIT),
        nodes=max_nodes or 0,
        threads=threads,
        komi=max(-board.cells, min(board.cells, -komi if mover.to_move else komi)),
        every_move=every_move and mover is position,
        seed=seed,
        cpu_clock=cpu_clock,
        lines=lines,
        watch=(lambda choices: watch(best_of(choices) if choices else None)) if watch else None,
        patience=patience,
        **options,
    )
    if remembers:
        _memories[owner] = memory
        for oldest in list(_memories)[:-_KEPT_MEMORIES]:
            _memories.pop(oldest, None)
    return Found(best_of(choices), nodes)


class OthelloSearch(Search):
    options = OPTIONS
    trainer = OthelloTrainer
    remembers = scores_every_move = True

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        kernel.require()
        assert isinstance(game, Othello)
        self.solvable = (22 if game.board.cells <= 64 else 19) - 2 * game.anti

    def think(self, position: Position, effort: Effort) -> Thought:
        """The noise, with the handicap, is the standard deviation in discs by which each move is misjudged."""
        assert isinstance(position, OthelloPosition)
        best = search(
            position,
            effort.seconds,
            max_depth=effort.depth,
            threads=effort.threads,
            komi=effort.komi,
            every_move=effort.every_move or effort.noise > 0,
            seed=effort.rng.getrandbits(64),
            watch=effort.watch,
            max_nodes=effort.nodes,
            lines=effort.lines,
            options={**OPTIONS, **effort.options},
            remembers=not effort.must_repeat,
            patience=effort.patience,
        ).best
        if not effort.noise:
            return best
        noise = effort.noise + _HANDICAP
        thoughts = [best._replace(others=()), *best.others]
        return max(thoughts, key=lambda thought: effort.rng.gauss(thought.score or 0.0, noise))


def solve(position: Position, threads: int = 1) -> Solution:
    if outcome := position.outcome:
        return Solution(None, int(outcome.margin or 0) * (-1 if position.to_move else 1), 0)
    best, nodes = search(position, math.inf, threads=threads)
    assert best.exact and best.score is not None
    return Solution(best.move, round(best.score), nodes)
