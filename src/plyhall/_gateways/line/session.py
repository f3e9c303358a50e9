"""One client of the line protocol. Its lines are carried out one at a time, and answered in order."""

import asyncio
import logging
import re

from plyhall._errors import PlyhallError, quoted
from plyhall._gateways.line.vocabulary import Vocabulary
from plyhall._gateways.pacing import PacedSession, Pending, Wire
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.table import Table
from plyhall._hall.visitor import Notice, Visitor
from plyhall._notation import NotationError, parse_move
from plyhall._protocol import HELLO, LineSplitter, ProtocolError, error_line, parse_line, refused_line, render
from plyhall._protocol.rendering import render_move
from plyhall._referee.events import Event, Played
from plyhall._rules import GameFault, IllegalMove
from plyhall._texts import Translate

_log = logging.getLogger(__name__)

_USUAL_MOVE = re.compile(r"move ([0-9]{1,18})\.0 ([0-9]{1,9}) (\S{1,99})")


class LineSession(PacedSession[str | ProtocolError], Visitor):
    def __init__(self, hall: Hall, wire: Wire, vocabulary: Vocabulary) -> None:
        super().__init__(hall, wire)
        self._verbs, self._notices = vocabulary.verbs, vocabulary.notices
        self.translate: Translate = str
        """For the texts of errors."""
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
        self._tell_of_failure(self.hall.limits.refusal("login-seconds"))
        self.wire.close()

    def receive(self, data: bytes) -> None:
        self._backlog += self._splitter.feed(data)
        self.work()

    def _carry_out(self, text: str | ProtocolError) -> Pending:
        if isinstance(text, ProtocolError):
            raise text
        if (usual := _USUAL_MOVE.fullmatch(text)) and self.logged_in and self._take_move(*usual.groups()):
            return None
        line = parse_line(text)
        if not line.verb:
            return None
        verb = self._verbs.get(line.verb)
        if verb is None:
            raise ProtocolError("unknown-verb", "there is no command {verb}", verb=quoted(line.verb))
        if verb.needs_login and not self.logged_in:
            raise ProtocolError("not-logged-in", "send login, register, guest or resume first")
        line.check(verb.usage)
        return verb.handle(self, line)

    def _take_move(self, id: str, ply: str, text: str) -> bool:
        """Nearly every line is a short move in a match in progress. False leaves it to the verb `move`."""
        table, name = self.hall.tables.get(int(id)), self.account.name
        if table is None or name not in table.players or table.match.game.slow:
            return False
        try:
            move = parse_move(text)
        except NotationError:
            return False
        try:
            table.move(table.players.index(name), 0, int(ply), move)
        except IllegalMove as error:
            self.answer(refused_line(f"{table.id}.0", int(ply), move, error))
        return True

    def _complain(self, step: str | ProtocolError, error: Exception) -> None:
        if not isinstance(error, PlyhallError) or isinstance(error, GameFault):
            _log.error("a command failed", exc_info=error)
        if not isinstance(error, PlyhallError):
            error = HallError("internal", "the server failed to carry that out")
        if error.code == "unavailable":  # that the store is away cannot wait for the store
            self._tell_of_failure(error)
        else:
            self.answer(self.error_line(error))

    def error_line(self, error: PlyhallError) -> str:
        return error_line(error.code, error.translated(self.translate))

    def _tell_of_failure(self, error: PlyhallError) -> None:
        self.wire.send(self.error_line(error) + "\n")

    def answer(self, line: str) -> None:
        self._in_turn(self.wire.send, line + "\n")

    def log_in(self, account: Account, token: str) -> None:
        self.answer(f"welcome {account.name} token={token}")
        self._login_timer.cancel()
        self.account, self.logged_in = account, True
        self.receipt.user = self.address if account.is_guest else account.name
        self.hall.enter(self)

    def _leave(self) -> None:
        self._login_timer.cancel()
        if self.logged_in:
            self.logged_in = False
            self.hall.leave(self)

    def tell(self, table: Table, events: list[Event]) -> None:
        try:
            if text := render(table.id, table.match.setup, events, self.options):
                self.wire.send(text)
        except Exception as error:
            self._tell_of_failure(GameFault(table.match.game.family, error))
            raise

    def tell_move(self, table: Table, played: Played, viewer: int | None) -> None:
        if self.options:
            super().tell_move(table, played, viewer)
        else:
            self.wire.send(render_move(table.id, played, viewer))

    def notify(self, notice: Notice) -> None:
        if (write := self._notices.get(type(notice))) and (line := write(self, notice)):
            self.wire.send(line + "\n")
