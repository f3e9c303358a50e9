"""The Kropki engine. The kernel chooses among the neutral points; stops, passes and chains are decided here."""

import math
import time
from functools import cache
from pathlib import Path
from typing import Any

from plyhall import _native
from plyhall._engines import weights
from plyhall._engines.search import Effort, Search
from plyhall._engines.session import Thought
from plyhall._games.kropki import Choice, KropkiPosition, counting, write_choice
from plyhall._games.kropki.field import Field
from plyhall._games.kropki.kernel import native_board
from plyhall._games.kropki.paper import Chain
from plyhall._games.kropki.training import KropkiTrainer, numbers_in
from plyhall._notation import PASS, Move
from plyhall._rules import Game, Position
from plyhall._rules.grid import bits_of, indexes

# Noise is given in Othello's discs. Kropki's moves differ by less, and there are far more to choose the worst from.
_DISCS_A_DOT = 8
# Even a few playouts with this policy are too strong for the levels, so each of them misjudges by this much more.
_HANDICAP = 0.3
OPTIONS = {"exploration": 0.25, "amaf_horizon": 300.0, "bias_horizon": 400.0, "first_play": 20.0, "grounding": 3.0}
_SCORED_MOVES = 5

_Choices = list[tuple[int | None, float, float, list[int]]]  # each a point, its score, its error and its line


@cache
def _policy(path: Path) -> Any:
    content = weights.load(path)
    try:
        return _native.require("kropki").Policy(numbers_in(content))
    except ValueError:
        raise weights.misfit(path) from None


class KropkiSearch(Search):
    options = OPTIONS
    trainer = KropkiTrainer
    remembers = True

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._memory = _native.require("kropki").Memory()
        self.playouts = 0  # of the last search

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.game,)

    def think(self, position: Position, effort: Effort) -> Thought:
        """The depth is how many threats deep ladders are read; each step of it also doubles the playouts.

        A node is a playout. Only the best few moves can get enough playouts for a score.
        """
        assert isinstance(position, KropkiPosition)
        began, kernel, watch = time.thread_time(), _native.require("kropki"), effort.watch
        depth = min(effort.depth or kernel.MAX_LADDER_DEPTH, kernel.MAX_LADDER_DEPTH)
        board, policy = native_board(position), _policy(KropkiTrainer(self.game).installed())
        ending = _best_ending(position, board)

        def best_of(choices: _Choices) -> Thought:
            if ending and ending[1] > 0:
                # A sure win now, though the position may be worth more.
                return Thought(ending[0], max(ending[1], choices[0][1]), error=choices[0][2])
            best, *others = (_thought(position, *choice, effort.lines) for choice in choices)
            others.sort(key=lambda each: -(each.score or 0))
            return best._replace(others=others, hopeless=_is_hopeless(position, board, *choices[0][1:3]))

        choices, self.playouts = board.search(
            policy,
            kernel.Memory() if effort.must_repeat else self._memory,
            position.recent[-1] if position.recent else None,
            seconds=max(effort.seconds - (time.thread_time() - began), 0),
            seed=effort.rng.getrandbits(64),
            playouts=min(16 << depth, effort.nodes or kernel.MAX_PLAYOUTS, kernel.MAX_PLAYOUTS),
            ladder_depth=depth,
            noise=effort.noise and effort.noise / _DISCS_A_DOT + _HANDICAP,
            threads=effort.threads,
            choices=_SCORED_MOVES if effort.every_move else 1,
            watch=(lambda choices: watch(best_of(choices))) if watch else None,
            patience=effort.patience,
            **{**OPTIONS, **effort.options},
        )
        return best_of(choices)


def _thought(
    position: KropkiPosition, point: int | None, score: float, error: float, points: list[int], with_line: bool
) -> Thought:
    line = [_in_the_houses(position) if point is None else _dot(position, point)]
    for each in points[1:] if with_line else ():
        position = position.after(line[-1])
        if position.outcome or not position.field.free >> each & 1:
            break
        line.append(_dot(position, each))
    return Thought(line[0], score, line=line if with_line else (), error=error)


def _is_hopeless(position: KropkiPosition, board: Any, score: float, error: float) -> bool:
    """Behind both now and in the playouts, by more than so many free points are likely to give back."""
    if position.game.synchro or position.game.bidding:
        return False  # the other board, or the bids, may make up for it
    lead = (board.lead - float(position.game.komi)) * (-1 if position.to_move else 1)
    return max(lead, score + 3 * error) < -4 - 0.6 * math.sqrt(position.field.free.bit_count())


def _best_ending(position: KropkiPosition, board: Any) -> tuple[Move, float] | None:
    """The stop or second pass that ends the game best, and the mover's margin after it."""
    rules, endings = position.game.rules, []
    # The kernel's count is quicker, but knows nothing of chains that have yet to be drawn.
    may_win = not rules.must_surround or board.stopping_margin * (-1 if position.to_move else 1) > 0
    moves = [position.enclosing(Choice(stop=True))] if rules.can_stop and may_win else []
    for move in moves + [PASS] * (rules.can_pass and position.passes == 1):
        if outcome := position.after(move).outcome:
            endings.append((move, float(outcome.margin or 0) * (-1 if position.to_move else 1)))
    return max(endings, key=lambda ending: ending[1], default=None)


def _in_the_houses(position: KropkiPosition) -> Move:
    """The move when no neutral point is left."""
    field, rules, seat = position.field, position.game.rules, position.to_move
    paper, settled = field.paper, field.enclose_all(seat)[0]
    own = field.free & paper.cut_off(field.live(seat))
    if rules.can_pass:
        return position.enclosing(Choice())
    if rules.can_stop:
        stop = position.enclosing(Choice(stop=True))
        stopped = position.after(stop)
        # Filling a house can still tie its walls to the edge.
        ties = own & settled.free & paper.around(settled.loose(seat))
        if not ties or counting.lead(stopped.field, rules) == counting.lead(settled, rules):
            return stop
        own = ties
    if own:
        return _dot(position, next(indexes(own)))
    # A dot is lost either way. In the largest house it may also cost the opponent the most spare moves.
    houses, rest = [], field.free
    while rest:
        houses.append(paper.flood(rest & -rest, field.free))
        rest ^= houses[-1]
    return _dot(position, next(indexes(max(houses, key=int.bit_count))))


def _dot(position: KropkiPosition, point: int) -> Move:
    rules, seat = position.game.rules, position.to_move
    if rules.must_surround or rules.can_pass or rules.can_stop or rules.add_turn or rules.punish or rules.instant_win:
        return position.enclosing(Choice(point))
    field = position.field.put(seat, point)
    chains = field.enclose_all(seat)[1]
    if all(_can_wait(field, seat, chain) for chain in chains):
        chains = []
    return write_choice(field.paper, Choice(point, tuple(chains)))


def _can_wait(field: Field, seat: int, chain: Chain) -> bool:
    """Where the board must be filled, drawing a chain throws away the spare moves inside it.

    It can be drawn later if its dots are tied to the edge, and the opponent's next dot cannot be the last.
    """
    dots = bits_of(chain)
    return bool(field.paper.cut_off(dots) & field.free) and field.free.bit_count() >= 2 and not dots & field.loose(seat)
