"""Whoever asked for a write that fails hears of it, and is not told that it worked."""

import sqlite3
from contextlib import closing

import httpx
import pytest

from support.command import plyhall
from support.server import Server, open_othello


@pytest.fixture
def broken(tmp_path):
    """A server whose store refuses new accounts, marks and tournaments once `broken.breaks()` is called."""
    server = Server(tmp_path / "server")

    def breaks():
        with closing(sqlite3.connect(server.folder / "plyhall.db")) as other:
            for table in ("accounts", "account_marks", "tournaments"):
                other.execute(
                    f"CREATE TRIGGER no_{table} BEFORE INSERT ON {table} BEGIN SELECT RAISE(ABORT, 'no'); END"
                )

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
