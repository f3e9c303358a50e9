"""How the Othello engine learns. Each board, and its anti game, has weights of its own."""

from collections.abc import Iterator
from pathlib import Path

from plyhall._engines import weights
from plyhall._engines.search import Lesson, Trainer
from plyhall._games.othello import kernel
from plyhall._games.othello.game import Othello
from plyhall._rules import Game

_INSTALLED = Path(__file__).with_name("weights")
_BYTES_A_POSITION = 3
_REUSE = 4  # how often a position is learnt from, on average
_MEMORY = 2_000_000_000  # positions times cells, which comes to about 1 GB


class OthelloTrainer(Trainer):
    def __init__(self, game: Game) -> None:
        assert isinstance(game, Othello)
        kernel.require()
        self._number, self._anti, self._cells = game.board.number, game.anti, game.board.cells
        self.file_name = f"othello-{self._number}{'a' * game.anti}.gz"
        self.usual = Lesson(640_000 // max(self._cells, 64), 4)

    def installed(self) -> Path:
        return weights.path_of(self.file_name, _INSTALLED)

    def first_state(self, weights: bytes, seed: int) -> bytes:
        return bytes(kernel.require().first_state(self._number, weights, seed))

    def weights_of(self, state: bytes) -> bytes:
        return bytes(kernel.require().weights_of(self._number, state))

    def games_in_a_part(self, depth: int) -> int:
        return max(1, 1_000_000 // self._cells >> depth)

    def play(self, weights: bytes, lesson: Lesson, seed: int) -> bytes:
        # Solving so many empty cells costs about as much as a few of the searches.
        solve_from = min(lesson.depth + (8 if self._cells <= 64 else 7), 22)
        return bytes(kernel.require().Engine(self._number, self._anti, weights).play_itself(*lesson, solve_from, seed))

    def fit(self, state: bytes, rounds: Iterator[list[bytes]], seed: int) -> tuple[bytes, str]:
        games = bytearray().join(next(rounds))
        steps = _REUSE * len(games) // _BYTES_A_POSITION
        while len(games) // _BYTES_A_POSITION * self._cells < _MEMORY and (parts := next(rounds, None)):
            games += b"".join(parts)
        state, error = kernel.require().fit(self._number, state, bytes(games), steps, 1.0, seed)
        return state, f"error {error:.2f} discs"
