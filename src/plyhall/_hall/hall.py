"""The parts of the hall: what each one uses, who hears of what, and the order in which they start."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from random import Random

from plyhall._errors import quoted
from plyhall._hall.accounts import Account, Accounts
from plyhall._hall.adjournments import Adjournments
from plyhall._hall.admin_log import AdminLog
from plyhall._hall.blocks import Blocks
from plyhall._hall.builtin_players import builtin_players
from plyhall._hall.chat import Chat
from plyhall._hall.club.club import Club
from plyhall._hall.club.orders import carry_out_orders
from plyhall._hall.connections import Connections
from plyhall._hall.errors import HallError
from plyhall._hall.idle_guests import let_idle_guests_go
from plyhall._hall.lasting_offers import LastingOffers
from plyhall._hall.limits import Limits
from plyhall._hall.lobby import Lobby, Offered
from plyhall._hall.moderation import Expelled
from plyhall._hall.presence import Presence
from plyhall._hall.ratings import Ratings
from plyhall._hall.reminders import Reminders
from plyhall._hall.scheduler import Scheduler
from plyhall._hall.slow_games import SlowGames
from plyhall._hall.store import Store
from plyhall._hall.stored_talk import StoredTalk
from plyhall._hall.study.study import Study
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.tournaments.context import Context
from plyhall._hall.tournaments.service import Tournaments
from plyhall._hall.upkeep import Upkeep, every
from plyhall._hall.vacations import Vacations
from plyhall._hall.variants import Variants
from plyhall._hall.visibility import Visibility
from plyhall._hall.visitor import Visitor

_HOUR = 3600


class Hall:
    def __init__(self, store: Store, rng: Random, limits: Limits, timekeeper: Timekeeper) -> None:
        """Each part gets only parts that stand above it."""
        self.store, self.rng, self.limits, self.timekeeper = store, rng, limits, timekeeper
        self.connections = Connections(limits)
        self.scheduler = scheduler = Scheduler(limits)
        self.accounts = accounts = Accounts(store, scheduler, timekeeper)
        self.presence = presence = Presence(store.outbox)
        self.admin_log = admin_log = AdminLog(store, timekeeper)
        self.blocks = Blocks(store)
        self.visibility = visibility = Visibility(accounts, self.blocks)
        self.tables = tables = Tables(store, presence, limits, visibility, scheduler, timekeeper)
        self.slow_games = SlowGames(scheduler, limits)
        self.lobby = lobby = Lobby(presence, tables, limits, visibility, timekeeper, rng)
        self.lasting_offers = LastingOffers(store, lobby)
        self.ratings = ratings = Ratings(store, accounts, presence, visibility, timekeeper)
        self.talk = StoredTalk(store, limits, timekeeper)
        self.chat = Chat(accounts, presence, tables, limits, visibility, timekeeper, self.talk)
        self.vacations = Vacations(store, tables, limits, timekeeper)
        self.reminders = Reminders(store, tables, limits, scheduler)
        self.variants = Variants(store, accounts, visibility, limits, scheduler, timekeeper)
        self.adjournments = adjournments = Adjournments(store, presence, tables, timekeeper)
        self.study = Study(store, tables, visibility, limits, scheduler, timekeeper)
        self.club = Club(store, accounts, presence, visibility, lobby, tables, ratings, admin_log, timekeeper)
        self.tournaments = Tournaments(
            Context(
                store,
                accounts,
                presence,
                visibility,
                tables,
                ratings,
                adjournments,
                limits,
                scheduler,
                admin_log,
                timekeeper,
                rng,
            )
        )
        self._upkeep = Upkeep(store, presence, tables, timekeeper)

        store.on_trouble.append(self._upkeep.follow_store)
        store.on_refused_log.append(tables.put_aside)
        visibility.on_change += (tables.dismiss_strangers, self.tournaments.end_those_of_the_banned)
        lobby.on_ask.append(self.lasting_offers.keep)
        lobby.on_remove.append(self.lasting_offers.drop)
        lobby.on_decline.append(self.chat.declined)
        tables.on_start.append(self.vacations.hold_for)
        # Ratings first, so that the others see the new ones.
        tables.on_finish += (
            ratings.rate,
            adjournments.forget,
            lobby.finished,
            self.chat.linger,
            self.tournaments.finished,
        )
        self.on_rename = self.club.renamings.on_rename
        self.on_rename += (part.rename for part in (accounts, self.blocks, visibility, ratings, tables, lobby))
        self.on_rename += (self.tournaments.rename, lambda old, _: self.study.trainer.forget(old))
        self.club.renamings.on_delete.append(self.tournaments.forget)
        for personal in (self.talk, self.vacations, self.reminders, self.variants):
            self.on_rename.append(personal.rename)
            self.club.renamings.on_delete.append(personal.forget)
        self.on_enter: list[Callable[[Visitor], None]] = [
            adjournments.entered,
            self.chat.entered,
            self.club.entered,
            self.tournaments.entered,
        ]
        self.on_leave: list[Callable[[Visitor], None]] = [self.chat.left, self.tournaments.left]

    async def load(self) -> None:
        """What an administrator's commands need, even with no server running."""
        for part in (self.accounts, self.blocks, self.ratings, self.club.invitations):
            await part.load()

    async def _start(self, stopping: ExitStack) -> None:
        """What is put on `stopping` is undone in the opposite order."""
        stopping.callback(self.scheduler.close)
        stopping.callback(self.tables.suspend)
        for part in (self.slow_games, self.club, self.tournaments):
            stopping.callback(part.stop)
        await self.load()
        await self.tables.restore()
        await self.adjournments.restore()
        for kept in (self.talk, self.vacations, self.reminders, self.variants):
            await kept.restore()
        await self.lasting_offers.restore()
        await self.tournaments.restore()
        await self.study.start(stopping)
        # From here on matches may end, which every part must be ready for.
        self.tables.finish_the_decided()
        self.club.carry_on()
        stopping.enter_context(self.timekeeper.beating())
        for chore in (
            every(0.5, lambda: carry_out_orders(self.club)),
            every(2, self.store.probe),
            every(_HOUR, self.adjournments.end_the_abandoned),
            every(10, self.lobby.expire),
            every(10, self.vacations.end_the_over),
            every(60, self.tables.end_long_pauses),
            every(60, self.reminders.send_the_due),
            every(24 * _HOUR, self.talk.expire),
            every(_HOUR, lambda: let_idle_guests_go(self.store, self.timekeeper.wall(), self._names_in_use)),
            every(_HOUR, self._upkeep.note_long_thoughts),
        ):
            stopping.callback(asyncio.create_task(chore).cancel)
        players = builtin_players(self.lobby, self.tables, self.slow_games, self.scheduler, self.rng)
        for player in stopping.enter_context(players):
            self.enter(player)

    def _names_in_use(self) -> set[str]:
        return {*self.presence.names(), *(name for offer in self.lobby for name in offer.people)}

    def enter(self, visitor: Visitor) -> None:
        """A visitor has logged in: show them their matches and the offers."""
        self.presence.add(visitor)
        self.tables.greet(visitor)
        for offer in self.lobby.shown_at_login(visitor.account.name):
            self.presence.notify_visitors([visitor], Offered(offer))
        for hook in self.on_enter:
            hook(visitor)

    def leave(self, visitor: Visitor) -> None:
        self.presence.remove(visitor)
        self.tables.forget(visitor)
        if not self.presence.visitors(visitor.account.name):
            self.lobby.forget(visitor.account.name)
        for hook in self.on_leave:
            hook(visitor)

    def adopt_guest(self, guest: str, heir: Account, visitor: Visitor | None = None) -> None:
        """A guest has registered, and keeps their games, offers and places in tournaments.

        `visitor` is the guest's connection that did so. It leaves, and must enter again; any others are put out.
        """
        self.accounts.retire_guest(guest, heir.name)
        self.club.renamings.hand_over(guest, heir.name)
        self.club.carry_on()
        if visitor:
            self.leave(visitor)
        self.presence.notify([guest], Expelled("logged-out", "you have registered: log in by your new name"))

    def present(self, viewer: str | None) -> list[str]:
        """Those who are logged in, as far as this viewer may know."""
        return [name for name in self.presence.names() if self.visibility.sees(viewer, name)]

    async def find_player(self, name: str, viewer: str | None) -> Account:
        account = self.presence.find(name) or await self.accounts.find(name)
        if account is None or not self.visibility.sees(viewer, account.name):
            raise HallError("no-such-player", "there is no player {name}", name=quoted(name))
        return account


@asynccontextmanager
async def open_hall(
    folder: Path,
    rng: Random | None = None,
    *,
    url: str | None = None,
    limits: Limits | None = None,
    timekeeper: Timekeeper | None = None,
) -> AsyncIterator[Hall]:
    """The hall stored in `folder`, with its unfinished matches set up and the built-in players logged in."""
    hall = Hall(Store(folder, url), rng or Random(), limits or Limits(), timekeeper or Timekeeper())
    try:
        with ExitStack() as stopping:
            await hall._start(stopping)
            yield hall
    finally:
        await hall.store.close()
