"""The parts of the hall, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from typing import TypeVar, cast

from plyhall._discovery import modules_of
from plyhall._errors import quoted
from plyhall._hall import services
from plyhall._hall.accounts import Account, Accounts
from plyhall._hall.door import Door
from plyhall._hall.errors import HallError
from plyhall._hall.house_players import house_players
from plyhall._hall.limits import Limits
from plyhall._hall.lobby import Lobby, Offered
from plyhall._hall.presence import Presence
from plyhall._hall.service import Service
from plyhall._hall.services.moderation import Expelled
from plyhall._hall.services.slow_games import SlowGames
from plyhall._hall.store import Store
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import timekeeper
from plyhall._hall.visibility import Visibility
from plyhall._hall.visitor import Visitor

_S = TypeVar("_S", bound=Service)


class Hall:
    def __init__(self, store: Store, rng: Random, limits: Limits) -> None:
        self.store = store
        self.limits = limits
        self.door = Door(limits)
        self.accounts = Accounts(store)
        self.presence = Presence(store)
        self.visibility = Visibility(self.accounts)
        self.tables = Tables(store, self.presence, limits, self.visibility)
        self.lobby = Lobby(self.presence, self.tables, limits, self.visibility, rng)
        self.rng = rng
        kinds: list[type[Service]] = [module.SERVICE for module in modules_of(services).values()]
        self.services = {kind: kind(self) for kind in kinds}

    def __getitem__(self, kind: type[_S]) -> _S:
        return cast(_S, self.services[kind])

    def enter(self, visitor: Visitor) -> None:
        """A visitor has logged in: show them their matches and the offers."""
        self.presence.add(visitor)
        self.tables.greet(visitor)
        for offer in self.lobby.shown_to(visitor.account.name):
            self.store.after(visitor.notify, Offered(offer))
        for service in self.services.values():
            service.entered(visitor)

    def leave(self, visitor: Visitor) -> None:
        self.presence.remove(visitor)
        self.tables.forget(visitor)
        if not self.presence.visitors(visitor.account.name):
            self.lobby.forget(visitor.account.name)
        for service in self.services.values():
            service.left(visitor)

    def adopt_guest(self, guest: str, heir: Account, visitor: Visitor | None = None) -> None:
        """A guest has registered, and keeps their games, offers and places in tournaments.

        `visitor` is the guest's connection that did so. It leaves, and must enter again; any others are put out.
        """
        self.accounts.retire_guest(guest, heir.name)
        for rename in (
            self.visibility.rename,
            self.tables.rename,
            self.lobby.rename,
            *(each.rename for each in self.services.values()),
        ):
            rename(guest, heir.name)
        if visitor:
            self.leave(visitor)
        self.presence.notify([guest], Expelled("logged-out", "you have registered: log in by your new name"))

    def present(self, viewer: str | None) -> list[str]:
        """Those who are logged in, as far as this viewer may know."""
        return [name for name in self.presence.names() if self.visibility.sees(viewer, name)]

    async def find_player(self, name: str, viewer: str | None) -> Account:
        account = self.presence.find(name) or await self.accounts.find(name)
        if account is None or not self.visibility.sees(viewer, account.name):
            raise HallError("no-such-player", f"there is no player {quoted(name)}")
        return account


@asynccontextmanager
async def open_hall(
    folder: Path, rng: Random | None = None, *, url: str | None = None, limits: Limits | None = None
) -> AsyncIterator[Hall]:
    """The hall stored in `folder`, with its unfinished matches set up and the built-in players logged in."""
    rng = rng or Random()
    hall = Hall(Store(folder, url), rng, limits or Limits())
    try:
        await hall.accounts.load()
        await hall.tables.restore()
        for service in hall.services.values():
            await service.start()
        hall.tables.finish_the_decided()
        with timekeeper.beating(), house_players(hall.lobby, hall.tables, hall[SlowGames], rng) as players:
            for player in players:
                hall.enter(player)
            yield hall
    finally:
        for service in hall.services.values():
            service.stop()
        hall.tables.suspend()
        await hall.store.close()
