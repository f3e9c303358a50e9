"""Reading and checking records: SGF against sgfmill, WTHOR games a second, and time and memory at ten times the corpus.

CORPUS is a folder with Kropki SGF under kropki/ and Othello files under othello/, WTHOR's under othello/wthor/.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from sgfmill import sgf_grammar

import plyhall
from plyhall._games.othello import kernel


def best_seconds(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's least CPU time. They take turns, so that a busy moment hurts them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            taken.append(time.process_time() - start)
    return [min(taken) for taken in times]


def is_standard(data: bytes) -> bool:
    try:
        sgf_grammar.parse_sgf_collection(data)
    except ValueError:
        return False
    return True


def sgf(corpus: Path) -> None:
    files = [data for file in sorted(corpus.glob("kropki/*.sgf")) if is_standard(data := file.read_bytes())]
    data = b"\n".join(files)
    seconds = best_seconds(
        lambda: sgf_grammar.parse_sgf_collection(data),
        lambda: list(plyhall.read_records(data)),
        rounds=15,
    )
    print(f"| {len(files)} Kropki SGF games, {len(data) // 1000} kB | MB/s | against sgfmill |\n|---|---|---|")
    names = ("sgfmill, to a tree of raw values", "Plyhall, to records with their moves")
    for name, taken in zip(names, seconds, strict=True):
        print(f"| {name} | {len(data) / taken / 1e6:.1f} | {seconds[0] / taken:.2f} |")


def wthor(corpus: Path) -> None:
    def check_all() -> int:
        statuses = [plyhall.check_record(game).status for game in plyhall.read_records(corpus / "othello" / "wthor")]
        assert set(statuses) == {"ok"}
        return len(statuses)

    games, find = check_all(), kernel.find
    print(f"\n| {games:,} WTHOR games, read and checked | games/s |\n|---|---|")
    if find():
        print(f"| with the native kernel | {games / best_seconds(check_all)[0]:,.0f} |")
    kernel.find = lambda: None
    print(f"| in plain Python | {games / best_seconds(check_all)[0]:,.0f} |")
    kernel.find = find


def write_copies(corpus: Path, folder: Path, copies: int) -> None:
    """One file for each format, so that it is the files that grow and not their number."""
    folder.mkdir()
    for pattern in ("*.sgf", "*.ggf", "*.pgn", "*.obf", "*.txt"):
        once = b"\n\n".join(file.read_bytes() for file in sorted(corpus.rglob(pattern))) + b"\n\n"
        with (folder / f"all{pattern[1:]}").open("wb") as file:
            file.writelines([once] * copies)
    years = [file.read_bytes() for file in sorted(corpus.rglob("*.wtb"))]
    games = b"".join(year[16:] for year in years)
    with (folder / "all.wtb").open("wb") as file:
        file.write(years[0][:4] + (len(games) // 68 * copies).to_bytes(4, "little") + years[0][8:16])
        file.writelines([games] * copies)


def checked(folder: Path) -> tuple[int, float, float]:
    """The games, CPU seconds and peak megabytes of `plyhall check`."""
    # A child's peak memory counts its parent's at the fork, so a bare interpreter stands between.
    launch = (
        "import json, resource, subprocess, sys;"
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL);"
        "games = sum(1 for _ in child.stdout); child.wait(); used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(json.dumps([games, used.ru_utime + used.ru_stime, used.ru_maxrss]))"
    )
    command = [sys.executable, "-c", launch, sys.executable, "-m", "plyhall", "check", "--json", folder]
    games, seconds, peak = json.loads(subprocess.check_output(command))
    return games, seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def scaling(corpus: Path, copies: int) -> None:
    print("\n| `plyhall check` | games | CPU seconds | µs a game | peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1, copies):
            write_copies(corpus, folder := Path(scratch, str(count)), count)
            games, seconds, peak = checked(folder)
            print(f"| {count} × the corpus | {games:,} | {seconds:.1f} | {seconds / games * 1e6:.0f} | {peak:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=os.environ.get("PLYHALL_TEST_DATA"))
    parser.add_argument("--copies", type=int, default=10, help="how many times the corpus to check (default 10)")
    options = parser.parse_args()
    if not options.corpus:
        parser.error("name the corpus, or set PLYHALL_TEST_DATA")
    sgf(options.corpus)
    wthor(options.corpus)
    scaling(options.corpus, options.copies)


if __name__ == "__main__":
    main()
