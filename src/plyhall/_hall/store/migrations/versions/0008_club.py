"""The administrators' log, blocks, reports, invitations, annulled matches, and games over the board."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    counter = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "admin_log",
        sa.Column("id", counter, primary_key=True),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("actor", sa.Text),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("subject", sa.Text),
        sa.Column("tournament", sa.BigInteger),
        sa.Column("detail", sa.Text, nullable=False),
    )
    op.create_index("admin_log_by_actor", "admin_log", ["actor"])
    op.create_index("admin_log_by_subject", "admin_log", ["subject"])
    op.create_table(
        "blocks", sa.Column("name", sa.Text, primary_key=True), sa.Column("blocked", sa.Text, primary_key=True)
    )
    op.create_table(
        "reports",
        sa.Column("id", counter, primary_key=True),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("reporter", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("match", sa.BigInteger),
        sa.Column("quote", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("is_open", sa.Boolean, nullable=False),
    )
    op.create_table(
        "invitations",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("expires", sa.Double, nullable=False),
        sa.Column("uses", sa.Integer, nullable=False),
    )
    op.create_table(
        "attachments", sa.Column("imported", sa.Text, primary_key=True), sa.Column("name", sa.Text, nullable=False)
    )
    op.create_table("renamings", sa.Column("old", sa.Text, primary_key=True), sa.Column("new", sa.Text, nullable=False))
    op.create_table(
        "annulments",
        sa.Column("match", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("pool", sa.Text),
    )
    op.add_column("matches", sa.Column("annulled", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("tournament_pairings", sa.Column("transcript", sa.Text))
