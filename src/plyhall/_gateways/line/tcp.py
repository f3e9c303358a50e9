"""The line protocol on a stream socket."""

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.stream import StreamConnection
from plyhall._hall.errors import HallError
from plyhall._protocol import HELLO, error_line


class LineConnection(StreamConnection):
    def opened(self) -> None:
        self._session = LineSession(self.hall, self)

    def refuse(self, error: HallError) -> None:
        self.send(f"{HELLO}\n{error_line(error.code, str(error))}\n")

    def data_received(self, data: bytes) -> None:
        self._session.receive(data)

    def caught_up(self) -> None:
        self._session.work()

    def closed(self) -> None:
        self._session.disconnected()
