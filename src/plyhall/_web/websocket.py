"""The line protocol on a WebSocket: each text frame holds whole lines."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from starlette.requests import HTTPConnection

from plyhall._gateways.line.server import LineServer
from plyhall._gateways.line.session import LineSession
from plyhall._gateways.stream import BEHIND, CATCH_UP_SECONDS, MAX_UNSENT
from plyhall._hall.errors import HallError
from plyhall._hall.limits import address_key
from plyhall._protocol import error_line
from plyhall._web.cookies import account_of
from plyhall._web.languages import translator

router = APIRouter()

_HANG_UPS = (WebSocketDisconnect, RuntimeError, TimeoutError)


def is_same_origin(request: HTTPConnection) -> bool:
    """Browsers name the page that a request comes from; other clients do not."""
    origin = request.headers.get("origin")
    return origin is None or origin.partition("://")[2] == request.headers.get("host")


class _WebSocketWire:
    def __init__(self, socket: WebSocket) -> None:
        self.address = address_key(socket.client.host) if socket.client else ""
        self.is_behind = False
        self._socket = socket
        self._is_held = False
        self._outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self._unsent = 0
        self._reading = asyncio.Event()
        self._reading.set()
        self._overflowed = asyncio.Event()

    def send(self, text: str) -> None:
        self._unsent += len(text)
        if self._unsent > MAX_UNSENT:
            self._overflowed.set()
            return
        self._outbox.put_nowait(text)
        if self._unsent > BEHIND:
            self.is_behind = True
            self._reading.clear()

    def hold(self, held: bool) -> None:
        self._is_held = held
        (self._reading.clear if held or self.is_behind else self._reading.set)()

    def close(self) -> None:
        self._outbox.put_nowait(None)

    async def _write(self, session: LineSession) -> None:
        while (text := await self._outbox.get()) is not None:
            async with asyncio.timeout(CATCH_UP_SECONDS):
                # A line to a frame, which is what the simplest clients expect.
                for line in text.removesuffix("\n").split("\n"):
                    await self._socket.send_text(line)
            self._unsent -= len(text)
            if self.is_behind and not self._unsent:
                self.is_behind = False
                self.hold(self._is_held)
                session.work()
        await self._socket.close()

    async def _read(self, session: LineSession) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if (text := message.get("text")) is None:
                session.answer(error_line("encoding", "lines travel in text frames, not binary ones"))
            else:
                session.receive(text.encode() + b"\n")
            await self._reading.wait()
            await asyncio.sleep(0)  # frames that are already here must not keep others waiting

    async def serve(self, session: LineSession) -> None:
        tasks = [
            asyncio.create_task(job) for job in (self._read(session), self._write(session), self._overflowed.wait())
        ]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            session.disconnected()
            for task in tasks:
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception) and not isinstance(outcome, _HANG_UPS):
                    raise outcome


@router.websocket("/ws")
async def line_protocol(socket: WebSocket) -> None:
    if not is_same_origin(socket):
        await socket.close(1008)
        return
    server: LineServer = socket.app.state.line
    hall = server.hall
    wire = _WebSocketWire(socket)
    await socket.accept()
    try:
        hall.connections.admit(wire, wire.address, wire.close)
        known = await account_of(socket)
        session = server.open(wire)
        session.translate = translator(socket)
        if known:
            session.log_in(*known)
        await wire.serve(session)
    except HallError as error:
        with suppress(*_HANG_UPS):
            for line in server.refusal(error).splitlines():
                await socket.send_text(line)
            await socket.close(1013)  # try again later
    finally:
        hall.connections.release(wire)
