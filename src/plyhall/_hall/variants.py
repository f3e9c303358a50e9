"""The workshop's saved variants. A version never changes, and a match holds its own copy of the definition."""

import hashlib
import re
import secrets
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple, TypeVar

from sqlalchemy import delete, insert, select

from plyhall._errors import quoted
from plyhall._hall.accounts import Accounts
from plyhall._hall.errors import HallError
from plyhall._hall.limits import Limits
from plyhall._hall.scheduler import RULES, Lane, Scheduler
from plyhall._hall.store import Store
from plyhall._hall.store.schema.correspondence import variants
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility
from plyhall._rules import Game, GameError, family_of, parse_game
from plyhall._rules.commentary import Designer
from plyhall._rules.registry import parsed_game

_T = TypeVar("_T")

PREFIX = "variant:"
"""With a variant's reference after it, this stands wherever a game's name can."""
MAX_TITLE, MAX_SOURCE = 60, 16_000
# A definition can keep its judge busy for a long time, and no game must wait for that.
_DESIGNS = Lane("designs", 2)


class Version(NamedTuple):
    key: str
    version: int
    owner: str
    title: str
    digest: str
    created: float
    game: str

    @property
    def reference(self) -> str:
        return f"{self.key}.{self.version}"


def _digest(game: Game) -> str:
    return hashlib.sha256(f"{game.name}\n{game.definition}".encode()).hexdigest()[:32]


def designed_game(family: str, source: str) -> Game:
    if len(source) > MAX_SOURCE:
        raise GameError("a definition has at most {limit} characters", limit=MAX_SOURCE)
    for number, line in enumerate(source.splitlines(), 1):
        if re.search("[\x00-\x08\x0e-\x1f\x7f]", line):
            raise GameError("line {number} has a control character", number=number)
    options = family_of(family).part(Designer).options_of(source)
    return parse_game(f"{family}:{options}", source or "\n")


class Variants:
    def __init__(
        self,
        store: Store,
        accounts: Accounts,
        visibility: Visibility,
        limits: Limits,
        scheduler: Scheduler,
        timekeeper: Timekeeper,
    ) -> None:
        self._store = store
        self._accounts = accounts
        self._visibility = visibility
        self._limits = limits
        self._scheduler = scheduler
        self._timekeeper = timekeeper
        self._all: dict[str, list[Version]] = {}  # by key, the oldest first
        self._keys: dict[str, set[str]] = {}  # by digest; some may be gone

    async def restore(self) -> None:
        query = select(*variants.c[Version._fields]).order_by(variants.c.version)
        for row in await self._store.read(lambda connection: connection.execute(query).all()):
            self._set(row.key, [*self._all.get(row.key, ()), Version(*row)])

    def _set(self, key: str, versions: list[Version]) -> None:
        self._all[key] = versions
        if not versions:
            del self._all[key]
        for each in versions:
            self._keys.setdefault(each.digest, set()).add(key)

    async def in_workshop(self, function: Callable[..., _T], *arguments: object) -> _T:
        """Call something that reads or plays a draft."""
        return await self._scheduler.run(_DESIGNS, function, *arguments)

    def owned_by(self, name: str) -> list[Version]:
        """The newest version of each, the last changed first."""
        newest = (versions[-1] for versions in self._all.values())
        return sorted((each for each in newest if each.owner == name), key=lambda each: -each.created)

    def versions(self, key: str) -> list[Version]:
        return self._all.get(key, [])

    def find(self, reference: str, viewer: str | None) -> Version:
        """`KEY.N`, or `KEY` for the newest version. Whoever has the key may look."""
        key = reference.partition(".")[0]
        for each in reversed(self.versions(key)):
            if reference in (key, each.reference) and self._visibility.sees(viewer, each.owner):
                return each
        raise HallError("no-such-variant", "there is no variant {name}", name=quoted(reference))

    def of(self, game: Game, people: Collection[str], viewer: str | None) -> Version | None:
        """The variant that these people play. If several designers have saved that game, it must be one of theirs."""
        digest = _digest(game) if game.definition else ""
        found = [each for key in self._keys.get(digest, ()) for each in self.versions(key) if each.digest == digest]
        if len({each.key for each in found}) > 1:
            found = [each for each in found if each.owner in people]
        shown = (each for each in found if self._visibility.sees(viewer, each.owner))
        return max(shown, key=lambda each: (each.created, each.version), default=None)

    async def texts(self, version: Version) -> tuple[str, str]:
        """Its definition, and that as it was typed."""
        query = select(variants.c.definition, variants.c.source).filter_by(key=version.key, version=version.version)
        if not (row := await self._store.read(lambda connection: connection.execute(query).first())):
            raise HallError("no-such-variant", "there is no variant {name}", name=quoted(version.reference))
        return row.definition, row.source

    async def game_named(self, name: str, viewer: str | None, definition: str = "") -> Game:
        """`parse_game`, off the event loop, which also takes `variant:KEY[.N]`."""
        if name.startswith(PREFIX) and not definition:
            version = self.find(name.removeprefix(PREFIX), viewer)
            name, definition = version.game, (await self.texts(version))[0]
        if definition:
            return await self.in_workshop(parse_game, name, definition)
        return parsed_game(name) or await self._scheduler.run(RULES, parse_game, name)

    def _own(self, key: str, name: str) -> list[Version]:
        if self.find(key, name).owner != name or key not in self._all:
            raise HallError("not-yours", "only its designer can change a variant")
        return self._all[key]

    async def save(self, owner: str, family: str, title: str, source: str, key: str = "") -> Version:
        """A new variant, or with `key` a new version of one. What has not changed is not saved again."""
        self._accounts.check_may_speak(owner)
        title = " ".join(title.split())
        if not (0 < len(title) <= MAX_TITLE and title.isprintable()):
            raise HallError("bad-title", "a variant needs a name of up to {limit} characters", limit=MAX_TITLE)
        game = await self.in_workshop(designed_game, family, source)
        if key and (last := self._own(key, owner)[-1]).title == title and (await self.texts(last))[1] == source:
            return last
        earlier = self._own(key, owner) if key else []
        self._limits.check("variants", 1 + sum(each.version for each in self.owned_by(owner)))
        key, now = key or secrets.token_hex(6), self._timekeeper.wall()
        version = Version(key, len(earlier) + 1, owner, title, _digest(game), now, game.name)
        row = version._asdict() | {"definition": game.definition, "source": source}
        self._store.write(lambda link: link.execute(insert(variants), row), partial(self._set, key, earlier))
        self._set(key, [*earlier, version])
        return version

    def remove(self, key: str, name: str) -> None:
        undo = partial(self._set, key, self._own(key, name))
        self._store.write(lambda connection: connection.execute(delete(variants).filter_by(key=key)), undo)
        self._set(key, [])

    def rename(self, old: str, new: str) -> None:
        for each in self.owned_by(old):
            self._all[each.key] = [version._replace(owner=new) for version in self._all[each.key]]

    def forget(self, name: str) -> None:
        for each in self.owned_by(name):
            self._set(each.key, [])
