"""The GGS protocol on a stream socket."""

from plyhall._gateways.ggs.session import GgsSession
from plyhall._gateways.stream import StreamConnection
from plyhall._hall.errors import HallError


class GgsConnection(StreamConnection):
    def opened(self) -> None:
        self._session = GgsSession(self.hall, self)

    def refuse(self, error: HallError) -> None:
        self.send(f": ERR {error}\r\n")

    def data_received(self, data: bytes) -> None:
        self._session.receive(data)

    def caught_up(self) -> None:
        self._session.work()

    def closed(self) -> None:
        self._session.disconnected()
