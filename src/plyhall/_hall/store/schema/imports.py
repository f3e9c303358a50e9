"""Which old games have been imported, so that none comes in twice."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Table, Text

from plyhall._hall.store.schema import metadata

imports = Table(
    "imported_matches",
    metadata,
    Column("match", BigInteger, primary_key=True, autoincrement=False),
    Column("digest", Text, nullable=False),  # of the moves; empty until the next import has read an older one
    Column("facts", JSON(none_as_null=True)),
    Column("rules_in_doubt", Boolean, nullable=False, default=False),  # an earlier release read them
    Index("imported_by_digest", "digest", "match"),
)
