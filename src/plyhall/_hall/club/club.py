"""The club's parts, and the hall's that its administrators act on."""

import asyncio
import logging
from contextlib import suppress
from contextvars import Context

from plyhall._errors import PlyhallError
from plyhall._hall.accounts import Accounts
from plyhall._hall.admin_log import AdminLog
from plyhall._hall.club.annulments import Annulments
from plyhall._hall.club.invitations import Invitations
from plyhall._hall.club.renamings import RENAMED, Renamings
from plyhall._hall.club.reports import Reports
from plyhall._hall.lobby import Lobby
from plyhall._hall.moderation import Expelled
from plyhall._hall.presence import Presence
from plyhall._hall.ratings import Ratings
from plyhall._hall.store import Store
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility
from plyhall._hall.visitor import Visitor

_log = logging.getLogger(__name__)

_OUTAGE_SECONDS = 5
BANNED = Expelled("banned", "an administrator has banned this account")


class Club:
    def __init__(
        self,
        store: Store,
        accounts: Accounts,
        presence: Presence,
        visibility: Visibility,
        lobby: Lobby,
        tables: Tables,
        ratings: Ratings,
        log: AdminLog,
        timekeeper: Timekeeper,
    ) -> None:
        self.store, self.accounts, self.presence, self.visibility = store, accounts, presence, visibility
        self.lobby, self.tables, self.ratings, self.log, self.timekeeper = lobby, tables, ratings, log, timekeeper
        rewriting = asyncio.Lock()  # both rewrite the ratings' history
        self.renamings = Renamings(store, accounts, presence, rewriting)
        self.annulments = Annulments(store, ratings, rewriting)
        self.invitations = Invitations(store, accounts, log, timekeeper)
        self.reports = Reports(store, timekeeper)
        self.renamings.on_delete.append(self._give_up_games)
        self._work: set[asyncio.Task[None]] = set()

    def carry_on(self) -> asyncio.Task[None]:
        """Finish the renamings and annulments that are under way, on nobody's budget."""
        task = asyncio.create_task(self._carry_on(), context=Context())
        self._work.add(task)
        task.add_done_callback(self._work.discard)
        return task

    async def _carry_on(self) -> None:
        while True:
            try:
                await self.renamings.carry_on()
                return await self.annulments.carry_out()
            except Exception as error:
                if not (isinstance(error, PlyhallError) and error.code == "unavailable"):
                    _log.exception("a renaming or an annulment is left for the next start")
                    return None
            await asyncio.sleep(_OUTAGE_SECONDS)

    def stop(self) -> None:
        for task in self._work:
            task.cancel()

    def entered(self, visitor: Visitor) -> None:
        """Either may have happened while it was logging in."""
        if self.accounts.is_banned(visitor.account.name):
            self.presence.notify_visitors([visitor], BANNED)
        elif visitor.account.name in self.accounts.changing:
            self.presence.notify_visitors([visitor], RENAMED)

    def _give_up_games(self, name: str) -> None:
        for offer in self.lobby:
            if name == offer.asker or name in offer.invited:
                self.lobby.drop(offer)
        for table in self.tables.of(name):
            with suppress(PlyhallError):  # of three players, it may be out already
                table.resign(table.player(name))
