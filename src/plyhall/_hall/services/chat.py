"""Talk: to one player, on a channel, or at a match. None of it is stored."""

from __future__ import annotations

import math
import re
import time
from collections import OrderedDict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from plyhall._errors import quoted
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.service import Service
from plyhall._hall.table import Table
from plyhall._hall.visitor import Notice, Visitor

if TYPE_CHECKING:
    from plyhall._hall.hall import Hall

MAX_TEXT = 2000
MAX_CHANNELS = 32
"""For each connection."""
LINGER_SECONDS = 15 * 60
"""How long a finished match's company can go on talking."""
_MAX_LINGERING = 10_000

_CHANNEL = re.compile(r"[^\s,.\x00-\x1f\x7f-\x9f][^\s,\x00-\x1f\x7f-\x9f]{0,31}")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class Talk(Notice):
    sender: str
    text: str
    """Its only control character is the line feed."""


@dataclass(frozen=True)
class Told(Talk):
    pass


@dataclass(frozen=True)
class Posted(Talk):
    channel: str
    origin: Visitor | None


@dataclass(frozen=True)
class Said(Talk):
    match: int
    to_players: bool
    to_watchers: bool


class _Company(NamedTuple):
    players: tuple[str, ...]
    watchers: Collection[Visitor]
    tournament: int | None
    until: float


def channel_name(word: str) -> str:
    """A channel is the same in any letter case, and with or without GGS's leading dot."""
    name = word.removeprefix(".").lower()
    if not _CHANNEL.fullmatch(name):
        raise HallError("bad-channel", f"a channel's name is one word of up to 32 characters, not {quoted(word)}")
    return name


def _deliver(visitors: list[Visitor], talk: Talk) -> None:
    for visitor in visitors:
        visitor.notify(talk)


class Chat(Service):
    def __init__(self, hall: Hall) -> None:
        super().__init__(hall)
        self._members: dict[str, dict[Visitor, None]] = {}
        self._joined: dict[Visitor, set[str]] = {}
        self._lingering: OrderedDict[int, _Company] = OrderedDict()
        hall.tables.on_finish.append(self._linger)

    def entered(self, visitor: Visitor) -> None:
        self._joined[visitor] = set()

    def left(self, visitor: Visitor) -> None:
        for channel in self.channels(visitor):
            self.leave(visitor, channel)
        self._joined.pop(visitor, None)

    def _checked(self, sender: Account, text: str, is_heard: bool = True) -> str:
        self.hall.accounts.check_may_speak(sender.name)
        text = _CONTROL.sub(" ", text).rstrip()
        if not text:
            raise HallError("syntax", "there is nothing to say")
        if len(text) > MAX_TEXT:
            raise HallError("too-long", f"a message is too long: the limit is {MAX_TEXT} characters")
        if is_heard:
            self.hall.limits.spend("chat", sender.name)
        return text

    def _send(self, visitors: Iterable[Visitor], talk: Talk) -> None:
        may_meet = self.hall.visibility.may_meet
        self.hall.store.after(_deliver, [each for each in visitors if may_meet(each.account.name, [talk.sender])], talk)

    def tell(self, sender: Account, name: str, text: str) -> None:
        account = self.hall.presence.find(name)
        if account is None or not self.hall.visibility.sees(sender.name, account.name):
            raise HallError("no-such-player", f"{quoted(name)} is not logged in")
        if not self.hall.visibility.sees(account.name, sender.name):
            raise HallError("not-allowed", "on this server pupils talk only within their class")
        self.hall.presence.notify([account.name], Told(sender.name, self._checked(sender, text)))

    def channels(self, visitor: Visitor) -> list[str]:
        return sorted(self._joined.get(visitor, ()))

    def join(self, visitor: Visitor, channel: str) -> None:
        channel, joined = channel_name(channel), self._joined[visitor]
        if channel not in joined and len(joined) >= MAX_CHANNELS:
            raise HallError("bad-channel", f"one connection can be on at most {MAX_CHANNELS} channels")
        joined.add(channel)
        self._members.setdefault(channel, {})[visitor] = None

    def leave(self, visitor: Visitor, channel: str) -> None:
        channel = channel_name(channel)
        if channel in self._joined.get(visitor, ()):
            self._joined[visitor].remove(channel)
            del self._members[channel][visitor]
            if not self._members[channel]:
                del self._members[channel]

    def post(self, visitor: Visitor, channel: str, text: str) -> None:
        channel = channel_name(channel)
        if channel not in self._joined[visitor]:
            raise HallError("bad-channel", f"you are not on the channel {quoted(channel)}")
        # Engines report each search on a channel of their own, where mostly nobody listens.
        text = self._checked(visitor.account, text, is_heard=len(self._members[channel]) > 1)
        self._send(self._members[channel], Posted(visitor.account.name, text, channel, visitor))

    def _linger(self, table: Table) -> None:
        moment, lingering = time.monotonic(), self._lingering
        lingering[table.id] = _Company(table.players, table.watchers, table.tournament, moment + LINGER_SECONDS)
        while len(lingering) > _MAX_LINGERING or next(iter(lingering.values())).until < moment:
            lingering.popitem(last=False)

    def _company(self, id: int, viewer: str) -> _Company:
        table = self.hall.tables.get(id)
        company = (
            _Company(table.players, table.watchers, table.tournament, math.inf) if table else self._lingering.get(id)
        )
        sees_match = self.hall.visibility.sees_match
        if not (
            company and company.until >= time.monotonic() and sees_match(viewer, company.players, company.tournament)
        ):
            raise HallError("no-such-match", f"match {id} is not in progress, and has not just ended")
        return company

    def say(self, visitor: Visitor, id: int, text: str, to_players: bool = True, to_watchers: bool = True) -> None:
        """Talk at a match that one plays or watches. The speaker hears it too."""
        name = visitor.account.name
        players, watchers, *_ = self._company(id, name)
        if name not in players and visitor not in watchers:
            raise HallError("not-playing", f"you neither play nor watch match {id}")
        if name not in players and (table := self.hall.tables.get(id)) and table.rated:
            to_players = False  # it could be advice
        hearers = [visitor]
        if to_players:
            hearers += (each for player in players for each in self.hall.presence.visitors(player))
        if to_watchers:
            hearers += (each for each in watchers if each in self._joined)
        text = self._checked(visitor.account, text)
        self._send(dict.fromkeys(hearers), Said(name, text, id, to_players, to_watchers))


SERVICE = Chat
