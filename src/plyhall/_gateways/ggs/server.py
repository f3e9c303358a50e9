"""What all GGS connections share: who is on one, what they are called, and their matches' comings and goings."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from plyhall._games.othello import Othello
from plyhall._gateways.ggs.boards import Player
from plyhall._gateways.ggs.figures import clock_setting
from plyhall._gateways.ggs.matches import MatchView, Notes
from plyhall._gateways.ggs.notices import Adjourned, Arrival, Opened
from plyhall._gateways.ggs.requests import Requests
from plyhall._gateways.ggs.session import GgsSession
from plyhall._gateways.pacing import Wire
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.fair_play import is_correspondence
from plyhall._hall.hall import Hall
from plyhall._hall.names import key_of
from plyhall._hall.table import Table
from plyhall._hall.tournaments.model import LADDER
from plyhall._hall.tournaments.service import TournamentNews
from plyhall._hall.visitor import Visitor


class GgsServer:
    def __init__(self, hall: Hall) -> None:
        self.hall = hall
        self.sessions: dict[str, GgsSession] = {}  # by account name
        self.guests: dict[str, GgsSession] = {}  # by the key of the login that they gave
        self.ratings = hall.ratings
        self.stored = hall.adjournments
        self.requests = Requests(self)
        self._notes: dict[int, Notes] = {}
        self.is_stopping = False
        """The server is closing every connection, so nobody is leaving a match."""
        hall.tournaments.on_news.append(self._announce)
        hall.on_enter.append(self._entered)
        hall.on_leave.append(self._left)
        hall.tables.on_start.append(self.opened)
        hall.tables.on_finish.append(self._closed)

    def open(self, wire: Wire) -> GgsSession:
        return GgsSession(self, wire)

    def refusal(self, error: HallError) -> str:
        return f": ERR {error}\r\n"

    # Names

    def find(self, login: str, viewer: GgsSession) -> Account | None:
        """Whoever is logged in, by any protocol, under the name that GGS clients know."""
        login = login.removeprefix("~")
        guest = self.guests.get(key_of(login))
        account = self.hall.presence.find(login) or (guest.account if guest else None)
        return account if account and self.hall.visibility.sees(viewer.account.name, account.name) else None

    def login_of(self, name: str, viewer: GgsSession) -> str:
        """An engine knows its own matches only by the very login that it gave."""
        session = self.sessions.get(name)
        if session is viewer or (session and session.account.is_guest and not self.hall.presence.find(session.login)):
            return session.login
        return name

    def is_only_on_ggs(self, name: str) -> bool:
        return name in self.sessions and len(self.hall.presence.visitors(name)) == 1

    def _entered(self, visitor: Visitor) -> None:
        if len(self.hall.presence.visitors(visitor.account.name)) == 1:
            self._tell_presence("+", visitor.account)

    def _left(self, visitor: Visitor) -> None:
        if not self.hall.presence.visitors(visitor.account.name):
            self._tell_presence("-", visitor.account)

    def _tell_presence(self, sign: str, account: Account) -> None:
        for session in self.sessions.values():
            is_seen = self.hall.visibility.sees(session.account.name, account.name)
            if session.profile.arrivals and session.account != account and is_seen:
                login = self.login_of(account.name, session)
                if session.lists(session.profile.arrivals, account.name):
                    self.hall.presence.notify_visitors([session], Arrival(f"{sign} {login} {self.level(account)}"))

    def level(self, account: Account) -> int:
        return 0 if account.is_guest else 1 + self.hall.accounts.is_admin(account.name)

    # Matches

    def is_live(self, table: Table) -> bool:
        """Whether GGS clients know it as a match in progress."""
        return isinstance(table.match.game, Othello) and table not in self.stored

    def live(self, viewer: GgsSession, player: str | None = None) -> list[Table]:
        return [table for table in self.hall.tables.shown_to(viewer.account.name, player) if self.is_live(table)]

    def playing(self, name: str) -> list[Table]:
        return [table for table in self.hall.tables.of(name) if self.is_live(table)]

    def is_free(self, name: str) -> bool:
        """Only GGS clients have a number of slots."""
        return not self.is_only_on_ggs(name) or len(self.playing(name)) < self.sessions[name].profile.open

    def in_tournament(self, table: Table) -> bool:
        return table.tournament is not None

    def notes(self, table: Table) -> Notes:
        return Notes() if table.match.result else self._notes.setdefault(table.id, Notes())

    def view(self, table: Table, viewer: GgsSession, ratings: Sequence[float] = ()) -> MatchView:
        pool = table.match.game.pool
        ratings = (
            ratings
            or [change.old_rating for change in self.ratings.recent(table.id) or ()]
            or [self.ratings.standing(name, pool).rating for name in table.players]
        )
        players = [
            Player(self.login_of(name, viewer), rating, clock)
            for name, rating, clock in zip(table.players, ratings, table.match.setup.clocks, strict=True)
        ]
        mode = "T" if self.in_tournament(table) else "R" if table.rated else "U"
        return MatchView(table, players, mode, self.notes(table))

    def _followers(self, table: Table) -> list[GgsSession]:
        """Those who have asked to hear of these players' matches."""
        return [
            session
            for session in self.sessions.values()
            if (followed := session.profile.notify + session.profile.track)
            and session.account.name not in table.players
            and self.hall.tables.is_shown(table, session.account.name)
            and any(session.lists(followed, name) for name in table.players)
        ]

    def opened(self, table: Table) -> None:
        """A match starts, or goes on after an adjournment."""
        for name in table.players:
            if name in self.sessions:
                # Later, since the lobby is still busy with the offer that was taken up.
                asyncio.get_running_loop().call_soon(self.requests.clear_if_full, name)
        if self.is_live(table):
            self.hall.presence.notify_visitors(self._followers(table), Opened(table))

    def _closed(self, table: Table) -> None:
        notes = self._notes.pop(table.id, Notes())
        self.requests.withdraw_resumptions(table)
        for session in self._followers(table) if isinstance(table.match.game, Othello) else ():
            if table.id not in session.watching:  # watchers hear it from the table
                view = self.view(table, session)
                view.notes = notes
                session.reply("/os", view.closing(self.ratings.recent(table.id) or ()))

    def why_unbreakable(self, table: Table) -> str | None:
        """Only players who expect it can have their match taken away by the other's leaving."""
        if self.in_tournament(table):
            return "you can not adjourn tournament game."
        if any(map(is_correspondence, table.match.setup.clocks)):
            return "you can not adjourn a correspondence game."
        if not all(map(self.is_only_on_ggs, table.players)):
            return "you can adjourn only while both players are on GGS clients alone."
        return None

    def break_off(self, table: Table, name: str) -> None:
        """Store a rated match for later; an unrated one is dropped."""
        player = table.player(name)
        if not table.rated:
            self.notes(table).left = player
            table.abort()
            return
        self.stored.adjourn(table, player)
        for session in self._followers(table):
            if table.id not in session.watching:
                session.reply("/os", *self.view(table, session).adjournment(player))
        self.hall.presence.notify_visitors(self.audience(table), Adjourned(table, player))

    def resume(self, table: Table) -> None:
        self.stored.resume(table)
        self.opened(table)

    def audience(self, table: Table) -> list[GgsSession]:
        names = (*table.players, *(watcher.account.name for watcher in table.watchers))
        sessions = (self.sessions[name] for name in dict.fromkeys(names) if name in self.sessions)
        return [each for each in sessions if each.account.name in table.players or table.id in each.watching]

    # Tournaments

    def _announce(self, news: TournamentNews) -> None:
        """As `/td` does, on the channels `.chat` and `.tourney`."""
        tournament, plan = news.summary, news.summary.plan
        if tournament.private or plan.otb or not isinstance(plan.game, Othello):
            return
        name = f"tournament {tournament.id}"
        text = {
            "created": f"{name}: {plan.format} {plan.game.ggs_type} {clock_setting(plan.clock)}\n"
            f"to play: tell /td join {tournament.id}\nfor tournament messages: chann + .tourney",
            "round": "" if plan.format == LADDER else f"starting round {tournament.round} of {name}",
            "finished": f"{name} is over.\ntell /td r {tournament.id} for final rankings",
            "cancelled": f"{name} is cancelled",
        }.get(news.happening)
        channel = "chat" if news.happening == "created" else "tourney"
        for session in self.sessions.values() if text else ():
            if channel in session.profile.channels and self.hall.tournaments.may_see(tournament, session.account.name):
                session.reply(f".{channel} /td", text or "")
