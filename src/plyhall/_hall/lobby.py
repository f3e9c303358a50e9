"""Offers of a game. They live only in memory, and only while the asker is logged in."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random

from plyhall._games import Game, Position
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.presence import Presence
from plyhall._hall.table import Table
from plyhall._hall.tables import Tables
from plyhall._hall.visitor import Notice
from plyhall._referee import Clock, Setup
from plyhall._referee.setup import check_start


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

    @property
    def open_seats(self) -> int:
        return len(self.game.seats) - 1 - len(self.invited)

    def concerns(self, name: str) -> bool:
        return self.open_seats > 0 or name == self.asker or name in self.invited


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


class Lobby:
    def __init__(self, presence: Presence, tables: Tables, rng: Random) -> None:
        self._presence = presence
        self._tables = tables
        self._rng = rng
        self._ids = count(1)
        self._offers: dict[int, Offer] = {}

    def __iter__(self) -> Iterator[Offer]:
        return iter(list(self._offers.values()))

    def _audience(self, offer: Offer) -> Collection[str]:
        return self._presence.names() if offer.open_seats else (offer.asker, *offer.invited)

    def ask(
        self,
        asker: Account,
        game: Game,
        clock: Clock,
        invited: Sequence[Account] = (),
        rated: bool = False,
        start: Position | None = None,
        their_clock: Clock | None = None,
    ) -> Offer:
        names = tuple(account.name for account in invited)
        if len({asker.name, *names}) <= len(names):
            raise HallError("bad-offer", "nobody can take two seats of one match")
        if len(names) >= len(game.seats):
            raise HallError("bad-offer", f"this game has only {len(game.seats)} players")
        if rated and any(account.is_guest for account in (asker, *invited)):
            raise HallError("unrated", "guests cannot play rated games")
        if rated and (start or not game.has_rules):
            raise HallError("unrated", "a game without rules, or from a chosen position, cannot be rated")
        offer = Offer(
            next(self._ids), asker.name, game, clock, rated, names, start and check_start(start), their_clock or clock
        )
        self._offers[offer.id] = offer
        self._presence.notify(self._audience(offer), Offered(offer))
        return offer

    def find(self, name: str, id: int) -> Offer:
        offer = self._offers.get(id)
        if offer is None or not offer.concerns(name):
            raise HallError("no-such-offer", f"there is no offer {id} for you")
        return offer

    def accept(self, account: Account, id: int) -> None:
        name = account.name
        offer = self.find(name, id)
        if name == offer.asker or name in offer.accepted:
            raise HallError("bad-offer", "you already have a seat in that offer")
        if offer.rated and account.is_guest:
            raise HallError("unrated", "guests cannot play rated games")
        if name not in offer.invited and len(set(offer.accepted) - set(offer.invited)) == offer.open_seats:
            raise HallError("bad-offer", "the seats that are left are kept for others")
        offer.accepted.append(name)
        players = [offer.asker, *offer.accepted]
        if len(players) < len(offer.game.seats):
            self._presence.notify(players, Seated(offer, name))
            return
        setup = Setup.draw(
            offer.game, players, [offer.clock] + [offer.their_clock] * len(offer.accepted), self._rng, offer.start
        )
        self._remove(offer, self._tables.open(setup, offer.rated))

    def decline(self, name: str, id: int) -> None:
        """An invited player's no ends the offer. Anyone else's is only for themselves."""
        offer = self.find(name, id)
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
        self._presence.notify(self._audience(offer), Withdrawn(offer, table))

    def forget(self, name: str) -> None:
        """The account's last connection has gone."""
        for offer in self:
            if offer.asker == name:
                self._remove(offer)
            elif name in offer.accepted:
                offer.accepted.remove(name)
