"""The Kropki engine: the speed of its board and search, and its results against builtin:basic.

--katagodots is a command that is given WIDTH HEIGHT GAMES, plays that many uniformly random games from a cross on
KataGoDots' board, and prints the number of moves and the CPU seconds that they took.
"""

import argparse
import math
import os
import shlex
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from random import Random

from plyhall import PlyhallError, parse_game
from plyhall._engines.search import BasicSearch, Effort
from plyhall._games.kropki.engine import KropkiSearch
from plyhall._games.kropki.kernel import native_board

Row = tuple[str, str, str, str]

KATAGODOTS = os.environ.get("PLYHALL_KATAGODOTS")
MATCHES = ["kropki:20:russian:cross", "kropki:20:zagram"]
ROUNDS = 3


def random_playouts(width: int, height: int, peer: str | None) -> Row:
    board, games = (
        native_board(parse_game(f"kropki:{width}x{height}:russian:cross").start()),
        4_000_000 // (width * height),
    )
    ours, theirs = [], []
    for seed in range(ROUNDS):
        started = time.process_time()
        moves = board.playouts(games, seed)[1]
        ours.append(moves / (time.process_time() - started) / 1e6)
        if peer:
            moves, seconds = subprocess.check_output([*shlex.split(peer), *map(str, (width, height, games))]).split()
            theirs.append(int(moves) / float(seconds) / 1e6)
    versus = f"KataGoDots {max(theirs):.1f} M ({max(ours) / max(theirs):.1f} times)" if peer else "no --katagodots"
    target = "2 times" if (width, height) == (39, 32) else ""
    return f"Kropki {width}x{height} random playouts", f"{max(ours):.1f} M moves/s", versus, target


def search_speed(size: str) -> Row:
    """Over the first 100 moves of a game against itself."""
    position, playouts, started = parse_game(f"kropki:{size}:kropki.dl.pl:cross").start(), 0, time.process_time()
    for seed in range(100):
        engine = KropkiSearch(position.game)
        position = position.play(engine.think(position, Effort(math.inf, Random(seed), nodes=300)).move)
        playouts += engine.playouts
    return f"Kropki {size} search", f"{playouts / (time.process_time() - started):,.0f} playouts/s", "", ""


def against_basic(name: str, games: int, seconds: float) -> Row:
    rng, results, cpu = Random(1), Counter(), [0.0, 0.0]
    for game in range(games):
        position, seat = parse_game(name).start(rng), game % 2
        while not (outcome := position.outcome):
            is_theirs, started = position.to_move != seat, time.process_time()
            move = (
                (BasicSearch if is_theirs else KropkiSearch)(position.game).think(position, Effort(seconds, rng)).move
            )
            cpu[is_theirs] += time.process_time() - started
            position = position.play(move)
        results[0 if outcome.winner is None else 1 if outcome.winner == seat else -1] += 1
    score = f"{(results[1] + results[0] / 2) / games:.1%} (+{results[1]} ={results[0]} -{results[-1]})"
    what = f"{name} against builtin:basic, {games} games, {seconds * 1000:g} ms a move"
    return what, f"{score}, {cpu[0] / games:.2f} s a game", f"{cpu[1] / games:.2f} s a game", "95%"


def rows(katagodots: str | None = KATAGODOTS, games: int = 0, seconds: float = 0.01) -> Iterator[Row]:
    yield random_playouts(39, 32, katagodots)
    yield random_playouts(20, 20, katagodots)
    yield from map(search_speed, ("39x32", "20x20"))
    for name in MATCHES if games > 0 else []:
        yield against_basic(name, games, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--katagodots", default=KATAGODOTS, metavar="COMMAND", help="or set PLYHALL_KATAGODOTS")
    parser.add_argument("--games", type=int, default=0, help="against builtin:basic, under each of two rule sets")
    parser.add_argument("--seconds", type=float, default=0.01, help="each side's time for a move")
    print("| what | Plyhall | peer or baseline | target |\n|---|---|---|---|")
    try:
        for row in rows(**vars(parser.parse_args())):
            print("|", " | ".join(row), "|", flush=True)
    except (PlyhallError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"kropki_engine.py: {error}")


if __name__ == "__main__":
    main()
