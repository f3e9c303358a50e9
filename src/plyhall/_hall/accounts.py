"""Who is who: passwords, guests, and the tokens that let either back in."""

import asyncio
import hashlib
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Row, Select, insert, select

from plyhall._errors import quoted
from plyhall._hall.errors import HallError
from plyhall._hall.names import GUEST_PREFIX, check_name, key_of
from plyhall._hall.store import Store
from plyhall._hall.store.schema.accounts import accounts, tokens

MAX_PASSWORD_LENGTH = 256


class Account(NamedTuple):
    name: str
    is_guest: bool = False


def _digest(token: str) -> str:
    # A token is too random to guess, so a fast hash is enough to keep a stolen store from giving it away.
    return hashlib.sha256(token.encode()).hexdigest()


class Accounts:
    def __init__(self, store: Store) -> None:
        self._store = store
        # OWASP's first argon2id setting, on one thread, so that logins cannot take both the memory and the CPU.
        self._hasher = PasswordHasher(time_cost=2, memory_cost=19_456, parallelism=1)
        self._hashing = ThreadPoolExecutor(1, "passwords")
        self._being_created: set[str] = set()

    async def _first(self, query: Select[Any]) -> Row[Any] | None:
        return await self._store.read(lambda connection: connection.execute(query).first())

    async def _row(self, name: str) -> Row[Any] | None:
        return await self._first(select(accounts).where(accounts.c.key == key_of(name)))

    async def find(self, name: str) -> Account | None:
        row = await self._row(name)
        return row and Account(row.name, row.password is None)

    async def _create(self, name: str, password: str | None) -> Account:
        key = key_of(name)
        taken = HallError("name-taken", f"the name {quoted(name)} is taken")
        if key in self._being_created:
            raise taken
        self._being_created.add(key)
        try:
            if await self._row(name):
                raise taken
            if password is not None:
                password = await asyncio.get_running_loop().run_in_executor(self._hashing, self._hasher.hash, password)
            row = {"name": name, "key": key, "password": password, "created": time.time()}
            self._store.write(lambda connection: connection.execute(insert(accounts), row))
        finally:
            # The name is held until a reader can see its row, even if this task is cancelled.
            self._store.after(self._being_created.discard, key)
        await self._store.settled()
        return Account(name, password is None)

    async def register(self, name: str, password: str) -> Account:
        if not 0 < len(password) <= MAX_PASSWORD_LENGTH:
            raise HallError("bad-password", f"a password has 1 to {MAX_PASSWORD_LENGTH} characters")
        return await self._create(check_name(name), password)

    async def new_guest(self) -> Account:
        digits = 4
        while True:
            try:
                return await self._create(f"{GUEST_PREFIX}{secrets.randbelow(10**digits):0{digits}}", None)
            except HallError:
                digits += 1

    async def log_in(self, name: str, password: str) -> Account:
        row = await self._row(name)
        if row and row.password:
            try:
                await asyncio.get_running_loop().run_in_executor(
                    self._hashing, self._hasher.verify, row.password, password
                )
                return Account(row.name)
            except VerificationError:
                pass
        raise HallError("bad-login", "the name or the password is wrong")

    def issue_token(self, account: Account) -> str:
        """A new token, good once the store has settled."""
        token = secrets.token_urlsafe(24)
        row = {"digest": _digest(token), "name": account.name, "created": time.time()}
        self._store.write(lambda connection: connection.execute(insert(tokens), row))
        return token

    async def resume(self, token: str) -> Account:
        query = select(accounts).join(tokens, tokens.c.name == accounts.c.name).where(tokens.c.digest == _digest(token))
        row = await self._first(query)
        if not row:
            raise HallError("bad-token", "that token is not known here")
        return Account(row.name, row.password is None)
