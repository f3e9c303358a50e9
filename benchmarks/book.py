"""The time and memory that a large file of openings costs before a match's first game, beside a run without one.

python benchmarks/book.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import plyhall


def lines(game, count, plies, write):
    rng, start, found = Random(1), plyhall.parse_game(game).start(), []
    while len(found) < 2000:
        position, moves = start, []
        while len(moves) < plies and not position.outcome:
            moves.append(rng.choice(position.legal_moves()))
            position = position.play(moves[-1])
        if not position.outcome and all(move.spaces for move in moves):
            found.append(write(position, moves))
    return "".join(found[number % len(found)] + "\n" for number in range(count))


def cost(game, *more):
    command = [sys.executable, "-m", "plyhall", "match", game, *["--engine", "builtin:random"] * 2, "--games", "1"]
    _, status, usage = os.wait4(subprocess.Popen([*command, "--seed", "1", *more], stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1e3:.0f} MB"


with tempfile.TemporaryDirectory() as folder:
    books = {
        ("8", "xot.txt"): lines("8", 107_840, 8, lambda _, moves: "".join(map(str, moves)).lower()),
        ("chess", "book.epd"): lines("chess", 100_000, 6, lambda position, _: str(position).replace("_", " ")),
    }
    for (game, name), text in books.items():
        Path(folder, name).write_text(text)
        print(f"{game}, no book: {cost(game)}")
        print(f"{game}, {len(text.splitlines()):,} lines: {cost(game, '--openings', Path(folder, name))}")
