"""Rounds of self-play and fitting, kept in a folder as they go."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from filelock import FileLock, Timeout

from plyhall._engines import weights
from plyhall._engines.search import Lesson, Trainer
from plyhall._engines.workers import Workers
from plyhall._errors import PlyhallError
from plyhall._records.files import whole_file

_FORMAT = 1


class Round(NamedTuple):
    games: int
    depth: int
    note: str  # the trainer's measure of how it went


def _play(trainer: Trainer, content: bytes, job: tuple[Lesson, int]) -> bytes:
    return trainer.play(content, *job)


class Training:
    """The same seed and rounds give the same weights, however the work is spread and wherever it is stopped."""

    def __init__(self, trainer: Trainer, folder: Path) -> None:
        self._trainer, self._folder = trainer, folder
        self._plan = folder / "training.json"
        self.weights_file = folder / trainer.file_name
        self.seed = 0
        self.rounds: list[Round] = []

    def lock(self) -> FileLock:
        """Held until it is released."""
        (self._folder / "games").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._folder / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise PlyhallError("another training is running in {folder}", folder=self._folder) from None
        return lock

    @property
    def has_begun(self) -> bool:
        return self._plan.exists()

    def begin(self, seed: int, start: Path | None) -> None:
        """From a file of weights, or from nothing."""
        if self.weights_file.exists() or any((self._folder / "games").iterdir()):
            raise PlyhallError("{folder} holds weights or games, but no training: use another", folder=self._folder)
        self.seed = seed
        try:
            state = self._trainer.first_state(weights.load(start) if start else b"", self._seed_for("start"))
        except ValueError:
            raise weights.misfit(start or self._folder) from None
        self._save(state)

    def resume(self) -> None:
        try:
            plan = json.loads(self._plan.read_bytes())
            if plan["format"] != _FORMAT:
                raise PlyhallError("{path} is from another version of Plyhall", path=self._plan)
            name, self.seed = plan["weights"], int(plan["seed"])
            self.rounds = [Round(int(games), int(depth), note) for games, depth, note in plan["rounds"]]
        except PlyhallError:
            raise
        except (ValueError, LookupError, TypeError):
            raise weights.BadWeights("{path} is damaged", path=self._plan) from None
        if name != self._trainer.file_name:
            raise PlyhallError("{folder} holds the training of another game: {name}", folder=self._folder, name=name)

    def run(self, rounds: int, lesson: Lesson, workers: Workers) -> Iterator[Round]:
        """Until there have been so many rounds in all."""
        state = weights.load(self._state_file())
        try:
            # It may have been stopped between a round's state and its weights.
            content = self._publish(state)
            while len(self.rounds) < rounds:
                self._play_round(content, lesson, workers)
                number = len(self.rounds) + 1
                seed = self._seed_for(f"fit {number}")
                state, note = self._trainer.fit(state, self._remembered(number, lesson), seed)
                self.rounds.append(Round(*lesson, note))
                self._save(state)
                content = self._publish(state)
                yield self.rounds[-1]
        except PlyhallError:
            raise
        except ValueError as error:
            raise weights.BadWeights("{folder} is damaged: {error}", folder=self._folder, error=error) from None

    def _seed_for(self, purpose: str) -> int:
        return Random(f"{self.seed} {purpose}").getrandbits(63)

    def _state_file(self) -> Path:
        return self._folder / f"state-{len(self.rounds)}.gz"

    def _save(self, state: bytes) -> None:
        weights.save(self._state_file(), state, 0)
        plan = {"format": _FORMAT, "weights": self._trainer.file_name, "seed": self.seed, "rounds": self.rounds}
        with whole_file(self._plan) as file:
            file.write(json.dumps(plan).encode() + b"\n")
        (self._folder / f"state-{len(self.rounds) - 1}.gz").unlink(missing_ok=True)

    def _publish(self, state: bytes) -> bytes:
        weights.save(self.weights_file, content := self._trainer.weights_of(state))
        return content

    def _parts(self, number: int, games: int, depth: int) -> dict[Path, Lesson]:
        size = self._trainer.games_in_a_part(depth)
        parts = (Lesson(min(size, games - first), depth) for first in range(0, games, size))
        return {self._folder / "games" / f"{number}-{n}-{p.games}x{depth}.gz": p for n, p in enumerate(parts, 1)}

    def _play_round(self, content: bytes, lesson: Lesson, workers: Workers) -> None:
        due = {path: part for path, part in self._parts(len(self.rounds) + 1, *lesson).items() if not path.exists()}
        jobs = ((part, self._seed_for(path.name)) for path, part in due.items())
        for path, games in zip(due, workers.map(partial(_play, self._trainer, content), jobs), strict=True):
            weights.save(path, games, 1)

    def _remembered(self, number: int, lesson: Lesson) -> Iterator[list[bytes]]:
        """Each round's parts, the latest first. The first third is left out, as the play of weaker weights."""
        lessons = [*(each[:2] for each in self.rounds), lesson]
        for earlier in range(number, number // 3, -1):
            yield list(map(weights.load, self._parts(earlier, *lessons[earlier - 1])))
