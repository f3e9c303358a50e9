"""Bot tokens, moderation, ratings and tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("tokens", sa.Column("label", sa.Text))
    op.create_table(
        "account_marks", sa.Column("name", sa.Text, primary_key=True), sa.Column("mark", sa.Text, primary_key=True)
    )
    op.create_table("closed_doors", sa.Column("door", sa.Text, primary_key=True))
    op.create_table(
        "admin_orders",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("expires", sa.Double, nullable=False),
        sa.Column("request", sa.JSON, nullable=False),
        sa.Column("answer", sa.JSON),
    )
    op.create_table(
        "ratings",
        sa.Column("pool", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("deviation", sa.Double, nullable=False),
        sa.Column("played", sa.Double, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("draws", sa.Integer, nullable=False),
        sa.Column("losses", sa.Integer, nullable=False),
        sa.Column("margins", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rating_changes",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("pool", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("match", sa.BigInteger, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("opponent", sa.Text, nullable=False),
        sa.Column("result", sa.Double, nullable=False),
        sa.Column("old_rating", sa.Double, nullable=False),
        sa.Column("old_deviation", sa.Double, nullable=False),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("deviation", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("rating_changes_by_match", "rating_changes", ["match"])
    op.create_table(
        "tournaments",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("organiser", sa.Text, nullable=False),
        sa.Column("plan", sa.JSON, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("closed", sa.Boolean, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("due", sa.Double),
    )
    op.create_index("tournaments_by_state", "tournaments", ["state", "id"])
    op.create_table(
        "tournament_entrants",
        sa.Column("tournament", sa.BigInteger, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("late", sa.Boolean, nullable=False),
        sa.Column("versus", sa.JSON, nullable=False),
    )
    op.create_table(
        "tournament_pairings",
        sa.Column("tournament", sa.BigInteger, primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("first", sa.Text, nullable=False),
        sa.Column("second", sa.Text),
        sa.Column("match", sa.BigInteger),
        sa.Column("result", sa.Text),
        sa.Column("margin", sa.Double, nullable=False),
        sa.Column("corrected", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
