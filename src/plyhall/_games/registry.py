"""Finds a game by its name."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, entry_points
from urllib.parse import quote, unquote

from plyhall._errors import quoted
from plyhall._games.interface import Game, GameError

MAX_NAME_LENGTH = 400


@cache
def _families() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="plyhall.games")}


@lru_cache(maxsize=256)
def parse_game(name: str, definition: str = "") -> Game:
    """The game with this name, such as `s8r18` or `kropki:20:russian`. Raises GameError.

    `definition` is the text of a variants.ini that defines the chess variant named.
    """
    if len(name) > MAX_NAME_LENGTH:
        raise GameError(f"a game's name has at most {MAX_NAME_LENGTH} characters")
    family, colon, options = name.partition(":")
    family = family.lower()
    if family not in _families():
        if colon or not any(character.isdigit() for character in name):
            known = ", ".join(sorted(_families()))
            raise GameError(f"unknown game {quoted(family)}: use an Othello type such as 8, or one of {known}")
        family, options = "othello", name
    create: Callable[[str], Game] = _families()[family].load()
    if not definition:
        return create(options)
    design: Callable[[str, str], Game] = getattr(create, "_designed", Game._designed)
    return design(options, definition)


def definition_to_word(definition: str) -> str:
    """A definition as one word of a protocol line or a header: percent-encoded UTF-8."""
    return quote(definition, safe="")


def definition_from_word(word: str) -> str:
    return unquote(word)
