"""A connection to a server."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from decimal import Decimal
from itertools import count

from plyhall._addresses import is_loopback
from plyhall._errors import PlyhallError, quoted
from plyhall._notation import Move, parse_move
from plyhall._numbers import signed
from plyhall._protocol import HELLO, MAX_LINE, ProtocolError, format_line, parse_line
from plyhall._protocol.boards import Boards, Result, Turn
from plyhall._protocol.lines import as_text
from plyhall._protocol.messages import Error, Message, Offer, Refused, Welcome, read_message
from plyhall._rules import IllegalMove

DEFAULT_PORT = 5100
_WITH_SECRETS = ("register", "login", "resume", "password", "token", "admin")


class Client:
    """Made by `connect`. Use it from one task at a time."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, takes_secrets: bool) -> None:
        self.name = ""
        """Who is logged in."""
        self.token = ""
        """What `resume` takes to come back as the same player."""
        self.results: list[Result] = []
        """The matches that have ended so far."""
        self._takes_secrets = takes_secrets
        self._reader = reader
        self._writer = writer
        self._unread: deque[Message] = deque()
        self._boards = Boards()
        self._pings = count()

    async def send(self, line: str) -> None:
        """Send any one line of the protocol."""
        if as_text(line) != line.replace("\t", " "):
            raise ProtocolError("syntax", "a line cannot hold a line break or a control character")
        if not self._takes_secrets and parse_line(line).verb in _WITH_SECRETS:
            raise PlyhallError(
                "a password or a token would cross the network in the clear: "
                "use tls://HOST:PORT, or on a network that you trust --insecure (in Python, insecure=True)"
            )
        self._writer.write(line.encode() + b"\n")
        await self._writer.drain()

    async def _read(self) -> Message:
        data = await self._reader.readline()
        if not data.endswith(b"\n"):
            raise ConnectionError("the server closed the connection")
        return read_message(parse_line(data.decode(errors="replace")))

    async def _next(self) -> tuple[Message, Turn | Result | None]:
        message = self._unread.popleft() if self._unread else await self._read()
        news = self._boards.follow(message, self.name)
        if isinstance(news, Result):
            self.results.append(news)
        return message, news

    async def _request(self, line: str) -> list[Message]:
        """Send a command, and return what came before its answer was complete. Raises ProtocolError."""
        # Answers come in order, so an error between the two pongs belongs to this command.
        marks = [f"{next(self._pings)}" for _ in range(2)]
        for each in (f"ping {marks[0]}", line, f"ping {marks[1]}"):
            await self.send(each)
        while (reply := await self._read()).line != ("pong", marks[0]):
            self._unread.append(reply)
        replies = []
        while (reply := await self._read()).line != ("pong", marks[1]):
            replies.append(reply)
        self._unread += (reply for reply in replies if not isinstance(reply, Error))
        if error := next((reply for reply in replies if isinstance(reply, Error)), None):
            raise ProtocolError(error.code, error.text)
        return replies

    async def _enter(self, line: str) -> None:
        welcome = next(reply for reply in await self._request(line) if isinstance(reply, Welcome))
        self.name, self.token = welcome.name, welcome.fields["token"]

    async def register(self, name: str, password: str) -> None:
        await self._enter(f"{format_line('register', name)} {password}")

    async def login(self, name: str, password: str) -> None:
        await self._enter(f"{format_line('login', name)} {password}")

    async def guest(self) -> None:
        await self._enter("guest")

    async def resume(self, token: str) -> None:
        await self._enter(format_line("resume", token))

    async def ask(
        self,
        game: str,
        *,
        clock: str | None = None,
        to: str | None = None,
        rated: bool = False,
        position: str | None = None,
    ) -> None:
        """Offer a game to one player, or to anyone."""
        await self._request(format_line("ask", game, clock=clock, to=to, rated=int(rated), position=position))

    async def move(self, turn: Turn, move: Move | str, *, bid: float | Decimal = 0) -> None:
        """Answer a turn. `bid` is added when the turn needs one. Raises IllegalMove without sending."""
        move = parse_move(move) if isinstance(move, str) else move
        if turn.position.game.has_rules or not move.is_refused:  # or else it is an objection
            turn.position.play(move)
        if turn.bidding and move.number("Bid") is None:
            move = move.with_messages("Bid" + signed(Decimal(f"{bid:.2f}")))
        await self.send(f"move {turn.board} {turn.ply} {move}")

    async def turns(self, *, matches: int | None = None, accept: bool = False) -> AsyncIterator[Turn]:
        """Your turns, until `matches` more have ended. With `accept`, take up every offer made to you by name."""
        enough = None if matches is None else len(self.results) + matches
        while len(self.results) != enough:
            message, news = await self._next()
            if isinstance(news, Turn):
                yield news
            elif isinstance(message, Offer) and accept and self.name in message.invited:
                await self.send(f"accept {message.id}")
            elif isinstance(message, Refused) and not message.came_too_late:
                raise IllegalMove(message.reason, "the server answered: {line}", line=message.line)


def _split_address(address: str) -> tuple[str, int]:
    host, colon, port = address.rpartition(":")
    if not colon or address.endswith("]"):
        host, port = address, str(DEFAULT_PORT)
    if not (host and port.isascii() and port.isdigit() and len(port) <= 5 and int(port) < 65_536):
        raise PlyhallError(
            "a server's address is HOST, HOST:PORT or tls://HOST:PORT, not {address}", address=quoted(address)
        )
    return host.strip("[]"), int(port)


@asynccontextmanager
async def greeted(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, takes_secrets: bool = True
) -> AsyncIterator[Client]:
    """A client on an open stream, which is closed afterwards."""
    try:
        client = Client(reader, writer, takes_secrets)
        try:
            async with asyncio.timeout(10):
                greeting = str((await client._read()).line)
        except (TimeoutError, ProtocolError):
            greeting = ""
        if greeting.split()[:3] != HELLO.split():
            raise ConnectionError("that is not the line port of a Plyhall server")
        yield client
    finally:
        writer.close()
        with suppress(OSError):
            await writer.wait_closed()


@asynccontextmanager
async def connect(address: str = f"127.0.0.1:{DEFAULT_PORT}", *, insecure: bool = False) -> AsyncIterator[Client]:
    """Connect to a line port, by TLS after `tls://`. Raises OSError, as does any call once the connection is lost.

    Without TLS, passwords and tokens go only to this machine, unless `insecure` is set.
    """
    place = address.removeprefix("tls://")
    is_tls = place != address
    reader, writer = await asyncio.open_connection(*_split_address(place), ssl=is_tls or None, limit=4 * MAX_LINE)
    is_private = is_tls or is_loopback(writer.get_extra_info("peername")[0])
    async with greeted(reader, writer, is_private or insecure) as client:
        yield client
