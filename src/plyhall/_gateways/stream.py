"""A session of either protocol on a plain socket: its limits, and what becomes of a client that does not read."""

import asyncio
import logging
from typing import Any, cast

from plyhall._gateways.pacing import Gateway, PacedSession
from plyhall._gateways.refusal import turn_away
from plyhall._hall.errors import HallError
from plyhall._hall.limits import address_key

_log = logging.getLogger(__name__)

BEHIND = 256 * 1024
"""With this much unsent, a client's commands wait until it has caught up."""
MAX_UNSENT = 32 * 1024 * 1024
CATCH_UP_SECONDS = 60
_MUCH = 4096


class Inbox:
    """What a port's sockets gave in one turn of the event loop.

    Reading them all and then carrying it all out is a tenth quicker than taking turns with the system.
    """

    def __init__(self) -> None:
        self.heard: list[tuple[PacedSession[Any], bytes]] = []

    def hand_over(self) -> None:
        heard, self.heard = self.heard, []
        for session, data in heard:
            try:
                session.receive(data)
            except Exception:
                _log.exception("a connection's input could not be read")
                session.wire.close()


class StreamConnection(asyncio.Protocol):
    def __init__(self, gateway: Gateway, inbox: Inbox | None = None) -> None:
        self._inbox = inbox or Inbox()
        self.hall = gateway.hall
        self._gateway = gateway
        self.address = ""
        self.is_behind = False
        self._is_held = False
        self._outbox = self.hall.store.outbox
        self._gathered: list[str] = []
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
        if not (heard := self._inbox.heard):
            asyncio.get_running_loop().call_soon(self._inbox.hand_over)
        heard.append((self._session, data))
        if len(data) > _MUCH:  # its session must be able to stop the reading at once
            self._inbox.hand_over()

    def connection_lost(self, exc: Exception | None) -> None:
        self._inbox.hand_over()
        if self._patience:
            self._patience.cancel()
        self.hall.connections.release(self)
        self._session.disconnected()

    def eof_received(self) -> bool:
        self._inbox.hand_over()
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
        writes, gathered = self._outbox.writes, self._gathered
        gathered.append(text)
        if writes is None:
            self._write()
        elif len(gathered) == 1:
            writes.append((self._write, ()))

    def _write(self) -> None:
        transport, text = self._transport, "".join(self._gathered)
        self._gathered.clear()
        if not transport.is_closing():
            transport.write(text.encode())
            if self.is_behind and transport.get_write_buffer_size() > MAX_UNSENT:
                transport.abort()

    def hold(self, held: bool) -> None:
        self._is_held = held
        if not self._transport.is_closing():
            (self._transport.pause_reading if held or self.is_behind else self._transport.resume_reading)()

    def close(self) -> None:
        self._write()
        if not self._transport.is_closing():
            self._drop_later()
            self._transport.close()
