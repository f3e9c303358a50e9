"""One client of the line protocol. Its lines are carried out one at a time, and answered in order."""

import asyncio
import logging

from plyhall._discovery import modules_of
from plyhall._errors import PlyhallError, quoted
from plyhall._games import GameError
from plyhall._gateways.line import verbs
from plyhall._gateways.line.vocabulary import NOTICES, VERBS
from plyhall._gateways.pacing import PacedSession, Pending, Wire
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


class LineSession(PacedSession[str | ProtocolError], Visitor):
    def __init__(self, hall: Hall, wire: Wire) -> None:
        super().__init__(hall, wire)
        self.options: set[str] = set()
        self.logged_in = False
        self.address = wire.address
        self._splitter = LineSplitter(hall.limits["line-bytes"])
        self._login_timer = asyncio.get_running_loop().call_later(hall.limits["login-seconds"], self._send_away)
        wire.send(HELLO + "\n")

    def _send_away(self) -> None:
        # A login that the server itself keeps waiting is not the client's fault.
        if self._task and not self._backlog:
            self._login_timer = asyncio.get_running_loop().call_later(1, self._send_away)
            return
        self.wire.send(error_line("limit", str(self.hall.limits.refusal("login-seconds"))) + "\n")
        self.wire.close()

    @staticmethod
    def refusal(error: HallError) -> str:
        return f"{HELLO}\n{error_line(error.code, str(error))}\n"

    def receive(self, data: bytes) -> None:
        self._backlog += self._splitter.feed(data)
        self.work()

    def _carry_out(self, text: str | ProtocolError) -> Pending:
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
        line.check(verb.usage)
        return verb.handle(self, line)

    def _complain(self, step: str | ProtocolError, error: Exception) -> None:
        if isinstance(error, ProtocolError | HallError):
            line = error_line(error.code, str(error))
            # That the store is away cannot wait for the store.
            if error.code == "unavailable":
                self.wire.send(line + "\n")
            else:
                self.answer(line)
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
        self._login_timer.cancel()
        self.account, self.logged_in = account, True
        self.hall.enter(self)

    def _leave(self) -> None:
        self._login_timer.cancel()
        if self.logged_in:
            self.logged_in = False
            self.hall.leave(self)

    def tell(self, table: Table, events: list[Event]) -> None:
        if text := render(table.id, table.match.setup, events, self.options):
            self.wire.send(text)

    def notify(self, notice: Notice) -> None:
        if (write := NOTICES.get(type(notice))) and (line := write(self, notice)):
            self.wire.send(line + "\n")
