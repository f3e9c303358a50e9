"""Start-up and the main pages, with a thousand finished games stored and with many."""

import random
import statistics
import time
import urllib.request
from functools import partial

from rig import script, start_server
from sqlalchemy import insert

from plyhall import parse_game
from plyhall._hall.store import Store
from plyhall._hall.store.schema.accounts import accounts
from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._hall.store.schema.ratings import rating_changes, ratings
from plyhall._referee import Setup, parse_clock

_PLAYERS = [f"player{number}" for number in range(1000)]
_AT_ONCE = 20_000
_PAGES = {
    "lobby": "",
    "leaderboard": "ratings",
    "search": "archive",
    "search by player": "api/matches?player=player7&limit=2",
    "search by game": "api/matches?game=8b&until=2030-01-01",
}


def _add_players(connection):
    connection.execute(
        insert(accounts), [{"name": name, "key": name, "password": "-", "created": 0} for name in _PLAYERS]
    )
    standing = {
        "pool": "othello:8",
        "deviation": 60,
        "played": time.time(),
        "wins": 1,
        "draws": 0,
        "losses": 1,
        "margins": 0,
    }
    connection.execute(
        insert(ratings), [{"name": name, "rating": 1200 + n, **standing} for n, name in enumerate(_PLAYERS)]
    )


def _add_games(connection, ids):
    """Rated games, all with the same moves: none of the pages replays them."""
    setup = Setup.draw(parse_game("8b"), "ab", [parse_clock("5m")] * 2, random.Random(0)).to_json()
    log = "\n".join(f"move 0 {ply % 2} 1500 {move.decode()}" for ply, move in enumerate(script(0)))
    result = {"winner": 0, "margins": ["2", "-2"], "reasons": ["played"], "seating": [0, 1]}
    game = {"game": setup["game"], "rated": True, "log": log, "result": result}
    change = {
        "pool": "othello:8",
        "time": 0,
        "result": 2,
        "old_rating": 1,
        "old_deviation": 1,
        "rating": 1,
        "deviation": 1,
    }
    pairs = {id: random.sample(_PLAYERS, 2) for id in ids}
    seats = [(id, *order) for id, pair in pairs.items() for order in (pair, pair[::-1])]
    rows = [
        {"id": id, "setup": setup | {"players": pair}, "started": 1.7e9 + id, "ended": 1.7e9 + id, **game}
        for id, pair in pairs.items()
    ]
    connection.execute(insert(matches), rows)
    connection.execute(insert(match_players), [{"name": name, "match": id} for id, name, _ in seats])
    changes = [{"name": name, "number": id, "match": id, "opponent": other, **change} for id, name, other in seats]
    connection.execute(insert(rating_changes), changes)


async def _fill(folder, count):
    store = Store(folder)
    store.write(_add_players)
    for first in range(1, count + 1, _AT_ONCE):
        store.write(partial(_add_games, ids=range(first, min(first + _AT_ONCE, count + 1))))
        await store.settled()
    await store.close()
    assert not store.writer.dropped_changes


def _milliseconds(job):
    began = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - began)


async def archive(folder, options):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def fetch(url):
        with opener.open(url) as reply:
            reply.read()

    for count in (1000, options.stored):
        await _fill(folder / str(count), count)
        began = time.perf_counter()
        with start_server(folder / str(count)) as server:
            figures = [f"start-up {time.perf_counter() - began:.1f} s"]
            time.sleep(3)  # its workers are still starting
            for name, path in _PAGES.items():
                times = [_milliseconds(partial(fetch, server.addresses["web"] + path)) for _ in range(15)]
                figures.append(f"{name} {statistics.median(times):.1f} ms")
        print(f"archive: {count:,} games: {', '.join(figures)}")
