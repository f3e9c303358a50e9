"""Finds finished matches, the last played first. Each page costs bounded work, however large the archive."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, func, literal_column, or_, select, true, tuple_

from plyhall._hall.names import GUEST_PREFIX
from plyhall._hall.positions import lookup
from plyhall._hall.store.schema.accounts import accounts
from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._hall.store.schema.offers import FAMILY, FAMILY_LETTERS
from plyhall._hall.store.schema.study import imported_names, trails
from plyhall._hall.store.schema.tournaments import tournaments
from plyhall._study.names import fits, folded

WINDOW = 20_000
"""How many matches a page may look through."""
_MOST_NAMES = 5000

_COLUMNS = [column for column in matches.c if column.name != "log"]


class Wanted(NamedTuple):
    """A text to look for in imported games, and what it fits on this server."""

    text: str
    own: Sequence[str | int] = ()  # accounts, or tournaments


class Query(NamedTuple):
    player: str | None = None
    game: str | None = None  # a canonical name
    family: str | None = None
    since: float | None = None  # of the end
    before: float | None = None
    name: Wanted | None = None
    event: Wanted | None = None
    position: bytes | None = None  # its key


class Place(NamedTuple):
    """Where a page stopped."""

    ended: float
    id: int


class Page(NamedTuple):
    rows: list[Row[*tuple[Any, ...]]]
    next: Place | None
    """Even a short or empty page may have one."""


def _holds(column: ColumnElement[str], text: str) -> list[ColumnElement[bool]]:
    return [column.contains(word, autoescape=True) for word in folded(text).split()] or [~true()]


def imported_like(kind: str, text: str) -> Select[str]:
    return select(imported_names.c.name).filter_by(kind=kind).where(*_holds(imported_names.c.folded, text))


def accounts_like(connection: Connection, text: str) -> list[str]:
    is_guest = accounts.c.key.startswith(GUEST_PREFIX)
    members = [name for name in connection.scalars(select(accounts.c.name).where(~is_guest)) if fits(text, name)]
    guests = select(accounts.c.name).where(is_guest, *_holds(accounts.c.key, text)).limit(_MOST_NAMES)
    return [*members[:_MOST_NAMES], *connection.scalars(guests)]


def tournaments_like(connection: Connection, text: str) -> list[int]:
    titles = connection.execute(select(tournaments.c.id, tournaments.c.plan["title"].as_string()))
    return [id for id, title in titles if fits(text, title or "")][-_MOST_NAMES:]


def _bounds(query: Query, after: Place | None, is_indexed: bool) -> list[ColumnElement[bool]]:
    """Unless `is_indexed`, the columns are disguised, so that none of their indexes can tempt the planner."""
    ended, game = (matches.c.ended, matches.c.game) if is_indexed else (matches.c.ended + 0, matches.c.game + "")
    conditions: list[ColumnElement[bool]] = [ended.is_not(None)]
    if query.game:
        conditions.append(game == query.game)
    if query.family and is_indexed:
        conditions.append(literal_column(FAMILY) == f"{query.family}:"[:FAMILY_LETTERS])
    if query.family:
        conditions.append((matches.c.game + ":").startswith(f"{query.family}:", autoescape=True))
    if query.since is not None:
        conditions.append(ended >= query.since)
    # Of two upper bounds, a database may start from the looser.
    if query.before is not None and not (after and after.ended < query.before):
        conditions.append(ended < query.before)
    if after:
        conditions.append(tuple_(ended, matches.c.id) < tuple_(*after))
    return conditions


class _Filter(NamedTuple):
    ids: Select[Any] | None  # of the matches that pass; None if they are known to be many
    passes: ColumnElement[bool]


def _filter(match: ColumnElement[int], condition: ColumnElement[bool]) -> _Filter:
    ids = select(match).where(condition)
    return _Filter(ids, ids.where(match == matches.c.id).exists())


def _filters(connection: Connection, query: Query) -> Iterator[_Filter]:
    if query.player is not None:
        yield _filter(match_players.c.match, match_players.c.name == query.player)
    if query.name:
        own = select(accounts.c.name).where(accounts.c.name.in_(query.name.own))
        names = imported_like("player", query.name.text).union_all(own)
        played = _filter(match_players.c.match, match_players.c.name.in_(names))
        # A match's own players are quicker to look at than all who have such a name.
        yield played._replace(passes=or_(*(matches.c.setup["players", n].as_string().in_(names) for n in range(4))))
    if query.event:
        events = trails.c.event.in_(imported_like("event", query.event.text))
        yield _filter(trails.c.match, or_(events, trails.c.tournament.in_(query.event.own)))
    if query.position:
        reaching = _filter(trails.c.match, lookup.reaches(connection, query.position))
        yield reaching._replace(ids=lookup.matches_reaching(connection, query.position, WINDOW // 4))


def _is_few(connection: Connection, ids: Select[Any]) -> bool:
    return (connection.scalar(select(func.count()).select_from(ids.limit(WINDOW + 1).subquery())) or 0) <= WINDOW


def search(connection: Connection, query: Query, after: Place | None, size: int) -> Page:
    """It sorts the matches that one filter passes, if they are few; otherwise it walks back through the dates."""
    filters, stop = list(_filters(connection, query)), None
    narrow = next((each for each in filters if each.ids is not None and _is_few(connection, each.ids)), None)
    order = (matches.c.ended + 0 if narrow else matches.c.ended).desc(), matches.c.id.desc()
    found = select(matches.c.ended, matches.c.id).where(*_bounds(query, after, not narrow)).order_by(*order)
    if narrow and narrow.ids is not None:
        found = found.where(matches.c.id.in_(narrow.ids))
    elif filters and (last := connection.execute(found.offset(WINDOW - 1).limit(1)).first()):
        stop = Place(*last)
        found = found.where(tuple_(matches.c.ended, matches.c.id) >= tuple_(*stop))
    found = found.where(*(each.passes for each in filters if each is not narrow))
    places = [Place(*row) for row in connection.execute(found.limit(size + 1))]
    rows = connection.execute(select(*_COLUMNS).where(matches.c.id.in_([place.id for place in places[:size]])))
    following = places[size - 1] if len(places) > size else stop
    return Page(sorted(rows, key=lambda row: (row.ended, row.id), reverse=True), following)


class Label(NamedTuple):
    event: str | None = None
    date: str | None = None  # of an imported game that is indexed: a day, a month, a year or nothing


def labels(connection: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> dict[int, Label]:
    """By the ids of these matches."""
    found = {}
    if imported := [row.id for row in rows if "imported" in row.setup]:
        known = select(trails.c.match, trails.c.event, trails.c.date).where(trails.c.match.in_(imported))
        found = {match: Label(*label) for match, *label in connection.execute(known)}
    if held := {row.id: row.tournament for row in rows if row.tournament}:
        named = select(tournaments.c.id, tournaments.c.plan).where(tournaments.c.id.in_(set(held.values())))
        titles = {id: plan.get("title") for id, plan in connection.execute(named)}
        found |= {match: Label(titles.get(tournament) or None) for match, tournament in held.items()}
    return found


def audiences(connection: Connection, ids: Collection[int]) -> dict[int, tuple[list[str], int | None]]:
    """The players and the tournament of each match, which decide who may see it."""
    rows = connection.execute(select(matches.c.id, matches.c.setup, matches.c.tournament).where(matches.c.id.in_(ids)))
    return {row.id: (row.setup["players"], row.tournament) for row in rows}


def summary_row(connection: Connection, id: int) -> Row[*tuple[Any, ...]] | None:
    """A finished match without its log."""
    if not 0 < id < 2**63:
        return None
    return connection.execute(select(*_COLUMNS).where(matches.c.id == id, matches.c.ended.is_not(None))).first()
