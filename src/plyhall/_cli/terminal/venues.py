"""Where a terminal game is played: on a server, or in a hall of its own that nobody else can reach."""

import asyncio
import socket
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import NamedTuple

from plyhall._cli.terminal.sitting import Sitting
from plyhall._client import Client, connect
from plyhall._client.client import greeted
from plyhall._errors import PlyhallError
from plyhall._games import Game, definition_to_word
from plyhall._gateways.line.session import LineSession
from plyhall._gateways.stream import StreamConnection
from plyhall._hall.hall import open_hall
from plyhall._hall.table import Table
from plyhall._protocol import MAX_LINE, format_line
from plyhall._records.formats import WRITERS
from plyhall._records.model import Record, records_of
from plyhall._referee import UNTIMED


class Wish(NamedTuple):
    game: Game
    opponent: str | None
    clock: str | None
    position: str | None
    rated: bool

    async def ask(self, client: Client) -> None:
        await client._request(
            format_line(
                "ask",
                self.game.name,
                clock=self.clock,
                to=self.opponent,
                rated=int(self.rated),
                # Read here, so that a FEN may be given with its spaces.
                position=self.position and self.game.position(self.position),
                definition=definition_to_word(self.game.definition) or None,
            )
        )


class Login(NamedTuple):
    name: str
    password: str
    is_new: bool


async def play_on_server(address: str, login: Login | None, wish: Wish | None, insecure: bool) -> None:
    try:
        async with connect(address, insecure=insecure) as client:
            if login:
                await (client.register if login.is_new else client.login)(login.name, login.password)
            else:
                await client.guest()
                print(f"You are {client.name}.")
            if wish and any(line.verb == "start" for line in client._unread):
                print("You have an unfinished game, so that comes first.", file=sys.stderr)
            elif wish:
                await wish.ask(client)
            await Sitting(client).run()
    except OSError as error:
        raise PlyhallError(f"no connection to {address}: {error}") from None


def _check_destination(file: Path, game: Game) -> None:
    """Refuse now what could not be saved afterwards."""
    if file.suffix[1:].lower() not in WRITERS:
        raise PlyhallError(f"--save needs a file that ends in one of .{', .'.join(WRITERS)}")
    WRITERS[file.suffix[1:].lower()]([Record(game.start())])
    if file.exists() or not file.parent.is_dir():
        raise PlyhallError(f"--save needs a new file in a folder that exists, which {file} is not")


async def play_locally(wish: Wish, save: Path | None, seed: int | None) -> None:
    if save:
        _check_destination(save, wish.game)
    if len(wish.game.seats) != 2 + str(wish.opponent).count(","):
        raise PlyhallError(f"this game needs {len(wish.game.seats) - 1} different names in --opponent")
    with tempfile.TemporaryDirectory() as folder:
        async with open_hall(Path(folder), Random(seed)) as hall:
            tables: list[Table] = []
            hall.tables.on_start.append(tables.append)
            ours, theirs = socket.socketpair()
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: StreamConnection(hall, LineSession), theirs
            )
            try:
                async with greeted(*await asyncio.open_connection(sock=ours, limit=4 * MAX_LINE)) as client:
                    await client.register("you", "local")
                    await wish._replace(clock=wish.clock or str(UNTIMED)).ask(client)
                    await Sitting(client).run()
            finally:
                if save and tables:
                    save.write_text(WRITERS[save.suffix[1:].lower()](records_of(tables[0].match)), "utf-8")
                    print(f"Saved in {save}", file=sys.stderr)
