"""Eight bots play a rated synchro Swiss, and the server is killed in the middle of a round."""

import os
import signal
import subprocess
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from random import Random

import pytest

from plyhall._stats.glicko import Rating, after_match, graded
from support.command import PLYHALL
from support.databases import new_postgres
from support.server import Peer, Server, fields
from support.tournaments import create, listing, order, pairings, standings

ROUNDS = 3


class Bot(threading.Thread):
    """Plays at random, and comes back after a break. It stalls in the second round until `go_on` is set."""

    def __init__(self, server, go_on):
        super().__init__(daemon=True)
        self.first = server.enter(options="legal=on")
        self.port, self.go_on, self.stalled = server.ports["line"], go_on, threading.Event()
        self.rng, self.matches, self.is_done = Random(self.first.name), set(), False

    def run(self):
        peer = self.first
        while not self.is_done:
            with suppress(OSError):
                if peer is None:
                    peer = Peer(self.port)
                    peer.send(f"option legal=on\nresume {self.first.token}")
                while True:
                    self.answer(peer, *peer.read().split())
            if peer:
                peer.close()
            peer = None
            time.sleep(0.2)

    def answer(self, peer, verb, *words):
        if verb == "legal":
            board, ply, *moves = words
            self.matches.add(board.partition(".")[0])
            if len(self.matches) == 2 and int(ply) >= 10 and not self.go_on.is_set():
                self.stalled.set()
            else:
                peer.send(f"move {board} {ply} {self.rng.choice(moves)}")


@pytest.fixture(params=["sqlite", "postgres"])
def doomed_server(request, tmp_path):
    with ExitStack() as stack:
        arguments = ["--db", stack.enter_context(new_postgres())] if request.param == "postgres" else []
        server = Server(tmp_path / "server", *arguments)
        yield server
        server.stop()


def test_standings_and_ratings_are_those_of_the_games_played(doomed_server, request):
    server, go_on = doomed_server, threading.Event()
    boss, owner = server.enter(), server.enter()
    bots = [Bot(server, go_on) for _ in range(7)]
    id = create(boss, f"swiss s8r18 rated=1 rounds={ROUNDS} rest=0 clock=10m", [bot.first for bot in bots])
    token = fields(owner.ask("token new bridge", "token "))["token"]
    owner.close()
    command = ["connect", f"127.0.0.1:{server.ports['line']}", "--engine", "builtin:random", "--tournament", id]
    bridge = subprocess.Popen([*PLYHALL, *command], env=os.environ | {"PLYHALL_TOKEN": token}, stderr=subprocess.PIPE)

    def stop_bots():
        for bot in bots:
            bot.is_done = True
        bridge.send_signal(signal.SIGINT)
        bridge.communicate(timeout=30)

    request.addfinalizer(stop_bots)
    assert b"Logged in" in bridge.stderr.readline()
    for bot in bots:
        bot.start()
    assert order(boss, f"start {id}")["players"] == "8"
    assert all(bot.stalled.wait(120) for bot in bots)
    before = pairings(boss, id)
    assert ["result" in each for each in before.values()] == [True] * 4 + [False] * 4

    server.kill()
    go_on.set()
    server.start()
    boss = server.enter(f"resume {boss.token}")
    while order(boss, f"show {id}")["state"] != "finished":
        time.sleep(0.2)

    games = pairings(boss, id)
    assert [int(each["match"]) for each in games.values()] == list(range(1, 4 * ROUNDS + 1))
    assert all(before[number].items() <= games[number].items() for number in before)
    assert len({frozenset(each["players"].split(",")) for each in games.values()}) == len(games)
    points, margins, ratings = Counter(), Counter(), {}
    for game in games.values():
        boss.drain()
        start = len(boss.heard)
        result = fields(boss.ask(f"watch {game['match']}", "result"))
        assert [fields(line)["reason"] for line in boss.heard[start:] if line.startswith("end")] == ["played"] * 2
        (a, b), margin = result["players"].split(","), float(result["margins"].split(",")[0])
        old = {name: ratings.get(name, Rating()) for name in (a, b)}
        for name, other, own in ((a, b, margin), (b, a, -margin)):
            points[name] += (own > 0) + (own == 0) / 2
            margins[name] += own
            ratings[name] = after_match(old[name], old[other], graded(own))
    table = standings(boss, id)
    assert {name: (float(row["points"]), float(row["margin"])) for name, row in table.items()} == {
        name: (points[name], margins[name]) for name in ratings
    }
    assert [points[name] for name in table] == sorted(points.values(), reverse=True)
    top = {line.split()[1]: fields(line) for line in listing(boss, "top 8r", "rating")}
    assert top.keys() == ratings.keys() and owner.name in top
    for name, row in top.items():
        # The seconds between the games age the deviations a little.
        assert (float(row["rating"]), float(row["deviation"])) == pytest.approx(ratings[name], abs=0.2)
        assert sum(int(row[key]) for key in ("wins", "draws", "losses")) == ROUNDS
    for page in ("ratings", f"players/{owner.name}/ratings", "tournaments", f"tournaments/{id}"):
        status, text = server.get(page)
        assert status == 200 and (owner.name in text or next(iter(table)) in text)
