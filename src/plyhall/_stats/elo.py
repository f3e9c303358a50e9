"""Elo from game pairs. The two games of an opening are correlated, so the pair is the sample."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
"""A pair's score in each of the five cells."""
SCALE = 800 / math.log(10)
_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """What the sample leaves undefined is None. Errors are half of a 95% interval."""

    pairs: int
    score: float | None = None
    elo: float | None = None
    elo_error: float | None = None
    normalized: float | None = None
    normalized_error: float | None = None
    los: float | None = None  # the likelihood of superiority

    def elo_in_words(self) -> str:
        if self.score is None:
            return "unknown (no pair is complete)"
        if self.elo is None:
            return f"unbounded (every pair was {'won' if self.score else 'lost'})"
        if self.elo_error is None:
            why = "every pair scored the same" if self.normalized is None else "too few pairs"
            return f"{self.elo:+z.1f} (no interval: {why})"
        return f"{self.elo:+z.1f} ± {self.elo_error:.1f}"


def moments(weights: Sequence[float]) -> tuple[float, float]:
    """The mean and variance of a pair's score."""
    total = sum(weights)
    mean = sum(w * score for w, score in zip(weights, SCORES, strict=True)) / total
    return mean, sum(w * (score - mean) ** 2 for w, score in zip(weights, SCORES, strict=True)) / total


def _logistic(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def estimate(counts: Sequence[int]) -> Estimate:
    """`counts` has the pairs in which the engine took 0, ½, 1, 1½ and 2 points."""
    pairs = sum(counts)
    if not pairs:
        return Estimate(0)
    mean, variance = moments(counts)
    elo = _logistic(mean) if 0 < mean < 1 else None
    if not variance:
        return Estimate(pairs, mean, elo)
    spread = math.sqrt(variance / pairs)
    low, high = mean - _Z * spread, mean + _Z * spread
    return Estimate(
        pairs,
        mean,
        elo,
        (_logistic(high) - _logistic(low)) / 2 if low > 0 and high < 1 else None,
        SCALE * (mean - 0.5) / math.sqrt(2 * variance),
        _Z * SCALE / math.sqrt(2 * pairs),
        NormalDist().cdf((mean - 0.5) / spread),
    )
