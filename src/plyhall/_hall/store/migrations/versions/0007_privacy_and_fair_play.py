"""Classes, the tournament of each match, who left an adjourned one, and the facts of imported games."""

import re
from itertools import pairwise

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_matches = sa.table(
    "matches", *map(sa.column, ("id", "game", "ended", "log", "tournament")), sa.column("setup", sa.JSON)
)
# A class's accounts were made in one go, while any two others are a password's hashing apart.
_ONE_LIST_SECONDS = 0.002


def upgrade() -> None:
    connection = op.get_bind()
    _find_classes(connection)
    _find_tournaments(connection)
    _keep_rulings(connection)
    op.add_column("adjournments", sa.Column("leaver", sa.Integer))
    op.add_column("adjournments", sa.Column("returned", sa.JSON, nullable=False, server_default="[]"))
    op.create_table(
        "imported_matches",
        sa.Column("match", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("facts", sa.JSON),
        sa.Column("rules_in_doubt", sa.Boolean, nullable=False),
    )
    op.execute(
        """INSERT INTO imported_matches ("match", digest, rules_in_doubt) SELECT "match", '', TRUE FROM imports"""
    )
    op.create_index("imported_by_digest", "imported_matches", ["digest", "match"])
    op.drop_table("imports")


def _find_classes(connection: sa.Connection) -> None:
    pupils = op.create_table(
        "pupils", sa.Column("name", sa.Text, primary_key=True), sa.Column("class_name", sa.Text, nullable=False)
    )
    query = sa.text("SELECT name, created FROM accounts WHERE name NOT LIKE 'guest-%' ORDER BY created")
    classes: dict[str, str] = {}
    for earlier, later in pairwise(connection.execute(query).all()):
        if later.created - earlier.created < _ONE_LIST_SECONDS:
            classes[later.name] = classes.setdefault(earlier.name, f"list-{len(classes) + 1}")
    op.bulk_insert(pupils, [{"name": name, "class_name": each} for name, each in classes.items()])


def _find_tournaments(connection: sa.Connection) -> None:
    op.add_column("matches", sa.Column("tournament", sa.BigInteger))
    query = sa.text(
        'SELECT tournament AS held_in, "match" AS played FROM tournament_pairings WHERE "match" IS NOT NULL'
    )
    if rows := [dict(row) for row in connection.execute(query).mappings()]:
        change = sa.update(_matches).where(_matches.c.id == sa.bindparam("played"))
        connection.execute(change.values(tournament=sa.bindparam("held_in")), rows)


def _keep_rulings(connection: sa.Connection) -> None:
    """Matches that have ended must replay to the result that they had."""
    ended = sa.select(_matches.c.id, _matches.c.setup).where(_matches.c.ended.is_not(None))
    for id, setup in connection.execute(ended.where(_matches.c.game.like("chess%"))).all():
        if "imported" not in setup:
            connection.execute(sa.update(_matches).filter_by(id=id).values(setup=setup | {"flag_always_loses": True}))
    marked = ended.add_columns(_matches.c.log).where(sa.func.lower(_matches.c.log).like("%'illegal%"))
    for id, setup, log in connection.execute(marked).all():
        if "imported" in setup:
            moves = r"(?m)^(?!\S+:(?: |$)).*"
            kept = re.sub(moves, lambda line: re.sub(r"'([^']*)'", _as_said, line[0]), log)
            connection.execute(sa.update(_matches).filter_by(id=id).values(log=kept))


def _as_said(message: re.Match[str]) -> str:
    return f"'Said-{message[1]}'" if message[1].lower().partition("-")[0] == "illegal" else message[0]
