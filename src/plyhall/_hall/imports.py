"""Puts old games into the archive. They are kept as notation, since the referee could not replay them all."""

import hashlib
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Connection, insert, select
from sqlalchemy.exc import DBAPIError

from plyhall._games import Outcome
from plyhall._hall import archive
from plyhall._hall.store import Store, StoreError
from plyhall._hall.store.schema.imports import imports
from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._numbers import plain
from plyhall._records.dates import date_text, seconds_of
from plyhall._records.formats import FORMATS
from plyhall._records.model import Record

_VERSION = 1
_BATCH = 500
_BATCH_CHARACTERS = 8_000_000
_LONGEST_NAME = 80


def imported_name(name: str) -> str:
    """What an imported game's player is called in the archive. No account can have such a name."""
    shown = "".join(letter for letter in " ".join(name.split()) if unicodedata.category(letter)[0] != "C")
    return f"{shown[:_LONGEST_NAME] or '?'} (imported)"


def _key(text: str) -> str:
    """A name as every format keeps it."""
    return "".join(filter(str.isalnum, text.casefold()))


def _digest(boards: Sequence[Record]) -> str:
    """The same for one game in any format. It is stored, so what goes into it must not change."""
    lines = []
    for board in boards:
        game = board.game
        lines += [game.pool, game.definition, plain(game.komi), str(board.start), *map(_key, board.players)]
        lines.append(date_text(board, zone="").removesuffix(" 00:00:00"))
        for each in board.moves:
            text = "&".join(":".join(map(str, part.steps)) for part in each.move.parts)
            lines += [f"{each.seat} {text}"] * bool(text)
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:32]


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


class _Waiting(NamedTuple):
    digest: str
    event: str
    row: dict[str, Any]


class Importer:
    """Commits in batches, so an import that is cut short can simply be run again."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: list[_Waiting] = []
        self._characters = 0
        self.added = self.known = 0
        """Matches."""
        self.first_id = self.last_id = 0

    def add(self, boards: Sequence[Record], computed: Sequence[Outcome | None]) -> None:
        """One match, with what each board's moves give as its result."""
        first, now = boards[0], time.time()
        game, seating = first.game, list(range(len(first.game.seats)))
        outcomes = [
            found if found and (not board.result or board.result.margin is None) else board.result
            for board, found in zip(boards, computed, strict=True)
        ]
        # Without a place of its own, a download would name this server as where the game was played.
        marked = [
            replace(board, result=outcome, info={"Site": "imported"} | board.info | {"Imported": "yes"})
            for board, outcome in zip(boards, outcomes, strict=True)
        ]
        setup = {
            "imported": _VERSION,
            "game": game.name,
            "start": str(first.start),
            "players": [imported_name(name) for name in (*first.players, *[""] * len(seating))[: len(seating)]],
            "clocks": [str(clock) for clock in first.clocks],
            "seating": seating,
        } | ({"definition": game.definition} if game.definition else {})
        played = min(seconds_of(first) or now, now)
        log = FORMATS["notation"](marked)
        row = {"game": game.name, "setup": setup, "rated": False, "started": played, "ended": played, "log": log}
        row["result"] = _result(outcomes) | {"seating": seating}
        self._waiting.append(_Waiting(_digest(boards), _key(first.info.get("Event", ""))[:200], row))
        self._characters += len(log)
        if len(self._waiting) >= _BATCH or self._characters > _BATCH_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        store, ids = self._store, list[int]()

        def write(connection: Connection) -> None:
            ids[:] = _insert(connection, self._waiting)

        try:
            store.writer.commit(store.commits + 1, [], [write])
        except DBAPIError as error:
            raise StoreError(f"cannot write to the store after {self.added:,} matches: {error.orig}") from None
        if store.writer.dropped_changes:
            raise StoreError(f"the store refused a batch of games after {self.added:,} matches")
        store.commits += 1
        self.added += len(ids)
        self.known += len(self._waiting) - len(ids)
        if ids:
            self.first_id, self.last_id = self.first_id or ids[0], ids[-1]
        self._waiting, self._characters = [], 0


def _insert(connection: Connection, waiting: Sequence[_Waiting]) -> list[int]:
    events: dict[str, set[str]] = {each.digest: set() for each in waiting}
    for digest, event in connection.execute(
        select(imports.c.digest, imports.c.event).where(imports.c.digest.in_(events))
    ):
        events[digest].add(event)
    fresh = []
    for each in waiting:
        # Two players can repeat a game at another event, but some formats name no event and some add its year.
        seen = events[each.digest]
        if not any(each.event.startswith(event) or event.startswith(each.event) for event in seen):
            seen.add(each.event)
            fresh.append(each)
    numbered = list(enumerate(fresh, archive.last_id(connection) + 1))
    if numbered:
        connection.execute(insert(matches), [each.row | {"id": id} for id, each in numbered])
        names = [{"name": name, "match": id} for id, each in numbered for name in set(each.row["setup"]["players"])]
        connection.execute(insert(match_players), names)
        connection.execute(insert(imports), [{"digest": e.digest, "event": e.event, "match": id} for id, e in numbered])
    return [id for id, _ in numbered]
