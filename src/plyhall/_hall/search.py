"""Finds finished matches, newest first. Each page costs a bounded walk of one index, however large the archive."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, literal_column, select, tuple_

from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._hall.store.schema.offers import FAMILY, FAMILY_LETTERS

WINDOW = 10_000
"""How many of one player's matches a page may look through."""

_COLUMNS = [column for column in matches.c if column.name != "log"]


class Query(NamedTuple):
    player: str | None = None
    game: str | None = None  # a canonical name
    family: str | None = None
    since: float | None = None  # of the end
    before: float | None = None


class Place(NamedTuple):
    """Where a page stopped."""

    ended: float
    id: int


class Page(NamedTuple):
    rows: list[Row[*tuple[Any, ...]]]
    next: Place | None
    """Even a short or empty page may have one."""


def _conditions(query: Query) -> list[ColumnElement[bool]]:
    conditions: list[ColumnElement[bool]] = [matches.c.ended.is_not(None)]
    if query.game:
        conditions.append(matches.c.game == query.game)
    if query.family:
        conditions.append(literal_column(FAMILY) == f"{query.family}:"[:FAMILY_LETTERS])
        conditions.append((matches.c.game + ":").startswith(f"{query.family}:", autoescape=True))
    if query.since is not None:
        conditions.append(matches.c.ended >= query.since)
    if query.before is not None:
        conditions.append(matches.c.ended < query.before)
    return conditions


def _page(rows: list[Row[*tuple[Any, ...]]], size: int, otherwise: Place | None = None) -> Page:
    return Page(rows[:size], Place(rows[size - 1].ended, rows[size - 1].id) if len(rows) > size else otherwise)


def search(connection: Connection, query: Query, after: Place | None, size: int) -> Page:
    if query.player is not None:
        return _search_by_player(connection, query, after, size)
    if after and query.before is not None and after.ended < query.before:
        query = query._replace(before=None)  # of two upper bounds, a database may start from the looser
    found = select(*_COLUMNS).where(*_conditions(query)).order_by(matches.c.ended.desc(), matches.c.id.desc())
    if after:
        found = found.where(tuple_(matches.c.ended, matches.c.id) < tuple_(*after))
    return _page(list(connection.execute(found.limit(size + 1))), size)


def _search_by_player(connection: Connection, query: Query, after: Place | None, size: int) -> Page:
    """In the order of the ids, which is all that the index of players has."""
    theirs = select(match_players.c.match).where(match_players.c.name == query.player)
    theirs = theirs.order_by(match_players.c.match.desc())
    rows: list[Row[*tuple[Any, ...]]] = []
    # Without other conditions, the first few fill the page.
    step, unseen = size + 1, WINDOW
    while unseen and len(rows) <= size:
        step = min(step, unseen)
        older = theirs.where(match_players.c.match < after.id) if after else theirs
        ids = list(connection.scalars(older.limit(step)))
        # Only ids go into the condition, so that no other index can tempt the planner.
        batch = select(matches.c.id, matches.c.game, matches.c.ended).where(matches.c.id.in_(ids))
        rows += sorted((row for row in connection.execute(batch) if _fits(query, row)), reverse=True)
        if len(ids) < step:
            after = None
            break
        after, unseen, step = Place(0, ids[-1]), unseen - step, 500
    page = _page(rows, size, after)
    whole = select(*_COLUMNS).where(matches.c.id.in_([row.id for row in page.rows])).order_by(matches.c.id.desc())
    return page._replace(rows=list(connection.execute(whole)))


def _fits(query: Query, row: Row[*tuple[Any, ...]]) -> bool:
    return (
        row.ended is not None
        and query.game in (None, row.game)
        and query.family in (None, row.game.partition(":")[0])
        and (query.since is None or row.ended >= query.since)
        and (query.before is None or row.ended < query.before)
    )


def audiences(connection: Connection, ids: Collection[int]) -> dict[int, tuple[list[str], int | None]]:
    """The players and the tournament of each match, which decide who may see it."""
    rows = connection.execute(select(matches.c.id, matches.c.setup, matches.c.tournament).where(matches.c.id.in_(ids)))
    return {row.id: (row.setup["players"], row.tournament) for row in rows}


def summary_row(connection: Connection, id: int) -> Row[*tuple[Any, ...]] | None:
    """A finished match without its log."""
    if not 0 < id < 2**63:
        return None
    return connection.execute(select(*_COLUMNS).where(matches.c.id == id, matches.c.ended.is_not(None))).first()
