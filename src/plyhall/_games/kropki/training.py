"""How the Kropki engine learns. Each part of a round improves the policy by itself, and the parts are averaged."""

import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from plyhall import _native
from plyhall._engines import weights
from plyhall._engines.search import Lesson, Trainer
from plyhall._games.kropki.game import Kropki
from plyhall._games.kropki.kernel import native_board
from plyhall._rules import Game

_INSTALLED = Path(__file__).with_name("weights")
_PART = 50_000


def numbers_in(content: bytes) -> tuple[float, ...]:
    if len(content) % 4:
        raise ValueError("the weights are cut short")
    return struct.unpack(f"<{len(content) // 4}f", content)


def _packed(numbers: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(numbers)}f", *numbers)


class KropkiTrainer(Trainer):
    """One file serves every board, and all the rules that agree on whether a house is worth anything."""

    usual = Lesson(_PART, 1)

    def __init__(self, game: Game) -> None:
        assert isinstance(game, Kropki)
        _native.require("kropki")
        self._game, rules = game, game.rules
        values_houses = rules.score_territory if rules.can_pass else not rules.can_stop
        self.file_name = "kropki-houses.gz" if values_houses else "kropki.gz"

    def installed(self) -> Path:
        return weights.path_of(self.file_name, _INSTALLED)

    def first_state(self, weights: bytes, seed: int) -> bytes:
        state = weights or _packed(_native.require("kropki").first_weights())
        _native.require("kropki").Policy(numbers_in(state))
        return state

    def weights_of(self, state: bytes) -> bytes:
        return state

    def games_in_a_part(self, depth: int) -> int:
        return _PART

    def play(self, weights: bytes, lesson: Lesson, seed: int) -> bytes:
        start = native_board(self._game.start(Random(seed)))
        learnt, breadth = _native.require("kropki").learn(numbers_in(weights), start, lesson.games, seed)
        return _packed([*learnt, breadth])

    def fit(self, state: bytes, rounds: Iterator[list[bytes]], seed: int) -> tuple[bytes, str]:
        *learnt, breadth = map(fmean, zip(*map(numbers_in, next(rounds)), strict=True))
        return _packed(learnt), f"each move one of {breadth:.2f} points"
