"""The study tools, through a server of their own on loopback.

Run: python benchmarks/study.py WTHOR_FOLDER [importing|explorer|values|crowd]...

The large archives are made from the real games: each made-up game follows a real one for a random number of moves, and
then goes through positions that no other game has. Their rows are written directly, which is quicker than play.
"""

import argparse
import asyncio
import gc
import http.client
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from urllib.parse import urlencode, urlsplit

sys.path.insert(0, str(Path(__file__).with_name("load")))

from rig import Tally, hang_up, start_games, start_server
from sqlalchemy import func, insert, select

from plyhall import read_records
from plyhall._hall.positions import index, lookup
from plyhall._hall.store import Store
from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._hall.store.schema.study import trails
from plyhall._study.exploring import winner_of
from plyhall._study.trails import key_of, trail_of

MEAN_FOLLOWED = 22  # moves
GAMES_A_PLAYER = 70  # about as in WTHOR


class Web:
    def __init__(self, server):
        self._link = http.client.HTTPConnection(urlsplit(server.addresses["web"]).netloc)

    def ask(self, path, body=None):
        """The answer, and the milliseconds that it took."""
        began = time.perf_counter()
        self._link.request("POST" if body else "GET", path, body and json.dumps(body))
        reply = self._link.getresponse()
        text = reply.read()
        assert reply.status == 200, text
        return json.loads(text), 1000 * (time.perf_counter() - began)


def spread(times):
    times = sorted(times)
    return f"median {statistics.median(times):.1f} ms, p95 {times[len(times) * 95 // 100]:.1f}, most {times[-1]:.1f}"


def line_of(record, plies):
    return "/".join(str(each.move) for each in record.moves[:plies])


def importing(folder, options, records):
    """The whole command, on the real files and on copies of them under other years."""
    files, copies = folder / "files", 6
    files.mkdir()
    for file in options.wthor.iterdir():
        data = bytearray(file.read_bytes())
        for copy in range(copies if file.suffix.lower() == ".wtb" else 1):
            if copy:  # the year, so that they count as other games
                data[10:12] = (int.from_bytes(data[10:12], "little") - 100).to_bytes(2, "little")
            (files / (f"{copy}-" * bool(copy) + file.name)).write_bytes(data)
    rates = {}
    for command in (["check", files], ["import", files, "--data", folder / "store"]):
        began = time.perf_counter()
        done = subprocess.run([sys.executable, "-m", "plyhall", *command], capture_output=True, text=True, check=True)
        rates[command[0]] = copies * len(records) / (time.perf_counter() - began)
    print(f"import: {done.stdout.strip()}; {rates['import']:,.0f} games a second; check alone {rates['check']:,.0f}")


def _made_up(connection, real, first, count, total):
    rng, games, players, additions = random.Random(first), [], [], []
    for id in range(first, first + count):
        steps, winner = rng.choice(real)
        followed = min(len(steps), 8 + int(rng.expovariate(1 / (MEAN_FOLLOWED - 8))))
        own = rng.randbytes(8 * len(steps))
        rest = [own[8 * n : 8 * n + 8] + steps[n][8:] for n in range(followed, len(steps))]
        year = 1977 + 48 * id // (total + 1)
        names = [f"player {rng.randrange(total // GAMES_A_PLAYER)} {seat} (imported)" for seat in "ab"]
        result = {"winner": None if winner < 0 else winner, "margins": None, "reasons": ["played"], "seating": [0, 1]}
        when = {"started": (year - 1970) * 31_557_600.0, "ended": (year - 1970) * 31_557_600.0, "rated": False}
        setup = {"imported": 1, "players": names}
        games.append({"id": id, "game": "othello:8", "setup": setup, "log": "", "result": result, **when})
        players += ({"name": name, "match": id} for name in names)
        facts = {"board": 0, "seating": "01", "year": year, "winner": winner, "event": None, "date": str(year)}
        additions.append(index.Addition(id, [facts | {"trail": b"".join(steps[:followed] + rest)}], names))
    connection.execute(insert(matches), games)
    connection.execute(insert(match_players), players)
    index.add(connection, additions)
    index.seal_all(connection)


async def _fill(folder, records, total):
    store, real = Store(folder), []
    for record in records:
        trail, steps = trail_of(record), []
        while trail:
            end = trail.index(b"\n", 8) + 1
            steps.append(trail[:end])
            trail = trail[end:]
        real.append((steps, winner_of(record.result)))
    for first in range(await store.read(index.count) + 1, total + 1, 10_000):
        await store.commit(partial(_made_up, real=real, first=first, count=min(10_000, total + 1 - first), total=total))
    await store.close()


async def _scan(folder, position):
    store, key = Store(folder), key_of(position)
    began = time.perf_counter()
    await store.read(
        lambda link: link.scalar(select(func.count()).select_from(trails).where(lookup.reaches(link, key)))
    )
    await store.close()
    return 1000 * (time.perf_counter() - began)


def fill(folder, options, records):
    """Only makes the archives, in --keep."""
    for total in options.sizes:
        asyncio.run(_fill((options.keep or folder) / str(total), records, total))


def explorer(folder, options, records):
    fill(folder, options, records)
    for total in options.sizes:
        place, rng = (options.keep or folder) / str(total), random.Random(1)
        scan = asyncio.run(_scan(place, records[0].start))
        with start_server(place) as server:
            web = Web(server)
            while (found := web.ask("/api/explorer?game=8")[0])["indexing"]:
                time.sleep(0.2)
            assert found["games"] == total
            print(f"explorer: {total:,} games; a scan of all their trails takes {scan:,.0f} ms")
            for name, asked in {
                "positions": dict,
                "with years": lambda: {"since": 1990, "until": 2005},
                "with a player and a colour": lambda: {
                    "player": f"player {random.randrange(999)} a",
                    "colour": "black",
                },
            }.items():
                lines = [{"game": "8", "moves": line_of(rng.choice(records), ply % 30)} for ply in range(300)]
                times = [web.ask(f"/api/explorer?{urlencode(line | asked())}")[1] for line in lines]
                print(f"  {name}: {spread(times)}")


def values(folder, options, records):
    """In a real browser: from the click that plays a move until the new position's values are on the board."""
    from playwright.sync_api import sync_playwright

    timed = """async () => {
        const board = document.querySelector(".surface"), old = document.querySelector(".note.best");
        const {x, y, width, height} = old.querySelector("circle").getBoundingClientRect();
        const [began, pieces] = [performance.now(), board.querySelectorAll("g[data-space]").length];
        board.dispatchEvent(new MouseEvent("click", {clientX: x + width / 2, clientY: y + height / 2}));
        const isThere = () => board.querySelectorAll("g[data-space]").length > pieces && board.querySelector(".note");
        while (!isThere()) await new Promise((resolve) => setTimeout(resolve, 1));
        return performance.now() - began;
    }"""
    with start_server(folder) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for game in ("8", "14", "kropki:39x32:russian:cross"):
            page.goto(f"{server.addresses['web']}analysis?game={game}")
            times = []
            for _ in range(20):
                page.wait_for_selector(".surface.active .note.best")
                page.wait_for_timeout(300)
                times.append(page.evaluate(timed))
            print(f"values: {game}: {spread(times)}")


async def _analyse(address, number, records, firsts):
    """As the page does, from an address of its own: a move every three seconds, and deeper values in between."""
    import httpx

    rng, transport = random.Random(number), httpx.AsyncHTTPTransport(local_address=f"127.0.0.{10 + number}")

    async def deepen(line):
        for round in range(6):
            began = time.perf_counter()
            found = (await web.post("/analysis/values", json=line | {"round": round})).raise_for_status().json()
            firsts.extend([1000 * (time.perf_counter() - began)] * (not round))
            if found["last"]:
                return

    async with httpx.AsyncClient(base_url=address, transport=transport, trust_env=False, timeout=60) as web:
        await asyncio.sleep(rng.uniform(0, 3))
        while True:
            line = {"game": "8", "moves": line_of(rng.choice(records), rng.randrange(45))}
            (await web.post("/analysis/look", json=line)).raise_for_status()
            (await web.get("/api/explorer", params=line)).raise_for_status()
            thinking = asyncio.create_task(deepen(line))
            try:
                await asyncio.sleep(3)
            finally:
                thinking.result() if thinking.done() else thinking.cancel()


async def _crowd(server, options, records):
    async def delays():
        await asyncio.sleep(5)
        gc.disable()  # this process's pauses would count as the server's
        tally.delays.clear()
        firsts.clear()
        await asyncio.sleep(options.seconds)
        gc.enable()
        found = sorted(tally.delays)
        return ", ".join(f"p{p} {1000 * found[len(found) * p // 100]:.1f} ms" for p in (50, 99))

    tally, firsts = Tally(), []
    players = await start_games(server, tally, 200, think=0.5)
    alone = await delays()
    people = [asyncio.create_task(_analyse(server.addresses["web"], n, records, firsts)) for n in range(20)]
    print(f"crowd: 200 games alone, {alone}; while 20 people analyse, {await delays()}")
    print(f"  their first values: {spread(firsts)}")
    for each in people:
        each.result() if each.done() else each.cancel()
    await asyncio.wait(people)
    hang_up(players)


def crowd(folder, options, records):
    subprocess.run([sys.executable, "-m", "plyhall", "import", options.wthor, "--data", folder], capture_output=True)
    with start_server(folder) as server:
        asyncio.run(_crowd(server, options, records))


if __name__ == "__main__":
    scenarios = {each.__name__: each for each in (importing, explorer, values, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wthor", type=Path, help="a folder of WTHOR's files")
    parser.add_argument("scenarios", nargs="*", default=list(scenarios), help="all by default")
    parser.add_argument("--sizes", type=int, nargs="+", default=[150_000, 1_500_000], help="of the explorer's archives")
    parser.add_argument("--keep", type=Path, help="a folder in which those are kept for another run")
    parser.add_argument("--seconds", type=float, default=15, help="how long each load is measured")
    options = parser.parse_args()
    games = list(read_records(options.wthor))
    gc.freeze()
    for name in options.scenarios:
        with tempfile.TemporaryDirectory() as temporary:
            (scenarios | {"fill": fill})[name](Path(temporary), options, games)
