"""Lasting offers, and the indexes of the archive's search."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "offers",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("terms", sa.JSON, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("match", sa.BigInteger),
    )
    op.create_index("offers_by_match", "offers", ["match"])
    op.create_index("matches_by_game_and_end", "matches", ["game", "ended", "id"])
    op.create_index("matches_by_family_and_end", "matches", [sa.text("substr(game, 1, 4)"), "ended", "id"])
