"""The strongest built-in player's opinion of a position, or of a game."""

import math
from typing import NamedTuple

from plyhall._engines.analysis import Analyst, Judgement, NotAnalysable
from plyhall._engines.builtin import STRONG, BuiltinSession, Player
from plyhall._engines.part import engines_of, titles_where
from plyhall._engines.session import Request, Terms, Thought
from plyhall._library.limits import check_limits, check_position
from plyhall._notation import Move
from plyhall._records.checking import check_record
from plyhall._records.model import Record, RecordError
from plyhall._rules import IllegalMove, Position

_REVIEW_SECONDS, _NO_HURRY = 0.1, 1e6


class Variation(NamedTuple):
    move: Move
    score: float
    """The margin for the side to move."""
    exact: bool
    moves: tuple[Move, ...]
    """The line of play, from `move` on."""


def _variation(thought: Thought) -> Variation:
    return Variation(thought.move, thought.score or 0.0, thought.exact, tuple(thought.line) or (thought.move,))


def analyze(
    position: Position, *, seconds: float | None = None, depth: int | None = None, nodes: int | None = None
) -> list[Variation]:
    """The moves that were scored, the best first; none once the game is over. Without a limit it takes a second."""
    check_position(position)
    check_limits(seconds, depth, nodes)
    if not position.game.has_rules or len(position.game.seats) != 2:
        raise NotAnalysable("only games with rules, for two players, can be analysed")
    if position.outcome:
        return []
    session = BuiltinSession(Player(STRONG, depth, seconds, "analysis", nodes), Terms(position))
    best = session.think(Request(position, every_move=True, lines=True))
    return [_variation(each) for each in (best, *best.others)]


def solve(position: Position) -> Variation:
    """Perfect play to the end of the game, however long that takes to find."""
    check_position(position)
    if not engines_of(position.game).can_solve:
        raise NotAnalysable("only {titles} can be solved", titles=titles_where(lambda each: each.can_solve))
    if position.outcome:
        raise IllegalMove("GameOver", "the game is over")
    session = BuiltinSession(Player(STRONG, None, math.inf, "analysis"), Terms(position))
    return _variation(session.think(Request(position, lines=True)))


def review(record: Record, *, seconds: float | None = None, depth: int | None = None) -> list[Judgement]:
    """One for each move of the main line. The limits are for each position; without any, a tenth of a second."""
    check_limits(seconds, depth)
    if (verdict := check_record(record)).status == "illegal":
        raise RecordError("{why}", why=verdict.message)
    analyst = Analyst(record, seconds or (_NO_HURRY if depth else _REVIEW_SECONDS), depth)
    return list(analyst.backwards(record.moves))[::-1]
