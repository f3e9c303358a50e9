"""Finds a game by its name."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, entry_points

from plyhall._errors import quoted
from plyhall._games.interface import Game, GameError

MAX_NAME_LENGTH = 400


@cache
def _families() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="plyhall.games")}


@lru_cache(maxsize=256)
def parse_game(name: str) -> Game:
    """The game with this name, such as `s8r18` or `kropki:20:russian`. Raises GameError."""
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
    return create(options)
