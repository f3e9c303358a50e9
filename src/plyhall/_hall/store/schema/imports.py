"""Which old games have been imported, so that none comes in twice."""

from sqlalchemy import BigInteger, Column, Table, Text

from plyhall._hall.store.schema import metadata

imports = Table(
    "imports",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("event", Text, primary_key=True),
    Column("match", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)
