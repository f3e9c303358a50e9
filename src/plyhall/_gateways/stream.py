"""A session of either protocol on a plain socket: its limits, and what becomes of a client that does not read."""

import asyncio
from typing import cast

from plyhall._gateways.pacing import Gateway
from plyhall._gateways.refusal import turn_away
from plyhall._hall.errors import HallError
from plyhall._hall.limits import address_key

BEHIND = 256 * 1024
"""With this much unsent, a client's commands wait until it has caught up."""
MAX_UNSENT = 32 * 1024 * 1024
CATCH_UP_SECONDS = 60


class StreamConnection(asyncio.Protocol):
    def __init__(self, gateway: Gateway) -> None:
        self.hall = gateway.hall
        self._gateway = gateway
        self.address = ""
        self.is_behind = False
        self._is_held = False
        self._patience: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(BEHIND)
        peer = transport.get_extra_info("peername")
        self.address = address_key(peer[0]) if isinstance(peer, tuple) else ""
        try:
            self.hall.connections.admit(self, self.address, self.close)
        except HallError as error:
            turn_away(self._transport, self._gateway.refusal(error))
            return
        self._session = self._gateway.open(self)

    def data_received(self, data: bytes) -> None:
        self._session.receive(data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._patience:
            self._patience.cancel()
        self.hall.connections.release(self)
        self._session.disconnected()

    def eof_received(self) -> bool:
        if self._transport.get_extra_info("sslcontext"):
            return False  # TLS has no half-closed connections
        # A script may send its lines and close its side; it still gets the answers.
        self._session.hang_up()
        return True

    def pause_writing(self) -> None:
        self.is_behind = True
        self._drop_later()
        self.hold(self._is_held)

    def resume_writing(self) -> None:
        self.is_behind = False
        if self._patience and not self._transport.is_closing():
            self._patience.cancel()
            self._patience = None
        self.hold(self._is_held)
        asyncio.get_running_loop().call_soon(self._session.work)

    def _drop_later(self) -> None:
        self._patience = self._patience or asyncio.get_running_loop().call_later(
            CATCH_UP_SECONDS, self._transport.abort
        )

    def send(self, text: str) -> None:
        transport = self._transport
        if not transport.is_closing():
            transport.write(text.encode())
            if self.is_behind and transport.get_write_buffer_size() > MAX_UNSENT:
                transport.abort()

    def hold(self, held: bool) -> None:
        self._is_held = held
        if not self._transport.is_closing():
            (self._transport.pause_reading if held or self.is_behind else self._transport.resume_reading)()

    def close(self) -> None:
        if not self._transport.is_closing():
            self._drop_later()
            self._transport.close()
