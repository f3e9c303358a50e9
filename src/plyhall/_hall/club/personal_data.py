"""Every place in the store that holds an account's name, and how it is renamed or erased there."""

import json
import re
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Text, cast, delete, insert, literal, select, update

from plyhall._hall.imports import rename_imported
from plyhall._hall.names import DELETED_PREFIX, GUEST_PREFIX, key_of, mentions_of
from plyhall._hall.store.schema.accounts import marks, pupils, tokens
from plyhall._hall.store.schema.club import admin_log, attachments, blocks, reports
from plyhall._hall.store.schema.correspondence import mail_addresses, talk, unread, vacations, variants
from plyhall._hall.store.schema.ggs import ggs_profiles
from plyhall._hall.store.schema.matches import match_players, matches
from plyhall._hall.store.schema.offers import offers
from plyhall._hall.store.schema.ratings import rating_changes, ratings
from plyhall._hall.store.schema.study import puzzle_levels, studies
from plyhall._hall.store.schema.tournaments import tournaments

MATCHES_AT_ONCE = 100
_IMPORTED_AT_ONCE = 5  # each is read and written again

OWN: tuple[Column[str], ...] = (
    tokens.c.name,
    marks.c.name,
    ggs_profiles.c.name,
    blocks.c.name,
    blocks.c.blocked,
    studies.c.owner,
    talk.c.sender,
    talk.c.recipient,
    unread.c.name,
    vacations.c.name,
    mail_addresses.c.name,
    variants.c.owner,
    puzzle_levels.c.name,
)
"""These rows go with the account."""
SHARED: tuple[Column[str], ...] = (
    ratings.c.name,
    tournaments.c.organiser,
    attachments.c.name,
    admin_log.c.actor,
    admin_log.c.subject,
    reports.c.reporter,
    reports.c.subject,
)
"""These stay, since they are other people's too."""

# A move's message that is just one of these words bears on the ruling.
_RULING_WORDS = ("capture", "illegal", "out", "remove", "stop")


def _unmention(connection: Connection, column: Column[str], about: ColumnElement[bool], old: str, new: str) -> None:
    """Only in texts about the account, or one named `the` could be deleted to spoil everyone's."""
    mentions, keys = mentions_of(old), list(column.table.primary_key)
    for text, *values in connection.execute(select(column, *keys).where(about)).all():
        if mentions.search(text):
            row = update(column.table).where(*(key == value for key, value in zip(keys, values, strict=True)))
            connection.execute(row.values({column: mentions.sub(new, text)}))


def _swapped(value: Any, old: str, new: str) -> Any:
    return [new if isinstance(each, str) and key_of(each) == key_of(old) else each for each in value]


def _rename_in_lists(connection: Connection, old: str, new: str) -> None:
    for name, settings in () if old.startswith(GUEST_PREFIX) else connection.execute(select(ggs_profiles)).all():
        lists = {key: _swapped(each, old, new) for key, each in settings.items() if isinstance(each, list)}
        if (renamed := settings | lists | {"channels": settings.get("channels", [])}) != settings:
            connection.execute(update(ggs_profiles).filter_by(name=name).values(settings=renamed))
    may_name = cast(offers.c.terms, Text).contains(json.dumps(old), autoescape=True)
    for key, terms in connection.execute(select(offers.c.key, offers.c.terms).where(may_name)).all():
        if old in (terms["asker"], *terms["invited"]):
            names = {field: _swapped(terms[field], old, new) for field in ("invited", "seats")}
            terms |= names | {"asker": _swapped([terms["asker"]], old, new)[0]}
            change = delete(offers) if new.startswith(DELETED_PREFIX) else update(offers).values(terms=terms)
            connection.execute(change.where(offers.c.key == key))


def _erase(connection: Connection, old: str, new: str) -> None:
    connection.execute(delete(unread).where(unread.c.talk.in_(select(talk.c.id).filter_by(sender=old))))
    for column in OWN:
        connection.execute(delete(column.table).where(column == old))
    with_other_names = admin_log.c.action.in_(("rename", "attach", "detach"))
    is_theirs = (admin_log.c.subject == old) | admin_log.c.detail.in_(
        select(attachments.c.imported).filter_by(name=old)
    )
    connection.execute(update(admin_log).where(with_other_names, is_theirs).values(detail=""))
    in_log = (admin_log.c.actor == old) | (admin_log.c.subject == old)
    _unmention(connection, admin_log.c.detail, in_log, old, new)
    for column in (reports.c.quote, reports.c.reason):
        _unmention(connection, column, (reports.c.reporter == old) | (reports.c.subject == old), old, new)
    for id, plan in connection.execute(select(tournaments.c.id, tournaments.c.plan).filter_by(organiser=old)).all():
        title = mentions_of(old).sub("…", plan["title"])
        connection.execute(update(tournaments).filter_by(id=id).values(plan=plan | {"title": title}))


def rename(connection: Connection, old: str, new: str) -> None:
    """All but the account's own row, its places in tournaments and its matches."""
    if new.startswith(DELETED_PREFIX):
        _erase(connection, old, new)
    for column in (*OWN, *SHARED):
        connection.execute(update(column.table).where(column == old).values({column: new}))
    class_of_old = select(literal(new), pupils.c.class_name).where(pupils.c.name == old)
    connection.execute(insert(pupils).from_select(["name", "class_name"], class_of_old))
    _rename_in_lists(connection, old, new)


def _log_without(log: str, old: str, new: str) -> str:
    mentions = mentions_of(old)

    def said(message: re.Match[str]) -> str:
        return message[0] if message[1].lower() in _RULING_WORDS else mentions.sub(new, message[0])

    return re.sub(r"'([^'\n]*)'", said, log)


def rename_in_matches(connection: Connection, old: str, new: str) -> None:
    """In some more of them, those in progress first."""
    theirs = select(match_players.c.match).filter_by(name=old)
    ids = list(connection.scalars(select(matches.c.id).where(matches.c.ended.is_(None), matches.c.id.in_(theirs))))
    ids += connection.scalars(theirs.limit(MATCHES_AT_ONCE))
    for id, setup, log in connection.execute(
        select(matches.c.id, matches.c.setup, matches.c.log).where(matches.c.id.in_(ids))
    ).all():
        if "imported" not in setup:
            values = {"setup": setup | {"players": [new if name == old else name for name in setup["players"]]}}
            if log and "'" in log and new.startswith(DELETED_PREFIX):
                values["log"] = _log_without(log, old, new)
            connection.execute(update(matches).filter_by(id=id).values(values))
    if new.startswith(DELETED_PREFIX):
        _unmention(connection, talk.c.text, talk.c.match.in_(ids), old, new)
    for column in (match_players.c.name, rating_changes.c.name, rating_changes.c.opponent):
        rows = update(column.table).where(column == old, column.table.c.match.in_(ids))
        connection.execute(rows.values({column: new}))


def has_matches(connection: Connection, name: str) -> bool:
    return connection.scalar(select(match_players.c.match).filter_by(name=name).limit(1)) is not None


def attached_to(connection: Connection, name: str) -> str | None:
    return connection.scalars(select(attachments.c.imported).filter_by(name=name).limit(1)).first()


def erase_imported(connection: Connection, imported: str, new: str) -> None:
    """From some more of the imported games that were a deleted account's."""
    if rename_imported(connection, imported, new, _IMPORTED_AT_ONCE) < _IMPORTED_AT_ONCE:
        connection.execute(delete(attachments).filter_by(imported=imported))
