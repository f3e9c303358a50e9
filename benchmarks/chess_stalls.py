"""How much chess delays everything else on a server: the lateness of a 1 ms timer on the hall's event loop."""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

from plyhall import _platform, parse_game
from plyhall._hall.hall import open_hall
from plyhall._referee import UNTIMED, Setup


async def play(hall, game, number, in_threads, made):
    rng = Random(number)
    while True:
        table = hall.tables.open(Setup(game.start(), (f"a{number}", f"b{number}"), (UNTIMED,) * 2, (0, 1)), False)
        board = table.match.boards[0]
        while not table.match.result:
            turn = (board.mover, 0, len(board.plies), rng.choice(board.position.legal_moves()))
            if in_threads:
                await hall.slow_games.play(table, *turn)
            else:
                table.move(*turn)
            made.append(number)
            await hall.store.settled()


async def measure(label, game, games, in_threads, seconds):
    with tempfile.TemporaryDirectory() as folder:
        async with open_hall(Path(folder)) as hall:
            made, delays = [], []
            tasks = [asyncio.create_task(play(hall, game, number, in_threads, made)) for number in range(games)]
            await asyncio.sleep(2)  # the processes start
            made.clear()
            end = time.perf_counter() + seconds
            while (before := time.perf_counter()) < end:
                await asyncio.sleep(0.001)
                delays.append(max(0.0, 1000 * (time.perf_counter() - before) - 1))
            for task in tasks:
                if task.done():
                    task.result()
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
    cuts = statistics.quantiles(delays, n=100, method="inclusive")
    print(f"| {label} | {len(made) / seconds:.0f} | {cuts[49]:.2f} ms | {cuts[98]:.2f} ms |")


async def main(arguments):
    game = parse_game(arguments.game)
    await measure("not at all (idle)", game, 0, True, arguments.seconds)
    await measure("in threads, as the server does", game, arguments.games, True, arguments.seconds)
    await measure("on the event loop", game, arguments.games, False, arguments.seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="chess:kingofthehill", help="a variant, since pyffish judges those")
    parser.add_argument("--games", type=int, default=4, help="at once")
    parser.add_argument("--seconds", type=float, default=10, help="for each row")
    _platform.run(main(parser.parse_args()))
