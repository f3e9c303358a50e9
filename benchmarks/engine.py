"""The built-in engines, each figure beside its target and beside a peer where one is installed.

By default it measures speed. --strength plays the matches, --verify reproduces the published tables, --all does all.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import kropki_engine
import othello_speed
import othello_strength
import othello_tables

from plyhall import PlyhallError
from plyhall._games.othello import kernel


def program(name: str) -> str | None:
    # Debian keeps game engines off root's PATH.
    return shutil.which(name, path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/games")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--speed", action="store_true", help="perft, playouts, solving and two threads (the default)")
    add("--strength", action="store_true", help="matches against gtp-rhino and builtin:basic")
    add("--verify", action="store_true", help="the whole perft table, and FFO 1-19 and 40-49")
    add("--all", action="store_true")
    add("--data", type=Path, default=os.environ.get("PLYHALL_TEST_DATA"), metavar="DIR",
        help="a folder with fforum-1-19.obf, fforum-40-59.obf and XOT's openingslarge.txt, at any depth")  # fmt: skip
    add("--edax", default=program("edax"), metavar="PATH", help="it runs in its own folder, to find data/eval.dat")
    add("--rhino", default=program("gtp-rhino"), metavar="PATH")
    add("--rhino-level", type=int, default=3, choices=range(1, 6))
    add("--rhino-games", type=int, default=200, metavar="N")
    add("--rhino-seconds", type=float, default=0.02, metavar="S", help="our CPU time for a move against it")
    add("--basic-games", type=int, default=100, metavar="N", help="on each board")
    add("--basic-seconds", type=float, default=0.002, metavar="S", help="each side's time for a move")
    add("--boards", nargs="*", default=othello_strength.BOARDS, metavar="GAME", help="to play builtin:basic on")
    add("--katagodots", default=kropki_engine.KATAGODOTS, metavar="COMMAND", help="see kropki_engine.py")
    add("--no-kropki", action="store_true")
    arguments = parser.parse_args()
    arguments.speed |= arguments.all or not (arguments.strength or arguments.verify)
    arguments.strength |= arguments.all
    arguments.verify |= arguments.all
    return arguments


def rows(arguments: argparse.Namespace) -> Iterator[tuple[str, ...]]:
    files = {path.name: path for path in arguments.data.rglob("*")} if arguments.data else {}
    if arguments.speed:
        yield from othello_speed.rows(othello_tables.read_ffo(files), arguments.edax)
    if arguments.strength:
        yield from othello_strength.rows(arguments, files.get("openingslarge.txt"))
    if (arguments.speed or arguments.strength) and not arguments.no_kropki:
        yield from kropki_engine.rows(arguments.katagodots, arguments.basic_games if arguments.strength else 0)
    if arguments.verify:
        yield from othello_tables.rows(othello_tables.read_ffo(files))


def main() -> None:
    arguments = parse_arguments()
    try:
        print(f"Kernel: {kernel.require().__name__}\n")
        print("| what | Plyhall | peer or baseline | target |\n|---|---|---|---|")
        for row in rows(arguments):
            print("|", " | ".join(row), "|", flush=True)
    except (PlyhallError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"engine.py: {error}")


if __name__ == "__main__":
    main()
