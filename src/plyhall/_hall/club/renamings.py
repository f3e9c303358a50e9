"""Renames accounts, and deletes them: that is a renaming to a name that tells nothing, which leaves the games whole.

The first commit changes all that is in use. Finished matches follow in small commits, also after a crash.
"""

import asyncio
import secrets
from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection, delete, insert, select, update

from plyhall._hall.accounts import Accounts
from plyhall._hall.club import personal_data
from plyhall._hall.errors import HallError
from plyhall._hall.moderation import Expelled
from plyhall._hall.names import DELETED_PREFIX, key_of
from plyhall._hall.presence import Presence
from plyhall._hall.receipts import not_stored
from plyhall._hall.store import Store
from plyhall._hall.store.schema.accounts import accounts, pupils
from plyhall._hall.store.schema.club import renamings
from plyhall._hall.tournaments import storage
from plyhall._texts import marked

RENAMED = Expelled("logged-out", marked("your account has been renamed"))
_DELETED = Expelled("logged-out", marked("your account has been deleted"))


def _begin(connection: Connection, old: str, new: str) -> None:
    personal_data.rename(connection, old, new)
    storage.rename(connection, old, new)
    personal_data.rename_in_matches(connection, old, new)
    connection.execute(insert(renamings).values(old=old, new=new))


def _end(connection: Connection, old: str) -> None:
    connection.execute(delete(pupils).filter_by(name=old))
    connection.execute(delete(renamings).filter_by(old=old))


class Renamings:
    def __init__(self, store: Store, accounts: Accounts, presence: Presence, rewriting: asyncio.Lock) -> None:
        self._store = store
        self._accounts = accounts
        self._presence = presence
        self._rewriting = rewriting
        self.on_rename: list[Callable[[str, str], None]] = []
        """For each part that has names in memory."""
        self.on_delete: list[Callable[[str], None]] = []
        """Called just before, to end what the account is doing."""

    def _tell_parts(self, old: str, new: str) -> None:
        for hook in self.on_rename:
            hook(old, new)

    def hand_over(self, old: str, new: str) -> None:
        """Give all that one name has to another, which has nothing. `carry_on` finishes it."""
        self._tell_parts(old, new)
        self._store.write(partial(_begin, old=old, new=new), partial(self._tell_parts, new, old))

    async def carry_on(self) -> None:
        async with self._rewriting:
            await self._carry_on()

    async def _carry_on(self) -> None:
        store = self._store
        for old, new in await store.read(lambda connection: connection.execute(select(renamings)).all()):
            while await store.read(partial(personal_data.has_matches, name=old)):
                await store.commit(partial(personal_data.rename_in_matches, old=old, new=new))
            attached = partial(personal_data.attached_to, name=new)
            while new.startswith(DELETED_PREFIX) and (imported := await store.read(attached)):
                await store.commit(partial(personal_data.erase_imported, imported=imported, new=new))
            await store.commit(partial(_end, old=old))
            self._accounts.release_name(old, new)

    async def rename(self, old: str, new: str, note: Callable[[str], None]) -> str:
        """Returns the new name as it is stored. `note` is called with it, in the same commit."""
        async with self._rewriting:
            await self._check(old)
            if (new := await self._accounts.reserve_name(new, old)) != old:
                await self._change(old, new, note)
            return new

    async def delete(self, name: str, note: Callable[[str], None]) -> str:
        """Returns the name that its games are left under."""
        async with self._rewriting:
            await self._check(name)
            await self._change(name, new := DELETED_PREFIX + secrets.token_hex(4), note)
            return new

    async def _check(self, name: str) -> None:
        """Another renaming may have had its turn first."""
        await self._carry_on()
        if (account := await self._accounts.find(name)) is None or account.name != name:
            raise HallError("no-such-player", "there is no account {argument}", argument=name)

    async def _change(self, old: str, new: str, note: Callable[[str], None]) -> None:
        store, is_deleted = self._store, new.startswith(DELETED_PREFIX)
        # Nothing may be done under the old name once it is gone.
        self._accounts.changing.add(old)
        try:
            self._presence.notify([old], _DELETED if is_deleted else RENAMED)
            await store.settled(patiently=True)
            for hook in self.on_delete if is_deleted else ():
                hook(old)
            row = delete(accounts) if is_deleted else update(accounts).values(name=new, key=key_of(new))
            failures: list[HallError] = []
            with store.together():
                self.hand_over(old, new)
                store.write(lambda c: c.execute(row.filter_by(name=old)), lambda: failures.append(not_stored()))
                note(new)
            await store.settled(patiently=True)
        finally:
            self._accounts.changing.discard(old)
        if failures:
            self._accounts.release_name(new, old)
            raise failures[0]
        await self._carry_on()
