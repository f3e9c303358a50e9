"""The Kropki engine. The kernel chooses among the neutral points; stops, passes and chains are decided here."""

import time

from plyhall import _native
from plyhall._engines.search import Effort, Search
from plyhall._engines.session import Thought
from plyhall._games.kropki import Choice, KropkiPosition, counting, write_choice
from plyhall._games.kropki.field import Field
from plyhall._games.kropki.kernel import native_board
from plyhall._games.kropki.paper import Chain
from plyhall._notation import PASS, Move
from plyhall._rules import Game, Position
from plyhall._rules.grid import bits_of, indexes

# Noise is given in Othello's discs. Kropki's moves differ by less, and there are far more to choose the worst from.
_DISCS_A_DOT = 8


class KropkiSearch(Search):
    options = ("exploration", "amaf_horizon", "bias_horizon", "first_play")

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        _native.require("kropki")

    def think(self, position: Position, effort: Effort) -> Thought:
        """The depth is how many threats deep ladders are read; each step of it also doubles the playouts.

        A node is a playout. Only the best move gets enough playouts for a score.
        """
        assert isinstance(position, KropkiPosition)
        began, kernel, watch = time.perf_counter(), _native.require("kropki"), effort.watch
        depth = min(effort.depth or kernel.MAX_LADDER_DEPTH, kernel.MAX_LADDER_DEPTH)
        board = native_board(position)
        ending = _best_ending(position)

        def thought_of(point: int | None, score: float) -> Thought:
            if ending and ending[1] > 0:
                # A sure win now, though the position may be worth more.
                return Thought(ending[0], max(ending[1], score))
            return Thought(_in_the_houses(position) if point is None else _dot(position, point), score)

        point, score, _ = board.search(
            max(effort.seconds - (time.perf_counter() - began), 0),
            effort.rng.getrandbits(64),
            min(16 << depth, effort.nodes or kernel.MAX_PLAYOUTS, kernel.MAX_PLAYOUTS),
            depth,
            effort.noise / _DISCS_A_DOT,
            (lambda point, score: watch(thought_of(point, score))) if watch else None,
            **effort.options,
        )
        return thought_of(point, score)


def _best_ending(position: KropkiPosition) -> tuple[Move, float] | None:
    """The stop or second pass that ends the game best, and the mover's margin after it."""
    rules, endings = position.game.rules, []
    moves = [position.enclosing(Choice(stop=True))] if rules.can_stop else []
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
