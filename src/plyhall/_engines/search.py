"""What a game's own engine must do, and the two searches that need nothing but the rules."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

from plyhall._engines.session import Thought
from plyhall._rules import Game, Position

_WIN = 1e7  # beyond any estimate
_MAX_DEPTH = 40


class Effort(NamedTuple):
    """With a `depth` and time to spare, `rng` fixes the choice."""

    seconds: float
    rng: Random
    depth: int | None = None
    noise: float = 0.0  # how far each move is misjudged, where 8 is a beginner's error
    komi: float = 0.0  # set by bids
    every_move: bool = False
    watch: Callable[[Thought | None], bool] | None = None
    """Called with each deeper result, and with None now and then. True ends the search."""
    nodes: int | None = None
    lines: bool = False
    options: Mapping[str, float] = {}
    threads: int = 1
    patience: float = 0.1  # the seconds between calls of `watch`

    @property
    def must_repeat(self) -> bool:
        """Such a search takes nothing from earlier ones, so that its seed fixes its move."""
        return bool(self.depth or self.nodes)


class Lesson(NamedTuple):
    games: int
    depth: int


class Trainer(ABC):
    """How an engine learns from self-play. Bytes that do not fit raise ValueError."""

    file_name: str
    """Of its weights."""
    usual: Lesson
    """For one round."""

    @abstractmethod
    def __init__(self, game: Game) -> None:
        """Raises KernelMissing."""

    @abstractmethod
    def installed(self) -> Path:
        """The weights that the engine plays with."""

    @abstractmethod
    def first_state(self, weights: bytes, seed: int) -> bytes:
        """A state is all that fitting keeps from round to round. With no weights it knows nothing."""

    @abstractmethod
    def weights_of(self, state: bytes) -> bytes: ...

    @abstractmethod
    def games_in_a_part(self, depth: int) -> int:
        """A few seconds' work."""

    @abstractmethod
    def play(self, weights: bytes, lesson: Lesson, seed: int) -> bytes:
        """What is to be learnt from one part of a round. It may run on another machine."""

    @abstractmethod
    def fit(self, state: bytes, rounds: Iterator[list[bytes]], seed: int) -> tuple[bytes, str]:
        """The next state, and a few words on it. It takes the parts of as many rounds as it likes, the latest first."""


class Search(ABC):
    """It lasts for a game, and can be pickled between moves."""

    options: Mapping[str, float] = {}
    """The numbers that can be tuned, with their usual values."""
    trainer: type[Trainer] | None = None
    remembers = False
    """One search leaves something for the next."""
    scores_every_move = False
    """When it is asked to, each gets as good a score as the best."""
    solvable = 0
    """With no more free spaces than this, perfect play is found in a second or two."""

    def __init__(self, game: Game) -> None:
        """Must be quick. Raises KernelMissing, since a weaker search must not play under a strong one's name."""
        self.game = game

    @abstractmethod
    def think(self, position: Position, effort: Effort) -> Thought: ...


class RandomSearch(Search):
    def think(self, position: Position, effort: Effort) -> Thought:
        return Thought(effort.rng.choice(position.legal_moves()))


class _Stopped(Exception):
    pass


class _AlphaBeta:
    """On seat 0's score. Asking whose turn it is keeps extra moves right."""

    def __init__(self, effort: Effort) -> None:
        self._deadline = time.perf_counter() + effort.seconds
        self._watch = effort.watch
        self._nodes_left = effort.nodes or math.inf
        self.cut_short = False

    def value(self, position: Position, depth: int, low: float, high: float) -> float:
        self._nodes_left -= 1
        if outcome := position.outcome:
            # A win comes before any margin, and a near one before a far one.
            return {0: 1, 1: -1, None: 0}[outcome.winner] * (_WIN + depth / 1e4) + position.game.worth(outcome)
        if depth == 0:
            self.cut_short = True
            return position.estimate()
        for move in position.candidates():
            if self._nodes_left <= 0 or time.perf_counter() > self._deadline or (self._watch and self._watch(None)):
                raise _Stopped
            value = self.value(position.after(move), depth - 1, low, high)
            if position.to_move == 0:
                low = max(low, value)
            else:
                high = min(high, value)
            if low >= high:
                break
        return low if position.to_move == 0 else high


def _as_margin(value: float) -> float:
    return round(value - math.copysign(_WIN, value), 1) if abs(value) > _WIN / 2 else value


class BasicSearch(RandomSearch):
    """One ply deeper at a time. The first ply is always finished, so the move is never blind."""

    def think(self, position: Position, effort: Effort) -> Thought:
        if not self.game.has_rules:
            return super().think(position, effort)
        thought = self._deepen(position, effort)
        # It cannot misjudge, so the low levels overlook a move now and then instead.
        if effort.noise and effort.rng.random() < effort.noise / 32:
            return thought._replace(move=effort.rng.choice(position.candidates()))
        return thought

    def _deepen(self, position: Position, effort: Effort) -> Thought:
        search = _AlphaBeta(effort)
        sign = -1 if position.to_move else 1
        options = [(move, position.after(move)) for move in position.candidates()]
        effort.rng.shuffle(options)
        thought = Thought(options[0][0])
        with suppress(_Stopped):
            for depth in range(effort.depth or _MAX_DEPTH):
                search.cut_short = False
                values: list[float] = []
                for _, after in options:
                    floor = -math.inf if effort.every_move else max(values, default=-math.inf)
                    window = (floor, math.inf) if sign > 0 else (-math.inf, -floor)
                    values.append(sign * search.value(after, depth, *window))
                ranked = sorted(range(len(options)), key=lambda number: -values[number])
                best, *others = (Thought(options[n][0], _as_margin(values[n]), depth + 1) for n in ranked)
                options.insert(0, options.pop(ranked[0]))
                thought = best._replace(others=others if effort.every_move else ())
                if (effort.watch and effort.watch(thought)) or not search.cut_short or len(options) == 1:
                    break
        return thought
