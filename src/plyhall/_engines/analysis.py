"""What each move of a game lost, and what would have been better."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean, stdev
from typing import NamedTuple

from plyhall._engines.builtin import STRONG, BuiltinSession, Player, search_for
from plyhall._engines.part import engines_of
from plyhall._engines.session import Request, Terms, Thought
from plyhall._errors import PlyhallError
from plyhall._notation import Move
from plyhall._records.model import Record, RecordedMove
from plyhall._rules import Game, Position

_LEAST_LOSS = 0.5  # anything smaller is within the engine's own error
# Of standard errors. A difference beyond the first is looked at again, and counts if it is then beyond the second.
_SUSPICIOUS, _CERTAIN, _SECOND_LOOKS = 2, 3, 3
_NOTE = "Plyhall: "


class Judgement(NamedTuple):
    """Of one move, in the units of the game's margin."""

    before: float  # the first seat's expected margin, after any komi
    after: float
    loss: float | None  # the mover's; None for a move out of turn or after the end, as old records have
    better: Move | None
    exact: bool = False  # the figures are those of perfect play


class _Opinion(NamedTuple):
    thoughts: list[Thought]  # the best first
    margin: float  # the first seat's, after any komi
    error: float = 0.0
    exact: bool = True


class NotAnalysable(PlyhallError):
    """No engine plays this game well enough."""


def can_be_analysed(game: Game) -> bool:
    return game.has_rules and len(game.seats) == 2 and engines_of(game).can_analyse


def check_analysable(game: Game) -> None:
    """Raises NotAnalysable or KernelMissing."""
    if not can_be_analysed(game):
        raise NotAnalysable("games of {family} cannot be analysed", family=game.family)
    search_for(STRONG, game)


class Analyst:
    """Goes through a game move by move. It can be sent to another process between moves."""

    def __init__(self, record: Record, seconds: float, depth: int | None = None, exact: int | None = None) -> None:
        """The limits are for each search. They do not hold once there are only `exact` free spaces."""
        check_analysable(record.game)
        self._position = record.start
        self._komi = float(record.komi or 0)
        # One seed serves every search, so that chance tells on rival moves alike.
        self._session = BuiltinSession(Player(STRONG, depth, seconds, "analysis"), Terms(record.start))
        self._solver = BuiltinSession(Player(STRONG, None, math.inf, "analysis"), Terms(record.start))
        search = search_for(STRONG, record.game)
        self._exact = search.solvable if exact is None or not search.solvable else exact
        self._every_move = search.scores_every_move
        self._opinion: _Opinion | None = None

    def judge(self, played: RecordedMove) -> Judgement:
        """The game's next move. Raises IllegalMove."""
        position, self._position = self._position, self._position.replay(played.move, played.seat)
        before, self._opinion = self._opinion or self._consider(position), self._consider(self._position)
        return self._compare(position, played.seat, self._position, before, self._opinion)

    def backwards(self, moves: Sequence[RecordedMove]) -> Iterator[Judgement]:
        """The rest of the game, from its last move, so that each search finds the later ones in its tables."""
        positions = [self._position]
        for played in moves:
            positions.append(positions[-1].replay(played.move, played.seat))
        after = self._consider(positions[-1])
        for played in reversed(moves):
            reached, before = positions.pop(), self._consider(positions[-1])
            yield self._compare(positions[-1], played.seat, reached, before, after)
            after = before

    def _consider(self, position: Position, salt: str = "") -> _Opinion:
        if outcome := position.outcome:
            return _Opinion([], position.game.worth(outcome) - self._komi)
        if self._exact and (position.free_spaces or 0) <= self._exact:
            best = self._solver.think(Request(position))
        else:
            best = self._session.think(Request(position, every_move=self._every_move, salt=salt))
        margin = (best.score or 0) * (-1 if position.to_move else 1) - self._komi
        return _Opinion([best, *best.others], margin, best.error, best.exact)

    def _compare(
        self, position: Position, seat: int, reached: Position, before: _Opinion, after: _Opinion
    ) -> Judgement:
        margin, loss, better, sign = after.margin, None, None, -1 if seat else 1
        exact = before.exact and after.exact
        if before.thoughts and seat == position.to_move:
            best = before.thoughts[0]
            if exact:
                loss = sign * (before.margin - after.margin)
            elif same := next((each for each in before.thoughts if position.play(each.move) == reached), None):
                loss = (best.score or 0) - (same.score or 0)
            else:
                loss = self._difference(position.play(best.move), reached, after, sign)
            if not after.exact:
                # A search favours the side to move, so the views from before and after the move err opposite ways.
                margin = (margin + before.margin - sign * loss) / 2
            loss, better = (_rounded(loss), best.move) if loss >= _LEAST_LOSS else (0.0, None)
        return Judgement(_rounded(before.margin), _rounded(margin), loss, better, exact)

    def _difference(self, ideal: Position, reached: Position, after: _Opinion, sign: int) -> float:
        """Both moves are judged by the position after them, so neither is seen a ply deeper. Chance gives 0."""
        pairs = [(self._consider(ideal), after)]
        for least in (_SUSPICIOUS, _CERTAIN):
            loss = sign * fmean(one.margin - other.margin for one, other in pairs)
            error = math.hypot(*(each.error for pair in pairs for each in pair)) / len(pairs)
            if not error:
                break
            if len(pairs) > 1:  # whole searches differ by more than their playouts show
                error = max(error, stdev(one.margin - other.margin for one, other in pairs) / math.sqrt(len(pairs)))
            if loss < max(least * error, _LEAST_LOSS):
                return 0.0
            if least == _SUSPICIOUS:
                salts = map(str, range(_SECOND_LOOKS))
                pairs += [(self._consider(ideal, salt), self._consider(reached, salt)) for salt in salts]
        return loss


def _rounded(margin: float) -> float:
    return round(margin, 1) + 0.0  # never -0


def annotated(record: Record, judged: Sequence[Judgement]) -> Record:
    """The record with a comment on every move, and each better move as a variation. An older analysis is replaced."""

    def annotate(played: RecordedMove, judgement: Judgement) -> RecordedMove:
        note = f"{_NOTE}score " + (f"{judgement.after:+g}" if judgement.after else "0")
        if judgement.loss is not None:
            note += f", loss {judgement.loss:g}"
        # A variation that has grown beyond our one move is somebody's work.
        variations = [line for line in played.variations if [each.comment for each in line] != [f"{_NOTE}better"]]
        if judgement.better:
            note += f", better {judgement.better}"
            if all(line[0].move != judgement.better for line in variations):
                variations.append((RecordedMove(played.seat, judgement.better, comment=f"{_NOTE}better"),))
        note += ", exact" * judgement.exact
        kept = [line for line in played.comment.splitlines() if not line.startswith(_NOTE)]
        return played._replace(comment="\n".join([*kept, note]), variations=tuple(variations))

    return replace(record, moves=list(map(annotate, record.moves, judged)), _replayed=None)
