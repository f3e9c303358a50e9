"""One GGS client."""

import asyncio

from plyhall._gateways.line.session import Wire
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._protocol import LineSplitter

_LOGIN_PROMPT = ": Enter login (yours, or one you'd like to use).\r\n"


class GgsSession:
    def __init__(self, hall: Hall, wire: Wire) -> None:
        self.hall = hall
        self.wire = wire
        self._splitter = LineSplitter()
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        self._task = asyncio.create_task(self._converse())

    def receive(self, data: bytes) -> None:
        for line in self._splitter.feed(data):
            self._lines.put_nowait(line.strip() if isinstance(line, str) else "")

    async def _converse(self) -> None:
        while True:
            self.wire.send(_LOGIN_PROMPT)
            name = await self._lines.get()
            self.wire.send(": Enter your password.\r\n")
            try:
                await self.hall.accounts.log_in(name, await self._lines.get())
                break
            except HallError:
                self.wire.send(": ERR Password is incorrect.\r\n")
        while True:
            self.wire.send("READY\r\n")
            if await self._lines.get():
                self.wire.send(": ERR command not recognized.\r\n")

    def disconnected(self) -> None:
        self._task.cancel()
