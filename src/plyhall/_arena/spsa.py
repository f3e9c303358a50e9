"""SPSA with fishtest's gains. A step is a pair of games between the values nudged one way and the other."""

import math
import re
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from plyhall._errors import PlyhallError, quoted

_ALPHA, _GAMMA = 0.602, 0.101
_FISHTEST_RATE, _HIGHEST_RATE = 0.002, 0.1
_MOST_POINTS = 240


class Parameter(NamedTuple):
    name: str
    start: float
    low: float
    high: float
    nudge: float  # at the last pair: fishtest's c_end
    rate: float  # likewise its r_end
    is_whole: bool

    def rounded(self, value: float) -> float:
        """To what an engine is told: a ten-thousandth of the range is finer than games can show."""
        places = 4 - math.floor(math.log10(self.high - self.low))
        return round(value) if self.is_whole else min(max(round(value, places), self.low), self.high) + 0.0

    def text(self, value: float) -> str:
        return str(self.rounded(value))


def read_parameter(text: str, pairs: int) -> Parameter:
    name, _, figures = map(str.strip, text.partition("="))
    words = [word.strip() for word in figures.split(",")]
    try:
        start, low, high, *gains = numbers = list(map(float, words))
        if not name or not name.isprintable() or len(gains) > 2 or not all(abs(each) < 1e15 for each in numbers):
            raise ValueError
    except ValueError:
        raise PlyhallError(
            "a parameter is NAME=START,MIN,MAX, such as corner=10,0,100, not {text}", text=quoted(text)
        ) from None
    if not (low <= start <= high and high - low > 1e-9):
        raise PlyhallError("{name} must start between its MIN and a higher MAX", name=quoted(name))
    if not all(each > 1e-12 for each in gains):
        raise PlyhallError("the nudge and the rate of {name} must be above 0", name=quoted(name))
    is_whole = all(re.fullmatch("[+-]?[0-9]+", word) for word in words[:3])
    # Fishtest's rate suits tens of thousands of games. A shorter run must be able to go as far.
    usual = [max((high - low) / 10, 0.5 * is_whole), min(max(20 / pairs, _FISHTEST_RATE), _HIGHEST_RATE)]
    nudge, rate = gains + usual[len(gains) :]
    return Parameter(name, start, low, high, nudge, rate, is_whole)


class Spsa:
    """The values follow from the seed and from the pairs' results, in the order in which those came."""

    def __init__(self, parameters: Sequence[Parameter], pairs: int, seed: int) -> None:
        self.parameters = parameters
        self.steps = self.decisive = 0
        self._values = [each.start for each in parameters]
        self._pairs, self._seed = pairs, seed
        self._trail = [(0, self._values)]

    @property
    def values(self) -> dict[str, float]:
        return {each.name: each.rounded(value) for each, value in zip(self.parameters, self._values, strict=True)}

    def trail(self, number: int) -> list[tuple[int, float]]:
        """One parameter's value after so many steps."""
        return [(steps, values[number]) for steps, values in dict([*self._trail, (self.steps, self._values)]).items()]

    def _nudges(self, pair: int) -> list[float]:
        rng, size = Random(f"{self._seed} nudge {pair}"), (self._pairs / (pair + 1)) ** _GAMMA
        return [math.copysign(each.nudge * size, rng.random() - 0.5) for each in self.parameters]

    def options(self, pair: int) -> tuple[dict[str, str], dict[str, str]]:
        """For the pair's first and second engines."""
        rng = Random(f"{self._seed} rounding {pair}")
        sides: tuple[dict[str, str], dict[str, str]] = ({}, {})
        for each, value, nudge in zip(self.parameters, self._values, self._nudges(pair), strict=True):
            chance = rng.random()  # so that a whole number is right on average
            for side, tried in zip(sides, (value + nudge, value - nudge), strict=True):
                side[each.name] = each.text(_within(each, math.floor(tried + chance) if each.is_whole else tried))
        return sides

    def step(self, pair: int, lead: int) -> None:
        """`lead` is the first engine's wins less its losses."""
        calm = self._pairs / 10
        decay = ((calm + self._pairs) / (calm + pair + 1)) ** _ALPHA
        self._values = [
            _within(each, value + each.rate * each.nudge**2 * decay * lead / nudge)
            for each, value, nudge in zip(self.parameters, self._values, self._nudges(pair), strict=True)
        ]
        self.steps += 1
        self.decisive += lead != 0
        if not self.steps % (self._pairs // _MOST_POINTS + 1):
            self._trail.append((self.steps, self._values))


def _within(parameter: Parameter, value: float) -> float:
    return min(max(value, parameter.low), parameter.high)
