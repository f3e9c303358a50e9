"""The GGS protocol on a stream socket."""

import asyncio
from typing import cast

from plyhall._gateways.ggs.session import GgsSession
from plyhall._hall.hall import Hall

MAX_UNSENT = 8 * 1024 * 1024


class GgsConnection(asyncio.Protocol):
    def __init__(self, hall: Hall) -> None:
        self._hall = hall

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(MAX_UNSENT)
        self._session = GgsSession(self._hall, self)

    def data_received(self, data: bytes) -> None:
        self._session.receive(data)

    def eof_received(self) -> bool:
        # A script may send its lines and close its side; it still gets the answers.
        self._hall.store.after(self.close)
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self._session.disconnected()

    def pause_writing(self) -> None:
        self._transport.abort()

    def send(self, text: str) -> None:
        if not self._transport.is_closing():
            self._transport.write(text.encode())

    def hold(self, held: bool) -> None:
        if not self._transport.is_closing():
            (self._transport.pause_reading if held else self._transport.resume_reading)()

    def close(self) -> None:
        self._transport.close()
