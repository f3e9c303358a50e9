"""Whoever asked for a write that fails hears of it, and is not told that it worked."""

import sqlite3
import time
from contextlib import closing

import httpx
import pytest

from support import ggs
from support.command import plyhall
from support.databases import query
from support.server import Server, open_othello


@pytest.fixture
def broken(tmp_path):
    """A server whose store refuses new accounts, marks and tournaments once `broken.breaks()` is called."""
    server = Server(tmp_path / "server")

    def breaks(*events):
        with closing(sqlite3.connect(server.folder / "plyhall.db")) as other:
            for n, event in enumerate(
                events or [f"INSERT ON {t}" for t in ("accounts", "account_marks", "tournaments")]
            ):
                other.execute(f"CREATE TRIGGER no_{n} BEFORE {event} BEGIN SELECT RAISE(ABORT, 'no'); END")

    server.breaks = breaks
    yield server
    assert "could not be stored" in server.errors()
    (server.folder / "stderr").write_text("")
    server.stop()


def test_a_line_client_hears_in_place_of_the_answer_and_other_games_go_on(broken):
    black, white, match = broken.pair("8")
    broken.breaks()
    black.drain()
    black.send("ping before\nbot on\nping after")
    assert [line.split()[:2] for line in black.drain()] == [
        ["pong", "before"],
        ["error", "not-stored"],
        ["pong", "after"],
    ]
    assert broken.connect().ask("register ann secret", "error").startswith("error not-stored")
    assert broken.connect().ask("guest", "error").startswith("error not-stored")
    open_othello(black, white, match)


def test_a_page_and_the_shell_hear_too(broken):
    with httpx.Client(base_url=broken.addresses["web"], trust_env=False) as web:
        assert web.post("/register", data={"name": "ann", "password": "secret"}).status_code == 303
        broken.breaks()
        reply = web.post("/tournaments/new", data={"game": "8"})
        assert (reply.status_code, "failed to store" in reply.text) == (500, True)
    done = plyhall("admin", "mute", "ann", "--data", broken.folder)
    assert (done.returncode, done.stdout, "failed to store" in done.stderr) == (2, "", True)


def soon(check):
    for _ in range(200):
        if check():
            return True
        time.sleep(0.02)
    return False


def test_memory_is_put_back_to_what_the_store_has(broken):
    ann, bob = broken.enter(), broken.enter()
    id = ann.ask("tournament new swiss 8", "tournament").split()[1]
    broken.breaks(*(f"INSERT ON {table}" for table in ("account_marks", "offers", "tournament_entrants")))
    for command in ("bot on", "ask 8 link=1", f"join {id}"):
        assert bob.ask(command, "error").startswith("error not-stored")
    assert '"bot":false' in broken.get(f"/api/players/{bob.name}")[1]
    assert not [line for line in broken.enter(f"resume {bob.token}").drain() if line.startswith("offer")]
    assert soon(lambda: bob.name not in broken.get(f"/tournaments/{id}")[1])


def test_a_ggs_setting_that_is_not_stored_is_taken_back(broken):
    peer = ggs.enter(broken)
    peer.do("var kept 1")
    before = peer.do("var")
    broken.breaks("INSERT ON ggs_profiles")
    assert "failed to store" in " ".join(peer.do("var lost 2"))
    assert "kept" in " ".join(before) and peer.do("var") == before


def test_a_result_and_its_ratings_are_stored_together_or_at_the_next_start(broken):
    black, white, match = broken.pair("8 rated=1")
    open_othello(black, white, match)
    broken.breaks("INSERT ON rating_changes")
    black.send(f"resign {match}")
    white.expect("result")
    white.send("ratings")
    assert white.drain() == ["ok ratings"]
    broken.kill()
    query(broken.folder, None, "DROP TRIGGER no_0")
    broken.start()
    assert "wins=1" in broken.enter(f"resume {white.token}").ask("ratings", "rating ")


def test_a_move_that_can_never_be_stored_costs_only_its_match(broken):
    (black, white, match), other = broken.pair("8"), broken.pair("8")
    broken.breaks(f"INSERT ON entries WHEN NEW.match = {match}")
    black.drain()
    assert black.ask(f"move {match} 0 f5", "error").startswith("error not-stored")
    white.expect("error not-stored")
    assert not [line for line in black.heard + white.heard if line.startswith("moved")]
    open_othello(*other)


def test_a_missing_table_is_no_outage(broken):
    ann = broken.enter()
    query(broken.folder, None, "DROP TABLE account_marks")
    assert ann.ask("bot on", "error").startswith("error not-stored")
