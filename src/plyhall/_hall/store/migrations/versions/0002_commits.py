"""The mark that makes a retried commit safe."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    commits = op.create_table(
        "commits",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("number", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(commits, [{"owner": "", "number": 0}])
