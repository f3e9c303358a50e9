"""Tournaments in the store. Each `save_` copies its rows at once, since they are written on another thread."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import cache
from typing import Any

from sqlalchemy import Connection, Row, Table, bindparam, delete, func, insert, select, update

from plyhall._hall.store import Store
from plyhall._hall.store.prepared import Prepared
from plyhall._hall.store.schema.tournaments import entrants, pairings, tournaments
from plyhall._hall.tournaments.model import LADDER, LADDER_MEMORY, Entrant, Pairing, Plan, Tournament

MAX_ID = 2**63 - 1


@cache
def _replacing(table: Table) -> tuple[Prepared, Prepared]:
    """Prepared, since a round's results can come all at once, and every move waits for their commit."""
    is_it = (key == bindparam(key.name) for key in table.primary_key)
    return Prepared(delete(table).where(*is_it)), Prepared(insert(table), *table.columns.keys())


def _replace(store: Store, table: Table, rows: list[dict[str, Any]], undo: Callable[[], object] | None = None) -> None:
    def change(connection: Connection) -> None:
        for row in rows:
            for statement in _replacing(table):
                statement.run(connection, **row)

    if rows:
        store.write(change, undo)


def save(store: Store, tournament: Tournament, undo: Callable[[], object]) -> None:
    row = {column.name: getattr(tournament, column.name) for column in tournaments.columns}
    _replace(store, tournaments, [row | {"plan": tournament.plan.to_json()}], undo)


def save_entrants(store: Store, tournament: Tournament, changed: Iterable[Entrant]) -> None:
    _replace(store, entrants, [{"tournament": tournament.id, **asdict(each)} for each in changed])


def save_pairings(store: Store, tournament: Tournament, changed: Iterable[Pairing]) -> None:
    _replace(store, pairings, [{"tournament": tournament.id, **vars(each)} for each in changed])


def drop_pairing(store: Store, tournament: Tournament, number: int) -> None:
    change = delete(pairings).filter_by(tournament=tournament.id, number=number)
    store.write(lambda connection: connection.execute(change))


def last_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(tournaments.c.id))) or 0


def _with_entrants(connection: Connection, row: Row[Any]) -> Tournament:
    fields = row._asdict()
    fields["plan"] = Plan.from_json(row.plan)
    tournament = Tournament(**fields)
    for _, *values in connection.execute(select(entrants).filter_by(tournament=tournament.id)):
        entrant = Entrant(*values)
        tournament.entrants[entrant.name] = entrant
    return tournament


def load(connection: Connection, id: int) -> Tournament | None:
    row = connection.execute(select(tournaments).filter_by(id=id)).first() if 0 < id <= MAX_ID else None
    if row is None:
        return None
    tournament = _with_entrants(connection, row)
    query = select(pairings).filter_by(tournament=id).order_by(pairings.c.number.desc())
    rows = connection.execute(query.limit(LADDER_MEMORY) if tournament.plan.format == LADDER else query).all()
    for _, *values in reversed(rows):
        pairing = Pairing(*values)
        tournament.pairings[pairing.number] = pairing
    return tournament


def private_people(connection: Connection) -> dict[int, set[str]]:
    private = select(tournaments.c.id, tournaments.c.organiser).where(tournaments.c.private)
    people = {id: {organiser} for id, organiser in connection.execute(private)}
    listed = select(entrants.c.tournament, entrants.c.name).join(tournaments, tournaments.c.id == entrants.c.tournament)
    for id, name in connection.execute(listed.where(tournaments.c.private, entrants.c.status != "removed")):
        people[id].add(name)
    return people


def rename(connection: Connection, old: str, new: str, only: int | None = None) -> None:
    """In every tournament, or only in one."""
    for id in [only] if only else connection.scalars(select(entrants.c.tournament).filter_by(name=old)).all():
        for column in (entrants.c.name, pairings.c.first, pairings.c.second):
            connection.execute(update(column.table).filter_by(tournament=id).where(column == old).values({column: new}))
        for name, versus in connection.execute(
            select(entrants.c.name, entrants.c.versus).filter_by(tournament=id)
        ).all():
            if old in versus:
                versus[new] = versus.pop(old)
                connection.execute(update(entrants).filter_by(tournament=id, name=name).values(versus=versus))


def live_ids(connection: Connection) -> list[int]:
    query = select(tournaments.c.id).where(tournaments.c.state.in_(("waiting", "running")))
    return sorted(connection.scalars(query))


def finished_ids(connection: Connection, viewer: str | None, everything: bool, before: int, count: int) -> list[int]:
    """Newest first, of those that this viewer may see."""
    query = select(tournaments.c.id).filter_by(state="finished").where(tournaments.c.id < min(before, MAX_ID))
    if not everything:
        part = (
            select(entrants).filter_by(tournament=tournaments.c.id, name=viewer).where(entrants.c.status != "removed")
        )
        query = query.where(~tournaments.c.private | (tournaments.c.organiser == viewer) | part.exists())
    return list(connection.scalars(query.order_by(tournaments.c.id.desc()).limit(count)))
