"""The explorer's index, and what the study tools keep. `_hall/positions/index.py` explains the index."""

from sqlalchemy import JSON, BigInteger, Column, Double, Index, Integer, LargeBinary, Table, Text

from plyhall._hall.store.schema import metadata

_ROW_ID = BigInteger().with_variant(Integer, "sqlite")

# A row for each board of each finished match.
trails = Table(
    "trails",
    metadata,
    Column("number", _ROW_ID, primary_key=True, autoincrement=False),  # from 0, without gaps
    Column("match", BigInteger),  # none once it is retracted
    Column("board", Integer, nullable=False),
    Column("tournament", BigInteger),
    Column("seating", Text, nullable=False),  # a digit for each seat: its player's place in the setup
    Column("year", Integer, nullable=False),  # 0 if unknown
    Column("winner", Integer, nullable=False),
    Column("event", Text),  # of an imported game
    Column("date", Text),  # of an imported game, as far as it is known
    Column("trail", LargeBinary, nullable=False),  # empty for a game that the explorer leaves out
    Index("trails_by_match", "match"),
    Index("trails_by_event", "event"),
    Index("trails_by_tournament", "tournament"),
)

pages = Table(
    "trail_pages",
    metadata,
    Column("id", _ROW_ID, primary_key=True, autoincrement=False),  # the bucket, and in the low 32 bits the segment
    Column("first_year", Integer, nullable=False),
    Column("last_year", Integer, nullable=False),
    Column("entries", LargeBinary, nullable=False),
)

tallied = Table(
    "tallied_positions",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("since", Integer, nullable=False),  # a segment
    sqlite_with_rowid=False,
)

tallies = Table(
    "tallies",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("move", LargeBinary, primary_key=True),
    Column("winner", Integer, primary_key=True),
    Column("year", Integer, primary_key=True),
    Column("games", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The players and the events of imported games.
imported_names = Table(
    "imported_names",
    metadata,
    Column("kind", Text, primary_key=True),  # `player` or `event`
    Column("name", Text, primary_key=True),
    Column("folded", Text, nullable=False),
)

reviews = Table(
    "reviews",
    metadata,
    Column("match", BigInteger, primary_key=True),
    Column("board", Integer, primary_key=True),
    Column("judged", JSON, nullable=False),
)

studies = Table(
    "studies",
    metadata,
    Column("key", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("saved", Double, nullable=False),
    Column("text", Text, nullable=False),  # in the notation
    Index("studies_by_owner", "owner"),
)

puzzle_levels = Table(
    "puzzle_levels",
    metadata,
    Column("name", Text, primary_key=True),
    Column("family", Text, primary_key=True),
    Column("level", Double, nullable=False),
)
