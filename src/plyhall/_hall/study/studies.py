"""Saved studies. Whoever has the link, and may see the owner, can read one; only the owner can change it."""

import re
import secrets
from typing import NamedTuple

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from plyhall._errors import PlyhallError
from plyhall._hall.errors import HallError
from plyhall._hall.limits import Limits
from plyhall._hall.store import Store
from plyhall._hall.store.schema.study import studies
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility

MAX_TITLE = 100


class Saved(NamedTuple):
    key: str
    owner: str
    title: str
    game: str
    saved: float
    text: str


def _missing() -> HallError:
    return HallError("no-such-study", "there is no such study")


class Studies:
    def __init__(self, store: Store, visibility: Visibility, limits: Limits, timekeeper: Timekeeper) -> None:
        self._store = store
        self._visibility = visibility
        self._limits = limits
        self._timekeeper = timekeeper

    async def find(self, key: str, viewer: str | None) -> Saved:
        if not re.fullmatch("[A-Za-z0-9_-]{1,40}", key):
            raise _missing()
        row = await self._store.read(lambda connection: connection.execute(select(studies).filter_by(key=key)).first())
        if row is None or not self._visibility.sees(viewer, row.owner):
            raise _missing()
        return Saved(*row)

    async def of(self, owner: str) -> list[Row[str, str, str, float]]:
        theirs = select(studies.c.key, studies.c.title, studies.c.game, studies.c.saved).filter_by(owner=owner)
        return await self._store.read(lambda link: list(link.execute(theirs.order_by(studies.c.saved.desc()))))

    async def _check_owner(self, key: str, name: str) -> None:
        if (await self.find(key, name)).owner != name:
            raise HallError("not-yours", "only its owner can change a study")

    async def save(self, owner: str, key: str | None, title: str, game: str, text: str) -> str:
        """Without a key it is a new one. Returns the key."""
        title = " ".join(title.split())
        if not 0 < len(title) <= MAX_TITLE or not title.isprintable():
            raise PlyhallError("a study needs a title of at most {limit} characters", limit=MAX_TITLE)
        self._limits.check("study-bytes", len(text.encode()))
        values = {"title": title, "game": game, "saved": self._timekeeper.wall(), "text": text}
        if key:
            await self._check_owner(key, owner)
            self._store.write(lambda connection: connection.execute(update(studies).filter_by(key=key).values(values)))
            return key
        theirs, new = select(func.count()).where(studies.c.owner == owner), secrets.token_urlsafe(12)
        self._limits.check("studies", (await self._store.read(lambda connection: connection.scalar(theirs)) or 0) + 1)
        self._store.write(lambda connection: connection.execute(insert(studies), values | {"key": new, "owner": owner}))
        return new

    async def delete(self, owner: str, key: str) -> None:
        await self._check_owner(key, owner)

        def change(connection: Connection) -> None:
            connection.execute(delete(studies).filter_by(key=key))

        self._store.write(change)
