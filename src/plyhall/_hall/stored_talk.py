"""What was said at a match or told to a player: kept in the store, and held for those who were away."""

from collections import Counter
from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, case, delete, func, insert, or_, select

from plyhall._hall.limits import Limits
from plyhall._hall.store import Store
from plyhall._hall.store.schema.correspondence import talk, unread
from plyhall._hall.timekeeping import Timekeeper

Kind = Literal["told", "declined", "said", "to players", "to watchers"]

TOLD_DAYS = 365
_MOST_SHOWN = 500
_MOST_UNREAD = 1000  # for one player, who gets them all at login
_KEEP, _HOLD = insert(talk), insert(unread)


class Remark(NamedTuple):
    id: int
    time: float
    kind: Kind
    sender: str
    text: str
    recipient: str | None
    match: int | None
    ply: int | None


class StoredTalk:
    def __init__(self, store: Store, limits: Limits, timekeeper: Timekeeper) -> None:
        self._store = store
        self._limits = limits
        self._timekeeper = timekeeper
        self._last_id = 0
        self._unread: dict[str, list[Remark]] = {}
        self._waiting: Counter[str] = Counter()  # how many of them each sender has left

    async def restore(self) -> None:
        newest = [select(func.max(column)) for column in (talk.c.id, unread.c.talk)]
        self._last_id = await self._store.read(lambda link: max(link.scalar(query) or 0 for query in newest))
        query = select(unread.c.name, talk).join_from(unread, talk, unread.c.talk == talk.c.id).order_by(talk.c.id)
        for name, *facts in await self._store.read(lambda connection: connection.execute(query).all()):
            self._hold(name, Remark(*facts))

    def _hold(self, name: str, remark: Remark) -> None:
        self._unread.setdefault(name, []).append(remark)
        self._waiting[remark.sender] += 1

    def _release(self, name: str, remark: Remark) -> None:
        if remark in self._unread.get(name, ()):
            self._unread[name].remove(remark)
            self._waiting[remark.sender] -= 1

    def has_room(self, sender: str, name: str) -> bool:
        """For one more that waits for an absent player."""
        return self._waiting[sender] < self._limits["unread"] and len(self._unread.get(name, ())) < _MOST_UNREAD

    def keep(
        self,
        kind: Kind,
        sender: str,
        text: str,
        absent: Collection[str],
        recipient: str | None = None,
        match: int | None = None,
        ply: int | None = None,
    ) -> None:
        self._last_id += 1
        remark = Remark(self._last_id, self._timekeeper.wall(), kind, sender, text, recipient, match, ply)
        names = [name for name in absent if self.has_room(sender, name)]
        for name in names:
            self._hold(name, remark)

        def change(connection: Connection) -> None:
            connection.execute(_KEEP, remark._asdict())
            if names:
                connection.execute(_HOLD, [{"name": name, "talk": remark.id} for name in names])

        def undo() -> None:
            for name in names:
                self._release(name, remark)

        self._store.write(change, undo)

    def take_unread(self, name: str) -> list[Remark]:
        remarks = self._unread.pop(name, [])
        if remarks:
            self._waiting.subtract(remark.sender for remark in remarks)
            self._store.write(lambda connection: connection.execute(delete(unread).filter_by(name=name)))
        return remarks

    def rename(self, old: str, new: str) -> None:
        if old in self._unread:
            self._unread[new] = self._unread.pop(old)
        if count := self._waiting.pop(old, 0):
            self._waiting[new] = count
            for remarks in self._unread.values():
                remarks[:] = [each._replace(sender=new) if each.sender == old else each for each in remarks]

    def forget(self, name: str) -> None:
        """Delete all that an account has said or been told."""
        self.take_unread(name)
        if self._waiting.pop(name, 0):
            for remarks in self._unread.values():
                remarks[:] = [each for each in remarks if each.sender != name]
        self._delete(or_(talk.c.sender == name, talk.c.recipient == name))

    def expire(self) -> None:
        """What was said at a match stays with it."""
        oldest = self._timekeeper.wall() - TOLD_DAYS * 86_400
        for name, remarks in self._unread.items():
            for remark in [each for each in remarks if each.recipient and each.time < oldest]:
                self._release(name, remark)
        self._delete(and_(talk.c.match.is_(None), talk.c.time < oldest))

    def _delete(self, which: ColumnElement[bool]) -> None:
        def change(connection: Connection) -> None:
            connection.execute(delete(unread).where(unread.c.talk.in_(select(talk.c.id).where(which))))
            connection.execute(delete(talk).where(which))

        self._store.write(change)

    async def _latest(self, *conditions: ColumnElement[bool]) -> list[Remark]:
        query = select(talk).where(*conditions).order_by(talk.c.id.desc()).limit(_MOST_SHOWN)
        return [Remark(*row) for row in await self._store.read(lambda link: link.execute(query).all())][::-1]

    async def at_match(self, id: int, kinds: Collection[Kind]) -> list[Remark]:
        return await self._latest(talk.c.match == id, talk.c.kind.in_(kinds))

    async def between(self, one: str, other: str) -> list[Remark]:
        ways = (and_(talk.c.sender == a, talk.c.recipient == b) for a, b in ((one, other), (other, one)))
        return await self._latest(talk.c.kind == "told", or_(*ways))

    async def conversations(self, name: str) -> list[Remark]:
        """The last remark of each."""
        theirs = select(talk.c.id, case((talk.c.sender == name, talk.c.recipient), else_=talk.c.sender).label("other"))
        told = theirs.where(talk.c.kind == "told", or_(talk.c.sender == name, talk.c.recipient == name)).subquery()
        return await self._latest(talk.c.id.in_(select(func.max(told.c.id)).group_by(told.c.other)))
