"""A user's settings, which are saved for registered accounts. The defaults are GGS's."""

from copy import deepcopy
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from plyhall._errors import PlyhallError
from plyhall._hall.store.schema.ggs import ggs_profiles

MAX_ENTRIES = 64
MAX_WORD = 40
_VERSION = 1


@dataclass
class Profile:
    # The hub's
    ack: bool = True
    channels: list[str] = field(default_factory=lambda: ["chat", "help"])
    arrivals: list[str] = field(default_factory=list)  # the hub's `notify` list
    variables: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    # /os's
    open: int = 0
    client: bool = False
    rated: bool = False
    trust: bool = False
    request: bool = False
    watch: bool = False
    stored: bool = False
    hear: bool = True
    notify: list[str] = field(default_factory=list)
    track: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)
    aform: str = ""
    dform: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"version": _VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Profile":
        return cls(**{each.name: deepcopy(saved[each.name]) for each in fields(cls) if each.name in saved})


def edit_list(entries: list[str], sign: str, words: list[str]) -> None:
    """Carry out `+ NAME…`, `- NAME…` or `%` on a list of names, which are kept in lower case."""
    words = [word.lower() for word in words]
    if sign == "+":
        edited = list(dict.fromkeys(entries + words))
    else:
        edited = [entry for entry in entries if sign == "-" and entry not in words]
    if len(edited) > MAX_ENTRIES or any(len(word) > MAX_WORD for word in edited):
        raise PlyhallError(
            "a list holds at most {limit} names of up to {limit2} characters.", limit=MAX_ENTRIES, limit2=MAX_WORD
        )
    entries[:] = edited


def read_profile(connection: Connection, name: str) -> Profile:
    return Profile.from_json(connection.scalar(select(ggs_profiles.c.settings).filter_by(name=name)) or {})


def write_profile(connection: Connection, name: str, settings: dict[str, Any]) -> None:
    connection.execute(delete(ggs_profiles).filter_by(name=name))
    connection.execute(insert(ggs_profiles).values(name=name, settings=settings))
