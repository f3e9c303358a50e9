"""Matches in the store."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from plyhall._hall.errors import HallError
from plyhall._hall.store.prepared import Prepared
from plyhall._hall.store.schema.matches import entries, match_players, matches
from plyhall._hall.store.schema.ratings import rating_changes
from plyhall._numbers import plain
from plyhall._records.api import read_records
from plyhall._records.model import Record, records_of
from plyhall._referee import Match, Setup

_MAX_ID = 2**63 - 1
_ADD_MATCH = Prepared(insert(matches), "id", "game", "setup", "rated", "started", "tournament")
_ADD_PLAYER = Prepared(insert(match_players), "name", "match")
_END_MATCH = Prepared(update(matches).where(matches.c.id == bindparam("match_id")), "ended", "log", "result")
_DROP_ENTRIES = Prepared(delete(entries).where(entries.c.match == bindparam("match_id")))


class StoredMatch(NamedTuple):
    id: int
    setup: dict[str, Any]
    rated: bool
    started: float
    ended: float | None
    log: list[str]
    tournament: int | None = None
    ratings: tuple[tuple[str, float], ...] = ()  # by name, before a match that was rated
    is_annulled: bool = False

    @property
    def imported(self) -> bool:
        """An imported match's log is its records in the notation, and its players are no accounts."""
        return "imported" in self.setup

    def replay(self) -> Match:
        if self.imported:
            raise HallError("imported", "match {id} was imported: download it from /api/matches/{id}.txt", id=self.id)
        return Match.replay(Setup.from_json(self.setup), self.log)

    def records(self) -> list[Record]:
        if self.imported:
            return list(read_records("\n".join(self.log).encode(), encoding="utf-8"))
        records = records_of(self.replay(), datetime.fromtimestamp(self.ended or self.started, UTC))
        if ratings := dict(self.ratings):
            for record in records:
                record.ratings = tuple(f"{ratings[name]:.0f}" if name in ratings else "" for name in record.players)
        return records


def last_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(matches.c.id))) or 0


def add(connection: Connection, id: int, setup: Setup, rated: bool, started: float, tournament: int | None) -> None:
    row = {"id": id, "game": setup.game.name, "setup": setup.to_json(), "rated": rated, "started": started}
    _ADD_MATCH.run(connection, **row, tournament=tournament)
    for name in set(setup.players):
        _ADD_PLAYER.run(connection, name=name, match=id)


def close(connection: Connection, id: int, match: Match, ended: float) -> None:
    """Move a finished match's log beside its result."""
    assert match.result is not None
    result = {
        "winner": match.result.winner,
        "margins": match.result.margins and [plain(margin) for margin in match.result.margins],
        "reasons": [board.outcome.reason for board in match.boards if board.outcome],
        "seating": list(match.boards[0].seating),
    }
    _END_MATCH.run(connection, match_id=id, ended=ended, log="\n".join(match.log), result=result)
    _DROP_ENTRIES.run(connection, match_id=id)


def unfinished(connection: Connection) -> Iterator[StoredMatch]:
    logs = defaultdict(list)
    for id, line in connection.execute(select(entries.c.match, entries.c.line).order_by(*entries.primary_key)):
        logs[id].append(line)
    for row in connection.execute(select(matches).where(matches.c.ended.is_(None))):
        yield StoredMatch(row.id, row.setup, row.rated, row.started, None, logs[row.id], row.tournament)


def finished(connection: Connection, id: int) -> StoredMatch | None:
    if not 0 < id <= _MAX_ID:
        return None
    row = connection.execute(select(matches).where(matches.c.id == id, matches.c.ended.is_not(None))).first()
    if row is None:
        return None
    before = select(rating_changes.c.name, rating_changes.c.old_rating).filter_by(match=id)
    ratings = tuple((name, rating) for name, rating in connection.execute(before)) if row.rated else ()
    return StoredMatch(id, row.setup, row.rated, row.started, row.ended, row.log.split("\n"), row.tournament, ratings)


def finished_among(connection: Connection, ids: Collection[int]) -> list[StoredMatch]:
    """Without their ratings."""
    rows = connection.execute(select(matches).where(matches.c.id.in_(ids)).order_by(matches.c.id))
    return [
        StoredMatch(
            row.id, row.setup, row.rated, row.started, row.ended, row.log.split("\n"), row.tournament, (), row.annulled
        )
        for row in rows
        if row.ended is not None
    ]
