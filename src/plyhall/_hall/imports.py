"""Puts old games into the archive. They are kept as notation, since the referee could not replay them all."""

import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import DBAPIError

from plyhall._errors import PlyhallError
from plyhall._hall import archive
from plyhall._hall.positions import index
from plyhall._hall.store import StoreError
from plyhall._hall.store.schema.club import attachments
from plyhall._hall.store.schema.imports import imports
from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._hall.store.schema.study import imported_names
from plyhall._hall.store.writer import Change
from plyhall._numbers import plain
from plyhall._records.api import read_records
from plyhall._records.checking import check_record
from plyhall._records.copies import Facts, merged, play_digest
from plyhall._records.dates import seconds_of
from plyhall._records.formats import NOTATION, write_boards
from plyhall._records.model import Record, RecordError
from plyhall._records.writing import write_match
from plyhall._rules import Outcome

_VERSION = 1
BATCH_CHARACTERS = 8_000_000
_LONGEST_NAME = 80
_LONGEST_PLAIN = 20_000  # characters
_MOST_SHAPES = 1000

_sound_shapes: set[object] = set()


@lru_cache(maxsize=8192)
def imported_name(name: str) -> str:
    """What an imported game's player is called in the archive. No account can have such a name."""
    shown = "".join(letter for letter in " ".join(name.split()) if unicodedata.category(letter)[0] != "C")
    return f"{shown[:_LONGEST_NAME] or '?'} (imported)"


def _result(outcomes: Sequence[Outcome | None]) -> dict[str, Any]:
    """As `archive.close` has it. Player 0 has the first seat of board 0, and so the second of board 1."""
    margins = [(-1) ** n * each.margin for n, each in enumerate(outcomes) if each and each.margin is not None]
    mean = sum(margins, Decimal(0)) / len(margins) if len(margins) == len(outcomes) else None
    winner = outcomes[0].winner if outcomes[0] and len(outcomes) == 1 else None
    return {
        "winner": winner if mean is None else Outcome.by_margin(mean).winner,
        "margins": None if mean is None else [plain(mean), plain(-mean)],
        "reasons": [each.reason if each else "unknown" for each in outcomes],
    }


def _notation(boards: Sequence[Record]) -> str:
    """Reading a text back costs more than all the rest, so of bare games with like headers only the first is."""
    first = boards[0]
    if len(boards) > 1 or first._omission or first.studies or first.bids or first.solutions:
        return write_match(boards, NOTATION).text
    text = write_boards(boards, NOTATION)
    shape = first.game, *first.info, first.clocks, first.komi, first.result and first.result.reason
    is_bare = len(text) < _LONGEST_PLAIN and "\nVariation:" not in text and "'" not in text.partition("\n\n")[2]
    if is_bare and shape in _sound_shapes:
        return text
    text = write_match(boards, NOTATION).text
    if is_bare and len(_sound_shapes) < _MOST_SHAPES:
        _sound_shapes.add(shape)
    return text


def _row(boards: Sequence[Record]) -> dict[str, Any]:
    """Raises RecordError unless the store could give this match back."""
    first, now = boards[0], time.time()
    game, seating = first.game, list(range(len(first.game.seats)))
    setup = {
        "imported": _VERSION,
        "game": game.name,
        "start": str(first.start),
        "players": [imported_name(name) for name in (*first.players, *[""] * len(seating))[: len(seating)]],
        "clocks": [str(clock) for clock in first.clocks],
        "seating": seating,
    } | ({"definition": game.definition} if game.definition else {})
    played = min(seconds_of(first) or now, now)
    row = {"game": game.name, "setup": setup, "rated": False, "started": played, "ended": played}
    result = _result([board.result for board in boards]) | {"seating": seating}
    return row | {"log": _notation(boards), "result": result}


def _list_players(connection: Connection, rows: dict[int, dict[str, Any]]) -> None:
    """Of these matches, with the accounts to which their players' games are attached."""
    owners = dict(connection.execute(select(attachments.c.imported, attachments.c.name)).all())
    listed = [
        {"name": name, "match": id}
        for id, row in rows.items()
        for name in {each for player in row["setup"]["players"] for each in (player, owners.get(player, player))}
    ]
    connection.execute(index.upsert(connection, match_players).on_conflict_do_nothing(), listed)


class Prepared(NamedTuple):
    """A match that is ready for the store."""

    digest: str
    facts: Facts
    rules_are_read_in: bool
    row: dict[str, Any]
    indexed: list[index.Row]

    def boards(self) -> list[Record]:
        return list(read_records(self.row["log"].encode(), encoding="utf-8"))


def prepare(boards: Sequence[Record], computed: Sequence[Outcome | None]) -> Prepared:
    """One legal match, with what each board's moves give as its result. Raises RecordError."""
    marked = [
        replace(
            board,
            result=found if found and (not board.result or board.result.margin is None) else board.result,
            # Without a place of its own, a download would name this server as where the game was played.
            info={"Site": "imported"} | board.info | {"Imported": "yes"},
        )
        for board, found in zip(boards, computed, strict=True)
    ]
    row = _row(marked)
    indexed = index.rows_of(marked, row["setup"])
    return Prepared(play_digest(marked), Facts.of(marked), marked[0]._rules_are_read_in, row, indexed)


def screen(match: Sequence[Record | RecordError], keep_mismatches: bool) -> Prepared | str:
    """What was read from a file, prepared; or why it is left out."""
    boards = [each for each in match if isinstance(each, Record)]
    if not boards:
        return f"unreadable: {match[0]}"
    verdicts, allowed = list(map(check_record, boards)), ("ok", "mismatch") if keep_mismatches else ("ok",)
    faults = [f"{each.status}: {each.message}" for each in verdicts if each.status not in allowed]
    if not any(board.moves or board.result for board in boards):
        faults.append("this is a position, not a game")
    try:
        return "; ".join(faults) or prepare(boards, [verdict.computed for verdict in verdicts])
    except RecordError as error:
        return str(error)


def _names_of(boards: Sequence[Record]) -> list[str]:
    return [imported_name(name) for name in boards[0].players]


class _Known(NamedTuple):
    id: int
    facts: Facts
    rules_in_doubt: bool


def _stored(connection: Connection, id: int) -> list[Record]:
    stored = archive.finished(connection, id)
    assert stored
    return stored.records()


class Target(Protocol):
    batch: int
    """How many matches go into a commit."""
    seals: bool
    """No server is there to seal the index of positions."""

    def reserve(self, count: int) -> None:
        """Before a commit that may add so many matches."""

    def ids(self, connection: Connection) -> Iterator[int]: ...

    def commit(self, change: Change) -> bool:
        """False if the change was faulty."""


class Importer:
    """Commits in batches, so an import that is cut short can simply be run again."""

    def __init__(self, store: Target) -> None:
        self._store = store
        self._waiting: list[Prepared] = []
        self._characters = 0
        self.added = self.known = self.completed = 0
        """Matches. Those that were completed are among the known ones."""
        self.first_id = self.last_id = 0
        self._indexed_to: int | None = 0
        while self._indexed_to is not None:
            self._commit(self._index_some)

    def add(self, match: Prepared) -> None:
        self._waiting.append(match)
        self._characters += len(match.row["log"])
        if len(self._waiting) >= self._store.batch or self._characters > BATCH_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        self._store.reserve(len(self._waiting))
        self._commit(self._write)
        if self._store.seals:
            self._commit(index.seal_all)
        self._waiting, self._characters = [], 0

    def _commit(self, change: Change) -> None:
        added = self.added
        try:
            is_stored = self._store.commit(change)
        except DBAPIError as error:
            raise StoreError(
                "cannot write to the store after {added:,} matches: {reason}", added=added, reason=error.orig
            ) from None
        if not is_stored:
            raise StoreError("the store refused a batch of games after {added:,} matches", added=added)

    def _index_some(self, connection: Connection) -> None:
        """The first release kept no facts of what it imported."""
        lacking = select(imports.c.match).where(imports.c.digest == "", imports.c.match > self._indexed_to)
        ids = list(connection.scalars(lacking.order_by(imports.c.match).limit(self._store.batch)))
        self._indexed_to = ids[-1] if ids else None
        for id in ids:
            with suppress(PlyhallError):  # its game is not installed just now
                boards = _stored(connection, id)
                found = {"digest": play_digest(boards), "facts": Facts.of(boards), "rules_in_doubt": True}
                connection.execute(update(imports).filter_by(match=id).values(found))

    def _write(self, connection: Connection) -> None:
        there: dict[str, list[_Known]] = {each.digest: [] for each in self._waiting}
        for row in connection.execute(select(imports).where(imports.c.digest.in_(there)).order_by(imports.c.match)):
            there[row.digest].append(_Known(row.match, Facts(*row.facts), row.rules_in_doubt))
        fresh: dict[int, Prepared] = {}
        ids = self._store.ids(connection)
        for each in self._waiting:
            facts, twins, is_open = each.facts, there[each.digest], each.rules_are_read_in
            fitting = [twin for twin in twins if facts.fit(twin.facts, is_open and twin.rules_in_doubt)]
            if not fitting:
                id = next(ids)
                fresh[id] = each
                twins.append(_Known(id, facts, False))
                continue
            self._insert(connection, fresh)
            twin = next((twin for twin in fitting if twin.facts.players == facts.players), fitting[0])
            try:
                twins[twins.index(twin)] = self._complete(connection, twin, each)
                self.known += 1
            except PlyhallError:  # together they would be too large, so both are kept
                id = next(ids)
                fresh[id] = each
        self._insert(connection, fresh)

    def _insert(self, connection: Connection, fresh: dict[int, Prepared]) -> None:
        if fresh:
            connection.execute(insert(matches), [each.row | {"id": id} for id, each in fresh.items()])
            _list_players(connection, {id: each.row for id, each in fresh.items()})
            rows = [{"match": id, "digest": e.digest, "facts": e.facts} for id, e in fresh.items()]
            connection.execute(insert(imports), rows)
            index.add(connection, [index.Addition(id, e.indexed, e.row["setup"]["players"]) for id, e in fresh.items()])
            self.added, self.first_id, self.last_id = self.added + len(fresh), self.first_id or min(fresh), max(fresh)
            fresh.clear()

    def _complete(self, connection: Connection, twin: _Known, copy: Prepared) -> _Known:
        if (
            not twin.rules_in_doubt
            and connection.scalar(select(matches.c.log).filter_by(id=twin.id)) == copy.row["log"]
        ):
            return twin
        known = _stored(connection, twin.id)
        boards = list(map(merged, known, copy.boards()))
        if boards == known and not twin.rules_in_doubt:
            return twin
        row, facts = _row(boards), Facts.of(boards)
        if seconds_of(boards[0]) is None:
            del row["started"], row["ended"]
        connection.execute(update(matches).filter_by(id=twin.id).values(row))
        connection.execute(
            delete(match_players).where(match_players.c.name.in_(_names_of(known)), match_players.c.match == twin.id)
        )
        _list_players(connection, {twin.id: row})
        connection.execute(update(imports).filter_by(match=twin.id).values(facts=facts, rules_in_doubt=False))
        index.revise(connection, index.Addition(twin.id, index.rows_of(boards, row["setup"]), row["setup"]["players"]))
        self.completed += boards != known
        return _Known(twin.id, facts, False)


def rename_imported(connection: Connection, old: str, new: str, limit: int) -> int:
    """Call a player of imported games `new` in at most so many of their matches. Returns in how many.

    `old` is as `imported_name` gives it, and `new` is plain.
    """
    ids = list(connection.scalars(select(match_players.c.match).filter_by(name=old).limit(limit)))
    for stored in archive.finished_among(connection, ids):
        boards = [
            replace(board, players=tuple(new if imported_name(name) == old else name for name in board.players))
            for board in stored.records()
        ]
        players = [imported_name(new) if name == old else name for name in stored.setup["players"]]
        changed = {"setup": stored.setup | {"players": players}, "log": write_boards(boards, NOTATION)}
        connection.execute(update(matches).filter_by(id=stored.id).values(changed))
        connection.execute(update(imports).filter_by(match=stored.id).values(facts=Facts.of(boards)))
    theirs = match_players.c.name.in_([old, imported_name(new)]), match_players.c.match.in_(ids)
    connection.execute(delete(match_players).where(*theirs))
    if ids:
        connection.execute(insert(match_players), [{"name": imported_name(new), "match": id} for id in ids])
    if len(ids) < limit:
        connection.execute(delete(imported_names).filter_by(kind="player", name=old))
    return len(ids)
