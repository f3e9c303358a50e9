"""Trains the Othello evaluation from nothing, by self-play, and writes the weights into the package.

python scripts/train_othello.py            every board, normal and anti
python scripts/train_othello.py 8 8a --effort 10
"""

import argparse
import sys
import time
from pathlib import Path
from typing import NamedTuple

from plyhall import PlyhallError
from plyhall._games.othello import Othello, kernel, weight_files

ROUNDS = 40  # of playing and learning, in each lesson
MEMORY = 8_000_000  # positions
STEPS_PER_POSITION = 1.5


class Lesson(NamedTuple):
    games: int
    depth: int
    solve_from: int  # empty cells


# Cheap games fill the tables, and deeper ones correct them.
COURSES = {
    "4": [Lesson(20_000, 2, 12)],
    "6": [Lesson(20_000, 2, 8), Lesson(30_000, 4, 11)],
    "8": [Lesson(20_000, 1, 6), Lesson(120_000, 2, 9), Lesson(70_000, 4, 11)],
    "8a": [Lesson(10_000, 1, 6), Lesson(60_000, 2, 9)],
    "88": [Lesson(4_000, 1, 6), Lesson(8_000, 2, 8)],
    "10": [Lesson(4_000, 1, 6), Lesson(8_000, 2, 8)],
    "12": [Lesson(3_000, 1, 6), Lesson(3_000, 2, 8)],
    "14": [Lesson(2_000, 1, 6), Lesson(2_000, 2, 8)],
}


def train(game: Othello, effort: float, seed: int) -> bytes:
    board = game.board
    training = kernel.require().Training(board.number, game.anti, seed)
    for lesson in COURSES.get(weight_files.name_of(game)) or COURSES[str(board.number)]:
        rounds = max(1, round(ROUNDS * effort))
        games = max(1, round(lesson.games * effort / rounds))
        # The last half of a lesson is remembered, so that the games of weaker weights drop out.
        memory = min(MEMORY, games * rounds * board.cells // 2)
        for _ in range(rounds):
            training.play(games, lesson.depth, lesson.solve_from, memory)
            error = training.fit(int(STEPS_PER_POSITION * games * board.cells), 1.0)
        print(f"{game}: {games * rounds} games at depth {lesson.depth}, error {error:.2f} discs", file=sys.stderr)
    training.fit(memory // 2, 0.25)
    return bytes(training.weights())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME", help="Othello types, such as 10 or 6a")
    parser.add_argument("--effort", type=float, default=1.0, help="multiplies the number of games")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=weight_files.FOLDER, help="the folder to write to")
    arguments = parser.parse_args()
    names = arguments.games or [board + anti for board in COURSES if board.isdigit() for anti in ("", "a")]
    try:
        games = [Othello(name.removeprefix("othello:")) for name in names]
        kernel.require()
    except PlyhallError as error:
        parser.error(str(error))
    for game in games:
        started = time.process_time()
        path = weight_files.save(game, train(game, arguments.effort, arguments.seed), arguments.out)
        print(f"{path}: {path.stat().st_size} bytes, {time.process_time() - started:.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
