"""Puts the gateways on their ports, until a signal comes."""

import asyncio
import gc
import socket
import ssl
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from plyhall import _platform
from plyhall._errors import PlyhallError
from plyhall._gateways.ggs.server import GgsServer
from plyhall._gateways.line.server import LineServer
from plyhall._gateways.stream import StreamConnection
from plyhall._hall.hall import Hall, open_hall
from plyhall._hall.limits import Limits
from plyhall._hall.store import StoreError
from plyhall._hall.upkeep import ServerState
from plyhall._server.http import WebServer

_BACKLOG = 4096
# Kept from connections, for the store, the workers, pages and refusals.
_SPARE_FILES = 100


@dataclass(frozen=True)
class Settings:
    data: Path
    db: str | None
    host: str
    ggs_host: str
    http_port: int
    line_port: int
    ggs_port: int
    limits: Limits
    tls: ssl.SSLContext | None
    proxies: str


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


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise PlyhallError(
            "cannot listen on {host} port {port}: {reason}", host=host, port=port, reason=error.strerror
        ) from None


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _tune_interpreter() -> None:
    # The writer's thread needs the GIL between statements, and every move waits for it.
    sys.setswitchinterval(0.0005)
    # A full collection stops every game for as long as it takes to walk them all, so make those rare.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 1000)


async def _drain(hall: Hall) -> None:
    """Stop the clocks, let out all that has been taken in, and say goodbye."""
    hall.tables.suspend()
    if not hall.store.trouble:
        await asyncio.wait([asyncio.create_task(hall.store.settled(patiently=True))], timeout=5)
    hall.presence.interrupt(ServerState("stopping"))
    hall.connections.close_all()


async def serve(settings: Settings, say: Callable[[str], None]) -> None:
    settings.limits.lower("connections", _platform.raise_file_limit() - _SPARE_FILES)
    stopping = asyncio.Event()
    _platform.on_shutdown(stopping.set)
    async with open_hall(settings.data, url=settings.db, limits=settings.limits) as hall:
        hall.store.on_trouble.append(lambda: stopping.set() if hall.store.trouble == "lost" else None)
        with ExitStack() as stack:
            http, line = (
                stack.enter_context(_listen(settings.host, port)) for port in (settings.http_port, settings.line_port)
            )
            ggs = stack.enter_context(_listen(settings.ggs_host, settings.ggs_port))
            secure = "s" * bool(settings.tls)
            addresses = [
                f"data  {hall.store.name}",
                f"web   http{secure}://{_address(http)}/",
                f"ws    ws{secure}://{_address(http)}/ws",
                f"ggs   {_address(ggs)}",
                f"line  {'tls://' * bool(secure)}{_address(line)}",
            ]
            listen = partial(asyncio.get_running_loop().create_server, backlog=_BACKLOG)
            for gateway, sock, tls in ((LineServer(hall), line, settings.tls), (GgsServer(hall), ggs, None)):
                stack.callback((await listen(partial(StreamConnection, gateway), sock=sock, ssl=tls)).close)
            web = WebServer(hall, settings.tls, settings.proxies)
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
