"""Talk: to one player, on a channel, or at a match. All but a channel's is stored."""

import math
import re
from collections import OrderedDict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from plyhall._engines.builtin import PLAYERS
from plyhall._errors import quoted
from plyhall._hall.accounts import Account, Accounts
from plyhall._hall.errors import HallError
from plyhall._hall.limits import Limits
from plyhall._hall.lobby import Declined, Offer
from plyhall._hall.presence import Presence
from plyhall._hall.stored_talk import Kind, Remark, StoredTalk
from plyhall._hall.table import Table
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility
from plyhall._hall.visitor import Notice, Visitor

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
    ply: int


def _company_of(table: Table, until: float) -> _Company:
    ply = min(len(board.plies) - bool(board.veil) for board in table.match.boards)
    return _Company(table.players, table.watchers, table.tournament, until, ply)


def _notice_of(remark: Remark) -> Notice:
    if remark.kind == "declined":
        return Declined(0, remark.sender, None)
    if remark.match is None:
        return Told(remark.sender, remark.text)
    return Said(remark.sender, remark.text, remark.match, True, remark.kind == "said")


def channel_name(word: str) -> str:
    """A channel is the same in any letter case, and with or without GGS's leading dot."""
    name = word.removeprefix(".").lower()
    if not _CHANNEL.fullmatch(name):
        raise HallError(
            "bad-channel", "a channel's name is one word of up to 32 characters, not {word}", word=quoted(word)
        )
    return name


class Chat:
    def __init__(
        self,
        accounts: Accounts,
        presence: Presence,
        tables: Tables,
        limits: Limits,
        visibility: Visibility,
        timekeeper: Timekeeper,
        stored: StoredTalk,
    ) -> None:
        self._stored = stored
        self._accounts = accounts
        self._presence = presence
        self._tables = tables
        self._limits = limits
        self._visibility = visibility
        self._timekeeper = timekeeper
        self._members: dict[str, dict[Visitor, None]] = {}
        self._joined: dict[Visitor, set[str]] = {}
        self._lingering: OrderedDict[int, _Company] = OrderedDict()

    def entered(self, visitor: Visitor) -> None:
        self._joined[visitor] = set()
        name = visitor.account.name
        for remark in self._stored.take_unread(name):
            if self._visibility.may_meet(name, [remark.sender]):
                self._presence.notify_visitors([visitor], _notice_of(remark))

    def _absent(self, names: Iterable[str], sender: str) -> list[str]:
        away = (name for name in names if not self._presence.visitors(name))
        return [name for name in away if self._visibility.may_meet(name, [sender])]

    def declined(self, offer: Offer, name: str) -> None:
        if absent := self._absent([offer.asker], name):
            self._stored.keep("declined", name, "", absent, offer.asker)

    def left(self, visitor: Visitor) -> None:
        for channel in self.channels(visitor):
            self.leave(visitor, channel)
        self._joined.pop(visitor, None)

    def _checked(self, sender: Account, text: str, is_heard: bool = True) -> str:
        self._accounts.check_may_speak(sender.name)
        text = _CONTROL.sub(" ", text).rstrip()
        if not text:
            raise HallError("syntax", "there is nothing to say")
        if len(text) > MAX_TEXT:
            raise HallError("too-long", "a message is too long: the limit is {limit} characters", limit=MAX_TEXT)
        if is_heard:
            self._limits.spend("chat", sender.name)
        return text

    def _send(self, visitors: Iterable[Visitor], talk: Talk) -> None:
        may_meet = self._visibility.may_meet
        self._presence.notify_visitors([each for each in visitors if may_meet(each.account.name, [talk.sender])], talk)

    def tell(self, sender: Account, name: str, text: str) -> None:
        """`name` is an account's, as it is spelt there."""
        if self._accounts.is_banned(name) or not self._visibility.may_meet(sender.name, [name]):
            raise HallError("not-allowed", "you cannot play or talk with {name}", name=name)
        text, absent = self._checked(sender, text), self._absent([name], sender.name)
        if absent and not self._stored.has_room(sender.name, name):
            raise HallError(
                "limit", "too many messages are waiting to be read: try again when {name} is here", name=name
            )
        if name not in PLAYERS:
            self._stored.keep("told", sender.name, text, absent, name)
        self._presence.notify([name], Told(sender.name, text))

    def channels(self, visitor: Visitor) -> list[str]:
        return sorted(self._joined.get(visitor, ()))

    def join(self, visitor: Visitor, channel: str) -> None:
        channel, joined = channel_name(channel), self._joined[visitor]
        if channel not in joined and len(joined) >= MAX_CHANNELS:
            raise HallError("bad-channel", "one connection can be on at most {limit} channels", limit=MAX_CHANNELS)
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
            raise HallError("bad-channel", "you are not on the channel {channel}", channel=quoted(channel))
        # Engines report each search on a channel of their own, where mostly nobody listens.
        text = self._checked(visitor.account, text, is_heard=len(self._members[channel]) > 1)
        self._send(self._members[channel], Posted(visitor.account.name, text, channel, visitor))

    def linger(self, table: Table) -> None:
        moment, lingering = self._timekeeper.wall(), self._lingering
        lingering[table.id] = _company_of(table, moment + LINGER_SECONDS)
        while len(lingering) > _MAX_LINGERING or next(iter(lingering.values())).until < moment:
            lingering.popitem(last=False)

    def _company(self, id: int, viewer: str) -> _Company:
        table = self._tables.get(id)
        company = _company_of(table, math.inf) if table else self._lingering.get(id)
        sees_match = self._visibility.sees_match
        if not (
            company
            and company.until >= self._timekeeper.wall()
            and sees_match(viewer, company.players, company.tournament)
        ):
            raise HallError("no-such-match", "match {id} is not in progress, and has not just ended", id=id)
        return company

    def say(self, visitor: Visitor, id: int, text: str, to_players: bool = True, to_watchers: bool = True) -> None:
        """Talk at a match that one plays or watches. The speaker hears it too."""
        name = visitor.account.name
        players, watchers, *_, ply = self._company(id, name)
        if name not in players and visitor not in watchers:
            raise HallError("not-playing", "you neither play nor watch match {id}", id=id)
        if name not in players and (table := self._tables.get(id)) and table.rated:
            to_players = False  # it could be advice
        hearers = [visitor]
        if to_players:
            hearers += (each for player in players for each in self._presence.visitors(player))
        if to_watchers:
            hearers += (each for each in watchers if each in self._joined)
        text = self._checked(visitor.account, text)
        kind: Kind = "to watchers" if not to_players else "said" if to_watchers else "to players"
        if to_players or to_watchers:
            self._stored.keep(kind, name, text, self._absent(players if to_players else (), name), match=id, ply=ply)
        self._send(dict.fromkeys(hearers), Said(name, text, id, to_players, to_watchers))

    async def said_at(self, id: int, players: Collection[str], viewer: str | None) -> list[Remark]:
        """What a viewer who may see this match could have heard there."""
        kinds: list[Kind] = ["said", "to players" if viewer in players else "to watchers"]
        if not self._tables.get(id):
            kinds.append("to watchers")
        return [each for each in await self._stored.at_match(id, kinds) if self._may_hear(viewer, each.sender)]

    def _may_hear(self, viewer: str | None, name: str) -> bool:
        return self._visibility.may_meet(viewer, [name]) if viewer else self._visibility.sees(None, name)

    def is_heard(self, name: str, viewer: str | None) -> bool:
        """Whether to show this viewer the messages on a player's moves, which nothing checks as they are sent."""
        return not self._accounts.is_muted(name) and self._may_hear(viewer, name)
