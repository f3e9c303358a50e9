"""The Othello kernel's speed, for `engine.py`."""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

from othello_tables import NO_DATA, PERFT, Row, expect, solve_ffo

from plyhall import parse_game
from plyhall._games.othello.engine import solve
from plyhall._records.model import Record
from plyhall._rules.playouts import perft, random_playouts

DEPTH = 12
FFO = range(40, 45)


def timed(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def ask_edax(edax: str, pattern: str, *options: str, commands: str = "") -> re.Match[str]:
    path = Path(edax).resolve()
    with tempfile.TemporaryDirectory() as folder:
        command = [str(path), "-n", "1", "-book-usage", "off", "-book-file", f"{folder}/book.dat", *options]
        done = subprocess.run(command, input=commands, cwd=path.parent, capture_output=True, text=True)
    if not (found := re.search(pattern, done.stdout, re.MULTILINE)):
        raise OSError(f"Edax gave no figure: {done.stdout[-300:]} {done.stderr.strip()}")
    return found


def perft_rows(edax: str | None) -> Iterator[Row]:
    start, leaves = parse_game("8").start(), PERFT["8"][DEPTH - 1]
    one = timed(lambda: expect("perft", perft(start, DEPTH), leaves))
    two = timed(lambda: expect("perft", perft(start, DEPTH, threads=2), leaves))
    peer = "Edax not found"
    if edax:
        found = ask_edax(edax, rf"^ *{DEPTH}, *(\d+),.* (\d+):(\d+\.\d+),", commands=f"perft {DEPTH}\n")
        rate = int(found[1]) / (60 * int(found[2]) + float(found[3]))
        peer = f"Edax {rate / 1e6:.0f} M: {leaves / one / rate:.2f} times"
    yield "8x8 perft, bulk counting, no hash", f"{leaves / one / 1e6:.0f} M leaves/s", peer, "1.5 times Edax"
    yield f"perft {DEPTH}, two threads", f"{two:.2f} s", f"one thread {one:.2f} s: {one / two:.2f} times", "1.6 times"


def rust_reversi_games(count: int) -> None:
    from rust_reversi import Board

    for _ in range(count):
        board = Board()
        while not board.is_game_over():
            if board.is_pass():
                board.do_pass()
            else:
                board.do_move(board.get_random_move())


def playout_row() -> Row:
    ours = 1_000_000 / timed(lambda: random_playouts(parse_game("8").start(), 1_000_000, 1))
    peer = "rust-reversi not installed"
    if find_spec("rust_reversi"):
        rate = 40_000 / timed(lambda: rust_reversi_games(40_000))
        peer = f"rust-reversi {rate:,.0f}: {ours / rate:.1f} times"
    return "8x8 random playouts", f"{ours:,.0f} games/s", peer, "12 times rust-reversi"


def ffo_rows(ffo: dict[int, Record], edax: str | None) -> Iterator[Row]:
    if FFO[0] not in ffo:
        yield "FFO 40-44, exact", NO_DATA, "", "under 10 s"
        return
    one, two = timed(lambda: solve_ffo(ffo, FFO)), timed(lambda: solve_ffo(ffo, FFO, threads=2))
    peer = "Edax not found"
    if edax:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "ffo.obf")
            lines = (str(ffo[number].start).replace("/", "").replace("*", "X").replace(":", " ") for number in FFO)
            file.write_text("".join(f"{line};\n" for line in lines))
            found = ask_edax(edax, r"nodes in +(\d+):(\d+\.\d+)", "-l", "60", "-solve", str(file))
        peer = f"Edax {60 * int(found[1]) + float(found[2]):.1f} s"
    yield "FFO 40-44, exact", f"{one:.2f} s", peer, "under 10 s"
    yield "FFO 40-44, two threads", f"{two:.2f} s", f"one thread {one:.2f} s: {one / two:.2f} times", "1.6 times"


def rows(ffo: dict[int, Record], edax: str | None) -> Iterator[Row]:
    yield from perft_rows(edax)
    yield playout_row()
    yield from ffo_rows(ffo, edax)
    seconds = timed(lambda: expect("6x6", solve(parse_game("6").start()).score, -4))
    yield "6x6 from the start (-4)", f"{seconds:.1f} s", "", "under 60 s"
