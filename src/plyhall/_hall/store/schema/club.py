"""What a club keeps about its members, and the work on them that is under way."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text

from plyhall._hall.store.schema import metadata

_COUNTER = BigInteger().with_variant(Integer, "sqlite")

admin_log = Table(
    "admin_log",
    metadata,
    Column("id", _COUNTER, primary_key=True),
    Column("time", Double, nullable=False),
    Column("actor", Text),  # none for whoever holds the store itself
    Column("action", Text, nullable=False),
    Column("subject", Text),  # an account
    Column("tournament", BigInteger),
    Column("detail", Text, nullable=False),
    Index("admin_log_by_actor", "actor"),
    Index("admin_log_by_subject", "subject"),
)

blocks = Table("blocks", metadata, Column("name", Text, primary_key=True), Column("blocked", Text, primary_key=True))

reports = Table(
    "reports",
    metadata,
    Column("id", _COUNTER, primary_key=True),
    Column("time", Double, nullable=False),
    Column("reporter", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("match", BigInteger),
    Column("quote", Text, nullable=False),  # the subject's message, as the server has it
    Column("reason", Text, nullable=False),
    Column("is_open", Boolean, nullable=False),
)

invitations = Table(
    "invitations",
    metadata,
    Column("key", Text, primary_key=True),
    Column("expires", Double, nullable=False),
    Column("uses", Integer, nullable=False),  # that are left
)

# Whose the games of an imported player are.
attachments = Table(
    "attachments", metadata, Column("imported", Text, primary_key=True), Column("name", Text, nullable=False)
)

# The rows of these two last until the work is done, so that it goes on after a crash.
renamings = Table("renamings", metadata, Column("old", Text, primary_key=True), Column("new", Text, nullable=False))
annulments = Table(
    "annulments",
    metadata,
    Column("match", BigInteger, primary_key=True, autoincrement=False),
    Column("pool", Text),  # if it was rated
)
