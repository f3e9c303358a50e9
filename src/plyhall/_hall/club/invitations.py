"""Links that let people register on a closed server."""

import secrets
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from plyhall._hall.accounts import Account, Accounts
from plyhall._hall.admin_log import AdminLog
from plyhall._hall.errors import HallError
from plyhall._hall.store import Store
from plyhall._hall.store.schema.club import invitations
from plyhall._hall.timekeeping import Timekeeper

MAX_DAYS, MAX_USES = 365, 1000


class Invitation(NamedTuple):
    key: str
    expires: float
    uses: int  # that are left


class Invitations:
    def __init__(self, store: Store, accounts: Accounts, log: AdminLog, timekeeper: Timekeeper) -> None:
        self._store = store
        self._accounts = accounts
        self._log = log
        self._timekeeper = timekeeper
        self._all: dict[str, Invitation] = {}
        self._founders_key = secrets.token_hex(16)

    async def load(self) -> None:
        rows = await self._store.read(lambda connection: connection.execute(select(invitations)).all())
        self._all = {row.key: Invitation(*row) for row in rows}

    def _put(self, invitation: Invitation) -> None:
        key, now = invitation.key, self._timekeeper.wall()

        def change(connection: Connection) -> None:
            connection.execute(insert(invitations), invitation._asdict())
            connection.execute(delete(invitations).where(invitations.c.expires <= now))

        undo = partial(self._all.update, {key: self._all.get(key) or invitation._replace(uses=0)})
        self._all[key] = invitation
        self._store.write(lambda connection: connection.execute(delete(invitations).filter_by(key=key)))
        self._store.write(change, undo)

    def good_ones(self) -> list[Invitation]:
        return [each for each in self._all.values() if each.uses and each.expires > self._timekeeper.wall()]

    def make(self, days: int, uses: int) -> Invitation:
        if not (1 <= days <= MAX_DAYS and 1 <= uses <= MAX_USES):
            raise HallError(
                "syntax", "an invitation lasts 1 to {days} days, for 1 to {uses} people", days=MAX_DAYS, uses=MAX_USES
            )
        self._put(invitation := Invitation(secrets.token_hex(12), self._timekeeper.wall() + days * 86_400, uses))
        return invitation

    def withdraw(self, key: str) -> None:
        self._put(self._find(key)._replace(expires=0))

    def _find(self, key: str) -> Invitation:
        for each in self.good_ones():
            if secrets.compare_digest(each.key.encode(), key.encode()):
                return each
        raise HallError("no-such-invitation", "this invitation has expired, is used up or has been withdrawn")

    @property
    def founders_key(self) -> str | None:
        """While there is no administrator, the key that makes the first. It lasts for this run of the server."""
        return None if self._accounts.marked("admin") else self._founders_key

    def is_founders(self, key: str) -> bool:
        return bool(self.founders_key) and secrets.compare_digest(key.encode(), self._founders_key.encode())

    def check(self, key: str) -> None:
        if not self.is_founders(key):
            self._find(key)

    def found(self, key: str, name: str) -> None:
        if self.is_founders(key):
            self._accounts.mark(name, "admin", True)
            self._log.note(None, "grant", name)

    async def register(self, key: str, name: str, password: str) -> Account:
        if self.is_founders(key):
            account = await self._accounts.register(name, password, is_invited=True)
            self.found(key, account.name)
            return account
        # Taken first, or two people at once could share the last use.
        invitation = self._find(key)
        self._put(invitation._replace(uses=invitation.uses - 1))
        try:
            account = await self._accounts.register(name, password, is_invited=True)
        except HallError:
            self._put(self._all[key]._replace(uses=self._all[key].uses + 1))
            raise
        self._log.note(account.name, "use-invitation", detail=key[:6])
        return account
