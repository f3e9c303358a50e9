"""Glicko ratings, as GGS works them out."""

import math
from collections.abc import Iterable
from typing import NamedTuple

MAX_DEVIATION = 350.0
_Q = math.log(10) / 400
_SECONDS_TO_FORGET = 5 * 365 * 86_400
_LEAST_FACTOR = 16


class Rating(NamedTuple):
    value: float = 1720.0
    deviation: float = MAX_DEVIATION

    def aged(self, seconds: float) -> "Rating":
        """After so long without a game."""
        variance = self.deviation**2 + MAX_DEVIATION**2 * max(seconds, 0) / _SECONDS_TO_FORGET
        return Rating(self.value, min(MAX_DEVIATION, math.sqrt(variance)))

    @property
    def proven(self) -> float:
        """What leaderboards are sorted by, so that a lucky newcomer does not lead."""
        return self.value - 3.5 * self.deviation


def graded(margin: float) -> float:
    """A margin as a score between 0 and 1: any win counts for much, and a wider one for a little more."""
    return 0.5 + 0.375 * margin / (1 + 0.75 * abs(margin))


def _weigh(own: Rating, other: Rating) -> tuple[float, float]:
    """Glickman's g and E: how much a game against `other` says, and the score to expect."""
    weight = 1 / math.sqrt(1 + 3 * (_Q * other.deviation / math.pi) ** 2)
    return weight, 1 / (1 + 10 ** (-weight * (own.value - other.value) / 400))


def after_period(own: Rating, games: Iterable[tuple[Rating, float]]) -> Rating:
    """Textbook Glicko, for (opponent, score) pairs."""
    precision, surprise = 1 / own.deviation**2, 0.0
    for other, score in games:
        weight, expected = _weigh(own, other)
        precision += (_Q * weight) ** 2 * expected * (1 - expected)
        surprise += weight * (score - expected)
    return Rating(own.value + _Q * surprise / precision, 1 / math.sqrt(precision))


def after_match(own: Rating, other: Rating, score: float) -> Rating:
    """GGS's rule: twice the textbook step, and never less than an Elo step with K = 32."""
    textbook = after_period(own, [(other, score)])
    least = _LEAST_FACTOR * (score - _weigh(own, other)[1])
    return Rating(own.value + 2 * max(textbook.value - own.value, least, key=abs), textbook.deviation)
