"""Matches and their logs."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, false

from plyhall._hall.store.schema import metadata

matches = Table(
    "matches",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    Column("game", Text, nullable=False),
    Column("setup", JSON, nullable=False),
    Column("rated", Boolean, nullable=False),
    Column("started", Double, nullable=False),
    # The rest is set when the match ends.
    Column("ended", Double),
    Column("log", Text),
    Column("result", JSON(none_as_null=True)),
    Column("tournament", BigInteger),
    Column("annulled", Boolean, nullable=False, server_default=false()),
    Index("matches_by_end", "ended"),
    Index("matches_by_game", "game", "id"),
)

match_players = Table(
    "match_players",
    metadata,
    Column("name", Text, primary_key=True),
    Column("match", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

# The logs of the matches in progress. A log moves to `matches` at the end, so this table stays small.
entries = Table(
    "entries",
    metadata,
    Column("match", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("line", Text, nullable=False),
    sqlite_with_rowid=False,
)
