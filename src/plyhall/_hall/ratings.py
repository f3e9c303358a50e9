"""Ratings: one for each player in each pool, changed in the commit that stores a result.

All present ratings are kept in memory, since they grow with the players and not with the games.
"""

from bisect import bisect_left, insort
from collections import OrderedDict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, Executable, bindparam, delete, insert, select

from plyhall._hall import search
from plyhall._hall.accounts import Accounts
from plyhall._hall.fair_play import why_unrated
from plyhall._hall.presence import Presence
from plyhall._hall.store import Store
from plyhall._hall.store.schema.ratings import rating_changes, ratings
from plyhall._hall.table import Table
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility
from plyhall._hall.visitor import Notice
from plyhall._rules import parse_pool
from plyhall._stats.glicko import Rating, after_match, graded

_RECENT_MATCHES = 4096
_RESORT_SECONDS = 3600

_ADD_CHANGES = insert(rating_changes)
_ADD = insert(ratings)
_DROP = delete(ratings).where(ratings.c.pool == bindparam("pool"), ratings.c.name == bindparam("name"))


class Standing(NamedTuple):
    """A player in a pool, as their last match left them."""

    pool: str
    name: str
    rating: float = Rating().value
    deviation: float = Rating().deviation
    played: float = 0.0  # when
    wins: int = 0
    draws: int = 0
    losses: int = 0
    margins: float = 0.0  # the sum of the results

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def at(self, moment: float) -> Rating:
        return Rating(self.rating, self.deviation).aged(moment - self.played)


class Change(NamedTuple):
    """What one match did to one player's rating."""

    name: str
    pool: str
    number: int  # counts the player's matches in the pool, from 1
    match: int
    time: float
    opponent: str
    result: float  # the player's margin where margins are graded, and otherwise 1, 0 or -1
    old_rating: float
    old_deviation: float  # already aged
    rating: float
    deviation: float


@dataclass(frozen=True)
class Rated(Notice):
    """Sent to both players, just after the match's result."""

    table: Table
    changes: tuple[Change, Change]  # by player


def save_standings(connection: Connection, standings: Collection[Standing]) -> None:
    rows = [each._asdict() for each in standings]
    connection.execute(_DROP, rows)
    if rows := [row for row, each in zip(rows, standings, strict=True) if each.games]:
        connection.execute(_ADD, rows)


def _save(connection: Connection, standings: list[Standing], changes: tuple[Change, ...]) -> None:
    connection.execute(_ADD_CHANGES, [change._asdict() for change in changes])
    save_standings(connection, standings)


class _Pool:
    """Its order is made when first asked for, kept up after each match, and made again as deviations age."""

    def __init__(self, is_banned: Callable[[str], bool], standings: dict[str, Standing]) -> None:
        self._is_banned = is_banned
        self.standings = standings
        self._order: list[tuple[float, str]] = []
        self._sorted_at = 0.0

    def _key(self, standing: Standing) -> tuple[float, str]:
        return -standing.at(self._sorted_at).proven, standing.name

    def order(self, now: float) -> list[tuple[float, str]]:
        if abs(now - self._sorted_at) > _RESORT_SECONDS:
            self._sorted_at = now
            self._order = sorted(self._key(each) for each in self.standings.values() if not self._is_banned(each.name))
        return self._order

    def index(self, name: str, now: float) -> int:
        order = self.order(now)
        return bisect_left(order, self._key(self.standings[name]))

    def put(self, standing: Standing) -> None:
        if self._sorted_at and not self._is_banned(standing.name):
            if old := self.standings.get(standing.name):
                del self._order[bisect_left(self._order, self._key(old))]
            insort(self._order, self._key(standing))
        self.standings[standing.name] = standing

    def put_back(self, standing: Standing) -> None:
        self._sorted_at = 0.0
        if standing.games:
            self.standings[standing.name] = standing
        else:
            self.standings.pop(standing.name, None)


class Ratings:
    def __init__(
        self, store: Store, accounts: Accounts, presence: Presence, visibility: Visibility, timekeeper: Timekeeper
    ) -> None:
        self._is_banned = accounts.is_banned
        self._store = store
        self._presence = presence
        self._visibility = visibility
        self._timekeeper = timekeeper
        self._pools: dict[str, _Pool] = {}
        self._recent: OrderedDict[int, tuple[Change, Change]] = OrderedDict()
        self.meanwhile: dict[str, dict[int, tuple[Change, Change]]] = {}
        """For each pool that is being worked out again, the matches rated since that began."""

    async def load(self) -> None:
        for row in await self._store.read(lambda connection: connection.execute(select(ratings)).all()):
            self._put(Standing(*row))

    def _put(self, standing: Standing) -> None:
        if standing.pool not in self._pools:
            self._pools[standing.pool] = _Pool(self._is_banned, {})
        self._pools[standing.pool].put(standing)

    def standings(self, pool: str) -> dict[str, Standing]:
        return dict(self._pools[pool].standings) if pool in self._pools else {}

    def replace(self, pool: str, standings: dict[str, Standing]) -> None:
        """In memory only."""
        self._pools[pool] = _Pool(self._is_banned, standings)

    def rank_again(self, name: str) -> None:
        """After a ban, or its end."""
        for standing in self.of(name):
            self._pools[standing.pool].put_back(standing)

    def rename(self, old: str, new: str) -> None:
        for standing in self.of(old):
            del self._pools[standing.pool].standings[old]
            self._pools[standing.pool].put_back(standing._replace(name=new))

    # These answer at once.

    def standing(self, name: str, pool: str) -> Standing:
        """A newcomer's, if the player has no rated match in the pool."""
        return (pool in self._pools and self._pools[pool].standings.get(name)) or Standing(pool, name)

    def rating(self, name: str, pool: str) -> Rating:
        """With the deviation aged to this moment."""
        return self.standing(name, pool).at(self._timekeeper.wall())

    def of(self, name: str) -> list[Standing]:
        return sorted(pool.standings[name] for pool in self._pools.values() if name in pool.standings)

    def pools(self) -> dict[str, int]:
        """How many ranked players each pool has, the largest first."""
        now = self._timekeeper.wall()
        sizes = {name: size for name, pool in self._pools.items() if (size := len(pool.order(now)))}
        return dict(sorted(sizes.items(), key=lambda item: (-item[1], item[0])))

    def pool_named(self, text: str) -> str:
        """The pool with this name, or that of the game with this name. Raises GameError."""
        return text if text in self._pools else parse_pool(text)

    def top(self, pool: str, viewer: str | None, start: int = 0, count: int = 20) -> list[tuple[int, Standing]]:
        """The leaderboard with its ranks, from `start + 1`, less those whom this viewer may not see."""
        if pool not in self._pools:
            return []
        standings, sees = self._pools[pool].standings, self._visibility.sees
        ranked = enumerate(self._pools[pool].order(self._timekeeper.wall())[start : start + count], start + 1)
        return [(rank, standings[name]) for rank, (_, name) in ranked if sees(viewer, name)]

    def rank(self, name: str, pool: str) -> int | None:
        """From 1."""
        is_ranked = self.standing(name, pool).games and not self._is_banned(name)
        return self._pools[pool].index(name, self._timekeeper.wall()) + 1 if is_ranked else None

    def assess(self, pool: str, name: str, opponent: str, margin: float) -> tuple[Rating, Rating]:
        """Both ratings as they would be after this graded result."""
        own, other, score = self.rating(name, pool), self.rating(opponent, pool), graded(margin)
        return after_match(own, other, score), after_match(other, own, 1 - score)

    def recent(self, match: int) -> tuple[Change, Change] | None:
        """What a match that has just ended changed, by player. None if it was not rated."""
        return self._recent.get(match)

    # These read the store.

    async def _changes(self, query: Executable) -> list[Change]:
        return await self._store.read(lambda connection: [Change(*row) for row in connection.execute(query)])

    async def changes_of(self, match: int) -> dict[str, Change]:
        """By name; empty if the match was not rated."""
        return {each.name: each for each in await self._changes(select(rating_changes).filter_by(match=match))}

    async def history(self, name: str, pool: str, viewer: str | None, count: int = 32) -> list[Change]:
        """Of the player's last matches in the pool, those that this viewer may see, oldest first."""
        last = self.standing(name, pool).games
        changes = await self._numbered(name, pool, range(max(1, last - count + 1), last + 1))
        audiences = await self._store.read(partial(search.audiences, ids=[each.match for each in changes]))
        sees_match = self._visibility.sees_match
        return [each for each in changes if each.match in audiences and sees_match(viewer, *audiences[each.match])]

    async def curve(self, name: str, pool: str, points: int = 300) -> list[Change]:
        """At most so many evenly spaced matches of the player's whole career, with the last among them."""
        last = self.standing(name, pool).games
        return await self._numbered(name, pool, range(last, 0, -(last // points + 1)))

    async def _numbered(self, name: str, pool: str, numbers: range) -> list[Change]:
        if not numbers:
            return []
        number = rating_changes.c.number
        query = select(rating_changes).filter_by(name=name, pool=pool).where(number.in_(numbers)).order_by(number)
        return await self._changes(query)

    def rate(self, table: Table) -> None:
        game, result = table.match.game, table.match.result
        if not (table.rated and result) or result.aborted or why_unrated(game, table.match.setup.clocks):
            return
        if len(table.match.movers()) < 2:  # or one account could feed another by resigning
            return
        # Only a game that prices a resignation has a margin for every ending.
        if game.stake is not None and result.margins:
            margin = float(result.margins[0])
            score = graded(margin)
        else:
            margin = 0.0 if result.winner is None else -1.0 if result.winner else 1.0
            score = (margin + 1) / 2
        first, second = (self.standing(name, game.pool) for name in table.players)
        changes = changes_by(table.id, self._timekeeper.wall(), first, second, margin, score)
        standings = [after(first, changes[0]), after(second, changes[1])]
        if game.pool in self.meanwhile:
            self.meanwhile[game.pool][table.id] = changes
        for standing in standings:
            self._put(standing)
        self._recent[table.id] = changes
        if len(self._recent) > _RECENT_MATCHES:
            self._recent.popitem(last=False)
        undo = partial(self._take_back, table.id, [first, second])
        self._store.write(partial(_save, standings=standings, changes=changes), undo)
        self._store.outbox.put(self._announce, Rated(table, changes))

    def _announce(self, news: Rated) -> None:
        if news.table.id in self._recent:
            for visitor in [each for name in news.table.players for each in self._presence.visitors(name)]:
                visitor.notify(news)

    def _take_back(self, match: int, earlier: list[Standing]) -> None:
        self._recent.pop(match, None)
        self.meanwhile.get(earlier[0].pool, {}).pop(match, None)
        for standing in earlier:
            self._pools[standing.pool].put_back(standing)


def _change(match: int, moment: float, own: Standing, other: Standing, result: float, score: float) -> Change:
    before = own.at(moment)
    after = after_match(before, other.at(moment), score)
    return Change(own.name, own.pool, own.games + 1, match, moment, other.name, result, *before, *after)


def changes_by(
    match: int, moment: float, first: Standing, second: Standing, result: float, score: float
) -> tuple[Change, Change]:
    """The result and the score are the first player's."""
    return (
        _change(match, moment, first, second, result, score),
        _change(match, moment, second, first, 0.0 - result, 1 - score),
    )


def after(old: Standing, change: Change) -> Standing:
    result = change.result
    counts = old.wins + (result > 0), old.draws + (result == 0), old.losses + (result < 0)
    return Standing(old.pool, old.name, change.rating, change.deviation, change.time, *counts, old.margins + result)
