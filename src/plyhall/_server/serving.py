"""Puts the gateways on their ports, until a signal comes."""

import asyncio
import errno
import gc
import logging
import socket
import ssl
import sys
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from plyhall import _platform
from plyhall._engines.seated import seated
from plyhall._engines.spec import EngineSpec
from plyhall._errors import PlyhallError, quoted
from plyhall._gateways.ggs.server import GgsServer
from plyhall._gateways.line.server import LineServer
from plyhall._gateways.stream import Inbox, StreamConnection
from plyhall._hall.hall import Hall, open_hall
from plyhall._hall.limits import Limits
from plyhall._hall.smtp import Smtp
from plyhall._hall.store import StoreError
from plyhall._hall.store.database import StoreAway, StoreInUse
from plyhall._hall.upkeep import ServerState
from plyhall._server.http import WebServer

_log = logging.getLogger(__name__)

HTTP_PORT, LINE_PORT, GGS_PORT = 8000, 5100, 5000
_STANDBY_SECONDS = 0.5
_BACKLOG = 4096
# Kept from connections, for the store, the workers, pages and refusals.
_SPARE_FILES = 100


@dataclass(frozen=True)
class Settings:
    data: Path
    db: str | None
    host: str
    ggs_host: str
    http_port: int | None  # None is the usual one, if that is free
    line_port: int | None
    ggs_port: int | None
    limits: Limits
    tls: ssl.SSLContext | None
    proxies: str
    standby: bool = False
    smtp: Smtp | None = None


def load_tls(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key)
    except OSError as error:
        raise PlyhallError(
            "cannot load the TLS certificate {certificate} and its key: {reason}",
            certificate=certificate,
            reason=error.strerror,
        ) from None
    return context


def _listen(host: str, port: int | None, usual: int, flag: str) -> socket.socket:
    """If nobody has chosen the port and another program has it, as AirPlay has 5000 on macOS, a free one is taken."""
    chosen = usual if port is None else port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, chosen), family=family, backlog=_BACKLOG)
    except OSError as error:
        if port is None and error.errno in (errno.EADDRINUSE, errno.EACCES):
            _log.warning("port %d is taken, so a free one is used instead: choose one with %s", usual, flag)
            return _listen(host, 0, usual, flag)
        raise PlyhallError(
            "cannot listen on {host} port {port}: {reason}", host=host, port=chosen, reason=error.strerror
        ) from None
    except (TypeError, ValueError):
        raise PlyhallError("{host} is not an address to listen on", host=quoted(host)) from None


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _tune_interpreter() -> None:
    # The writer's thread needs the GIL several times for each statement, and every move waits for it.
    sys.setswitchinterval(0.0001)
    # A full collection stops every game for as long as it takes to walk them all, so make those rare.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 2, 5000)


async def _drain(hall: Hall) -> None:
    """Stop the clocks, let out all that has been taken in, and say goodbye."""
    hall.tables.suspend()
    if not hall.store.trouble:
        await asyncio.wait([asyncio.create_task(hall.store.settled(patiently=True))], timeout=5)
    hall.presence.interrupt(ServerState("stopping"))
    hall.connections.close_all()


async def _take_store(
    settings: Settings, stack: AsyncExitStack, stopping: asyncio.Event, say: Callable[[str], None]
) -> Hall | None:
    """A standby waits until the store's server has gone. None if it is told to stop first."""
    has_waited = False
    while not stopping.is_set():
        try:
            return await stack.enter_async_context(open_hall(settings.data, url=settings.db, limits=settings.limits))
        except StoreError as error:
            # Once it has seen the store, a standby also sits out the database's own outages.
            if not (
                settings.standby and (isinstance(error, StoreInUse) or (has_waited and isinstance(error, StoreAway)))
            ):
                raise
            if not has_waited:
                say(f"standby  {error}")
            has_waited = True
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), _STANDBY_SECONDS)
    return None


async def _bots_token(hall: Hall, name: str) -> str:
    hall.accounts.tokens.revoke_all(name)
    token = hall.accounts.tokens.issue(name, "seat")
    await hall.store.settled(patiently=True)
    return token


async def serve(settings: Settings, say: Callable[[str], None], bots: Sequence[EngineSpec] = ()) -> None:
    settings.limits.lower("connections", _platform.raise_file_limit() - _SPARE_FILES)
    stopping = asyncio.Event()
    _platform.on_shutdown(stopping.set)
    async with AsyncExitStack() as holding:
        if (hall := await _take_store(settings, holding, stopping, say)) is None:
            return
        hall.reminders.smtp = settings.smtp
        hall.store.on_trouble.append(lambda: stopping.set() if hall.store.trouble == "lost" else None)
        lines = LineServer(hall)
        await holding.enter_async_context(seated(bots, partial(StreamConnection, lines), partial(_bots_token, hall)))
        with ExitStack() as stack:
            http = stack.enter_context(_listen(settings.host, settings.http_port, HTTP_PORT, "--http-port"))
            line = stack.enter_context(_listen(settings.host, settings.line_port, LINE_PORT, "--line-port"))
            ggs = stack.enter_context(_listen(settings.ggs_host, settings.ggs_port, GGS_PORT, "--ggs-port"))
            secure = "s" * bool(settings.tls)
            addresses = [
                f"data  {hall.store.name}",
                f"web   http{secure}://{_address(http)}/",
                f"ws    ws{secure}://{_address(http)}/ws",
                f"ggs   {_address(ggs)}",
                f"line  {'tls://' * bool(secure)}{_address(line)}",
            ]
            if key := hall.club.invitations.founders_key:
                addresses.insert(2, f"admin http{secure}://{_address(http)}/invitation/{key}")
            listen = partial(asyncio.get_running_loop().create_server, backlog=_BACKLOG)
            for gateway, sock, tls in ((lines, line, settings.tls), (GgsServer(hall), ggs, None)):
                stack.callback((await listen(partial(StreamConnection, gateway, Inbox()), sock=sock, ssl=tls)).close)
            web = WebServer(hall, settings.tls, settings.proxies, line.getsockname()[1])
            # Uvicorn closes its socket when it is done, which is after the others.
            serving = asyncio.create_task(web.serve([http.dup()]))
            serving.add_done_callback(lambda _: stopping.set())
            _tune_interpreter()
            say("\n".join(addresses))
            await stopping.wait()
        await _drain(hall)
        web.should_exit = True
        await serving
    if hall.store.trouble == "lost":
        raise StoreError("the store has changed under this server, which has stopped")
