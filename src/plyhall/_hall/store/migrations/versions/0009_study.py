"""The explorer's index, reviews, studies and the trainer's levels. The server fills the index once it is up."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_ROW_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    _add_index()
    op.create_table(
        "reviews",
        sa.Column("match", sa.BigInteger, primary_key=True),
        sa.Column("board", sa.Integer, primary_key=True),
        sa.Column("judged", sa.JSON, nullable=False),
    )
    op.create_table(
        "studies",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("saved", sa.Double, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_index("studies_by_owner", "studies", ["owner"])
    op.create_table(
        "puzzle_levels",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("family", sa.Text, primary_key=True),
        sa.Column("level", sa.Double, nullable=False),
    )


def _add_index() -> None:
    op.create_table(
        "trails",
        sa.Column("number", _ROW_ID, primary_key=True, autoincrement=False),
        sa.Column("match", sa.BigInteger),
        sa.Column("board", sa.Integer, nullable=False),
        sa.Column("tournament", sa.BigInteger),
        sa.Column("seating", sa.Text, nullable=False),
        sa.Column("year", sa.Integer, nullable=False),
        sa.Column("winner", sa.Integer, nullable=False),
        sa.Column("event", sa.Text),
        sa.Column("date", sa.Text),
        sa.Column("trail", sa.LargeBinary, nullable=False),
    )
    for column in ("match", "event", "tournament"):
        op.create_index(f"trails_by_{column}", "trails", [column])
    op.create_table(
        "trail_pages",
        sa.Column("id", _ROW_ID, primary_key=True, autoincrement=False),
        sa.Column("first_year", sa.Integer, nullable=False),
        sa.Column("last_year", sa.Integer, nullable=False),
        sa.Column("entries", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "tallied_positions",
        sa.Column("key", sa.LargeBinary, primary_key=True),
        sa.Column("since", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tallies",
        sa.Column("key", sa.LargeBinary, primary_key=True),
        sa.Column("move", sa.LargeBinary, primary_key=True),
        sa.Column("winner", sa.Integer, primary_key=True),
        sa.Column("year", sa.Integer, primary_key=True),
        sa.Column("games", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "imported_names",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("folded", sa.Text, nullable=False),
    )
