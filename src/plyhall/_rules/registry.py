"""Finds the installed games. One that fails to load costs only its own games."""

import logging
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, entry_points
from urllib.parse import quote, unquote
from weakref import WeakValueDictionary

from plyhall._errors import quoted
from plyhall._rules.family import Family
from plyhall._rules.interface import Game, GameError, blamed_on

MAX_NAME_LENGTH = 400

_log = logging.getLogger(__name__)
_parsed: WeakValueDictionary[str, Game] = WeakValueDictionary()


class _Broken(Family):
    problem = ""

    def game(self, options: str) -> Game:
        raise GameError("the game {name} is installed, but fails to load: {why}", name=self.name, why=self.problem)


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name.lower(): point for point in entry_points(group="plyhall.games")}


@cache
def _load(name: str) -> Family:
    try:
        kind = _entry_points()[name].load()
        if not (isinstance(kind, type) and issubclass(kind, Family)):
            raise TypeError("its entry point must name a subclass of plyhall.kit.Family")
        return kind(name)
    except (Exception, SystemExit) as error:
        broken = _Broken(name)
        broken.problem = f"{type(error).__name__}: {error}"
        _log.warning("the game %s fails to load, and is left out: %s", name, broken.problem)
        return broken


@cache
def families() -> tuple[Family, ...]:
    """All that work, in the order in which they are listed."""
    working = (family for family in map(_load, _entry_points()) if not isinstance(family, _Broken))
    return tuple(sorted(working, key=lambda family: (family.order, family.name)))


def family_of(game: Game | str) -> Family:
    """Of a game or a canonical name. One that is not installed has only the neutral defaults, and no games."""
    name = str(game).partition(":")[0]
    return _load(name) if name in _entry_points() else Family(name)


def _split(name: str) -> tuple[Family, str]:
    if len(name) > MAX_NAME_LENGTH:
        raise GameError("a game's name has at most {limit} characters", limit=MAX_NAME_LENGTH)
    first, colon, options = name.partition(":")
    if first.lower() in _entry_points():
        return _load(first.lower()), options
    if not colon and (owner := next((family for family in families() if family.owns(name)), None)):
        return owner, name
    known = ", ".join(sorted(_entry_points()))
    raise GameError("unknown game {name}: those installed are {known}", name=quoted(first.lower()), known=known)


@lru_cache(maxsize=48)
def parse_game(name: str, definition: str = "") -> Game:
    """The game with this name. `definition` is a designer's rules for it. Raises GameError."""
    family, options = _split(name)
    with blamed_on(family.name):
        game = family.designed(options, definition) if definition else family.game(options)
        if game.family != family.name or game.name.split() != [game.name]:
            raise ValueError(f"a game's name must be one word that begins with {family.name}, not {game.name!r}")
    if not definition:
        _parsed[name] = game
    return game


def parsed_game(name: str) -> Game | None:
    """What `parse_game` gave for this name, if that is still at hand. It never waits for a game's code."""
    return _parsed.get(name)


def parse_pool(name: str) -> str:
    """The canonical name of a rating pool, from its own or one of its games'. Raises GameError."""
    family, options = _split(name)
    with blamed_on(family.name):
        return family.pool(options)


def definition_to_word(definition: str) -> str:
    """A definition as one word of a protocol line or a header: percent-encoded UTF-8."""
    return quote(definition, safe="")


def definition_from_word(word: str) -> str:
    return unquote(word)
