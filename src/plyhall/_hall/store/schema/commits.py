"""One row: which run of the server has the store, and the last batch that it wrote to PostgreSQL."""

from sqlalchemy import BigInteger, Column, Table, Text

from plyhall._hall.store.schema import metadata

commits = Table(
    "commits",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("number", BigInteger, nullable=False),
)
