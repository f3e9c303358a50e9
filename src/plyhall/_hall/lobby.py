"""Offers of a game. Links and correspondence offers last; others go with their asker, at once or a little later."""

import math
import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, count
from random import Random

from plyhall._engines.builtin import PLAYERS
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.fair_play import check_builtin_players, is_correspondence, rated_live_games, why_unrated
from plyhall._hall.limits import Limits
from plyhall._hall.presence import Presence
from plyhall._hall.table import Table
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility
from plyhall._hall.visitor import Notice
from plyhall._referee import Clock, Setup
from plyhall._referee.setup import check_start
from plyhall._rules import Game, Position, definition_to_word
from plyhall._rules.interface import blamed_on

LASTING_DAYS = 30
KEPT_SECONDS = 120
_DAY_SECONDS = 86_400
# In bytes of a protocol line.
_PLAIN_OFFER, _LARGE_OFFER, _MOST_AT_LOGIN = 250, 1000, 500_000


@dataclass(eq=False)
class Offer:
    id: int
    asker: str
    game: Game
    clock: Clock
    rated: bool
    invited: tuple[str, ...]  # any seats beyond these are open to all
    start: Position | None
    their_clock: Clock  # the other players'
    accepted: list[str] = field(default_factory=list)
    by_link: bool = False  # the open seats are only for those who have the key
    rematch: int | None = None  # the match that this one follows
    seats: tuple[str, ...] = ()  # who will sit where, if that is not left to the game
    seat: int | None = None  # the asker's, with the others' left to chance
    key: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    created: float = 0.0
    is_kept: bool = False  # for `KEPT_SECONDS` after its asker has gone, who may only be reloading a page
    alone_since: float = 0.0  # when its asker last went

    @cached_property
    def size(self) -> int:
        """About how many bytes it takes to tell of it."""
        return _PLAIN_OFFER + len(definition_to_word(self.game.definition)) + len(str(self.start or ""))

    @property
    def is_correspondence(self) -> bool:
        return is_correspondence(self.clock) and is_correspondence(self.their_clock)

    @property
    def lasts(self) -> bool:
        return self.by_link or self.is_correspondence

    @property
    def is_stored(self) -> bool:
        return self.lasts or (self.is_kept and (self.open_seats > 0 or not PLAYERS.keys() >= set(self.invited)))

    @property
    def is_public(self) -> bool:
        return self.open_seats > 0 and not self.by_link

    @property
    def open_seats(self) -> int:
        return len(self.game.seats) - 1 - len(self.invited)

    @property
    def people(self) -> set[str]:
        return {self.asker, *self.invited, *self.accepted}


@dataclass(frozen=True)
class Offered(Notice):
    offer: Offer


@dataclass(frozen=True)
class Seated(Notice):
    """Someone has accepted, and more players are needed."""

    offer: Offer
    name: str


@dataclass(frozen=True)
class Withdrawn(Notice):
    """The offer is gone. If it was taken up, `table` is its match."""

    offer: Offer
    table: Table | None = None


@dataclass(frozen=True)
class Declined(Notice):
    """For the asker of a kept offer, before `Withdrawn`."""

    id: int  # 0 if the asker was away
    name: str
    rematch: int | None


def _start_again(setup: Setup) -> Position | None:
    """A chosen position is played again, and a random start is drawn afresh."""
    usual = {setup.game.start(Random(seed)) for seed in range(5)}
    return None if len(usual) > 1 or setup.start in usual else setup.start


class Lobby:
    def __init__(
        self,
        presence: Presence,
        tables: Tables,
        limits: Limits,
        visibility: Visibility,
        timekeeper: Timekeeper,
        rng: Random,
    ) -> None:
        self._timekeeper = timekeeper
        self._visibility = visibility
        self._presence = presence
        self._limits = limits
        self._tables = tables
        self._rng = rng
        self._ids = count(1)
        self._offers: dict[int, Offer] = {}
        self._by_asker: dict[str, list[Offer]] = {}
        self._links: dict[str, Offer] = {}
        self._rematches: dict[int, int] = {}  # for each in progress, the match that it follows
        self.on_decline: list[Callable[[Offer, str], None]] = []
        self.on_ask: list[Callable[[Offer], None]] = []
        """Called before an offer is announced."""
        self.on_remove: list[Callable[[Offer, Table | None], None]] = []
        """Called before an offer's end is announced, with the match that it has become."""

    def __iter__(self) -> Iterator[Offer]:
        return iter(list(self._offers.values()))

    def _audience(self, offer: Offer) -> Collection[str]:
        return (
            [name for name in self._presence.names() if self._shows(offer, name)] if offer.is_public else offer.people
        )

    def _shows(self, offer: Offer, name: str) -> bool:
        people = offer.people
        return name in people or (offer.is_public and self._visibility.may_meet(name, people))

    def shown_to(self, name: str) -> list[Offer]:
        return [offer for offer in self if self._shows(offer, name)]

    def shown_at_login(self, name: str) -> list[Offer]:
        """So few that they cannot keep anyone out: a player's own first, then the smallest and the newest."""
        offers = sorted(self.shown_to(name), key=lambda offer: (offer.asker != name, offer.size, -offer.id))
        fitting = sum(
            total <= _MOST_AT_LOGIN for total in accumulate(each.size for each in offers if each.asker != name)
        )
        return sorted(offers[: len(self._by_asker.get(name, ())) + fitting], key=lambda offer: offer.id)

    def ask(
        self,
        asker: Account,
        game: Game,
        clock: Clock,
        invited: Sequence[Account] = (),
        rated: bool = False,
        start: Position | None = None,
        their_clock: Clock | None = None,
        *,
        by_link: bool = False,
        rematch: int | None = None,
        seats: tuple[str, ...] = (),
        keep: bool = False,
        seat: int | None = None,
    ) -> Offer:
        names = tuple(account.name for account in invited)
        if len({asker.name, *names}) <= len(names):
            raise HallError("bad-offer", "nobody can take two seats of one match")
        if len(names) >= len(game.seats):
            raise HallError("bad-offer", "this game has only {count} players", count=len(game.seats))
        if seat is not None and (game.bidding or game.preferred_seat is not None):
            raise HallError("bad-offer", "in this game the seats are settled already")
        if rated and any(account.is_guest for account in (asker, *invited)):
            raise HallError("unrated", "guests cannot play rated games")
        if rated and (reason := why_unrated(game, (clock, their_clock or clock), start)):
            raise HallError("unrated", reason)
        for name in names:
            self._check_may_meet(name, (asker.name, *names), name)
        check_builtin_players(names, game, their_clock or clock, rated)
        self._check_no_help(game, (asker.name, *names))
        offer = Offer(
            next(self._ids), asker.name, game, clock, rated, names, start and check_start(start), their_clock or clock
        )
        offer.by_link, offer.rematch, offer.seats, offer.created = by_link, rematch, seats, self._timekeeper.wall()
        offer.is_kept, offer.seat = keep, seat
        if by_link and not offer.open_seats:
            raise HallError("bad-offer", "a link needs a seat that is not kept for someone")
        self._check_limits(offer)
        self._post(offer)
        return offer

    def _check_may_meet(self, name: str, others: Collection[str], named: str) -> None:
        if not self._visibility.may_meet(name, others):
            raise HallError("not-allowed", "you cannot play or talk with {name}", name=named)

    def _check_no_help(self, game: Game, names: Sequence[str]) -> None:
        if PLAYERS.keys() & names and any(rated_live_games(self._tables, name, game.family) for name in names):
            raise HallError("not-now", "finish your rated game before you play this game against the computer")

    def _post(self, offer: Offer) -> None:
        self._add(offer)
        for hook in self.on_ask:
            hook(offer)
        self._presence.notify(self._audience(offer), Offered(offer))

    def _check_limits(self, offer: Offer) -> None:
        limits, name = self._limits, offer.asker
        offers, tables = [*self._by_asker.get(name, ()), offer], self._tables.of(name)
        if not offer.game.has_rules:
            limits.check("free-spaces", math.prod(map(len, offer.game.start().diagram().axes)))
        limits.check("open-offers", len(offers))
        if offer.size > _LARGE_OFFER:  # only these count, so that they cannot shut out the usual ones
            large = [each for each in (*self, offer) if each.size > _LARGE_OFFER]
            for invited in offer.invited:
                limits.check("offer-bytes", sum(each.size for each in large if invited in each.invited))
            if offer.is_public:
                limits.check("offer-bytes", sum(each.size for each in large if each.is_public))
        limits.check("matches", len(tables) + len(offers))
        if PLAYERS.keys() & offer.invited:
            company = [each.invited for each in offers] + [each.players for each in tables]
            limits.check("bot-games", sum(bool(PLAYERS.keys() & names) for names in company))
            limits.check("all-bot-games", 1 + sum(len(self._tables.of(bot)) for bot in PLAYERS))
        limits.spend("offers", name)

    def _add(self, offer: Offer) -> None:
        self._by_asker.setdefault(offer.asker, []).append(offer)
        self._offers[offer.id] = offer
        if offer.by_link:
            self._links[offer.key] = offer

    def restore(self, offer: Offer) -> None:
        """Put back a stored offer."""
        rated = offer.rated and not why_unrated(offer.game, (offer.clock, offer.their_clock), offer.start)
        offer = replace(offer, id=next(self._ids), rated=rated, accepted=[], alone_since=self._timekeeper.wall())
        self._add(offer)
        self._presence.notify(self._audience(offer), Offered(offer))

    def drop(self, offer: Offer) -> None:
        if offer.id in self._offers:
            self._remove(offer)

    def rename(self, old: str, new: str) -> None:
        def renamed(names: Sequence[str]) -> tuple[str, ...]:
            return tuple(new if name == old else name for name in names)

        for offer in self:
            if old in offer.people:
                self._remove(offer)
                again = replace(offer, id=next(self._ids), invited=renamed(offer.invited), seats=renamed(offer.seats))
                again.asker, *again.accepted = renamed([offer.asker, *offer.accepted])
                self._post(again)

    def expire(self) -> None:
        now = self._timekeeper.wall()
        for offer in self:
            is_deserted = now - offer.alone_since > KEPT_SECONDS and not self._presence.visitors(offer.asker)
            if now - offer.created > LASTING_DAYS * _DAY_SECONDS if offer.lasts else is_deserted:
                self._remove(offer)

    def finished(self, table: Table) -> None:
        self._rematches.pop(table.id, None)

    def rematch(self, account: Account, table: Table, others: Sequence[Account], keep: bool = False) -> None:
        """Offer a finished match again with the seats moved round, or accept if another player has."""
        name, setup = account.name, table.match.setup
        player = table.player(name)
        if not table.match.result:
            raise HallError("not-now", "match {id} is still being played", id=table.id)
        if table.id in self._rematches.values():
            raise HallError("not-now", "the rematch has already begun")
        if offered := next((offer for offer in self if offer.rematch == table.id), None):
            self.accept(account, offered.id)
            return
        first, *rest = (setup.players[each] for each in setup.seating)
        clocks = setup.clocks[player], setup.clocks[player - 1]
        start, seats = _start_again(setup), (*rest, first)
        rated = table.rated and not why_unrated(setup.game, clocks, start)
        self.ask(
            account, setup.game, clocks[0], others, rated, start, clocks[1], rematch=table.id, seats=seats, keep=keep
        )

    def link(self, key: str, viewer: str | None) -> Offer | None:
        offer = self._links.get(key)
        return offer if offer and self._visibility.sees_match(viewer, offer.people, None) else None

    def claim(self, account: Account, key: str) -> None:
        """Accept a challenge link."""
        offer = self.link(key, account.name)
        if offer is None:
            raise HallError("no-such-offer", "that challenge has been taken or withdrawn")
        self._seat(account, offer)

    def find(self, name: str, id: int) -> Offer:
        offer = self._offers.get(id)
        if offer is None or not self._shows(offer, name):
            raise HallError("no-such-offer", "there is no offer {id} for you", id=id)
        return offer

    def accept(self, account: Account, id: int) -> None:
        self._seat(account, self.find(account.name, id))

    def _seat(self, account: Account, offer: Offer) -> None:
        name = account.name
        if name == offer.asker or name in offer.accepted:
            raise HallError("bad-offer", "you already have a seat in that offer")
        if offer.rated and account.is_guest:
            raise HallError("unrated", "guests cannot play rated games")
        self._check_may_meet(name, offer.people, offer.asker)
        self._check_no_help(offer.game, [name, *offer.people])
        if name not in offer.invited and len(set(offer.accepted) - set(offer.invited)) == offer.open_seats:
            raise HallError("bad-offer", "the seats that are left are kept for others")
        if (
            offer.is_stored
            and not offer.is_correspondence
            and name not in PLAYERS
            and not self._presence.visitors(offer.asker)
        ):
            raise HallError("away", "{asker} is not here now, and would lose on time", asker=offer.asker)
        if name not in PLAYERS:
            self._limits.check("matches", len(self._tables.of(name)) + 1)
        players = [offer.asker, *offer.accepted, name]
        if len(players) < len(offer.game.seats):
            offer.accepted.append(name)
            self._presence.notify(players, Seated(offer, name))
            return
        clocks = [offer.clock] + [offer.their_clock] * (len(players) - 1)
        with blamed_on(offer.game.family):
            setup = Setup.draw(offer.game, players, clocks, self._rng, offer.start)
        offer.accepted.append(name)
        if offer.seat is not None:
            others = [player for player in setup.seating if player]
            setup = replace(setup, seating=(*others[: offer.seat], 0, *others[offer.seat :]))
        if offer.seats:
            setup = replace(setup, seating=tuple(map(players.index, offer.seats)))
        table = self._tables.open(setup, offer.rated)
        if offer.rematch:
            self._rematches[table.id] = offer.rematch
        self._remove(offer, table)

    def decline(self, name: str, id: int) -> None:
        """An invited player's no ends the offer. Anyone else's is only for themselves."""
        offer = self.find(name, id)
        if name in offer.invited and offer.is_kept:
            self._presence.notify([offer.asker], Declined(offer.id, name, offer.rematch))
            for hook in self.on_decline:
                hook(offer, name)
        if name == offer.asker or name in offer.invited:
            self._remove(offer)
            return
        if name in offer.accepted:
            offer.accepted.remove(name)
        self._presence.notify([name], Withdrawn(offer))

    def cancel(self, name: str, id: int) -> None:
        offer = self.find(name, id)
        if name != offer.asker:
            raise HallError("bad-offer", "only the asker can cancel an offer")
        self._remove(offer)

    def _remove(self, offer: Offer, table: Table | None = None) -> None:
        del self._offers[offer.id]
        self._by_asker[offer.asker].remove(offer)
        if not self._by_asker[offer.asker]:
            del self._by_asker[offer.asker]
        self._links.pop(offer.key, None)
        for hook in self.on_remove:
            hook(offer, table)
        self._presence.notify(self._audience(offer), Withdrawn(offer, table))

    def forget(self, name: str) -> None:
        """The account's last connection has gone."""
        for offer in self:
            if offer.asker == name and offer.is_stored:
                offer.alone_since = self._timekeeper.wall()
            elif offer.asker == name:
                self._remove(offer)
            elif name in offer.accepted and not offer.is_correspondence:
                offer.accepted.remove(name)
