"""Reads the index of positions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, LargeBinary, Row, Select, and_, func, literal, or_, select, union

from plyhall._hall.positions import index
from plyhall._hall.store.schema.accounts import pupils
from plyhall._hall.store.schema.club import attachments
from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._hall.store.schema.study import pages, tallied, tallies, trails
from plyhall._hall.store.schema.tournaments import tournaments
from plyhall._study.exploring import Tally
from plyhall._study.trails import KEY_BYTES

Sees = Callable[[Sequence[str], int | None], bool]
"""Whether the asker may see a match of these players, in this tournament."""

_LAST_YEAR = 9999
_LISTED = 8
_MOST_LOOKED_AT = 4000  # for the games that are listed
_SUMMARY = [column for column in matches.c if column.name != "log"]


class Filter(NamedTuple):
    player: str | None = None
    seat: int | None = None  # the player's
    since: int | None = None  # years
    until: int | None = None

    @property
    def years(self) -> tuple[int, int]:
        """Games of no known year count only if none is asked for."""
        return self.since or int(self.until is not None), self.until or _LAST_YEAR


class Found(NamedTuple):
    tally: Tally
    games: list[Row[*tuple[Any, ...]]]
    """A few of them: a match's summary, with the `board` and the `trail`."""
    unsealed: int


def _place(connection: Connection, whole: ColumnElement[Any], part: bytes) -> ColumnElement[int]:
    """From 1; 0 if it is not there."""
    find = func.instr if connection.dialect.name == "sqlite" else func.pg_catalog.position
    return find(whole, literal(part, LargeBinary))


def reaches(connection: Connection, key: bytes) -> ColumnElement[bool]:
    return _place(connection, trails.c.trail, key) > 0


def _next_move(connection: Connection, key: bytes) -> ColumnElement[bytes]:
    rest = func.substr(trails.c.trail, _place(connection, trails.c.trail, key) + KEY_BYTES)
    return func.substr(rest, 1, _place(connection, rest, b"\n") - 1, type_=LargeBinary).label("move")


def _in_pages(connection: Connection, key: bytes, segments: int, years: tuple[int, int]) -> Iterator[int]:
    """The numbers of the games in the first so many segments that probably reach it, the last first."""
    bucket, mark = index.bucket_of(key), index.mark_of(key)
    first, end, step = index.page_id(bucket, 0), index.page_id(bucket, segments), 2
    holding = select(pages.c.id, pages.c.entries).order_by(pages.c.id.desc())
    holding = holding.where(pages.c.first_year <= years[1], pages.c.last_year >= years[0])
    holding = holding.where(_place(connection, pages.c.entries, mark) > 0)
    while end > first:
        found = connection.execute(holding.where(pages.c.id.between(first, end - 1)).limit(step)).all()
        for id, entries in found:
            at = len(entries)
            while (at := entries.rfind(mark, 0, at + len(mark) - 1)) >= 0:
                if not at % index.ENTRY_BYTES:
                    place = int.from_bytes(entries[at + len(mark) : at + index.ENTRY_BYTES])
                    yield (id - first) * index.SEGMENT + place
        end, step = found[-1].id if len(found) == step else first, 200


def matches_reaching(connection: Connection, key: bytes, most: int) -> Select[Any] | None:
    """Their ids; None if there are more than about `most`."""
    segments = index.sealed_segments(connection, index.bucket_of(key))
    numbers = list(islice(_in_pages(connection, key, segments, Filter().years), most + 1))
    if len(numbers) > most:
        return None
    likely = or_(trails.c.number.in_(numbers), trails.c.number >= segments * index.SEGMENT)
    return select(trails.c.match).where(likely, reaches(connection, key))


class _Lookup:
    def __init__(self, connection: Connection, key: bytes, wanted: Filter) -> None:
        self._connection, self._key, self._wanted = connection, key, wanted
        self._conditions = [trails.c.year.between(*wanted.years), reaches(connection, key)]
        if wanted.player is not None:
            theirs = select(match_players.c.match).where(match_players.c.name == wanted.player)
            self._conditions.append(trails.c.match.in_(theirs))
        if wanted.player is not None and wanted.seat is not None:
            self._conditions.append(self._is_seated(wanted.player, wanted.seat))
        self._move = _next_move(connection, key)

    @staticmethod
    def _is_seated(name: str, seat: int) -> ColumnElement[bool]:
        names = select(attachments.c.imported).filter_by(name=name).union_all(select(literal(name)))
        place = func.substr(trails.c.seating, seat + 1, 1)
        ways = (and_(place == str(n), matches.c.setup["players", n].as_string().in_(names)) for n in range(10))
        return select(matches.c.id).where(matches.c.id == trails.c.match, or_(*ways)).correlate(trails).exists()

    def count(self, *conditions: ColumnElement[bool]) -> Tally:
        games = select(self._move, trails.c.winner).where(*conditions, *self._conditions).subquery()
        rows = self._connection.execute(select(games, func.count()).group_by(*games.c))
        return Counter({(move or b"", winner): count for move, winner, count in rows})

    def count_sealed(self, segments: int) -> Tally:
        connection, key, years = self._connection, self._key, self._wanted.years
        since = connection.scalar(select(tallied.c.since).filter_by(key=key))
        tally: Tally = Counter()
        if since is not None:
            sums = select(tallies.c.move, tallies.c.winner, func.sum(tallies.c.games)).filter_by(key=key)
            sums = sums.where(tallies.c.year.between(*years)).group_by(tallies.c.move, tallies.c.winner)
            tally.update({(move, winner): int(games) for move, winner, games in connection.execute(sums)})
        if numbers := list(_in_pages(connection, key, segments if since is None else since, years)):
            tally += self.count(trails.c.number.in_(numbers))
        return tally

    def hidden(self, sees: Sees) -> dict[int, tuple[bytes, int]]:
        """The games that the asker may not open, by number. Only a pupil's or a private tournament's can be such."""
        connection = self._connection
        everyone = connection.execute(select(pupils.c.name, pupils.c.class_name))
        closed = {class_name for name, class_name in everyone if not sees([name], None)}
        private = [
            id for id in connection.scalars(select(tournaments.c.id).filter_by(private=True)) if not sees([], id)
        ]
        if not closed and not private:
            return {}
        names = select(pupils.c.name).where(pupils.c.class_name.in_(closed))
        doubtful = union(
            select(match_players.c.match).where(match_players.c.name.in_(names)),
            select(trails.c.match).where(trails.c.tournament.in_(private)).correlate(None),
        )
        games = select(trails.c.number, self._move, trails.c.winner, matches.c.setup["players"], trails.c.tournament)
        games = games.join_from(trails, matches, matches.c.id == trails.c.match)
        rows = connection.execute(games.where(trails.c.match.in_(doubtful), *self._conditions))
        return {number: (move or b"", winner) for number, move, winner, *audience in rows if not sees(*audience)}

    def _listing(self) -> Select[*tuple[Any, ...]]:
        games = select(*_SUMMARY, trails.c.number, trails.c.board, trails.c.trail).where(*self._conditions)
        return games.join_from(trails, matches, matches.c.id == trails.c.match)

    def latest(self, hidden: dict[int, Any]) -> list[Row[*tuple[Any, ...]]]:
        """For one player, whose games are few enough to sort."""
        games = self._listing().order_by((matches.c.ended + 0).desc(), matches.c.id.desc()).limit(_LISTED + len(hidden))
        return [row for row in self._connection.execute(games) if row.number not in hidden][:_LISTED]

    def last_added(self, segments: int, hidden: dict[int, Any], total: int) -> list[Row[*tuple[Any, ...]]]:
        connection, wanted = self._connection, min(total, _LISTED)
        unsealed = select(trails.c.number).where(trails.c.number >= segments * index.SEGMENT, *self._conditions)
        newest = list(connection.scalars(unsealed.order_by(trails.c.number.desc()).limit(_LISTED + len(hidden))))
        older = _in_pages(connection, self._key, segments, self._wanted.years)
        numbers = islice((n for some in (newest, older) for n in some if n not in hidden), _MOST_LOOKED_AT)
        rows: list[Row[*tuple[Any, ...]]] = []
        step = wanted
        while len(rows) < wanted and (batch := list(islice(numbers, step))):
            games = self._listing().where(trails.c.number.in_(batch)).order_by(trails.c.number.desc())
            rows += connection.execute(games.limit(wanted - len(rows)))
            step = 500
        return sorted(rows, key=lambda row: (row.ended, row.id), reverse=True)


def look_up(connection: Connection, key: bytes, wanted: Filter, sees: Sees) -> Found:
    if connection.dialect.name != "sqlite":  # or a sealing could come between two of these queries
        connection.execution_options(isolation_level="REPEATABLE READ")
    lookup = _Lookup(connection, key, wanted)
    segments = index.sealed_segments(connection, index.bucket_of(key))
    hidden = lookup.hidden(sees)
    if wanted.player is not None:
        return Found(lookup.count() - Counter(hidden.values()), lookup.latest(hidden), 0)
    tally = lookup.count_sealed(segments) + lookup.count(trails.c.number >= segments * index.SEGMENT)
    tally -= Counter(hidden.values()) + lookup.count(trails.c.match.is_(None))
    games = lookup.last_added(segments, hidden, tally.total()) if tally else []
    return Found(tally, games, index.count(connection) - segments * index.SEGMENT)
