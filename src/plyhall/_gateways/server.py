"""Puts the gateways on their ports, until a signal comes."""

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from plyhall import _platform
from plyhall._errors import PlyhallError
from plyhall._gateways.ggs.tcp import GgsConnection
from plyhall._gateways.line.tcp import LineConnection
from plyhall._gateways.web.app import create_app
from plyhall._hall.hall import open_hall

_BACKLOG = 4096
_MAX_FRAME = 1024 * 1024


@dataclass(frozen=True)
class Settings:
    data: Path
    host: str
    http_port: int
    line_port: int
    ggs_port: int


class _WebServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # `serve` below handles them


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise PlyhallError(f"cannot listen on {host} port {port}: {error.strerror}") from None


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


async def serve(settings: Settings, say: Callable[[str], None]) -> None:
    async with open_hall(settings.data) as hall:
        with ExitStack() as stack:
            ports = (settings.http_port, settings.line_port, settings.ggs_port)
            http, line, ggs = (stack.enter_context(_listen(settings.host, port)) for port in ports)
            config = uvicorn.Config(
                create_app(hall),
                log_config=None,
                access_log=False,
                lifespan="off",
                ws_max_size=_MAX_FRAME,
                timeout_graceful_shutdown=2,
            )
            web = _WebServer(config)
            _platform.on_shutdown(lambda: setattr(web, "should_exit", True))
            say(f"data  {settings.data}")
            say(f"web   http://{_address(http)}/")
            say(f"ws    ws://{_address(http)}/ws")
            say(f"ggs   {_address(ggs)}")
            say(f"line  {_address(line)}")
            loop = asyncio.get_running_loop()
            lines = await loop.create_server(lambda: LineConnection(hall), sock=line, backlog=_BACKLOG)
            stack.callback(lines.close)
            ggs_clients = await loop.create_server(lambda: GgsConnection(hall), sock=ggs, backlog=_BACKLOG)
            stack.callback(ggs_clients.close)
            await web.serve([http])
