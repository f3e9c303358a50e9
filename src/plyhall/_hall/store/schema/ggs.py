"""What GGS clients expect a server to remember."""

from sqlalchemy import JSON, BigInteger, Column, Double, Integer, Table, Text

from plyhall._hall.store.schema import metadata

ggs_profiles = Table(
    "ggs_profiles",
    metadata,
    Column("name", Text, primary_key=True),
    Column("settings", JSON, nullable=False),
)

# Matches in progress whose clocks stand still until their players take them up again.
adjournments = Table(
    "adjournments",
    metadata,
    Column("match", BigInteger, primary_key=True, autoincrement=False),
    Column("since", Double, nullable=False),
    Column("leaver", Integer),  # the player who loses if it is never taken up
    Column("returned", JSON, nullable=False, server_default="[]"),  # the players who have been here since
)
