"""The club's pages with 10,000 accounts and 200,000 rated games, and the delay of play during an annulment."""

import asyncio
import gc
import random
import time
from functools import partial

import httpx
from rig import Tally, hang_up, script, start_games, start_server
from sqlalchemy import insert

from plyhall import parse_game
from plyhall._hall.ratings import Standing, after, changes_by, save_standings
from plyhall._hall.store import Store
from plyhall._hall.store.schema.accounts import accounts
from plyhall._hall.store.schema.club import admin_log
from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._hall.store.schema.ratings import rating_changes
from plyhall._referee import Setup, parse_clock
from plyhall._stats.glicko import graded

_NAMES = [f"player{number}" for number in range(10_000)]
_GAMES = 200_000
_AT_ONCE = 20_000
_PAGES = (
    "/admin",
    "/admin?q=er77&start=50",
    "/admin/account?name=player7",
    "/admin/new",
    "/admin/entry",
    "/admin/games",
    "/admin/reports",
    "/admin/log",
    "/account",
    "/ratings",
    "/tournaments/1",
    "/tournaments/1.csv",
)
_ACTS = {"ban": "", "rename": "renamed", "export": "", "delete": ""}


def _add_games(connection, ids, standings):
    rng = random.Random(ids[0])
    setup = Setup.draw(parse_game("8b"), "ab", [parse_clock("5m")] * 2, rng).to_json()
    log = "\n".join(f"move 0 {ply % 2} 1500 {move.decode()}" for ply, move in enumerate(script(0)))
    result = {"winner": 0, "margins": ["2", "-2"], "reasons": ["played"], "seating": [0, 1]}
    game = {"game": setup["game"], "rated": True, "log": log, "result": result}
    rows, changes = [], []
    for id in ids:
        pair, moment = rng.sample(_NAMES, 2), 1.7e9 + id
        rows.append({"id": id, "setup": setup | {"players": pair}, "started": moment, "ended": moment, **game})
        for change in changes_by(id, moment, *map(standings.get, pair), 2.0, graded(2)):
            standings[change.name] = after(standings[change.name], change)
            changes.append(change._asdict())
    connection.execute(insert(matches), rows)
    connection.execute(insert(match_players), [{"name": each["name"], "match": each["match"]} for each in changes])
    connection.execute(insert(rating_changes), changes)


async def _fill(folder):
    store, standings = Store(folder), {name: Standing("othello:8", name) for name in _NAMES}
    people = [{"name": name, "key": name, "password": "-", "created": 0} for name in _NAMES]
    acts = [{"time": 0, "action": "add", "subject": name, "detail": ""} for name in _NAMES]
    await store.commit(lambda link: (link.execute(insert(accounts), people), link.execute(insert(admin_log), acts)))
    for first in range(1, _GAMES + 1, _AT_ONCE):
        await store.commit(partial(_add_games, ids=range(first, first + _AT_ONCE), standings=standings))
    await store.commit(partial(save_standings, standings=standings.values()))
    await store.close()


async def _milliseconds(request):
    began = time.perf_counter()
    reply = await request
    assert reply.status_code in (200, 303), reply.text
    return 1000 * (time.perf_counter() - began)


def _delays(tally):
    delays = sorted(tally.delays)
    tally.delays.clear()
    return f"p99 {1000 * delays[len(delays) * 99 // 100]:.1f} ms, at most {1000 * delays[-1]:.0f} ms"


async def _club_night(web):
    await web.post("/tournaments/new", data={"otb": "on", "rounds": 7})
    await web.post("/tournaments/1/boards", data={"action": "enter", "names": "\n".join(_NAMES[:64])})
    for number in range(1, 6 * 32):
        if number % 32 == 1:
            await web.post("/tournaments/1", data={"action": "start"})
        await web.post("/tournaments/1/boards", data={"action": "result", "pairing": number, "first": number % 65})


async def administration(folder, options):
    await _fill(folder)
    tally = Tally()
    with start_server(folder) as server:
        async with httpx.AsyncClient(base_url=server.addresses["web"], trust_env=False, timeout=60) as web:
            await web.post(server.addresses["admin"], data={"name": "boss", "password": "secret"})
            await _club_night(web)
            for path in _PAGES:
                times = [await _milliseconds(web.get(path)) for _ in range(5)]
                print(f"administration: {path}: {times[0]:.0f} ms the first time, then at most {max(times[1:]):.0f}")
            for number, (action, text) in enumerate(_ACTS.items()):
                form = {"name": _NAMES[number], "action": action, "text": text}
                print(f"administration: {action}: {await _milliseconds(web.post('/admin/account', data=form)):.0f} ms")
            players = await start_games(server, tally, 200, think=0.5)
            gc.disable()  # this process's pauses would count as the server's
            await asyncio.sleep(3)
            tally.delays.clear()
            await asyncio.sleep(5)
            print(f"administration: 200 games alone: {_delays(tally)}")
            began = time.perf_counter()
            answer = await _milliseconds(web.post("/admin/account", data={"name": "player7", "action": "annul"}))
            while "being worked out" in (await web.get("/admin/games")).text:
                await asyncio.sleep(1)
            print(
                f"administration: annulling a player's games: answered in {answer:.0f} ms, done in "
                f"{time.perf_counter() - began:.0f} s; 200 games meanwhile: {_delays(tally)}; "
                f"{server.megabytes():.0f} MB"
            )
            gc.enable()
            hang_up(players)
