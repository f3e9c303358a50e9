"""Tournaments, their entrants and their pairings."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, Table, Text

from plyhall._hall.store.schema import metadata

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("organiser", Text, nullable=False),
    Column("plan", JSON, nullable=False),
    Column("created", Double, nullable=False),
    Column("key", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("paused", Boolean, nullable=False),
    Column("closed", Boolean, nullable=False),
    Column("round", Integer, nullable=False),
    Column("due", Double),
    Index("tournaments_by_state", "state", "id"),
)

entrants = Table(
    "tournament_entrants",
    metadata,
    Column("tournament", BigInteger, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("status", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("rating", Double, nullable=False),
    Column("late", Boolean, nullable=False),
    Column("versus", JSON, nullable=False),
)

pairings = Table(
    "tournament_pairings",
    metadata,
    Column("tournament", BigInteger, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("round", Integer, nullable=False),
    Column("first", Text, nullable=False),
    Column("second", Text),
    Column("match", BigInteger),
    Column("result", Text),
    Column("margin", Double, nullable=False),
    Column("corrected", Boolean, nullable=False),
    Column("transcript", Text),  # of a game over the board, in the notation
    sqlite_with_rowid=False,
)
