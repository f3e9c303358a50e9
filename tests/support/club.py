"""A hall in this process, whose date the test sets, and people at a server's pages."""

import re
from contextlib import contextmanager
from html import unescape

import httpx

from plyhall import parse_game, parse_move
from plyhall._hall.timekeeping import Timekeeper
from plyhall._referee import UNTIMED, Setup


class Calendar(Timekeeper):
    date = 1_800_000_000.0

    def wall(self):
        return self.date


def begin(hall, black, white, game="8", said=""):
    """A rated match in which both have moved."""
    start = parse_game(game).start()
    table = hall.tables.open(Setup(start, (black, white), (UNTIMED,) * 2, (0, 1)), True)
    for player in (0, 1):
        move = table.match.boards[0].position.legal_moves()[0]
        table.move(player, 0, player, parse_move(f"{move}'{said}'") if said else move)
    return table


def play(hall, black, white, loser=1, **options):
    table = begin(hall, black, white, **options)
    table.resign(loser)
    return table.id


@contextmanager
def visitor(server, name=None, path="/register"):
    with httpx.Client(base_url=server.addresses["web"], trust_env=False, timeout=60) as web:
        if name:
            assert web.post(path, data={"name": name, "password": "secret"}).status_code == 303
        yield web


def founder(server, name="boss"):
    return visitor(server, name, httpx.URL(server.addresses["admin"]).path)


def words(reply):
    """What a page says."""
    return " ".join(unescape(re.sub("<[^>]*>", " ", reply.text)).split())
