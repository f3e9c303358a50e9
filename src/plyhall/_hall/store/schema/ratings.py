"""Ratings, and each change to them."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text

from plyhall._hall.store.schema import metadata

ratings = Table(
    "ratings",
    metadata,
    Column("pool", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("rating", Double, nullable=False),
    Column("deviation", Double, nullable=False),
    Column("played", Double, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("draws", Integer, nullable=False),
    Column("losses", Integer, nullable=False),
    Column("margins", Double, nullable=False),
    sqlite_with_rowid=False,
)

rating_changes = Table(
    "rating_changes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("pool", Text, primary_key=True),
    Column("number", Integer, primary_key=True),  # counts the player's matches in the pool, from 1
    Column("match", BigInteger, nullable=False),
    Column("time", Double, nullable=False),
    Column("opponent", Text, nullable=False),
    Column("result", Double, nullable=False),
    Column("old_rating", Double, nullable=False),
    Column("old_deviation", Double, nullable=False),
    Column("rating", Double, nullable=False),
    Column("deviation", Double, nullable=False),
    Index("rating_changes_by_match", "match"),
    sqlite_with_rowid=False,
)
