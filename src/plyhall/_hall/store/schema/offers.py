"""The offers that outlive a connection, and the indexes of the archive's search."""

from sqlalchemy import JSON, BigInteger, Column, Double, Index, Table, Text, text

from plyhall._hall.store.schema import metadata
from plyhall._hall.store.schema.matches import matches

offers = Table(
    "offers",
    metadata,
    Column("key", Text, primary_key=True),
    Column("terms", JSON, nullable=False),
    Column("created", Double, nullable=False),
    Column("match", BigInteger),  # a link that was taken up is kept, and leads to its match
    Index("offers_by_match", "match"),
)

# The first letters of a game's name stand for its family. An index on a pattern would differ between databases.
FAMILY_LETTERS = 4
FAMILY = f"substr(game, 1, {FAMILY_LETTERS})"

Index("matches_by_game_and_end", matches.c.game, matches.c.ended, matches.c.id)
Index("matches_by_family_and_end", text(FAMILY), matches.c.ended, matches.c.id)
