"""Who is who: registered players, guests, and the marks that they carry."""

import asyncio
import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from plyhall._engines.builtin import PLAYERS
from plyhall._errors import joined, quoted
from plyhall._hall import passwords
from plyhall._hall.errors import HallError
from plyhall._hall.names import DELETED_PREFIX, GUEST_PREFIX, MAX_LENGTH, as_login, check_name, key_of, shapes_of
from plyhall._hall.scheduler import PASSWORDS, Scheduler
from plyhall._hall.store import Store
from plyhall._hall.store.schema.accounts import accounts, closed_doors, marks, pupils
from plyhall._hall.store.schema.club import renamings
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.tokens import Tokens

_T = TypeVar("_T")

Mark = Literal["admin", "banned", "bot", "muted"]
Door = Literal["registration", "guests"]

_INSERT = insert(accounts)
_BY_KEY = select(accounts.c.name, accounts.c.password).where(accounts.c.key == bindparam("key"))
_NAMESAKES = 3


class _NameTaken(Exception):
    pass


class Account(NamedTuple):
    name: str
    is_guest: bool = False


def _account(name: str) -> Account:
    return Account(name, name.startswith(GUEST_PREFIX))


def _read_shapes(connection: Connection) -> dict[str, str]:
    names = connection.scalars(select(accounts.c.name).union(select(renamings.c.old)))
    return {shape: name for name in names if not name.startswith(GUEST_PREFIX) for shape in shapes_of(name)}


class Accounts:
    def __init__(self, store: Store, scheduler: Scheduler, timekeeper: Timekeeper) -> None:
        self._store = store
        self._scheduler = scheduler
        self._timekeeper = timekeeper
        self.tokens = Tokens(store, timekeeper)
        self._new_guests: set[str] = set()  # the keys of those being made
        self._shapes: dict[str, str] | None = None  # of every registered name; read when first needed
        self._reading_shapes = asyncio.Lock()
        self._password_changes = 0
        self._marked: dict[str, set[str]] = {mark: set() for mark in get_args(Mark)}
        self._closed: set[str] = set()
        self._classes: dict[str, str] = {}  # by pupil
        self.changing: set[str] = set()
        """The accounts that cannot log in just now, as they are being renamed."""

    async def load(self) -> None:
        """Read the marks and the closed doors, so that asking about them never waits."""
        for name, mark in await self._store.read(lambda connection: connection.execute(select(marks)).all()):
            self._marked[mark].add(name)
        self._closed = await self._store.read(lambda connection: set(connection.scalars(select(closed_doors))))
        rows = await self._store.read(lambda connection: connection.execute(select(pupils)).all())
        self._classes = {row.name: row.class_name for row in rows}

    # Marks and doors

    def class_of(self, name: str) -> str | None:
        return self._classes.get(name)

    def classes(self) -> dict[str, list[str]]:
        """The pupils of each."""
        classes: dict[str, list[str]] = {}
        for name, class_name in sorted(self._classes.items(), key=lambda item: item[::-1]):
            if not name.startswith(DELETED_PREFIX):
                classes.setdefault(class_name, []).append(name)
        return classes

    def is_bot(self, name: str) -> bool:
        return name in self._marked["bot"] or name in PLAYERS

    def is_admin(self, name: str) -> bool:
        return name in self._marked["admin"]

    def is_banned(self, name: str) -> bool:
        """Or deleted."""
        return name in self._marked["banned"] or name.startswith(DELETED_PREFIX)

    def is_muted(self, name: str) -> bool:
        return name in self._marked["muted"]

    def check_may_speak(self, name: str) -> None:
        """For whatever shows a player's own words to others."""
        if self.is_muted(name):
            raise HallError("muted", "an administrator has muted you")

    def check_not_admin(self, name: str) -> None:
        """Before an account is banned or deleted."""
        if self.is_admin(name):
            raise HallError("not-allowed", "{name} is an administrator: revoke that first", name=name)

    def marks_of(self, name: str) -> list[str]:
        return [mark for mark, names in self._marked.items() if name in names]

    def marked(self, mark: Mark) -> list[str]:
        return sorted(self._marked[mark])

    def mark(self, name: str, mark: Mark, on: bool) -> None:
        names = self._marked[mark]
        if on != (name in names):
            names ^= {name}
            change = insert(marks).values(name=name, mark=mark) if on else delete(marks).filter_by(name=name, mark=mark)
            self._store.write(lambda c: c.execute(change), partial(names.discard if on else names.add, name))

    def is_open(self, door: Door) -> bool:
        return door not in self._closed

    def set_open(self, door: Door, on: bool) -> None:
        if on != self.is_open(door):
            self._closed ^= {door}
            change = delete(closed_doors).filter_by(door=door) if on else insert(closed_doors).values(door=door)
            undo = partial(self._closed.add if on else self._closed.discard, door)
            self._store.write(lambda connection: connection.execute(change), undo)

    # New accounts

    async def _slowly(self, work: Callable[..., _T], *arguments: str) -> _T:
        return await self._scheduler.run(PASSWORDS, work, *arguments)

    async def hashed(self, password: str) -> str:
        return await self._slowly(passwords.hashed, passwords.check_password(password))

    async def _row(self, name: str) -> Row[Any, Any] | None:
        if not name.isprintable():  # PostgreSQL refuses even to look for a NUL
            return None
        return await self._store.read(lambda connection: connection.execute(_BY_KEY, {"key": key_of(name)}).first())

    async def find(self, name: str) -> Account | None:
        row = await self._row(name)
        return row and _account(row.name)

    async def _insert(self, hashes: Mapping[str, str | None], class_name: str | None = None) -> None:
        created = self._timekeeper.wall()
        rows = [{"name": n, "key": key_of(n), "password": hash, "created": created} for n, hash in hashes.items()]

        def change(connection: Connection) -> None:
            connection.execute(_INSERT, rows)
            if class_name:
                connection.execute(insert(pupils), [{"name": name, "class_name": class_name} for name in hashes])

        await self._store.commit(change)

    async def _taken_shapes(self) -> dict[str, str]:
        async with self._reading_shapes:
            if self._shapes is None:
                await self._slowly(shapes_of, "")  # loads the Unicode data
                self._shapes = await self._store.read(_read_shapes)
        return self._shapes

    @staticmethod
    def _free_shapes(names: Iterable[str], taken: dict[str, str]) -> dict[str, str]:
        """The shapes that these new names would add. Raises an error that tells of every clash."""
        added: dict[str, str] = {}
        clashes: list[HallError] = []
        for name in names:
            shapes = shapes_of(name)
            other = next(filter(None, (taken.get(shape) or added.get(shape) for shape in sorted(shapes))), None)
            if other is None:
                added |= dict.fromkeys(shapes, name)
            elif key_of(other) == key_of(name):
                clashes.append(HallError("name-taken", "the name {name} is taken", name=quoted(name)))
            else:
                # The other is not named, as it may be a pupil's.
                clashes.append(
                    HallError("name-taken", "the name {name} looks too much like one that is taken", name=quoted(name))
                )
        if clashes:
            raise joined(clashes, "; ")
        return added

    async def add(self, hashes: Iterable[tuple[str, str]], class_name: str | None = None) -> None:
        """Create accounts from (name, password hash) pairs: all of them or none, even if registration is closed."""
        taken = await self._taken_shapes()
        checked = [(check_name(name), hash) for name, hash in hashes]
        shapes = self._free_shapes((name for name, _ in checked), taken)
        taken |= shapes
        # Before the commit, so that no pupil is ever seen as anyone else.
        self._classes |= {name: class_name for name, _ in checked if class_name}
        try:
            await self._insert(dict(checked), class_name)
        except HallError:
            for shape, name in shapes.items():
                del taken[shape]
                self._classes.pop(name, None)
            raise

    async def register(self, name: str, password: str, is_invited: bool = False) -> Account:
        if not (is_invited or self.is_open("registration")):
            raise HallError("closed", "registration is closed here: ask an administrator for an account")
        taken = await self._taken_shapes()
        name = check_name(name)
        self._free_shapes([name], taken)  # before the cost of a hash
        await self.add([(name, await self.hashed(password))])
        return Account(name)

    # Renaming, of which `Renamings` has the store's side

    async def reserve_name(self, name: str, owner: str) -> str:
        """Keep a name for an account, whose present one it may be like."""
        taken, name = await self._taken_shapes(), check_name(name)
        others = {shape: taken[shape] for shape in shapes_of(name) if taken.get(shape, owner) != owner}
        taken |= self._free_shapes([name], others)
        return name

    def rename(self, old: str, new: str) -> None:
        """The old name stays a pupil's until it is released, so that no game of theirs is seen meanwhile."""
        for names in self._marked.values():
            if old in names:
                names ^= {old, new}
        if old in self._classes:
            self._classes[new] = self._classes[old]

    def release_name(self, name: str, kept: str) -> None:
        self._classes.pop(name, None)
        for names in self._marked.values() if kept.startswith(DELETED_PREFIX) else ():
            names.discard(kept)
        if self._shapes is not None:
            for shape in shapes_of(name):
                if self._shapes.get(shape) == name:
                    del self._shapes[shape]
            self._shapes |= dict.fromkeys(shapes_of(kept), kept)

    # Guests

    def retire_guest(self, guest: str, heir: str) -> None:
        """A guest has registered as `heir`, who keeps its marks."""
        for mark in get_args(Mark):
            if guest in self._marked[mark]:
                self.mark(heir, mark, True)
                self.mark(guest, mark, False)
        self.tokens.revoke_all(guest)
        self._store.write(lambda connection: connection.execute(delete(accounts).filter_by(name=guest)))

    def _check_guests_welcome(self) -> None:
        if not self.is_open("guests"):
            raise HallError("closed", "guests are not let in here: log in to an account")

    async def _add_guest(self, name: str, hash: str | None = None) -> Account:
        key = key_of(name)
        if key in self._new_guests:
            raise _NameTaken
        self._new_guests.add(key)
        try:
            if await self._row(name):
                raise _NameTaken
            await self._insert({name: hash})
        finally:
            self._new_guests.discard(key)
        return Account(name, True)

    async def new_guest(self) -> Account:
        self._check_guests_welcome()
        digits = 4
        while True:
            with suppress(_NameTaken):
                return await self._add_guest(f"{GUEST_PREFIX}{secrets.randbelow(10**digits):0{digits}}")
            digits += 1

    async def named_guest(self, login: str, password: str) -> Account:
        """A guest called `guest-LOGIN`, or nearly. The same login and password give the same guest again."""
        self._check_guests_welcome()
        stem = GUEST_PREFIX + re.sub("[^A-Za-z0-9_.-]", "", login)[: MAX_LENGTH - len(GUEST_PREFIX) - 2]
        password = password[: passwords.MAX_LENGTH]
        for name in (stem, *(f"{stem}.{number}" for number in range(2, _NAMESAKES + 1))):
            if not (row := await self._row(name)):
                with suppress(_NameTaken):
                    return await self._add_guest(name, await self._slowly(passwords.hashed, password))
            elif row.password and await self._slowly(passwords.fits, row.password, password):
                return self._admit(row.name)
        return await self.new_guest()

    # Coming in

    def _admit(self, name: str) -> Account:
        if name in self.changing:
            raise HallError("unavailable", "this account is being changed; try again soon")
        if self.is_banned(name):
            raise HallError("banned", "an administrator has banned this account")
        if _account(name).is_guest:
            self._check_guests_welcome()
        return _account(name)

    async def guest_of(self, token: str) -> str | None:
        """Whose token this is, if a guest's, even one who is no longer let in."""
        holder = await self.tokens.holder(token)
        return holder.name if holder and _account(holder.name).is_guest else None

    async def log_in(self, name: str, password: str) -> Account:
        while True:
            # A password that is replaced while it is being checked must not get in.
            changes = self._password_changes
            row = await self._row(as_login(name))
            if not (row and row.password and await self._slowly(passwords.fits, row.password, password)):
                raise HallError("bad-login", "the name or the password is wrong")
            if changes == self._password_changes:
                return self._admit(row.name)

    def set_password(self, name: str, hash: str, keep_token: str = "") -> None:
        """Replace the password, and revoke the account's tokens."""
        self._password_changes += 1
        change = update(accounts).filter_by(name=name).values(password=hash)
        self._store.write(lambda connection: connection.execute(change))
        self.tokens.revoke_all(name, but=keep_token)

    def issue_token(self, account: Account) -> str:
        """A new token, good once the store has settled."""
        return self.tokens.issue(account.name)

    async def resume_labelled(self, token: str) -> tuple[Account, str | None]:
        """The token's account, and its label if it is a bot token."""
        holder = await self.tokens.holder(token)
        if not holder:
            raise HallError("bad-token", "that token is not known here")
        return self._admit(holder.name), holder.label

    async def resume(self, token: str) -> Account:
        """For a login's token only, since the caller cannot tell that a bot token has fewer rights."""
        account, label = await self.resume_labelled(token)
        if label:
            raise HallError("bad-token", "a bot token is good only for the line protocol")
        return account
