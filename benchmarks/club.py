"""CPU time of what grows with a club: rating a match, leaderboards, coming back after a restart, and Swiss pairing."""

import argparse
import asyncio
import tempfile
import time
from itertools import product
from pathlib import Path
from random import Random

from sqlalchemy import insert, select

from plyhall import _platform, parse_game
from plyhall._hall.hall import open_hall
from plyhall._hall.ratings import Change, Standing
from plyhall._hall.store.schema.accounts import tokens
from plyhall._hall.store.schema.ratings import rating_changes, ratings
from plyhall._hall.tokens import _digest
from plyhall._referee import UNTIMED, Setup
from plyhall._stats.pairing_swiss import Turnout, swiss

POOL = "othello:8"


async def measure(label, work, times=1):
    began = time.process_time()
    await work()
    print(f"{label:64} {(time.process_time() - began) / times * 1000:10.3f} ms", flush=True)


async def fill(folder, players, games):
    """One bot has played every game, which is the worst case for a graph."""
    rng, each = Random(1), games // players
    standings = [Standing(POOL, f"p{n}", rng.gauss(1720, 300), 80, time.time(), each) for n in range(players)]
    standings.append(Standing(POOL, "bot", 1720, 40, time.time(), losses=each * players))

    def write(connection):
        connection.execute(insert(ratings), [standing._asdict() for standing in standings])
        row = Change("", POOL, 0, 0, 0, "", 2, 1720, 80, 1720, 80)._asdict()
        for n in range(players):
            matches = range(n * each + 1, (n + 1) * each + 1)
            rows = [row | {"name": "bot", "number": match, "match": match} for match in matches]
            rows += [row | {"name": f"p{n}", "number": match - n * each, "match": match} for match in matches]
            connection.execute(insert(rating_changes), rows)

    async with open_hall(folder) as hall:
        hall.store.write(write)
        return [hall.accounts.tokens.issue(f"p{n}") for n in range(players)]


async def main(folder, players, games):
    issued, game, rng = await fill(folder, players, games), parse_game("8"), Random(2)
    async with open_hall(folder) as hall:
        service = hall.ratings

        async def leaderboards(count):
            for _ in range(count):
                service.top(POOL, players // 2, 50), service.rank("p1", POOL)

        async def graphs():
            for _ in range(20):
                await service.curve("bot", POOL)

        async def play(rated):
            for _ in range(100):
                for _ in range(10):
                    names = [f"p{n}" for n in rng.sample(range(players), 2)]
                    hall.tables.open(Setup.draw(game, names, [UNTIMED] * 2, rng), rated).resign(0)
                await hall.store.settled()

        def look_up(token):
            query = select(tokens).filter_by(digest=_digest(token))
            return hall.store.read(lambda connection: connection.execute(query).one())

        await measure("a leaderboard page and a rank, with the hourly sort", lambda: leaderboards(1))
        await measure("a leaderboard page and a rank", lambda: leaderboards(1000), 1000)
        await measure(f"the graph of a player with {games} games", graphs, 20)
        await measure("starting and ending a casual match", lambda: play(False), 1000)
        await measure("starting and ending a rated match", lambda: play(True), 1000)
        await measure(f"{players} tokens at once", lambda: asyncio.gather(*map(hall.accounts.resume, issued)))
        await measure(f"{players} tokens, a query each (baseline)", lambda: asyncio.gather(*map(look_up, issued)))
    # Where the first seat always loses, the colours clash as badly as they can.
    for results, size in product([(0, 0.5, 1), (0,)], [32, 128, 256]):
        history = {str(n): [] for n in range(size)}

        async def pair(history=history, results=results):
            for a, b in swiss(history, set(history), 9):
                points = rng.choice(results)
                history[a].append(Turnout(b, True, points, True))
                history[b].append(Turnout(a, False, 1 - points, True))

        for _ in range(2):
            await pair()
        await measure(f"pairing the third round of a Swiss of {size}, after {results}", pair)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--games", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        _platform.run(main(Path(folder), arguments.players, arguments.games))
