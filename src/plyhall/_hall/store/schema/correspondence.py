"""What slow games need: stored talk, vacations and addresses for mail; and the workshop's variants."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, Table, Text

from plyhall._hall.store.schema import metadata

talk = Table(
    "talk",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    Column("time", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("sender", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("recipient", Text),  # of what was told to one player
    Column("match", BigInteger),  # of what was said at a match
    Column("ply", Integer),
    Index("talk_by_match", "match"),
    Index("talk_by_sender", "sender", "recipient"),
    Index("talk_by_recipient", "recipient"),
)

unread = Table("unread", metadata, Column("name", Text, primary_key=True), Column("talk", BigInteger, primary_key=True))

vacations = Table(
    "vacations",
    metadata,
    Column("name", Text, primary_key=True),
    Column("since", Double, primary_key=True),
    Column("until", Double, nullable=False),
)

mail_addresses = Table(
    "mail_addresses",
    metadata,
    Column("name", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Column("key", Text, nullable=False),  # of the link that confirms it, and that ends the mail
    Column("language", Text, nullable=False),
    Column("is_confirmed", Boolean, nullable=False),
    Column("wishes", JSON, nullable=False),
    Column("sent", JSON, nullable=False),  # the reminders that are still current, so that none is sent twice
)

variants = Table(
    "variants",
    metadata,
    Column("key", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("digest", Text, nullable=False),  # of the game, by which its matches find it
    Column("created", Double, nullable=False),
    Column("game", Text, nullable=False),
    Column("definition", Text, nullable=False),
    Column("source", Text, nullable=False),  # as the designer typed it
)
