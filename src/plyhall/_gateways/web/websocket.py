"""The line protocol on a WebSocket: each text frame holds whole lines."""

import asyncio
from urllib.parse import urlsplit

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from starlette.requests import HTTPConnection

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.tcp import MAX_UNSENT
from plyhall._gateways.web.cookies import account_of
from plyhall._protocol import error_line

router = APIRouter()


def is_same_origin(request: HTTPConnection) -> bool:
    """Browsers name the page that a request comes from; other clients do not."""
    origin = request.headers.get("origin")
    return origin is None or urlsplit(origin).netloc == request.headers.get("host")


class _WebSocketWire:
    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self._unsent = 0
        self._reading = asyncio.Event()
        self._reading.set()
        self._overflowed = asyncio.Event()

    def send(self, text: str) -> None:
        self._unsent += len(text)
        if self._unsent > MAX_UNSENT:
            self._overflowed.set()
        else:
            self._outbox.put_nowait(text)

    def hold(self, held: bool) -> None:
        (self._reading.clear if held else self._reading.set)()

    def close(self) -> None:
        self._outbox.put_nowait(None)

    async def _write(self) -> None:
        while (text := await self._outbox.get()) is not None:
            # A line to a frame, which is what the simplest clients expect.
            for line in text.removesuffix("\n").split("\n"):
                await self._socket.send_text(line)
            self._unsent -= len(text)
        await self._socket.close()

    async def _read(self, session: LineSession) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if (text := message.get("text")) is None:
                session.answer(error_line("encoding", "lines travel in text frames, not binary ones"))
            else:
                session.receive(text.encode() + b"\n")
            await self._reading.wait()

    async def serve(self, session: LineSession) -> None:
        tasks = [asyncio.create_task(job) for job in (self._read(session), self._write(), self._overflowed.wait())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            session.disconnected()
            for task in tasks:
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception) and not isinstance(outcome, WebSocketDisconnect | RuntimeError):
                    raise outcome


@router.websocket("/ws")
async def line_protocol(socket: WebSocket) -> None:
    if not is_same_origin(socket):
        await socket.close(1008)
        return
    known = await account_of(socket)
    await socket.accept()
    wire = _WebSocketWire(socket)
    session = LineSession(socket.app.state.hall, wire)
    if known:
        session.log_in(*known)
    await wire.serve(session)
