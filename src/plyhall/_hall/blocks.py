"""Whom each member has blocked. A block keeps both from the other's messages and offers."""

from functools import partial

from sqlalchemy import delete, insert, select

from plyhall._hall.errors import HallError
from plyhall._hall.names import DELETED_PREFIX
from plyhall._hall.store import Store
from plyhall._hall.store.schema.club import blocks

MAX_BLOCKS = 500


class Blocks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._blocked: dict[str, set[str]] = {}

    async def load(self) -> None:
        for name, blocked in await self._store.read(lambda connection: connection.execute(select(blocks)).all()):
            self._blocked.setdefault(name, set()).add(blocked)

    def of(self, name: str) -> list[str]:
        return sorted(each for each in self._blocked.get(name, ()) if not each.startswith(DELETED_PREFIX))

    def between(self, name: str, other: str) -> bool:
        return other in self._blocked.get(name, ()) or name in self._blocked.get(other, ())

    def set(self, name: str, other: str, on: bool) -> None:
        names = self._blocked.setdefault(name, set())
        if on == (other in names):
            return
        if other == name:
            raise HallError("not-allowed", "you cannot block yourself")
        if on and len(names) >= MAX_BLOCKS:
            raise HallError("too-many", "you can block {limit} players: unblock one first", limit=MAX_BLOCKS)
        names ^= {other}
        row = {"name": name, "blocked": other}
        change = insert(blocks).values(row) if on else delete(blocks).filter_by(**row)
        self._store.write(lambda c: c.execute(change), partial(names.discard if on else names.add, other))

    def rename(self, old: str, new: str) -> None:
        if old in self._blocked:
            self._blocked[new] = self._blocked.pop(old)
        for names in self._blocked.values():
            if old in names:
                names ^= {old, new}
