"""Runs the web application under the hall's limits."""

import asyncio
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import h11
import uvicorn
from starlette.responses import JSONResponse
from starlette.routing import NoMatchFound
from starlette.types import Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware
from uvicorn.protocols.http.h11_impl import H11Protocol

from plyhall._gateways.refusal import turn_away
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.limits import address_key
from plyhall._web.app import create_app

_MAX_FRAME = 1024 * 1024
_REQUEST_SECONDS = 60
_REFUSAL = "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{error}\n"


def _counted_protocol(hall: Hall, is_proxy: Callable[[str], bool]) -> type[H11Protocol]:
    """Uvicorn would take any number of connections, and wait for ever for each one's request."""

    class Counted(H11Protocol):
        _patience: asyncio.TimerHandle | None = None

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            host = (transport.get_extra_info("peername") or [""])[0]
            try:
                # A proxy's connections are those of all its clients.
                hall.connections.admit(self, None if is_proxy(host) else address_key(host))
            except HallError as error:
                turn_away(transport, _REFUSAL.format(length=len(f"{error}\n".encode()), error=error))
            else:
                super().connection_made(transport)
                self._await_request()

        def _await_request(self) -> None:
            if self._patience:
                self._patience.cancel()
            self._patience = self.loop.call_later(min(_REQUEST_SECONDS, hall.limits["login-seconds"]), self._give_up)

        def _give_up(self) -> None:
            if (
                self.conn.their_state in (h11.IDLE, h11.SEND_BODY)
                or self.flow.write_paused
                or self.transport.is_closing()
            ):
                self.transport.abort()
            else:
                self._await_request()

        def on_response_complete(self) -> None:
            self._await_request()
            super().on_response_complete()

        def _let_go(self) -> None:
            hall.connections.release(self)
            if self._patience:
                self._patience.cancel()

        def handle_websocket_upgrade(self, event: h11.Request) -> None:
            self._let_go()  # the WebSocket counts itself, by the address that a proxy gives
            super().handle_websocket_upgrade(event)

        def connection_lost(self, exc: Exception | None) -> None:
            self._let_go()
            super().connection_lost(exc)

    return Counted


class WebServer(uvicorn.Server):
    def __init__(self, hall: Hall, tls: ssl.SSLContext | None, proxies: str, line_port: int) -> None:
        app = create_app(hall, f"{'tls://' * bool(tls)}{{host}}:{line_port}")
        # FastAPI builds its routes when it first looks through them, which would hold up every game.
        with suppress(NoMatchFound):
            app.url_path_for("nothing")

        async def rationed(scope: Scope, receive: Receive, send: Send) -> None:
            try:
                if scope["type"] == "http" and scope.get("client"):
                    hall.limits.spend("web-requests", address_key(scope["client"][0]))
            except HallError as error:
                await JSONResponse({"detail": str(error)}, 429)(scope, receive, send)
                return
            try:
                await app(scope, receive, send)
            except asyncio.CancelledError:
                if not (self.should_exit and scope["type"] == "http"):
                    raise
                # It still waited for slow work when the server stopped, which is no fault.
                with suppress(RuntimeError):  # its answer may have begun
                    await JSONResponse({"detail": "the server is stopping"}, 503)(scope, receive, send)

        behind_proxies = ProxyHeadersMiddleware(rationed, proxies)  # type: ignore[arg-type]
        config = uvicorn.Config(
            behind_proxies,
            http=_counted_protocol(hall, lambda host: host in behind_proxies.trusted_hosts),
            log_config=None,
            access_log=False,
            lifespan="off",
            server_header=False,
            proxy_headers=False,
            ws_max_size=_MAX_FRAME,
            # Compression would cost each connection far more memory than its game does.
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        config.load()
        config.ssl = tls
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # the server as a whole handles them
