"""One GGS client. Its lines are carried out one at a time, and answered in order."""

from __future__ import annotations

import asyncio
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from plyhall._errors import PlyhallError
from plyhall._gateways.ggs import director, entrance, hub, listings, playing, seeking, settings
from plyhall._gateways.ggs.commands import Handler, Rebuff, cited, first_word
from plyhall._gateways.ggs.matches import MatchView, own_move_first
from plyhall._gateways.ggs.notices import Adjourned, Arrival, Opened
from plyhall._gateways.ggs.profile import Profile, read_profile, write_profile
from plyhall._gateways.ggs.requests import Dropped, Request, Requested
from plyhall._gateways.pacing import PacedSession, Pending, Wire
from plyhall._hall.adjournments import Adjourner
from plyhall._hall.chat import Posted, Said, Talk
from plyhall._hall.errors import HallError
from plyhall._hall.lobby import Offered, Withdrawn
from plyhall._hall.moderation import Expelled
from plyhall._hall.names import key_of
from plyhall._hall.table import Table
from plyhall._hall.upkeep import ServerState
from plyhall._hall.visitor import Notice
from plyhall._protocol import LineSplitter, ProtocolError
from plyhall._referee.events import Event, Finished, Started

if TYPE_CHECKING:
    from plyhall._gateways.ggs.server import GgsServer

_log = logging.getLogger(__name__)

_MAX_LINE = 8192
# Edax runs, as a command, any tell from a login that begins like one of the first seven, and NTest any from `n2` or
# `adsfadsf`.
_MISREAD = re.compile("delorme|dan|mic|romano|HCyrano|romelica|ohr|n2$|adsfadsf$")


_Step = tuple[str, Callable[[], Pending]]
"""A line or a part of one, and who answers it."""


class GgsSession(PacedSession[_Step], Adjourner):
    services: ClassVar[dict[str, dict[str, Handler]]] = {
        "/os": seeking.os_command | playing.os_command | listings.os_command | settings.os_command,
        "/td": director.td_command,
    }

    def __init__(self, server: GgsServer, wire: Wire) -> None:
        super().__init__(hall := server.hall, wire)
        self.server = server
        self.login = ""  # as the client gave it
        self.guest_password = ""
        self.is_logged_in = False
        self.profile = Profile()
        self.views: dict[int, MatchView] = {}  # of the matches that the client has joined
        self.watching: set[int] = set()
        self._requests: dict[int, str] = {}  # as they were shown
        self._saved: dict[str, Any] = {}
        self._splitter = LineSplitter(min(_MAX_LINE, hall.limits["line-bytes"]))
        self._is_known: bool | None = None  # whether the login is an account's; None until one has been given
        self._ready: _Step = ("", lambda: None)  # the READY that ends the present line
        self._told = 0  # how many of its commands to services wait behind that
        self._failures = 0
        self._is_unended = False  # the last thing sent had no READY after it
        self._deadline = asyncio.get_running_loop().call_later(hall.limits["login-seconds"], wire.close)
        wire.send(f"{entrance.BANNER}\r\n{entrance.LOGIN_PROMPT}\r\n")

    # What is sent

    def send_from(self, sender: str, text: str) -> None:
        """A user's or a service's message, at once and in one write."""
        # Egaroucid ends a message at READY wherever it stands, and NTest only there or at the hub's colon.
        body = f"{sender}: {text}".rstrip().replace("READY", "Ready").replace("\n", "\r\n|")
        self.wire.send("READY\r\n" * self._is_unended + f"\r\n{body}\r\nREADY\r\n")
        self._is_unended = False

    def send_presence(self, text: str) -> None:
        self.wire.send(f"\r\n: {text}\r\n")
        self._is_unended = True

    def _send_ready(self) -> None:
        self.wire.send("READY\r\n")
        self._is_unended = False

    def reply(self, sender: str, text: str) -> None:
        """Say something in its turn. "" is the hub."""
        if sender:
            self._in_turn(self.send_from, sender, text)
        else:
            body = text.rstrip().replace("READY", "Ready").replace("\n", "\r\n")
            self._in_turn(self.wire.send, f": {body}\r\n")

    # What is received

    def _tell_of_failure(self, error: HallError) -> None:
        self.wire.send(f": ERR {error}\r\n")

    def receive(self, data: bytes) -> None:
        self._backlog += (("", partial(self._read, line)) for line in self._splitter.feed(data))
        self.work()

    def _carry_out(self, step: _Step) -> Pending:
        return step[1]()

    def _complain(self, step: _Step, error: Exception) -> None:
        if not isinstance(error, PlyhallError):
            _log.error("a GGS command failed", exc_info=error)
            error = PlyhallError("the server failed to carry that out.")
        self.reply(step[0], str(error) if isinstance(error, Rebuff) else f"ERR {error}")

    def _read(self, line: str | ProtocolError) -> Pending:
        if not self.is_logged_in:
            return self._enter(line.strip() if isinstance(line, str) else "")
        self._ready = ("", partial(self._in_turn, self._send_ready))
        self._told = 0
        self._backlog.appendleft(self._ready)
        if isinstance(line, ProtocolError):
            raise line
        self._backlog.extendleft(("", step) for step in reversed(hub.steps_of(self, line)))
        return None

    def tell_service(self, service: str, text: str) -> None:
        """A service is another user: its answer follows the hub's READY."""
        name, rest = first_word(text)

        def carry_out() -> Pending:
            if name not in self.services[service]:
                if service == "/td":
                    raise Rebuff("ERR 1: {name}: unknown command - type help or ? for help", name=cited(name)[1:-1])
                raise PlyhallError("command {name} not recognized.", name=cited(name))
            return self.services[service][name](self, name, rest)

        self._told += 1
        self._backlog.insert(self._backlog.index(self._ready) + self._told, (service, carry_out))

    # Coming and going

    async def _enter(self, line: str) -> None:
        try:
            if self._is_known is None:
                self.login, self._is_known = line, await entrance.check_login(self.server, line)
                self.wire.send(f"{entrance.PASSWORD_PROMPT}\r\n")
                return
            is_known, self._is_known = self._is_known, None
            self.account = await entrance.admit(self.server, self.login, line, is_known, self.wire.address)
        except PlyhallError as error:
            self._failures += 1
            self.wire.send(f": ERR {error}\r\n")
            if self._failures < entrance.MAX_FAILURES:
                self.wire.send(f"{entrance.LOGIN_PROMPT}\r\n")
            else:
                self.close()
            return
        await self.hall.store.settled(patiently=True)
        if self.account.is_guest:
            self.guest_password = line
        else:
            self.profile = await self.hall.store.read(partial(read_profile, name=self.account.name))
        if not self._is_closed:
            self._come_in()

    def _come_in(self) -> None:
        server, name = self.server, self.account.name
        self._deadline.cancel()
        self._saved = self.profile.to_json()
        self._send_ready()
        self.send_presence("+ /os 1")  # Edax waits for this, and never asks for it
        earlier, server.sessions[name] = server.sessions.get(name), self
        if self.account.is_guest:
            server.guests[key_of(self.login)] = self
        else:
            self.receipt.user = name
        self.is_logged_in = True
        self.hall.enter(self)
        if earlier:
            earlier.reply("", "ERR you have logged in again elsewhere.")
            earlier.close()
        for channel in self.profile.channels:
            with suppress(PlyhallError):
                self.hall.chat.join(self, channel)
        for line in hub.present(self, self.profile.arrivals):
            self._in_turn(self.send_presence, line)

    def save(self) -> None:
        """Call this after changing the profile."""
        if not self.account.is_guest and (saved := self.profile.to_json()) != self._saved:
            change = partial(write_profile, name=self.account.name, settings=saved)
            self.hall.store.write(change, partial(self._go_back_to, self._saved))
            self._saved = saved

    def _go_back_to(self, saved: dict[str, Any]) -> None:
        self.profile, self._saved = Profile.from_json(saved), saved

    def close(self) -> None:
        self.disconnected()
        self.hang_up()

    def _leave(self) -> None:
        self._deadline.cancel()
        if not self.is_logged_in:
            return
        self.is_logged_in = False
        server, name = self.server, self.account.name
        self._in_turn(self.views.clear)  # what its leaving brings about is for the others to hear
        is_replaced = server.sessions.get(name) is not self
        if not is_replaced:
            server.requests.forget(name)
            for table in server.playing(name):
                if not server.is_stopping and not server.why_unbreakable(table):
                    server.break_off(table, name)
        self.hall.leave(self)
        if not is_replaced:
            del server.sessions[name]
        if server.guests.get(key_of(self.login)) is self:
            del server.guests[key_of(self.login)]

    def lists(self, entries: list[str], name: str) -> bool:
        """Whether one of the profile's lists has this account."""
        return bool(entries) and not {"*", name.lower(), self.server.login_of(name, self).lower()}.isdisjoint(entries)

    # What the hall tells

    def watch(self, table: Table) -> None:
        is_new = table.id not in self.watching and self.account.name not in table.players
        if is_new and self.is_logged_in and not table.match.result and self.server.is_live(table):
            self.watching.add(table.id)
            self.hall.tables.watch(self, table)

    def unwatch(self, id: int) -> None:
        if id in self.watching:
            self.watching.remove(id)
            self.views.pop(id, None)
            self.hall.tables.unwatch(self, id)

    def tell(self, table: Table, events: list[Event]) -> None:
        view = self.views.get(table.id)
        if view is None:
            is_player = self.account.name in table.players
            if not (isinstance(events[0], Started) and self.server.is_live(table)):
                return
            if not is_player and table.id not in self.watching:
                return
            view = self.views[table.id] = self.server.view(table, self)
            if is_player:
                self.send_from("/os", view.opening())
        if view.game.synchro and self.account.name in table.players:
            events = own_move_first(events, table.player(self.account.name))
        for message in view.hear(events, self.profile.client):
            self.send_from("/os", message)
        if isinstance(events[-1], Finished):
            changes = self.server.ratings.recent(table.id) or ()
            if changes:
                self.send_from("/os", view.rating_update(changes))
            self.send_from("/os", view.closing(changes))
            del self.views[table.id]
            self.watching.discard(table.id)

    def _opened(self, table: Table) -> None:
        self.send_from("/os", self.server.view(table, self).opening())
        if self.is_logged_in and any(self.lists(self.profile.track, name) for name in table.players):
            asyncio.get_running_loop().call_soon(self.watch, table)

    def _adjourned(self, table: Table, by: int) -> None:
        if view := self.views.pop(table.id, None):
            for message in view.adjournment(by):
                self.send_from("/os", message)
        self.unwatch(table.id)

    def show_request(self, request: Request) -> None:
        if request.id not in self._requests:  # NTest stops at a second + for one id
            self._requests[request.id] = self.server.requests.line(request, self)
            self.send_from("/os", f"+ {self._requests[request.id]}")

    def _hide_request(self, id: int) -> None:
        if line := self._requests.pop(id, None):
            self.send_from("/os", f"- {line}")

    def notify(self, notice: Notice) -> None:
        match notice:
            case Offered():
                self.server.requests.offered(self, notice.offer)
            case Withdrawn():
                self._hide_request(notice.offer.id)
            case Requested():
                self.show_request(notice.request)
            case Dropped():
                self._hide_request(notice.id)
            case Arrival():
                self.send_presence(notice.line)
            case Opened():
                self._opened(notice.table)
            case Adjourned():
                self._adjourned(notice.table, notice.by)
            case Talk() if not self.lists(self.profile.ignore, notice.sender):
                self._hear(notice)
            case ServerState("stopping"):
                self.server.is_stopping = True
            case Expelled():
                self.reply("", f"ERR {notice.text}.")
                asyncio.get_running_loop().call_soon(self.close)

    def _hear(self, talk: Talk) -> None:
        login = self.server.login_of(talk.sender, self)
        if isinstance(talk, Posted):
            if talk.origin is not self:
                self.send_from(f".{talk.channel} {login}", talk.text)
        elif not isinstance(talk, Said):
            self.send_from(f"~{login}" if _MISREAD.match(login) else login, talk.text)
        elif talk.sender != self.account.name and self.profile.hear:
            view = self.views.get(talk.match)
            rating = self.server.ratings.standing(talk.sender, view.game.pool if view else "othello:8").rating
            to = "A" if talk.to_players == talk.to_watchers else "P" if talk.to_players else "O"
            self.send_from("/os", f".{talk.match} {to} {rating:4.0f} {login}: {talk.text}")
