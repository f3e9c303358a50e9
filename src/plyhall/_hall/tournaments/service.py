"""The tournaments at hand: who may see and join each, and who hears its news.

Get a tournament with `find`, and act on it before the next `await`.
"""

from __future__ import annotations

import asyncio
import contextvars
import logging
import secrets
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from plyhall._engines.builtin import PLAYERS
from plyhall._errors import PlyhallError
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.fair_play import check_builtin_players
from plyhall._hall.names import DELETED_PREFIX, mentions_of
from plyhall._hall.scheduler import REPLAYS
from plyhall._hall.table import Table
from plyhall._hall.tournaments import storage
from plyhall._hall.tournaments.context import Context
from plyhall._hall.tournaments.director import Director, Happening
from plyhall._hall.tournaments.model import (
    LADDER,
    MAX_ENTRANTS,
    Entrant,
    Pairing,
    Plan,
    Status,
    Tournament,
)
from plyhall._hall.tournaments.standings import Row, standings
from plyhall._hall.visitor import Notice, Visitor
from plyhall._referee import Setup

_log = logging.getLogger(__name__)

_PAST_AT_HAND = 64
_MAX_NAMES = 2000
_COUNTED_AT_ONCE = 300  # pairings
_REST_AFTER_A_FAULT = 60


@dataclass(frozen=True)
class TournamentNews(Notice):
    """For the organiser, the entrants and the followers. The tournament may have gone on since."""

    tournament: Tournament
    happening: Happening
    pairings: tuple[Pairing, ...]  # copies of those that are new or have changed
    summary: Tournament  # a shallow copy from that moment: its own fields are as they were then


class Tournaments:
    def __init__(self, context: Context) -> None:
        self.context = self._hall = context
        self.on_news: list[Callable[[TournamentNews], None]] = []
        """Called with all news, private tournaments' too, before it is on disk."""
        self._last_id = 0
        self._live: dict[int, Director] = {}
        self._past: OrderedDict[int, Director] = OrderedDict()
        self._entries: defaultdict[str, set[int]] = defaultdict(set)  # the live ones that each player has entered
        self._games: dict[int, tuple[Tournament, Pairing]] = {}  # by match
        self._followers: defaultdict[int, set[Visitor]] = defaultdict(set)
        self._standings: dict[int, tuple[int, list[Row]]] = {}
        self._reloading: dict[int, asyncio.Task[None]] = {}

    async def restore(self) -> None:
        store = self._hall.store
        self._last_id = await store.read(storage.last_id)
        for id, people in (await store.read(storage.private_people)).items():
            self._hall.visibility.set_people(id, people)
        for id in await store.read(storage.live_ids):
            try:
                tournament = await store.read(partial(storage.load, id=id))
            except PlyhallError as error:  # its game is no longer installed
                _log.error("tournament %d is set aside: %s", id, error)
                continue
            assert tournament
            self._file(self._direct(tournament))
            self._games |= {each.match: (tournament, each) for each in tournament.undecided() if each.match}
        for director in list(self._live.values()):
            director.restore()

    def stop(self) -> None:
        for director in self._live.values():
            director.stop()
        for task in self._reloading.values():
            task.cancel()

    def _reload(self, id: int) -> None:
        """A change of it could not be stored."""
        if id not in self._reloading:
            self._reloading[id] = asyncio.create_task(self._read_again(id), context=contextvars.Context())

    async def _read_again(self, id: int) -> None:
        try:
            while old := self._live.get(id) or self._past.get(id):
                revision = old.tournament.revision
                await self._hall.store.settled(patiently=True)
                stored = await self._hall.store.read(partial(storage.load, id=id))
                if revision == old.tournament.revision:
                    self._replace(old, stored)
                    return
        finally:
            del self._reloading[id]

    def _replace(self, old: Director, stored: Tournament | None) -> None:
        id = old.tournament.id
        old.stop()
        self._live.pop(id, None)
        self._past.pop(id, None)
        for name in old.tournament.entrants:
            self._entries[name].discard(id)
        self._games = {match: game for match, game in self._games.items() if game[0].id != id}
        self._hall.visibility.set_people(id, stored.people if stored and stored.private else None)
        if stored:
            director = self._direct(stored)
            director.not_before = self._hall.timekeeper.wall() + _REST_AFTER_A_FAULT
            self._file(director)
            self._games |= {each.match: (stored, each) for each in stored.undecided() if each.match}
            # Or a result that cannot be stored would be tried again without end.
            if stored.undecided() or not old.tournament.is_over:
                director.restore()

    def end_those_of_the_banned(self) -> None:
        """Each once its present round has been played."""
        for director in list(self._live.values()):
            if self._hall.accounts.is_banned(director.tournament.organiser):
                director.go_on()

    def _must_wait(self, tournament: Tournament) -> bool:
        """The built-in players' games in an organiser's tournaments count against the organiser's share of them."""
        if not (self._hall.limits.rationed and any(map(tournament.has, PLAYERS))):
            return False
        ids = {table.id for bot in PLAYERS for table in self._hall.tables.of(bot)}
        theirs = sum(self._games[id][0].organiser == tournament.organiser for id in ids & self._games.keys())
        return theirs >= self._hall.limits["bot-games"] or len(ids) >= self._hall.limits["all-bot-games"]

    def entered(self, visitor: Visitor) -> None:
        for id in list(self._entries.get(visitor.account.name, ())):
            self._live[id].arrived(visitor.account.name)

    def left(self, visitor: Visitor) -> None:
        for id in list(self._followers):
            self.unfollow(visitor, id)

    # Looking

    def may_run(self, tournament: Tournament, name: str | None) -> bool:
        return name is not None and (name == tournament.organiser or self._hall.accounts.is_admin(name))

    def may_see(self, tournament: Tournament, name: str | None, key: str = "") -> bool:
        entrant = tournament.entrants.get(name or "")
        has_key = not entrant and secrets.compare_digest(key.encode(), tournament.key.encode())
        # A removed player's name stays in the standings.
        names = tournament.people | (tournament.entrants.keys() - {name or ""})
        return self._hall.visibility.sees_match(name, names, None if has_key else tournament.id)

    def rename(self, old: str, new: str) -> None:
        self._entries[new] |= self._entries.pop(old, set())
        for director in (*self._live.values(), *self._past.values()):
            if old in director.tournament.entrants or old == director.tournament.organiser:
                director.rename(old, new)
                if new.startswith(DELETED_PREFIX):
                    director.go_on()

    def forget(self, name: str) -> None:
        """An account is about to be deleted."""
        for tournament in [each.tournament for each in (*self._live.values(), *self._past.values())]:
            if tournament.organiser == name:
                tournament.plan = replace(tournament.plan, title=mentions_of(name).sub("…", tournament.plan.title))
            if tournament.has(name) and not tournament.is_over:
                self.set_status(tournament, name, "withdrawn")

    async def find(self, id: int, viewer: str | None, key: str = "") -> Tournament:
        director = self._live.get(id) or self._past.get(id)
        if not director:
            stored = await self._hall.store.read(partial(storage.load, id=id))
            director = self._live.get(id) or self._past.get(id)
            if not director and stored and stored.is_over:
                director = self._direct(stored)
                self._file(director)
        if not director or not self.may_see(director.tournament, viewer, key):
            raise HallError("no-such-tournament", "there is no tournament {id}, or it is private", id=id)
        return director.tournament

    def live(self, viewer: str | None) -> list[Tournament]:
        """Those that are waiting or running, oldest first."""
        return [each.tournament for _, each in sorted(self._live.items()) if self.may_see(each.tournament, viewer)]

    def inviting(self, name: str | None) -> list[Tournament]:
        return [each.tournament for each in self._live.values() if name and each.tournament.invites(name)]

    async def past(self, viewer: str | None, before: int = storage.MAX_ID, count: int = 20) -> list[Tournament]:
        """Finished ones, newest first."""
        is_admin = viewer is not None and self._hall.accounts.is_admin(viewer)
        query = partial(storage.finished_ids, viewer=viewer, everything=is_admin, before=before, count=count)
        found = []
        for id in await self._hall.store.read(query):
            with suppress(PlyhallError):  # it names pupils
                found.append(await self.find(id, viewer))
        return found

    async def standings(self, tournament: Tournament) -> list[Row]:
        pool, ratings = tournament.plan.game.pool, self._hall.ratings

        def rating_of(name: str) -> tuple[float, float]:
            rating = ratings.rating(name, pool)
            return rating.value, round(rating.proven, 2)

        revision, rows = self._standings.get(tournament.id, (0, []))
        if revision == tournament.revision and tournament.plan.format != LADDER:  # ratings change elsewhere too
            return rows
        while True:
            copy = replace(tournament, entrants=dict(tournament.entrants), pairings=dict(tournament.pairings))
            try:
                if len(copy.pairings) <= _COUNTED_AT_ONCE:
                    rows = standings(copy, rating_of)
                else:
                    rows = await self._hall.scheduler.run(REPLAYS, standings, copy, rating_of)
            except KeyError:
                if copy.revision == tournament.revision:  # or else a player was renamed meanwhile
                    raise
            else:
                self._standings[tournament.id] = copy.revision, rows
                return rows

    def follow(self, visitor: Visitor, tournament: Tournament) -> None:
        self._followers[tournament.id].add(visitor)

    def unfollow(self, visitor: Visitor, id: int) -> None:
        self._followers[id].discard(visitor)
        if not self._followers[id]:
            del self._followers[id]

    # Playing

    def join(self, tournament: Tournament, account: Account) -> None:
        """Safe to repeat, even once the tournament is over."""
        if tournament.has(account.name):
            return
        known = tournament.entrants.get(account.name)
        if known and known.status == "removed":
            raise HallError("not-allowed", "the organiser has removed you from this tournament")
        if tournament.closed and not (known and (known.number or known.status == "invited")):
            raise HallError("closed", "this tournament takes no more entries")
        self.enter(tournament, account)

    def withdraw(self, tournament: Tournament, name: str) -> None:
        """From the next round on; a game in progress is still to be played or resigned."""
        if tournament.has(name) or tournament.invites(name):
            self.set_status(tournament, name, "withdrawn")
        elif name not in tournament.entrants:
            raise HallError("not-playing", "you are not in tournament {id}", id=tournament.id)

    def enter(self, tournament: Tournament, account: Account) -> None:
        if tournament.plan.otb:
            raise HallError("not-allowed", "over the board, the organiser enters the players by name")
        if tournament.plan.rated and account.is_guest:
            raise HallError("unrated", "guests cannot play in a rated tournament")
        check_builtin_players([account.name], tournament.plan.game, tournament.plan.clock, tournament.plan.rated)
        players, most = tournament.players, MAX_ENTRANTS[tournament.plan.format]
        if len(players) >= most and all(each.name != account.name for each in players):
            raise HallError("full", "this tournament is full: the limit is {most} players", most=most)
        self.set_status(tournament, account.name, "in")

    def set_status(self, tournament: Tournament, name: str, status: Status) -> None:
        if tournament.is_over:
            raise HallError("not-now", "the tournament is over")
        if status in ("in", "invited") and not tournament.plan.otb:
            visibility = self._hall.visibility
            if not all(visibility.see_each_other(name, other) for other in tournament.people):
                raise HallError("not-allowed", "on this server pupils play only within their class")
            # A block between two entrants keeps neither out.
            if not visibility.may_meet(name, [tournament.organiser]):
                raise HallError("not-allowed", "that player and the organiser do not play each other")
        if name not in tournament.entrants and len(tournament.entrants) >= _MAX_NAMES:
            raise HallError("full", "a tournament can list {limit} names", limit=_MAX_NAMES)
        is_news = status == "invited" and not tournament.invites(name)
        self._live[tournament.id].commit(entrants=[self._change_status(tournament, name, status)])
        if is_news:
            self._hall.presence.notify([name], TournamentNews(tournament, "invited", (), replace(tournament)))

    def enter_all(self, tournament: Tournament, names: list[str]) -> None:
        """Entrants without accounts."""
        if len(tournament.entrants.keys() | names) > _MAX_NAMES:
            raise HallError("full", "a tournament can list {limit} names", limit=_MAX_NAMES)
        self._live[tournament.id].commit(entrants=[self._change_status(tournament, name, "in") for name in names])

    def _change_status(self, tournament: Tournament, name: str, status: Status) -> Entrant:
        entrant = tournament.entrants.setdefault(name, Entrant(name, status))
        entrant.status = status
        if status == "in" and not entrant.number:
            entrant.number = max(each.number for each in tournament.entrants.values()) + 1
            entrant.rating = self._hall.ratings.rating(name, tournament.plan.game.pool).value
            entrant.late = tournament.state == "running"
            self._entries[name].add(tournament.id)
        elif status != "in" and tournament.state == "waiting":
            entrant.number = 0
        return entrant

    # For `Organiser`, which checks the right to do these

    def open(self, organiser: str, plan: Plan, private: bool, starts: float | None) -> Tournament:
        self._last_id += 1
        created, key = self._hall.timekeeper.wall(), secrets.token_hex(8)
        tournament = Tournament(self._last_id, organiser, plan, created, key, private=private, due=starts)
        director = self._live[tournament.id] = self._direct(tournament)
        director.commit("created")
        return tournament

    def director(self, tournament: Tournament) -> Director:
        return self._live.get(tournament.id) or self._past[tournament.id]

    # The directors' side

    def _direct(self, tournament: Tournament) -> Director:
        return Director(self._hall, tournament, self._announce, self._open_table, self._reload, self._must_wait)

    def _file(self, director: Director) -> None:
        """Put it among the live or the past ones."""
        tournament = director.tournament
        if tournament.is_over:
            self._live.pop(tournament.id, None)
            self._past[tournament.id] = director
            if len(self._past) > _PAST_AT_HAND:
                self._standings.pop(self._past.popitem(last=False)[0], None)
        else:
            self._past.pop(tournament.id, None)
            self._live[tournament.id] = director
        for name in tournament.entrants:
            if not tournament.is_over:
                self._entries[name].add(tournament.id)
            elif name in self._entries:
                self._entries[name].discard(tournament.id)

    def _announce(self, tournament: Tournament, happening: Happening, pairings: list[Pairing]) -> None:
        self._hall.visibility.set_people(tournament.id, tournament.people if tournament.private else None)
        if tournament.is_over == (tournament.id in self._live):
            self._file(self.director(tournament))
        # Every result to every entrant would grow as the square of the field.
        if happening in ("result", "changed"):
            names = {name for each in pairings for name in (each.first, each.second or "")}
        else:
            names = {name for name, each in tournament.entrants.items() if each.status == "in"}
        followers = self._followers.get(tournament.id, ())
        visitors = {each for each in followers if self.may_see(tournament, each.account.name)}
        visitors.update(each for name in (tournament.organiser, *names) for each in self._hall.presence.visitors(name))
        news = TournamentNews(tournament, happening, tuple(map(replace, pairings)), replace(tournament))
        self._hall.presence.notify_visitors(visitors, news)
        for listener in self.on_news:
            listener(news)

    def _open_table(self, tournament: Tournament, pairing: Pairing, setup: Setup, rated: bool) -> Table:
        table = self._hall.tables.open(setup, rated, tournament.id)
        self._games[table.id], pairing.match = (tournament, pairing), table.id
        return table

    def finished(self, table: Table) -> None:
        if table.id in self._games:
            tournament, pairing = self._games.pop(table.id)
            if tournament.id in self._live:
                self._live[tournament.id].finished(pairing, table)
        else:
            for id in {id for name in table.players for id in self._entries.get(name, ())}:
                self._live[id].freed()
