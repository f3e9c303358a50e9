"""The tokens that let an account in without its password."""

import asyncio
import hashlib
import re
import secrets
from itertools import islice
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select

from plyhall._errors import quoted
from plyhall._hall.errors import HallError
from plyhall._hall.store import Store
from plyhall._hall.store.schema.accounts import tokens
from plyhall._hall.timekeeping import Timekeeper

MAX_BOT_TOKENS = 20
_LOOKUP_BATCH = 500

_INSERT = insert(tokens)
_LOOKUP = select(tokens.c.digest, tokens.c.name, tokens.c.label).where(
    tokens.c.digest.in_(bindparam("digests", expanding=True))
)


class Holder(NamedTuple):
    name: str
    label: str | None  # a bot token's


def _digest(token: str) -> str:
    # A token is too random to guess, so a fast hash is enough to keep a stolen store from giving it away.
    return hashlib.sha256(token.encode()).hexdigest()


class Tokens:
    def __init__(self, store: Store, timekeeper: Timekeeper) -> None:
        self._timekeeper = timekeeper
        self._store = store
        self._wanted: dict[str, list[asyncio.Future[Holder | None]]] = {}
        self._looking: asyncio.Task[None] | None = None
        self._labelling = asyncio.Lock()
        self._revocations = 0

    def issue(self, name: str, label: str | None = None) -> str:
        """A new token, good once the store has settled."""
        token = secrets.token_urlsafe(24)
        while token.startswith("-"):  # it would pass for an option on a command line
            token = secrets.token_urlsafe(24)
        row = {"digest": _digest(token), "name": name, "created": self._timekeeper.wall(), "label": label}
        self._store.write(lambda connection: connection.execute(_INSERT, row))
        return token

    async def issue_for_bot(self, name: str, label: str) -> str:
        if not re.fullmatch(r"[\w.-]{1,40}", label):
            raise HallError(
                "bad-label", "a label is up to 40 letters, digits, _ . and -, unlike {label}", label=quoted(label)
            )
        async with self._labelling:
            labels = await self.labels(name)
            if label in labels:
                raise HallError("bad-label", "you already have a token labelled {label}", label=quoted(label))
            if len(labels) >= MAX_BOT_TOKENS:
                raise HallError(
                    "too-many", "an account can have {limit} bot tokens: revoke one first", limit=MAX_BOT_TOKENS
                )
            return self.issue(name, label)

    async def labels(self, name: str) -> dict[str, float]:
        """When each of an account's bot tokens was made."""
        query = select(tokens.c.label, tokens.c.created).where(tokens.c.name == name, tokens.c.label.is_not(None))
        rows = await self._store.read(lambda connection: connection.execute(query.order_by(tokens.c.created)).all())
        return {row.label: row.created for row in rows}

    def _revoke(self, *conditions: ColumnElement[bool]) -> None:
        self._revocations += 1
        self._store.write(lambda connection: connection.execute(delete(tokens).where(*conditions)))

    def revoke(self, token: str) -> None:
        self._revoke(tokens.c.digest == _digest(token))

    def revoke_label(self, name: str, label: str) -> None:
        self._revoke(tokens.c.name == name, tokens.c.label == label)

    def revoke_all(self, name: str, but: str = "") -> None:
        self._revoke(tokens.c.name == name, tokens.c.digest != _digest(but))

    async def holder(self, token: str) -> Holder | None:
        """Those who ask at about the same time share one query, as after a restart everyone does."""
        answer: asyncio.Future[Holder | None] = asyncio.get_running_loop().create_future()
        self._wanted.setdefault(_digest(token), []).append(answer)
        self._looking = self._looking or asyncio.create_task(self._look_up())
        return await answer

    async def _read(self, digests: list[str]) -> dict[str, Holder]:
        def query(connection: Connection) -> dict[str, Holder]:
            return {row[0]: Holder(*row[1:]) for row in connection.execute(_LOOKUP, {"digests": digests})}

        while True:
            # A token that is revoked while it is being read must not get in.
            revocations = self._revocations
            found = await self._store.read(query)
            if revocations == self._revocations:
                return found

    async def _look_up(self) -> None:
        while self._wanted:
            batch = {digest: self._wanted.pop(digest) for digest in list(islice(self._wanted, _LOOKUP_BATCH))}
            waiting = [(digest, answer) for digest, answers in batch.items() for answer in answers]
            try:
                found = await self._read(list(batch))
            except Exception as error:
                for _, answer in waiting:
                    if not answer.done():
                        answer.set_exception(error)
            else:
                for digest, answer in waiting:
                    if not answer.done():
                        answer.set_result(found.get(digest))
        self._looking = None
