"""One client of the line protocol. Its lines are carried out one at a time, and answered in order."""

import asyncio
import logging
from collections import deque
from collections.abc import Coroutine
from typing import Any, Protocol

from plyhall._discovery import modules_of
from plyhall._errors import PlyhallError, quoted
from plyhall._games import GameError
from plyhall._gateways.line import verbs
from plyhall._gateways.line.vocabulary import NOTICES, VERBS
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.table import Table
from plyhall._hall.visitor import Notice, Visitor
from plyhall._protocol import HELLO, LineSplitter, ProtocolError, error_line, parse_line, render
from plyhall._referee import ClockError, Refusal
from plyhall._referee.events import Event

_log = logging.getLogger(__name__)
_CODES = {GameError: "bad-game", ClockError: "bad-clock", Refusal: "not-now"}

modules_of(verbs)


class Wire(Protocol):
    """The transport under a session."""

    def send(self, text: str) -> None:
        """Whole lines. Never blocks; a client that falls too far behind is dropped."""

    def hold(self, held: bool) -> None:
        """Stop reading, or go on."""

    def close(self) -> None: ...


class LineSession(Visitor):
    def __init__(self, hall: Hall, wire: Wire) -> None:
        self.hall = hall
        self.wire = wire
        self.options: set[str] = set()
        self.logged_in = False
        self._splitter = LineSplitter()
        self._backlog: deque[str | ProtocolError] = deque()
        self._task: asyncio.Task[None] | None = None
        self._closed = False
        wire.send(HELLO + "\n")

    def receive(self, data: bytes) -> None:
        self._backlog += self._splitter.feed(data)
        self._work()

    def _work(self) -> None:
        while self._backlog and not self._task and not self._closed:
            try:
                if pending := self._carry_out(self._backlog.popleft()):
                    self.wire.hold(True)
                    self._task = asyncio.create_task(self._wait_for(pending))
            except Exception as error:
                self._complain(error)

    def _carry_out(self, text: str | ProtocolError) -> Coroutine[Any, Any, None] | None:
        if isinstance(text, ProtocolError):
            raise text
        line = parse_line(text)
        if not line.verb:
            return None
        verb = VERBS.get(line.verb)
        if verb is None:
            raise ProtocolError("unknown-verb", f"there is no command {quoted(line.verb)}")
        if verb.needs_login and not self.logged_in:
            raise ProtocolError("not-logged-in", "send login, register, guest or resume first")
        return verb.handle(self, line)

    async def _wait_for(self, pending: Coroutine[Any, Any, None]) -> None:
        try:
            await pending
        except Exception as error:
            self._complain(error)
        self._task = None
        if self._closed:
            self._leave()
        else:
            self.wire.hold(False)
            self._work()

    def _complain(self, error: Exception) -> None:
        if isinstance(error, ProtocolError | HallError):
            self.answer(error_line(error.code, str(error)))
        elif isinstance(error, PlyhallError):
            self.answer(error_line(_CODES.get(type(error), "syntax"), str(error)))
        else:
            _log.error("a command failed", exc_info=error)
            self.answer(error_line("internal", "the server failed to carry that out"))

    def answer(self, line: str) -> None:
        """Send a line in its turn: it must not overtake, or give away, what is still on its way to disk."""
        self.hall.store.after(self.wire.send, line + "\n")

    def log_in(self, account: Account, token: str) -> None:
        self.answer(f"welcome {account.name} token={token}")
        self.account, self.logged_in = account, True
        self.hall.enter(self)

    def disconnected(self) -> None:
        """A command under way is finished first, so that nothing is left half done."""
        self._closed = True
        if not self._task:
            self._leave()

    def _leave(self) -> None:
        if self.logged_in:
            self.logged_in = False
            self.hall.leave(self)

    def tell(self, table: Table, events: list[Event]) -> None:
        if text := render(table.id, table.match.setup, events, self.options):
            self.wire.send(text)

    def notify(self, notice: Notice) -> None:
        if (write := NOTICES.get(type(notice))) and (line := write(self, notice)):
            self.wire.send(line + "\n")
