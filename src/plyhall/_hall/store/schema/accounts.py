"""Accounts, their tokens, and what administrators have decided."""

from sqlalchemy import JSON, Column, Double, Index, Table, Text

from plyhall._hall.store.schema import metadata

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("key", Text, nullable=False),  # the same for every spelling of the name
    Column("password", Text),  # an argon2 hash; guests need none
    Column("created", Double, nullable=False),
    Index("accounts_by_key", "key", unique=True),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("label", Text),  # a bot token's; a login's has none
    Index("tokens_by_name", "name"),
)

marks = Table(
    "account_marks",
    metadata,
    Column("name", Text, primary_key=True),
    Column("mark", Text, primary_key=True),
)

pupils = Table("pupils", metadata, Column("name", Text, primary_key=True), Column("class_name", Text, nullable=False))

# The ways in that are closed: `registration`, `guests`.
closed_doors = Table("closed_doors", metadata, Column("door", Text, primary_key=True))

# What `plyhall admin` leaves for a running server to carry out.
orders = Table(
    "admin_orders",
    metadata,
    Column("id", Text, primary_key=True),
    Column("expires", Double, nullable=False),
    Column("request", JSON, nullable=False),
    Column("answer", JSON(none_as_null=True)),
)
