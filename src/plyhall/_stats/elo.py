"""Elo from game pairs. The two games of an opening are correlated, so the pair is the sample."""

import math
from collections.abc import Mapping, Sequence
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
        if self.score is None or (self.elo is None and 0 < self.score < 1):
            return "unknown (no pair counts yet)"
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


def _inverse(matrix: list[list[float]]) -> list[list[float]]:
    """Of a positive definite matrix, which needs no pivoting."""
    size = len(matrix)
    rows = [[*row, *(float(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for i in range(size):
        pivot = [each / rows[i][i] for each in rows[i]]
        rows = [
            pivot if k == i else [a - row[i] * b for a, b in zip(row, pivot, strict=True)] for k, row in enumerate(rows)
        ]
    return [row[size:] for row in rows]


def fit_jointly(meetings: Mapping[tuple[int, int], Sequence[int]]) -> dict[int, tuple[float, float]]:
    """Each engine's Elo against the mean of all, and its error: the Bradley-Terry model, by Newton's method.

    An engine that no chain of meetings links to the first is left out.
    """
    # Half a pair of even score is added to each meeting, so that a clean sweep has a finite value.
    samples = {pair: [c[0] + 0.25, *c[1:4], c[4] + 0.25] for pair, c in meetings.items() if any(c)}
    linked = set(min(samples, default=()))
    while more := {n for pair in samples if linked.intersection(pair) for n in pair} - linked:
        linked |= more
    place = {engine: number for number, engine in enumerate(sorted(linked))}
    links = [(place[a], place[b], sum(c), *moments(c)) for (a, b), c in samples.items() if a in linked]
    strengths = [0.0] * len(place)
    for _ in range(100):
        # Starting from ones keeps the strengths' sum at 0.
        slope, curvature = [0.0] * len(place), [[1.0] * len(place) for _ in place]
        for a, b, pairs, mean, _ in links:
            expected = 1 / (1 + math.exp(strengths[b] - strengths[a]))
            for i, j, sign in ((a, b, 1), (b, a, -1)):
                slope[i] += sign * pairs * (mean - expected)
                curvature[i][i] += pairs * expected * (1 - expected)
                curvature[i][j] -= pairs * expected * (1 - expected)
        inverse = _inverse(curvature)
        steps = [sum(x * y for x, y in zip(row, slope, strict=True)) for row in inverse]
        longest = max(map(abs, steps), default=0)
        strengths = [each + step / max(1, longest) for each, step in zip(strengths, steps, strict=True)]
        if longest < 1e-9:
            break

    def error(row: list[float]) -> float:
        return _Z * math.sqrt(sum(pairs * variance * (row[a] - row[b]) ** 2 for a, b, pairs, _, variance in links))

    return {engine: (SCALE / 2 * strengths[i], SCALE / 2 * error(inverse[i])) for engine, i in place.items()}
