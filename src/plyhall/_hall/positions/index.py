"""Writes the index of positions.

Each game is one row with its trail, numbered in the order of arrival. The newest rows are simply scanned. Once there
is a whole segment of them it is sealed: its positions are sorted into buckets by their keys, and each bucket becomes
a page that says which of the segment's games to look at. A position that many games reach is also tallied, from that
segment on. So a game costs one row, a segment a thousand more, and no answer reads more than a few hundred games.

A bucket's page is committed together with its tallies, so a sealing can be spread over commits and cut short anywhere.
Nothing sealed is ever changed: a game that is retracted, like one that is hidden, is subtracted from each answer.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, delete, func, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite

from plyhall._hall.store.schema.commits import commits
from plyhall._hall.store.schema.study import imported_names, pages, reviews, tallied, tallies, trails
from plyhall._records.dates import date_text
from plyhall._records.model import Record
from plyhall._study.exploring import winner_of, year_of
from plyhall._study.names import folded
from plyhall._study.trails import moves_by_key, trail_of

# These are part of the stored form.
SEGMENT = 2048
BUCKETS = 1024
_MARK = slice(2, 6)  # of a key. An entry is this, and then two bytes for the game's place in its segment.
ENTRY_BYTES = 6

_TALLIED_FROM = 4  # games in one segment
_BUCKETS_A_COMMIT = 32
_LONGEST_EVENT = 120

Row = dict[str, Any]


def bucket_of(key: bytes) -> int:
    return key[0] << 2 | key[1] >> 6


def mark_of(key: bytes) -> bytes:
    return key[_MARK]


def page_id(bucket: int, segment: int) -> int:
    return bucket << 32 | segment


def _imported_facts(record: Record) -> Row:
    event = " ".join("".join(filter(str.isprintable, word)) for word in record.info.get("Event", "").split())
    known = re.match(r"[0-9]{4}(-[0-9]{2}){0,2}", date_text(record).replace(".", "-"))
    date = known[0] if known else str(year_of(record) or "")
    return {"event": event.strip("?- ")[:_LONGEST_EVENT] or None, "date": date}


def seating_of(record: Record, setup: dict[str, Any], board: int) -> list[int]:
    """For each seat, its player's place in the match's setup."""
    if "imported" in setup:
        return list(range(len(record.game.seats)))[:: -1 if board else 1]
    return list(map(setup["players"].index, record.players))


def rows_of(boards: Sequence[Record], setup: dict[str, Any], is_counted: bool = True) -> list[Row]:
    """Of one match's legal games."""
    rows = []
    for number, record in enumerate(boards):
        facts = _imported_facts(record) if "imported" in setup else {"event": None, "date": None}
        is_game = is_counted and record.game.has_rules and not (record.result and record.result.reason == "aborted")
        rows.append(
            {
                "board": number,
                "seating": "".join(map(str, seating_of(record, setup, number))),
                "year": year_of(record),
                "winner": winner_of(record.result),
                "trail": trail_of(record) if is_game else b"",
                **facts,
            }
        )
    return rows


class Addition(NamedTuple):
    match: int
    rows: list[Row]
    imported_players: Sequence[str] = ()
    tournament: int | None = None


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


def _take_turn(connection: Connection) -> None:
    """An import may be writing beside the server. SQLite has one writer at a time anyway."""
    if connection.dialect.name != "sqlite":
        connection.execute(select(commits).with_for_update())


def count(connection: Connection) -> int:
    last = connection.scalar(select(func.max(trails.c.number)))
    return 0 if last is None else last + 1


def add(connection: Connection, additions: Collection[Addition]) -> None:
    """Those that are there already are passed over."""
    _take_turn(connection)
    there = set(connection.scalars(select(trails.c.match).where(trails.c.match.in_([a.match for a in additions]))))
    rows = [
        row | {"match": each.match, "tournament": each.tournament}
        for each in additions
        if each.match not in there
        for row in each.rows
    ]
    if rows:
        connection.execute(insert(trails), [row | {"number": n} for n, row in enumerate(rows, count(connection))])
    names = {("player", name) for each in additions for name in each.imported_players}
    note_names(connection, names | {("event", row["event"]) for each in additions for row in each.rows if row["event"]})


def note_names(connection: Connection, names: Collection[tuple[str, str]]) -> None:
    rows = [{"kind": kind, "name": name, "folded": folded(name.removesuffix(" (imported)"))} for kind, name in names]
    if rows:
        connection.execute(upsert(connection, imported_names).on_conflict_do_nothing(), rows)


def retract(connection: Connection, matches: Collection[int]) -> None:
    """These matches have changed or gone. One that is still in the archive is indexed afresh at the next start."""
    connection.execute(update(trails).where(trails.c.match.in_(matches)).values(match=None, event=None))
    connection.execute(delete(reviews).where(reviews.c.match.in_(matches)))


def revise(connection: Connection, addition: Addition) -> None:
    """An imported match has been completed from a copy."""
    counted = (trails.c.trail, trails.c.year, trails.c.winner)
    old = connection.execute(select(*counted).filter_by(match=addition.match).order_by(trails.c.board))
    if list(map(tuple, old)) != [tuple(row[column.name] for column in counted) for row in addition.rows]:
        retract(connection, [addition.match])
    for row in addition.rows:
        same = update(trails).filter_by(match=addition.match, board=row["board"])
        connection.execute(same.values(event=row["event"], date=row["date"]))
        note_names(connection, [("event", row["event"])] * bool(row["event"]))
    add(connection, [addition])


def sealed_segments(connection: Connection, bucket: int) -> int:
    ours = pages.c.id.between(page_id(bucket, 0), page_id(bucket + 1, 0) - 1)
    last = connection.scalar(select(pages.c.id).where(ours).order_by(pages.c.id.desc()).limit(1))
    return 0 if last is None else last - page_id(bucket, 0) + 1


class Segment(NamedTuple):
    number: int
    games: list[tuple[bytes, int, int]]  # the trail, the winner and the year
    tallied: list[bytes]  # the keys that are tallied already


def due_segment(connection: Connection) -> Segment | None:
    """The next that is whole but not sealed."""
    number = sealed_segments(connection, BUCKETS - 1)
    if count(connection) < (number + 1) * SEGMENT:
        return None
    within = trails.c.number.between(number * SEGMENT, (number + 1) * SEGMENT - 1)
    games = select(trails.c.trail, trails.c.winner, trails.c.year).where(within).order_by(trails.c.number)
    found = [(trail, winner, year) for trail, winner, year in connection.execute(games)]
    return Segment(number, found, list(connection.scalars(select(tallied.c.key))))


class Sealing(NamedTuple):
    """Some buckets of one segment."""

    pages: list[Row]
    tallied: list[Row]
    tallies: list[Row]

    def write(self, connection: Connection) -> None:
        _take_turn(connection)
        if connection.scalar(select(pages.c.id).filter_by(id=self.pages[0]["id"])) is not None:
            return
        connection.execute(insert(pages), self.pages)
        if self.tallied:
            connection.execute(insert(tallied), self.tallied)
        if self.tallies:
            adding = upsert(connection, tallies)
            more = {"games": tallies.c.games + adding.excluded.games}
            connection.execute(adding.on_conflict_do_update(index_elements=tallies.c[:4], set_=more), self.tallies)


def _entries(games: Iterable[Iterable[bytes]]) -> list[bytearray]:
    buckets = [bytearray() for _ in range(BUCKETS)]
    for place, keys in enumerate(games):
        ending = place.to_bytes(2)
        for key in keys:
            buckets[key[0] << 2 | key[1] >> 6] += key[_MARK] + ending  # `bucket_of`, which would double the time
    return buckets


def seal(segment: Segment) -> list[Sealing]:
    """To be committed in this order."""
    games = [moves_by_key(trail) for trail, _, _ in segment.games]
    old = set(segment.tallied)
    new = {key for key, times in Counter(chain.from_iterable(games)).items() if times >= _TALLIED_FROM} - old
    counted = old | new
    counts = Counter(
        (key, moves[key], winner, year)
        for moves, (_, winner, year) in zip(games, segment.games, strict=True)
        for key in counted.intersection(moves)
    )
    years = [year for _, _, year in segment.games]
    span = {"first_year": min(years), "last_year": max(years)}
    sealings = [Sealing([], [], []) for _ in range(BUCKETS // _BUCKETS_A_COMMIT)]
    for bucket, entries in enumerate(_entries(games)):
        page = {"id": page_id(bucket, segment.number), "entries": bytes(entries), **span}
        sealings[bucket // _BUCKETS_A_COMMIT].pages.append(page)
    for key in new:
        sealings[bucket_of(key) // _BUCKETS_A_COMMIT].tallied.append({"key": key, "since": segment.number})
    for (key, move, winner, year), times in counts.items():
        row = {"key": key, "move": move, "winner": winner, "year": year, "games": times}
        sealings[bucket_of(key) // _BUCKETS_A_COMMIT].tallies.append(row)
    return sealings


def seal_all(connection: Connection) -> None:
    """In one commit, which would be too long for a running server."""
    while segment := due_segment(connection):
        for sealing in seal(segment):
            sealing.write(connection)
