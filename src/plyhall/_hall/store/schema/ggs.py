"""What GGS clients expect a server to remember."""

from sqlalchemy import JSON, BigInteger, Column, Double, Table, Text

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
)
