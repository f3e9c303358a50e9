"""Times a page of the archive's search in a large SQLite store, beside a scan of the table for the same page."""

import argparse
import asyncio
import tempfile
import time
from functools import partial
from pathlib import Path

from sqlalchemy import text

from plyhall._hall.search import Place, Query, search
from plyhall._hall.store import Store

# One bot plays in half the matches, and one match in 50,000 is Kropki.
FILL = """
WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < :count)
INSERT INTO matches (id, game, setup, rated, started, ended, log, result)
SELECT id, CASE WHEN id % 50000 = 0 THEN 'kropki:20x20' WHEN id % 3 THEN 'othello:8' ELSE 'othello:10' END,
       '{}', 0, id, id, hex(zeroblob(300)), '{}' FROM n
"""
PLAYERS = """
INSERT INTO match_players (name, match)
SELECT CASE WHEN id % 2 THEN 'bot' ELSE 'player' || (id % 5000) END, id FROM matches ORDER BY 1, 2
"""
SCAN = "SELECT id FROM matches NOT INDEXED WHERE game LIKE 'kropki:%' ORDER BY ended DESC LIMIT 50"


async def main(count):
    cases = {
        "the newest": (Query(), None),
        "a page near the oldest": (Query(), Place(1000, 1000)),
        "one game, in a range of dates": (Query(game="othello:10", since=1000, before=5000), None),
        "a rare family": (Query(family="kropki"), None),
        "a player": (Query("player2"), None),
        "the busiest player, a game they never play": (Query("bot", family="chess"), None),
    }
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        store.write(lambda connection: connection.execute(text(FILL), {"count": count}))
        store.write(lambda connection: connection.execute(text(PLAYERS)))
        await store.settled()
        jobs = {name: partial(search, query=query, after=after, size=50) for name, (query, after) in cases.items()}
        jobs["baseline: a rare family without an index"] = lambda connection: connection.execute(text(SCAN)).all()
        print(f"{count:,} matches; the best of 5, in ms")
        for name, job in jobs.items():
            times = []
            for _ in range(5):
                start = time.perf_counter()
                await store.read(job)
                times.append(time.perf_counter() - start)
            print(f"{min(times) * 1000:9.1f}  {name}")
        await store.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1_000_000)
    asyncio.run(main(parser.parse_args().matches))
