"""Annuls matches, and works the ratings out again as if they had never been played.

Play goes on meanwhile, by the ratings as they were. The history is rewritten in order and in small commits, and holds
every result at every moment, so after a crash the work just starts again.
"""

import asyncio
import sys
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, delete, insert, select, update

from plyhall._hall.positions.index import retract
from plyhall._hall.ratings import Change, Ratings, Standing, after, changes_by, save_standings
from plyhall._hall.store import Store
from plyhall._hall.store.schema.club import annulments
from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._hall.store.schema.ratings import rating_changes
from plyhall._stats.glicko import Rating, after_match, graded

_T = TypeVar("_T")
_LONGEST_REST = 0.02
_Pair = tuple[Change, Change]
_Career = deque[tuple[Any, ...]]  # as bare tuples, which the garbage collector need not walk
_AT_ONCE = 40  # matches in a commit, which other people's moves share


def _batches(items: Iterable[_T], size: int = _AT_ONCE) -> Iterator[list[_T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _read_careers(connection: Connection, pool: str, standings: list[Standing]) -> dict[str, _Career]:
    """Each as far as its standing has counted."""
    games = {each.name: each.games for each in standings}
    query = select(rating_changes).filter_by(pool=pool).where(rating_changes.c.name.in_(games))
    careers: dict[str, _Career] = defaultdict(deque)
    for name, _, number, match, moment, opponent, *rest in connection.execute(query.order_by("name", "number")):
        if number <= games[name]:
            careers[name].append((sys.intern(name), pool, number, match, moment, sys.intern(opponent), *rest))
    return careers


def _in_order(careers: dict[str, _Career]) -> Iterator[_Pair]:
    """Each match after all that its players had before. Times cannot tell, since a clock may be set back."""
    waiting = list(careers)
    while waiting:
        if career := careers[waiting.pop()]:
            own = Change(*career[0])
            if (theirs := careers[own.opponent]) and (other := Change(*theirs[0])).match == own.match:
                career.popleft()
                theirs.popleft()
                waiting += own.name, other.name
                yield own, other


def _score(own: Change, other: Change) -> float:
    """A result of 1 is a plain win or a graded margin, and the rating that it gave tells which."""
    if abs(own.result) != 1:
        return graded(own.result)
    before = Rating(own.old_rating, own.old_deviation), Rating(other.old_rating, other.old_deviation)
    scores = (own.result + 1) / 2, graded(own.result)
    return min(scores, key=lambda score: abs(after_match(*before, score).value - own.rating))


def _rewrite(connection: Connection, ids: list[int], changes: list[Change]) -> None:
    connection.execute(delete(rating_changes).where(rating_changes.c.match.in_(ids)))
    if changes:
        connection.execute(insert(rating_changes), [each._asdict() for each in changes])


def _mark(connection: Connection, ids: list[int]) -> None:
    connection.execute(update(matches).where(matches.c.id.in_(ids)).values(annulled=True, rated=False))
    retract(connection, ids)


def _forget(connection: Connection, ids: list[int]) -> None:
    connection.execute(delete(annulments).where(annulments.c.match.in_(ids)))


class _History:
    """A pool as it would have been."""

    def __init__(self, pool: str, left_out: set[int]) -> None:
        self._pool = pool
        self._left_out = left_out
        self.standings: dict[str, Standing] = {}

    def add(self, pairs: Iterable[_Pair]) -> tuple[list[int], list[Change]]:
        """The matches whose stored changes no longer hold, and the changes that do."""
        ids: list[int] = []
        fresh: list[Change] = []
        for own, other in pairs:
            if own.match in self._left_out:
                ids.append(own.match)
                continue
            first, second = (self.standings.get(each.name) or Standing(self._pool, each.name) for each in (own, other))
            changes = changes_by(own.match, own.time, first, second, own.result, _score(own, other))
            self.standings |= {first.name: after(first, changes[0]), second.name: after(second, changes[1])}
            if changes != (own, other):
                ids.append(own.match)
                fresh += changes
        return ids, fresh


class Annulments:
    def __init__(self, store: Store, ratings: Ratings, rewriting: asyncio.Lock) -> None:
        self._store = store
        self._ratings = ratings
        self._rewriting = rewriting

    async def is_under_way(self) -> bool:
        return bool(await self._store.read(lambda connection: connection.execute(select(annulments)).first()))

    async def order(self, match: int | None = None, player: str | None = None) -> int:
        """One finished match, or all of a player's, for `carry_out`. Returns how many were not annulled before."""
        id = matches.c.id
        pool = select(rating_changes.c.pool).where(rating_changes.c.match == id).limit(1).scalar_subquery()
        query = select(id, pool).where(
            id.in_(select(match_players.c.match).filter_by(name=player)) if player else id == match,
            id.not_in(select(annulments.c.match)),
            matches.c.ended.is_not(None),
            ~matches.c.annulled,
            matches.c.setup["imported"].as_string().is_(None),
        )
        count = await self._store.read(lambda connection: len(connection.execute(query).all()))
        change = insert(annulments).from_select(["match", "pool"], query)
        self._store.write(lambda connection: connection.execute(change))
        return count

    async def carry_out(self) -> None:
        async with self._rewriting:
            rows = await self._store.read(lambda connection: connection.execute(select(annulments)).all())
            ids = {row.match for row in rows}
            for some in _batches(ids):
                await self._store.commit(partial(_mark, ids=some))
            for pool in sorted({row.pool for row in rows if row.pool}):
                await self._work_out(pool, ids)
            for some in _batches(ids):
                await self._store.commit(partial(_forget, ids=some))

    async def _work_out(self, pool: str, left_out: set[int]) -> None:
        store, ratings, history = self._store, self._ratings, _History(pool, left_out)
        before = ratings.standings(pool)
        meanwhile = ratings.meanwhile.setdefault(pool, {})
        try:
            careers: dict[str, _Career] = {}
            for some in _batches(before.values(), 20):
                careers |= await store.read(partial(_read_careers, pool=pool, standings=some))
            for pairs in _batches(_in_order(careers)):
                await self._store_again(history, pairs)
            while len(meanwhile) > _AT_ONCE:
                await self._store_again(history, [meanwhile.pop(id) for id in list(islice(meanwhile, _AT_ONCE))])
            # From the last of them to the new standings nothing awaits, so no match can slip in between.
            ids, changes = history.add(meanwhile.values())
            before = ratings.standings(pool)
            store.write(partial(_rewrite, ids=ids, changes=changes), partial(ratings.replace, pool, before))
            ratings.replace(pool, history.standings)
        finally:
            del ratings.meanwhile[pool]
        for names in _batches(before):
            standings = [ratings.standing(name, pool) for name in names]
            if changed := [each for each in standings if each != before[each.name]]:
                await store.commit(partial(save_standings, standings=changed))

    async def _store_again(self, history: _History, pairs: list[_Pair]) -> None:
        began = time.perf_counter()
        ids, changes = history.add(pairs)
        if ids:
            await self._store.commit(partial(_rewrite, ids=ids, changes=changes))
        await asyncio.sleep(min(time.perf_counter() - began, _LONGEST_REST))  # half the time is left to the games
