"""Trouble round a real server process. Each fault lasts longer than the player to move has left."""

import glob
import os
import signal
import socket
import sqlite3
import time
from contextlib import closing

import psutil
import pytest

from support import needs
from support.databases import Relay, query
from support.server import fields

CLOCK = "clock=3s/move"
FAULT_SECONDS = 3.5


def two_games(server):
    """Black of one game, and of another, each with a running clock."""
    players = [server.enter() for _ in range(4)]
    for black, white in (players[:2], players[2:]):
        white.send(f"accept {black.ask(f'ask 8b {CLOCK} to={white.name}', 'offer').split()[1]}")
        black.board = black.expect("turn").split()[1]
    return players[0], players[2]


def is_silent(peer):
    peer.socket.settimeout(0)
    try:
        return not peer.socket.recv(1, socket.MSG_PEEK)
    except BlockingIOError:
        return True
    finally:
        peer.socket.settimeout(60)


def goes_on(thinker):
    thinker.send(f"move {thinker.board} 0 f5")
    return [line.split()[0] for line in thinker.drain() if not line.startswith("server")] == ["moved"]


def rides_out(server, mover, thinker, mend):
    assert mover.read() == thinker.read() == "server paused"
    assert server.get("/healthz")[0] == 503
    assert "plyhall_store_up 0.0" in server.get("/metrics")[1]
    time.sleep(FAULT_SECONDS)
    assert is_silent(mover)
    mend()
    assert [mover.read(), mover.read()] == ["server running", f"moved {mover.board} 0 F5"]
    assert goes_on(thinker)
    assert server.get("/healthz")[0] == 200
    assert "the clocks stop" in server.errors()


def test_a_full_disk_stops_acknowledgements_and_clocks(start):
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        needs.missing("a system that can limit another process's file size")
    server = start()
    process = psutil.Process(server.process.pid)
    mover, thinker = two_games(server)
    process.rlimit(psutil.RLIMIT_FSIZE, (8192, psutil.RLIM_INFINITY))
    mover.send(f"move {mover.board} 0 f5")
    rides_out(server, mover, thinker, lambda: process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2))


@pytest.mark.parametrize("commit_arrives", [False, True])
def test_a_lost_database_does_the_same_and_stores_the_move_once(postgres, start, commit_arrives):
    with closing(Relay(postgres)) as relay:
        server = start(db=relay.url)
        mover, thinker = two_games(server)
        if commit_arrives:
            relay.cut_after = b"F5"
        else:
            relay.cut()
        mover.send(f"move {mover.board} 0 f5")

        def mend():
            assert server.connect().ask(f"resume {mover.token}", "error").split()[1] == "unavailable"
            assert server.get("/", Cookie=f"plyhall-session={mover.token}", Accept="text/html")[0] == 503
            assert len(query(None, postgres, "SELECT * FROM entries")) == commit_arrives
            relay.is_up = True

        rides_out(server, mover, thinker, mend)
        assert len(query(None, postgres, "SELECT * FROM entries")) == 2
        assert server.enter(f"resume {mover.token}").name == mover.name
        server.stop()


def test_a_server_whose_store_was_taken_meanwhile_stops(postgres, start):
    with closing(Relay(postgres)) as relay:
        first = start(db=relay.url)
        relay.cut()
        assert start(db=postgres, folder="second").stop() == 0
        relay.is_up = True
        assert first.process.wait(60) == 2
        assert "has changed under this server" in first.errors()


def test_a_slow_disk_costs_nobody_a_game(start):
    server = start()
    mover, thinker = two_games(server)
    with closing(sqlite3.connect(server.folder / "plyhall.db")) as other:
        other.execute("BEGIN IMMEDIATE")  # the server's commit has to wait
        mover.send(f"move {mover.board} 0 f5")
        time.sleep(FAULT_SECONDS)
        assert is_silent(mover)
    assert mover.expect("moved")
    assert goes_on(thinker)


def test_a_stalled_process_costs_nobody_a_game(start):
    server = start()
    _, thinker = two_games(server)
    process = psutil.Process(server.process.pid)
    process.suspend()
    time.sleep(FAULT_SECONDS)
    process.resume()
    assert goes_on(thinker)


def test_a_jump_of_the_system_clock_costs_nobody_a_game(start, tmp_path):
    library = next(iter(glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")), None) or needs.missing("libfaketime")
    offset = tmp_path / "offset"
    offset.write_text("+0")
    faked = {"FAKETIME_TIMESTAMP_FILE": str(offset), "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    server = start(env={**os.environ, **faked, "LD_PRELOAD": library, "FAKETIME_FORCE_MONOTONIC_FIX": "0"})
    black, white, id = server.pair("8b clock=10m")
    for ply, (player, jump, move) in enumerate([(black, "+400d", "f5"), (white, "-400d", "d6")]):
        (tmp_path / "next").write_text(jump)
        (tmp_path / "next").replace(offset)
        player.ask(f"move {id}.0 {ply} {move}", f"moved {id}.0 {ply}")
    assert all(500_000 < int(left) <= 600_000 for left in fields(black.expect(f"turn {id}.0 2"))["clocks"].split(","))
    black.ask(f"resign {id}.0", "result")
    ((took,),) = query(server.folder, None, "SELECT ended - started FROM matches")
    assert took < -399 * 86_400, "the server did not see the jump"


def test_running_out_of_file_descriptors_costs_nobody_a_game(start):
    resource = pytest.importorskip("resource")
    server = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (160, 160)))
    black, white, id = server.pair("8b")
    crowd = [server.connect() for _ in range(200)]
    assert crowd[-1].read() == "error limit the limit is 60 connections to this server"
    black.ask(f"move {id}.0 0 f5", "moved")
    # Now truly none are left, not even the spare ones.
    psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE, (20, 160))
    with socket.create_connection(("127.0.0.1", server.ports["line"])):
        white.ask(f"move {id}.0 1 d6", f"moved {id}.0 1")
        assert crowd[0].ask(f"resume {black.token}", "turn").startswith(f"turn {id}.0 2")
    psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE, (160, 160))


def test_sigterm_drains_and_keeps_the_time_used(start):
    server = start()
    black, white, id = server.pair("8b clock=10m")
    black.ask(f"move {id}.0 0 f5", "moved")
    white.expect("turn")
    time.sleep(0.5)
    white.drain()
    children = psutil.Process(server.process.pid).children(recursive=True)
    server.process.send_signal(signal.SIGTERM)
    assert white.read() == "server stopping"
    assert server.stop() == 0
    assert psutil.wait_procs(children, 30)[1] == []
    server.start()
    assert 500_000 < int(fields(server.enter(f"resume {white.token}").expect("turn"))["clocks"].split(",")[1]) < 599_900


def test_a_match_that_does_not_replay_is_set_aside(db, start):
    server = start(db=db)
    games = [server.pair("8b") for _ in range(2)]
    for black, _, id in games:
        black.ask(f"move {id}.0 0 f5", "moved")
    (_, _, spoilt), (_, white, whole) = games
    server.stop()
    query(server.folder, db, f"UPDATE entries SET line = 'move 0 0 1 A1' WHERE match = {spoilt} AND number = 0")
    server.start()
    assert f"match {spoilt} does not replay" in server.errors()
    assert f'"set_aside":[{spoilt}]' in server.get("/healthz")[1]
    white = server.enter(f"resume {white.token}")
    assert white.ask(f"move {whole}.0 1 d6", f"moved {whole}.0 1")
    assert "set aside" in white.ask(f"watch {spoilt}", "error")
    assert query(server.folder, db, f"SELECT line FROM entries WHERE match = {spoilt} AND number = 0")
