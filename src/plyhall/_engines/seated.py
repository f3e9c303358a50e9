"""Outside engines as a server's own opponents. Each is a client of the line protocol, on a socket that has no port."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from plyhall._client import Client
from plyhall._client.client import greeted
from plyhall._engines.bridge.bridge import Bridge
from plyhall._engines.bridge.preferences import Preferences
from plyhall._engines.process_session import Patience
from plyhall._engines.spec import EngineSpec
from plyhall._engines.spec_reading import parse_spec
from plyhall._errors import PlyhallError
from plyhall._protocol import MAX_LINE, ProtocolError

_log = logging.getLogger(__name__)

PREFIX = "bot:"
"""No account's name can have a colon, so nobody can pass for a seated engine or be taken over by one."""
_AT_ONCE = 4
_PAUSE = 5.0
_FIRST_MOVE_SECONDS = 300  # its opponents are people, who may be slow to begin

Gateway = Callable[[], asyncio.BaseProtocol]
"""Makes the server's end of a connection."""
Tokens = Callable[[str], Awaitable[str]]
"""Gives a token that logs this name in, and revokes its earlier ones."""


def read_bots(texts: Sequence[str]) -> list[EngineSpec]:
    """The specs, each with the name that it plays under."""
    specs: dict[str, EngineSpec] = {}
    for spec in map(parse_spec, texts):
        if spec.clock:
            raise PlyhallError("on a server each offer sets the clock, so a bot has no clock=")
        name = PREFIX + (spec.name or spec.usual_name).removeprefix("builtin:")
        if name.casefold() in specs:
            raise PlyhallError("two bots are called {name}: put name=… before one of them", name=name)
        specs[name.casefold()] = replace(spec, name=name)
    return list(specs.values())


class _Seat(Bridge):
    def __init__(self, spec: EngineSpec, gateway: Gateway, tokens: Tokens) -> None:
        super().__init__(
            "", "", spec, Patience(), Preferences(at_once=_AT_ONCE, first_move_seconds=_FIRST_MOVE_SECONDS)
        )
        self._gateway, self._tokens = gateway, tokens
        self.is_seated = asyncio.Event()

    @asynccontextmanager
    async def _entered(self) -> AsyncIterator[Client]:
        self._token = await self._tokens(self._spec.name)
        ours, theirs = socket.socketpair()
        await asyncio.get_running_loop().connect_accepted_socket(self._gateway, theirs)
        async with greeted(*await asyncio.open_connection(sock=ours, limit=4 * MAX_LINE)) as client:
            await self._log_in(client)
            yield client

    async def keep(self) -> None:
        """For ever, unless it cannot be seated in the first place."""
        try:
            await self._try_engine(self._spec.name)
            while True:
                try:
                    async with self._entered() as client:
                        self.is_seated.set()
                        await self._stay(client)
                except (OSError, ProtocolError) as error:
                    if not self.is_seated.is_set():
                        raise
                    _log.info("%s has lost its seat: %s", self._spec.name, error)
                await asyncio.sleep(_PAUSE)
        except (OSError, PlyhallError) as error:
            raise PlyhallError("{name}: {error}", name=self._spec.name, error=error) from None
        finally:
            await self._close()


@asynccontextmanager
async def seated(specs: Sequence[EngineSpec], gateway: Gateway, tokens: Tokens) -> AsyncIterator[None]:
    """The engines take every offer made to them that they can play. Raises PlyhallError if one does not start."""
    tasks = []
    try:
        for spec in specs:
            seat = _Seat(spec, gateway, tokens)
            tasks += [keeping := asyncio.create_task(seat.keep()), ready := asyncio.create_task(seat.is_seated.wait())]
            await asyncio.wait([keeping, ready], return_when=asyncio.FIRST_COMPLETED)
            if keeping.done():
                keeping.result()
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
