"""Accounts and their tokens."""

from sqlalchemy import Column, Double, Index, Table, Text

from plyhall._hall.store.schema import metadata

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("key", Text, nullable=False),  # the same for names that may not coexist
    Column("password", Text),  # an argon2 hash; guests have none
    Column("created", Double, nullable=False),
    Index("accounts_by_key", "key", unique=True),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("created", Double, nullable=False),
    Index("tokens_by_name", "name"),
)
