import asyncio
import socket
from contextlib import asynccontextmanager
from functools import partial

import pytest

from plyhall._client.client import greeted
from plyhall._engines.seated import read_bots, seated
from plyhall._errors import PlyhallError
from plyhall._gateways.line.server import LineServer
from plyhall._gateways.stream import StreamConnection
from plyhall._hall.hall import open_hall
from support.arena import fake


@asynccontextmanager
async def hall_with(folder, spec):
    async with open_hall(folder) as hall:
        gateway = partial(StreamConnection, LineServer(hall))

        async def token_for(name):
            token = hall.accounts.tokens.issue(name, "seat")
            await hall.store.settled()
            return token

        async with seated(read_bots([spec]), gateway, token_for):
            yield gateway


async def test_a_guest_plays_a_seated_engine(tmp_path):
    async with hall_with(tmp_path, fake("good", "name=first")) as gateway:
        ours, theirs = socket.socketpair()
        await asyncio.get_running_loop().connect_accepted_socket(gateway, theirs)
        async with greeted(*await asyncio.open_connection(sock=ours)) as client:
            await client.guest()
            await client.ask("4b", to="bot:first", clock="5m")
            async for turn in client.turns(matches=1):
                await client.move(turn, turn.position.legal_moves()[0])
    assert client.results[0].players[1] == "bot:first" and turn.ply > 4


async def test_an_engine_that_does_not_start_stops_the_server(tmp_path):
    with pytest.raises(PlyhallError, match="bot:dead: the engine exited"):
        async with hall_with(tmp_path, fake("dead", "name=dead")):
            pass


def test_two_bots_need_two_names():
    with pytest.raises(PlyhallError, match="two bots are called bot:stockfish"):
        read_bots(["uci:stockfish", "depth=3 uci:stockfish"])
