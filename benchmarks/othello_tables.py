"""The published perft counts and endgame scores, for `engine.py`. A wrong answer ends the run."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from plyhall import parse_game
from plyhall._games.othello.engine import solve
from plyhall._records.files import read_paths
from plyhall._records.model import Record
from plyhall._rules.playouts import perft

Row = tuple[str, str, str, str]
NO_DATA = "not run: give --data"

_OPENING = [4, 12, 56, 244, 1396, 8200]
PERFT = {
    "4": [4, 12, 44, 128, 424, 1256, 3624, 9116, 20044, 36540, 50704, 57436, 59564, 59980, 60060, 60060, 60060, 60060],
    "6": [4, 12, 56, 244, 1364, 7604, 47740, 308716, 2114912, 14976792, 108820292],
    "8": [*_OPENING, 55092, 390216, 3005288, 24571284, 212258800, 1939886636, 18429641748],
    "88": [*_OPENING, 55136, 391920, 3035364, 25059868, 219337072],
    "10": [*_OPENING, 55180, 392268, 3045812, 25168320, 221261132],
    "12": [*_OPENING, 55180, 392268, 3046196, 25179208, 221496484],
    "14": [*_OPENING, 55180, 392268, 3046196, 25179208, 221497428],
}


def expect(what: str, found: object, published: object) -> None:
    if found != published:
        sys.exit(f"WRONG: {what} gave {found}, not {published}")


def read_ffo(files: dict[str, Path]) -> dict[int, Record]:
    """The positions of the French federation's test set, by number."""
    problems = {}
    for name, first in (("fforum-1-19.obf", 1), ("fforum-40-59.obf", 40)):
        for number, entry in enumerate(read_paths([files[name]] if name in files else []), first):
            if not isinstance(entry.record, Record):
                raise entry.record
            problems[number] = entry.record
    return problems


def solve_ffo(ffo: dict[int, Record], numbers: range, threads: int = 1) -> None:
    for number in numbers:
        move, score, _ = solve(ffo[number].start, threads)
        scores = dict(ffo[number].solutions)
        expect(f"FFO {number}", score, max(scores.values()))
        expect(f"the move {move} in FFO {number}", scores.get(move), score)


def rows(ffo: dict[int, Record]) -> Iterator[Row]:
    for board, counts in PERFT.items():
        for depth, count in enumerate(counts, 1):
            expect(f"perft {board} {depth}", perft(parse_game(board).start(), depth), count)
        yield f"perft on board {board}, depths 1-{len(counts)}", "all as published", "", "the same"
    for numbers in (range(1, 20), range(40, 50)):
        what = f"FFO {numbers[0]}-{numbers[-1]}, scores and moves"
        if numbers[0] not in ffo:
            yield what, NO_DATA, "", "the same"
            continue
        started = time.process_time()
        solve_ffo(ffo, numbers)
        yield what, f"all as published, {time.process_time() - started:.1f} s of CPU", "", "the same"
