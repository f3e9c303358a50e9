"""All that the store holds about one account, as JSON."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, select

from plyhall._errors import PlyhallError
from plyhall._hall import archive
from plyhall._hall.store.schema.accounts import accounts, marks, pupils, tokens
from plyhall._hall.store.schema.club import admin_log, attachments, blocks, reports
from plyhall._hall.store.schema.correspondence import mail_addresses, talk, vacations, variants
from plyhall._hall.store.schema.ggs import ggs_profiles
from plyhall._hall.store.schema.matches import match_players
from plyhall._hall.store.schema.ratings import rating_changes, ratings
from plyhall._hall.store.schema.study import puzzle_levels, studies
from plyhall._hall.store.schema.tournaments import entrants, pairings, tournaments
from plyhall._records.formats import write_boards

_TIMES = ("created", "played", "saved", "since", "time", "until")


def _subjects(name: str) -> dict[str, Select[*tuple[Any, ...]]]:
    """Without secrets, and without who has blocked or reported the account."""
    return {
        "account": select(accounts.c.name, accounts.c.created).filter_by(name=name),
        "marks": select(marks.c.mark).filter_by(name=name),
        "class": select(pupils.c.class_name).filter_by(name=name),
        "tokens": select(tokens.c.label, tokens.c.created).filter_by(name=name),
        "ggs_settings": select(ggs_profiles.c.settings).filter_by(name=name),
        "blocked": select(blocks.c.blocked).filter_by(name=name),
        "imported_as": select(attachments.c.imported).filter_by(name=name),
        "ratings": select(ratings).filter_by(name=name),
        "rating_changes": select(rating_changes).filter_by(name=name).order_by("pool", "number"),
        "organised": select(tournaments.c.id, tournaments.c.created, tournaments.c.plan).filter_by(organiser=name),
        "tournaments": select(entrants).filter_by(name=name),
        "pairings": select(pairings).where((pairings.c.first == name) | (pairings.c.second == name)),
        "messages": select(talk).where((talk.c.sender == name) | (talk.c.recipient == name)).order_by("id"),
        "mail": select(*mail_addresses.c["address", "language", "is_confirmed", "wishes"]).filter_by(name=name),
        "vacations": select(vacations.c.since, vacations.c.until).filter_by(name=name),
        "variants": select(*variants.c["key", "version", "title", "created", "source"]).filter_by(owner=name),
        "studies": select(studies).filter_by(owner=name),
        "puzzle_levels": select(puzzle_levels).filter_by(name=name),
        "reports": select(reports).filter_by(reporter=name),
        "log": select(admin_log).where((admin_log.c.actor == name) | (admin_log.c.subject == name)),
    }


def _text(row: dict[str, Any]) -> str:
    times = {key: datetime.fromtimestamp(row[key], UTC).isoformat("T", "seconds") for key in _TIMES if row.get(key)}
    return json.dumps(row | times, ensure_ascii=False)


def opening(connection: Connection, name: str) -> tuple[str, list[int]]:
    """The file up to its list of games, and their ids."""
    parts = []
    for subject, query in _subjects(name).items():
        rows = ",".join(f"\n  {_text(dict(row))}" for row in connection.execute(query).mappings())
        parts.append(f'"{subject}": [{rows}],\n')
    ids = connection.scalars(select(match_players.c.match).filter_by(name=name).order_by("match"))
    return f'{{\n{"".join(parts)}"games": [', list(ids)


def game(id: int, stored: archive.StoredMatch | None, is_first: bool) -> str:
    """One in progress may hold a hidden move, so only its id is given."""
    row: dict[str, Any] = {"id": id, "finished": stored is not None}
    if stored:
        try:
            row |= {"rated": stored.rated, "record": write_boards(stored.records(), "notation")}
        except PlyhallError:  # its game is not installed just now
            row |= {"rated": stored.rated, "setup": stored.setup, "log": stored.log}
    return f"{'' if is_first else ','}\n  {_text(row)}"


ENDING = "]\n}\n"


def whole(connection: Connection, name: str) -> Iterator[str]:
    text, ids = opening(connection, name)
    yield text
    yield from (game(id, archive.finished(connection, id), id == ids[0]) for id in ids)
    yield ENDING
