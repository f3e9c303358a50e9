"""Ends a game whose result is no longer in doubt."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from plyhall._engines.builtin import STRONG, search_for
from plyhall._engines.part import engines_of, titles_where
from plyhall._errors import PlyhallError, quoted
from plyhall._referee import scoring
from plyhall._rules import Game, Outcome, Position


class Threshold(NamedTuple):
    score: float
    moves: int  # in a row, by each engine
    after: int = 0  # plies


class Adjudication(NamedTuple):
    win: Threshold | None = None
    draw: Threshold | None = None
    empties: int | None = None

    @property
    def needs_scores(self) -> bool:
        return bool(self.win or self.draw)


def _threshold(given: Mapping[str, Any], key: str, example: str) -> Threshold | None:
    if key not in given:
        return None
    try:
        score, *counts = map(float, given[key].split(",") if isinstance(given[key], str) else given[key])
        threshold = Threshold(score, *map(int, counts))
        if not (0 <= score < math.inf and threshold.moves > 0 and all(each >= 0 and not each % 1 for each in counts)):
            raise ValueError
    except (ValueError, TypeError, OverflowError):
        raise PlyhallError(
            "--{flag} is SCORE,MOVES or SCORE,MOVES,PLIES, such as {example}, not {given}",
            flag=key.replace("_", "-"),
            example=example,
            given=quoted(str(given[key])),
        ) from None
    return threshold


def read_adjudication(given: Mapping[str, Any], game: Game) -> Adjudication:
    win, draw = _threshold(given, "adjudicate_win", "20,3"), _threshold(given, "adjudicate_draw", "0.1,8,80")
    if win and win.score <= (draw.score if draw else 0):
        raise PlyhallError("the score that adjudicates a win must be above 0, and above that for a draw")
    if "adjudicate_solve" in given:
        if not engines_of(game).can_solve:
            raise PlyhallError("only {titles} can be solved", titles=titles_where(lambda each: each.can_solve))
        search_for(STRONG, game)
    return Adjudication(win, draw, given.get("adjudicate_solve"))


class Adjudicator:
    """For one board. Margins are the first seat's, after any komi."""

    def __init__(self, terms: Adjudication) -> None:
        self._terms = terms
        self._margins: tuple[list[float], list[float]] = ([], [])  # by seat, since its last move without a score

    def note(self, seat: int, score: float | None, komi: Decimal | None) -> None:
        if score is None or not math.isfinite(score):
            self._margins[seat].clear()
        else:
            self._margins[seat].append((-score if seat else score) - float(komi or 0))

    def _latest(self, threshold: Threshold | None, plies: int) -> list[float]:
        if not threshold or plies < threshold.after or min(map(len, self._margins)) < threshold.moves:
            return []
        return [margin for each in self._margins for margin in each[-threshold.moves :]]

    def ruling(self, position: Position, plies: int, komi: Decimal | None) -> tuple[Outcome, str] | None:
        """The outcome, under a reason that every record format has, and a comment that tells the truth."""
        game, (win, draw, empties) = position.game, self._terms
        if empties and position.free_spaces is not None and position.free_spaces <= empties:
            score = engines_of(game).solve(position, 1).score
            margin = (-score if position.to_move else score) - (komi or 0)
            return Outcome.by_margin(margin, "agreed"), "Adjudicated by the solver."
        why = "Adjudicated by the engines' scores."
        if draw and (margins := self._latest(draw, plies)) and max(map(abs, margins)) <= draw.score:
            return scoring.drawn(game, "agreed"), why
        if win and (margins := self._latest(win, plies)) and max(min(margins), -max(margins)) >= win.score:
            winner = int(margins[0] < 0)
            if game.stake is None:
                return Outcome(winner, None, "resigned"), why
            size = min(max(round(abs(self._margins[0][-1] + self._margins[1][-1]) / 2), 1), game.stake)
            return Outcome.by_margin(-size if winner else size, "agreed"), why
        return None
