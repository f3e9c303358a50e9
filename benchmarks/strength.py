"""The built-in engines beside NTest, kropla and an earlier Plyhall, and the time that analysis takes.

Matches are refereed by `plyhall match`, with no clock: each side is given its time for a move, and runs on one thread.
A score's interval is 95%, from its pairs of games. Run it on an idle machine.
"""

import argparse
import json
import math
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from othello_tables import NO_DATA, Row, expect

import plyhall
from plyhall._engines.search import Effort
from plyhall._games.kropki.engine import KropkiSearch
from plyhall._games.kropki.rules import PRESETS
from plyhall._games.othello.engine import search
from plyhall._records.files import read_paths

SEED = 20261  # of the openings, which nothing is trained or tuned on
PILOT_GAMES = 6
BOARDS = ["10", "12", "14", "88", "8a"]
ADD_TURN = PRESETS["russian"]._replace(add_turn=True)
KROPKI = {
    "kropki:20:russian:cross": 200,
    "kropki:20:zagram:cross": 200,
    "kropki:39x32:russian:cross": 40,
    "kropki:20:szkrab:cross": 40,
    f"kropki:20:{ADD_TURN}:cross": 40,
}


def interval(pairs: list[int]) -> tuple[float, float]:
    """Wilson's, with as many trials as the spread of the pairs is worth."""
    count = sum(pairs)
    mean = sum(n * points / 4 for points, n in enumerate(pairs)) / count
    variance = sum(n * (points / 4 - mean) ** 2 for points, n in enumerate(pairs)) / count
    trials = count * (min(mean * (1 - mean) / variance, 4) if variance else 2)
    weight = 1.96**2 / trials
    middle, reach = mean + weight / 2, math.sqrt(weight * (mean * (1 - mean) + weight / 4))
    return (middle - reach) / (1 + weight), (middle + reach) / (1 + weight)


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.files = {path.name: path for path in options.data.rglob("*")} if options.data else {}

    def play(self, game: str, ours: str, theirs: str, games: int, seed: int = SEED, **flags: object) -> list:
        engines = {"ours": ours, "theirs": theirs}
        flags |= {"clock": "none", "hang_timeout": 3600, "start_timeout": 600, "concurrency": self.options.concurrency}
        found = plyhall.run_match(game, engines, games=games, seed=seed, **flags).engines
        if faults := [each.faults for each in found if each.forfeits]:
            sys.exit(f"{game}: games were forfeited: {faults}")
        return found

    def row(self, what: str, game: str, ours: str, theirs: str, games: int, target: str, **flags: object) -> Row:
        games = 2 * math.ceil(games * self.options.share / 2)
        us, them = self.play(game, ours, theirs, games, **flags)
        low, high = interval(us.pentanomial)
        score = f"{us.points / games:.1%} ({low:.0%} to {high:.0%}; +{us.wins} ={us.draws} -{us.losses})"
        cpu = [f"{each.cpu_seconds / games:.2f} s a game" for each in (us, them)]
        return f"{what}, {games} games", f"{score}, {cpu[0]}", cpu[1], target

    @staticmethod
    def engine(command: str, seconds: float) -> str:
        return f"line:{command} engine --seconds {seconds:.4f}"

    def ntest(self) -> Iterator[Row]:
        for depth, games, target in ((12, 400, "65%"), (18, 100, "60%")):
            what, xot = f"8x8 against NTest at depth {depth}, XOT openings", self.files.get("openingslarge.txt")
            if depth not in self.options.ntest_depths:
                continue
            if not (self.options.ntest and xot):
                yield what, "not run: give --ntest and --data", "", target
                continue
            program = self.options.ntest.resolve()
            folder, command = shlex.quote(f"dir={program.parent}"), shlex.quote(str(program))
            theirs = f"depth={depth} private_dir=true {folder} nboard:{command} x"
            if not (seconds := self.options.ntest_seconds):
                # A few other games show what time for a move comes to a little less CPU than NTest's.
                seconds = 0.03 * 1.9 ** (depth - 12)
                us, them = self.play("8", self.engine(self.options.ours, seconds), theirs, PILOT_GAMES, 1, openings=xot)
                seconds *= 0.9 * them.cpu_seconds / us.cpu_seconds
            ours = self.engine(self.options.ours, seconds)
            yield self.row(f"{what}, {seconds * 1000:.0f} ms a move", "8", ours, theirs, games, target, openings=xot)

    def against_release(self, games: dict[str, int], seconds: float, plies: int) -> Iterator[Row]:
        for game, count in games.items():
            what = f"{'kropki:20, russian with AddTurn' if 'AddTurn' in game else game} against the release"
            if not self.options.release:
                yield what, "not run: give --release", "", "80%"
            elif not self.options.games or any(part in game for part in self.options.games):
                engines = (self.engine(command, seconds) for command in (self.options.ours, self.options.release))
                yield self.row(
                    f"{what}, {seconds * 1000:g} ms a move", game, *engines, count, "80%", random_plies=plies
                )

    def boards(self) -> Iterator[Row]:
        return self.against_release(dict.fromkeys(BOARDS, 200), self.options.othello_seconds, 8)

    def kropki(self) -> Iterator[Row]:
        return self.against_release(KROPKI, self.options.kropki_seconds, 0)

    def kropla(self) -> Iterator[Row]:
        what, playouts = "kropki:20:zagram against kropla", self.options.kropla_playouts
        if not self.options.kropla:
            yield what, "not run: give --kropla", "", ""
            return
        theirs = f"nodes={playouts} kropla:{shlex.quote(str(self.options.kropla.resolve()))}"
        ours = self.engine(self.options.ours, self.options.kropla_seconds)
        what += f", {self.options.kropla_seconds:g} s a move against {playouts} playouts"
        yield self.row(what, "kropki:20:zagram:cross", ours, theirs, 10, "", random_plies=0)

    def solver(self) -> Iterator[Row]:
        what, file = "FFO 40-49, exact", self.files.get("fforum-40-59.obf")
        if not (file and self.options.release):
            yield what, "not run: give --release and --data", "", "2.5 times"
            return

        def solve(command: str, problems: Path) -> tuple[float, str]:
            """The command fails on a score that is not the file's."""
            before = os.times()
            lines = subprocess.check_output([*shlex.split(command), "solve", problems, "--json"]).splitlines()
            seconds = sum(os.times()[2:4]) - sum(before[2:4])
            return seconds, f"{seconds:.1f} s, {sum(json.loads(line)['nodes'] for line in lines) / 1e6:.0f} M nodes"

        with tempfile.TemporaryDirectory() as folder:
            problems = Path(folder, "ffo.obf")
            problems.write_text("".join(file.read_text().splitlines(keepends=True)[:10]))
            ours, theirs = (solve(command, problems) for command in (self.options.ours, self.options.release))
        yield what, ours[1], f"{theirs[1]}: {theirs[0] / ours[0]:.2f} times", "2.5 times"

    def threads(self) -> Iterator[Row]:
        def positions(name: str, plies: int) -> Iterator[plyhall.Position]:
            for seed in range(4):
                position = plyhall.parse_game(name).start()
                for ply in range(plies):
                    with plyhall.open_engine(f"option.seed={seed}{ply} builtin:strong-3") as engine:
                        position = position.play(engine.choose(position))
                yield position

        def nodes(position: plyhall.Position, threads: int) -> int:
            return search(position, 0.5, threads=threads).nodes

        def playouts(position: plyhall.Position, threads: int) -> int:
            engine = KropkiSearch(position.game)
            engine.think(position, Effort(0.5, Random(1), threads=threads))
            return engine.playouts

        def rate(count: Callable[[plyhall.Position, int], int], among: list, threads: int) -> float:
            started = time.perf_counter()
            return sum(count(position, threads) for position in among) / (time.perf_counter() - started)

        for name, plies, count in (("8", 20, nodes), ("kropki:20:russian:cross", 60, playouts)):
            among = list(positions(name, plies))
            one, two = rate(count, among, 1), rate(count, among, 2)
            peer = f"one thread {one:,.0f}: {two / one:.2f} times"
            yield f"{name}, two threads", f"{two:,.0f} {count.__name__}/s", peer, "1.6 times"

    def analysis(self) -> Iterator[Row]:
        games = math.ceil(50 * self.options.share)
        what = f"analysis of {games} WTHOR games, exact for the last 22 cells"
        if not (file := self.files.get("WTH_2025.pgn")):
            yield what, NO_DATA, "", "10 s"
            return
        started = time.process_time()
        for entry in islice(read_paths([file]), games):
            position = entry.record.start
            for played, judgement in zip(entry.record.moves, plyhall.review(entry.record), strict=True):
                expect("an ending's exactness", judgement.exact or position.free_spaces > 22, True)
                position = position.play(played.move)
        yield what, f"{(time.process_time() - started) / games:.1f} s a game", "", "10 s"


PARTS = ["ntest", "boards", "solver", "kropki", "kropla", "threads", "analysis"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS, default=PARTS)
    add("--data", type=Path, default=os.environ.get("PLYHALL_TEST_DATA"), metavar="DIR",
        help="a folder with fforum-40-59.obf, WTH_2025.pgn and XOT's openingslarge.txt, at any depth")  # fmt: skip
    add("--ours", default=shlex.join([sys.executable, "-m", "plyhall"]), metavar="COMMAND")
    add("--release", metavar="COMMAND", help="the `plyhall` of an earlier version")
    add("--ntest", type=Path, metavar="PATH", help="with its coefficients and resource folders beside it")
    add("--ntest-depths", type=int, nargs="+", choices=(12, 18), default=(12, 18))
    add("--ntest-seconds", type=float, metavar="S", help="ours for a move; by default a few games find it")
    add("--kropla", type=Path, metavar="PATH")
    add("--kropla-playouts", type=int, default=700, metavar="N", help="for a move; it keeps no time on one thread")
    add("--kropla-seconds", type=float, default=1, metavar="S", help="ours for a move")
    add("--othello-seconds", type=float, default=0.01, metavar="S", help="for a move against the release")
    add("--kropki-seconds", type=float, default=0.02, metavar="S", help="the same")
    add("--games", nargs="+", metavar="TEXT", help="against the release, play only the games whose names hold one")
    add("--share", type=float, default=1, help="play this much of each match")
    add("--concurrency", type=int, default=1, metavar="N")
    options = parser.parse_args()
    print("| what | Plyhall | opponent or baseline | target |\n|---|---|---|---|")
    try:
        for part in options.only:
            for row in getattr(Bench(options), part)():
                print("|", " | ".join(row), "|", flush=True)
    except (plyhall.PlyhallError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"strength.py: {error}")


if __name__ == "__main__":
    main()
