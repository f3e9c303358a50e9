"""Stored talk, vacations, addresses for mail, and the workshop's variants."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "talk",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("sender", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("recipient", sa.Text),
        sa.Column("match", sa.BigInteger),
        sa.Column("ply", sa.Integer),
    )
    op.create_index("talk_by_match", "talk", ["match"])
    op.create_index("talk_by_sender", "talk", ["sender", "recipient"])
    op.create_index("talk_by_recipient", "talk", ["recipient"])
    op.create_table(
        "unread", sa.Column("name", sa.Text, primary_key=True), sa.Column("talk", sa.BigInteger, primary_key=True)
    )
    op.create_table(
        "vacations",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("since", sa.Double, primary_key=True),
        sa.Column("until", sa.Double, nullable=False),
    )
    op.create_table(
        "mail_addresses",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("is_confirmed", sa.Boolean, nullable=False),
        sa.Column("wishes", sa.JSON, nullable=False),
        sa.Column("sent", sa.JSON, nullable=False),
    )
    op.create_table(
        "variants",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("definition", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
    )
