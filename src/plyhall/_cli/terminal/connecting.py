"""Where a terminal game is played: on a server, or in a hall of its own that nobody else can reach."""

import asyncio
import socket
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import NamedTuple

from plyhall._cli.terminal.game import TerminalGame
from plyhall._client import Client, connect
from plyhall._client.client import greeted
from plyhall._errors import PlyhallError
from plyhall._gateways.line.server import LineServer
from plyhall._gateways.stream import StreamConnection
from plyhall._hall.hall import open_hall
from plyhall._hall.table import Table
from plyhall._protocol import MAX_LINE, format_line
from plyhall._records.formats import extension_of, format_by_extension, format_names, write_boards
from plyhall._records.model import Record, records_of
from plyhall._records.pasted import read_position
from plyhall._referee import UNTIMED
from plyhall._rules import Game, definition_to_word


class GameRequest(NamedTuple):
    game: Game
    opponent: str | None
    clock: str | None
    position: str | None
    rated: bool
    seat: str | None = None

    async def ask(self, client: Client) -> None:
        await client._request(
            format_line(
                "ask",
                self.game.name,
                clock=self.clock,
                to=self.opponent,
                rated=int(self.rated),
                seat=self.seat,
                # Read here, so that a FEN may be given with its spaces.
                position=self.position and read_position(self.position, self.game),
                definition=definition_to_word(self.game.definition) or None,
            )
        )


class Login(NamedTuple):
    name: str
    password: str
    is_new: bool


async def play_on_server(
    address: str, login: Login | None, request: GameRequest | None, insecure: bool, match: int | None = None
) -> None:
    try:
        async with connect(address, insecure=insecure) as client:
            if login:
                await (client.register if login.is_new else client.login)(login.name, login.password)
            else:
                await client.guest()
                print(f"You are {client.name}.")
            terminal = TerminalGame(client, is_new=request is not None)
            await terminal.greet(match)
            if request:
                await request.ask(client)
            await terminal.run()
    except OSError as error:
        raise PlyhallError("no connection to {address}: {error}", address=address, error=error) from None


def _format_of(file: Path) -> str:
    if format := format_by_extension(file.suffix[1:]):
        return format
    raise PlyhallError(
        "--save needs a file that ends in one of .{choices}", choices=", .".join(map(extension_of, format_names()))
    )


def _check_destination(file: Path, game: Game) -> None:
    """Refuse now what could not be saved afterwards."""
    write_boards([Record(game.start())], _format_of(file))
    if file.exists() or not file.parent.is_dir():
        raise PlyhallError("--save needs a new file in a folder that exists, which {file} is not", file=file)


async def play_locally(request: GameRequest, save: Path | None, seed: int | None) -> None:
    if save:
        _check_destination(save, request.game)
    if len(request.game.seats) != 2 + str(request.opponent).count(","):
        raise PlyhallError("this game needs {count} different names in --opponent", count=len(request.game.seats) - 1)
    with tempfile.TemporaryDirectory() as folder:
        async with open_hall(Path(folder), Random(seed)) as hall:
            tables: list[Table] = []
            hall.tables.on_start.append(tables.append)
            ours, theirs = socket.socketpair()
            await asyncio.get_running_loop().connect_accepted_socket(lambda: StreamConnection(LineServer(hall)), theirs)
            try:
                async with greeted(*await asyncio.open_connection(sock=ours, limit=4 * MAX_LINE)) as client:
                    await client.register("you", "local")
                    await request._replace(clock=request.clock or str(UNTIMED)).ask(client)
                    await TerminalGame(client).run()
            finally:
                if save and tables:
                    save.write_text(write_boards(records_of(tables[0].match), _format_of(save)), "utf-8")
                    print(f"Saved in {save}", file=sys.stderr)
