"""The short ways that a usual move takes give what the general ones do."""

from random import Random

import pytest

from plyhall import parse_game
from plyhall._gateways.line.server import LineServer
from plyhall._gateways.stream import Inbox, StreamConnection
from plyhall._hall.hall import open_hall
from plyhall._protocol.rendering import render, render_move
from plyhall._referee import Match, Setup, parse_clock
from plyhall._referee.events import Played, seen_by
from plyhall._referee.log import parse_entry
from plyhall._rules import IllegalMove, Position


@pytest.mark.parametrize("name", ["6", "88a", "kropki:6:russian", "free:4x4:players=3"])
@pytest.mark.parametrize("clock", ["1m+1s", "0:02//0:30", "0:03,4/0:01,N2/0:03,N3"])
def test_a_usual_move_is_ruled_and_written_as_its_replay_is(name, clock):
    game, rng, usual = parse_game(name), Random(3), 0
    players = "abc"[: len(game.seats)]
    setup = Setup.draw(game, players, [parse_clock(clock)] * len(players), rng)
    match, replayed = Match(setup), Match(setup)
    board = match.boards[0]
    while not match.result and len(board.plies) < 60:
        move = rng.choice(board.position.legal_moves())
        news = match.take_move(board.mover, 0, len(board.plies), move, 0, rng.randrange(500))
        events = replayed._enter(parse_entry(match.log[-1]), 0)
        if isinstance(news, Played):
            usual += 1
            for viewer in (None, *range(len(players))):
                assert render_move(7, news, viewer) == render(7, setup, seen_by(viewer, events), ())
            news = news.events()
        assert news == events
    assert usual > 10


@pytest.mark.parametrize("name", ["4", "6", "88"])
def test_a_lone_cell_is_ruled_as_any_othello_move_is(name):
    def ruling(play, move):
        try:
            return str(play(position, move))
        except IllegalMove as error:
            return error.name

    position, rng = parse_game(name).start(), Random(1)
    board = position.game.board
    while True:
        assert position.can_place == bool(board.placements(position.own, position.other))
        for move in board.moves.values():
            assert ruling(type(position).play, move) == ruling(Position.play, move)
        if position.outcome:
            break
        position = position.play(rng.choice(position.legal_moves()))


class Socket:
    """A transport that keeps each write."""

    def __init__(self, gateway, inbox):
        self.writes, self.is_closed, self.on_write = [], False, lambda: None
        self.connection = StreamConnection(gateway, inbox)
        self.connection.connection_made(self)

    def write(self, data):
        if data:
            self.writes.append(data.decode())
            self.on_write()

    def is_closing(self):
        return self.is_closed

    def close(self):
        self.is_closed = True

    def __getattr__(self, name):
        return lambda *_: None


async def test_a_commit_is_one_write_and_the_clock_starts_after_it(tmp_path):
    async with open_hall(tmp_path) as hall:
        inbox, names = Inbox(), []
        black, white = sockets = [Socket(LineServer(hall), inbox) for _ in range(2)]
        for socket in sockets:
            account = await hall.accounts.new_guest()
            socket.connection._session.log_in(account, "token")
            names.append(account.name)
        setup = Setup(parse_game("8").start(), tuple(names), (parse_clock("1m"),) * 2, (0, 1))
        tables = [hall.tables.open(setup, False) for _ in range(3)]
        await hall.store.settled()
        white.writes.clear()
        running = []
        white.on_write = lambda: running.extend(table.match.boards[0].timers[1].running for table in tables)
        # What came just before the client closed its side is still carried out, and answered.
        black.connection.data_received("".join(f"move {table.id}.0 0 f5\n" for table in tables).encode())
        black.connection.eof_received()
        assert not white.writes
        await hall.store.settled()
        assert [text.count("turn ") for text in white.writes] == [3]
        assert (black.writes[-1].count("moved "), black.is_closed) == (3, True)
        assert running == [False] * 3
        assert all(table.match.boards[0].timers[1].running for table in tables)
