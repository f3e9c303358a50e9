"""What each move of a game lost, and what would have been better."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from plyhall._engines.builtin import STRONG, BuiltinSession, Player, search_for
from plyhall._engines.part import engines_of
from plyhall._engines.session import Request, Terms, Thought
from plyhall._errors import PlyhallError
from plyhall._notation import Move
from plyhall._records.model import Record, RecordedMove
from plyhall._rules import Game, Position

_LEAST_LOSS = 0.5  # anything smaller is within the engine's own error
_NOTE = "Plyhall: "


class Judgement(NamedTuple):
    """Of one move, in the units of the game's margin."""

    before: float  # the first seat's expected margin, after any komi
    after: float
    loss: float | None  # the mover's; None for a move out of turn or after the end, as old records have
    better: Move | None


class _Opinion(NamedTuple):
    thoughts: list[Thought]  # the best first
    margin: float  # the first seat's, after any komi


class NotAnalysable(PlyhallError):
    """No engine plays this game well enough."""


def check_analysable(game: Game) -> None:
    """Raises NotAnalysable or KernelMissing."""
    if not (game.has_rules and len(game.seats) == 2 and engines_of(game).can_analyse):
        raise NotAnalysable("games of {family} cannot be analysed", family=game.family)
    search_for(STRONG, game)


class Analyst:
    """Goes through a game move by move. It can be sent to another process between moves."""

    def __init__(self, record: Record, seconds: float, depth: int | None = None) -> None:
        """The limits are for each position that is searched: up to two a move."""
        check_analysable(record.game)
        self._position = record.start
        self._komi = float(record.komi or 0)
        # One seed serves every search, so that chance tells on rival moves alike.
        self._session = BuiltinSession(Player(STRONG, depth, seconds, "analysis"), Terms(record.start))
        self._opinion: _Opinion | None = None

    def _consider(self, position: Position) -> _Opinion:
        if outcome := position.outcome:
            return _Opinion([], position.game.worth(outcome) - self._komi)
        best = self._session.think(Request(position, every_move=True))
        return _Opinion([best, *best.others], (best.score or 0) * (-1 if position.to_move else 1) - self._komi)

    def judge(self, played: RecordedMove) -> Judgement:
        """Raises IllegalMove."""
        position, seat = self._position, played.seat
        self._position = position.replay(played.move, seat)
        thoughts, before = self._opinion or self._consider(position)
        self._opinion = self._consider(self._position)
        after, loss, better = self._opinion.margin, None, None
        if thoughts and seat == position.to_move:
            best = thoughts[0]
            if same := next((each for each in thoughts if position.play(each.move) == self._position), None):
                loss = (best.score or 0) - (same.score or 0)
            else:
                # Both moves are judged by the position after them, so neither is seen a ply deeper.
                loss = (self._consider(position.play(best.move)).margin - after) * (-1 if seat else 1)
            if self._opinion.thoughts:
                # A search favours the side to move, so the views from before and after the move err opposite ways.
                after = (after + before - loss * (-1 if seat else 1)) / 2
            loss, better = (_rounded(loss), best.move) if loss >= _LEAST_LOSS else (0.0, None)
        return Judgement(_rounded(before), _rounded(after), loss, better)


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
        kept = [line for line in played.comment.splitlines() if not line.startswith(_NOTE)]
        return played._replace(comment="\n".join([*kept, note]), variations=tuple(variations))

    return replace(record, moves=list(map(annotate, record.moves, judged)), _replayed=None)
