"""The generalized sequential probability ratio test on game pairs, in the exact form that fishtest uses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from plyhall._errors import PlyhallError, quoted
from plyhall._stats.elo import SCALE, SCORES, moments

# Beyond about 231, no distribution near the uniform one satisfies a normalized bound.
_LIMITS = {"normalized": 200, "logistic": 1000}


@dataclass(frozen=True)
class Sprt:
    """H0 says that the first engine is `elo0` stronger, and H1 `elo1`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "normalized"

    def __post_init__(self) -> None:
        if self.model not in _LIMITS:
            raise PlyhallError("the SPRT's model is normalized or logistic, not {model}", model=quoted(self.model))
        limit = _LIMITS[self.model]
        if not -limit <= self.elo0 < self.elo1 <= limit:
            raise PlyhallError(
                "the SPRT needs -{limit} <= ELO0 < ELO1 <= {limit} in {model} Elo", limit=limit, model=self.model
            )
        if not (1e-9 <= self.alpha < 0.5 and 1e-9 <= self.beta < 0.5):
            raise PlyhallError("the SPRT's alpha and beta must lie between 0 and 0.5")

    @property
    def limits(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def verdict(self, llr: float) -> str | None:
        lower, upper = self.limits
        return "H1" if llr >= upper else "H0" if llr <= lower else None

    def llr(self, counts: Sequence[int]) -> float:
        if not any(counts):
            return 0.0
        weights = [count or 0.001 for count in counts]
        total = sum(weights)
        shares = [weight / total for weight in weights]
        fit = _fit_normalized if self.model == "normalized" else _fit_logistic
        fits = zip(weights, fit(shares, self.elo0), fit(shares, self.elo1), strict=True)
        return sum(weight * math.log(p1 / p0) for weight, p0, p1 in fits)


def _tilt(shares: Sequence[float], gaps: Sequence[float]) -> list[float]:
    """The likeliest distribution under which the gaps average 0: Newton's method, kept inside a bracket."""
    low, high, theta = -1 / max(gaps), -1 / min(gaps), 0.0
    for _ in range(200):
        value = slope = 0.0
        for share, gap in zip(shares, gaps, strict=True):
            ratio = gap / (1 + theta * gap)
            value += share * ratio
            slope += share * ratio * ratio
        if value * value < 1e-26 * slope:
            break
        low, high = (theta, high) if value > 0 else (low, theta)
        step = theta + value / slope
        step = step if low < step < high else (low + high) / 2
        if not low < step < high or min(1 + step * gap for gap in gaps) <= 0:
            break
        theta = step
    return [share / (1 + theta * gap) for share, gap in zip(shares, gaps, strict=True)]


def _fit_logistic(shares: Sequence[float], elo: float) -> list[float]:
    expected = 1 / (1 + 10 ** (-elo / 400))
    return _tilt(shares, [score - expected for score in SCORES])


def _fit_normalized(shares: Sequence[float], elo: float) -> list[float]:
    ratio = math.sqrt(2) * elo / SCALE
    fit = [0.2] * 5
    for _ in range(10):
        mean, variance = moments(fit)
        gaps = [
            score - 0.5 - ratio * math.sqrt(variance) * (1 + (score - mean) ** 2 / variance) / 2 for score in SCORES
        ]
        if not min(gaps) < 0 < max(gaps):
            break
        previous, fit = fit, _tilt(shares, gaps)
        if max(abs(a - b) for a, b in zip(previous, fit, strict=True)) < 1e-9:
            break
    return fit
