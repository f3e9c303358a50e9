"""The one object in which a game's folder or package hands over all that it has."""

import inspect
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from plyhall._rules.interface import Game, GameError
from plyhall._texts import Translate

_Part = TypeVar("_Part")


class Preset(NamedTuple):
    """A game that one click in the lobby starts."""

    game: str
    clock: str = "10m+5s"
    note: str = ""
    opening: str = ""  # moves, with spaces between, that make its picture tell what the game is like
    title: str = ""  # in place of the game's own
    pictured: str = ""  # a smaller game for the picture


class Field(NamedTuple):
    """A control of the new-game form."""

    name: str
    label: str
    kind: Literal["text", "number", "choice", "switch"] = "text"
    default: str = ""  # a switch is "1" or ""
    choices: Sequence[tuple[str, str]] = ()  # values and labels; for text, suggestions
    help: str = ""
    when: str = ""  # the switch that shows it
    folded: str = ""  # the heading that it is folded away under


class Family:
    """All the games whose names begin alike. An entry point in the group `plyhall.games` names a subclass."""

    title = ""
    presets: Sequence[Preset] = ()
    """Without any, the lobby offers the game that the family's bare name gives."""
    typing_help = ""
    """How its moves are typed at the terminal."""

    order = 50
    """Its place in lists."""
    tournament_games: Sequence[str] = ()
    """Offered in the form for a new tournament, after the presets."""
    refusals: Mapping[str, str] = {}
    """What to tell a player of each `Illegal-…` that only this family has."""
    parts: Sequence[object] = ()
    """What it hands to the layers above the rules: its `Formats`, its `Engines` and its `Learning`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.title = self.title or name.title()

    def game(self, options: str) -> Game:
        """The game called `NAME:options`, or with no options just `NAME`. Raises GameError."""
        raise GameError("the game {name} is not installed", name=self.name)

    def designed(self, options: str, definition: str) -> Game:
        """The game that a designer's `definition` describes. Raises GameError."""
        raise GameError("a game of {title} cannot have a definition", title=self.title)

    def pool(self, options: str) -> str:
        """The rating pool that has these options, or whose game has them."""
        return self.game(options).pool

    def owns(self, name: str) -> bool:
        """Whether a name that begins with no family's is this one's options."""
        return False

    def offered(self) -> Sequence[Preset]:
        return self.presets or [Preset(self.name)]

    def part(self, kind: type[_Part]) -> _Part:
        """Its own part of this kind, or else the neutral one."""
        return next((each for each in self.parts if isinstance(each, kind)), None) or kind()

    # Texts

    @property
    def locales(self) -> Path:
        """Holds a folder of `.po` files for each language."""
        return Path(inspect.getfile(type(self))).with_name("locales")

    def describe(self, options: str, _: Translate) -> list[str]:
        """A game or a pool in a few phrases, the title first. It must not need the game itself."""
        return [_(self.title), *options.split(":")]

    def short_name(self, game: Game) -> str:
        """The shortest way to type a game's name."""
        return game.name

    # The new-game form

    def fields(self, _: Translate) -> list[Field]:
        """Raises GameError if no game of the family can be played here."""
        return []

    def settle(self, values: dict[str, str], changed: str) -> dict[str, str]:
        """The other fields that change along with the field `changed`."""
        return {}

    def spell(self, values: Mapping[str, str]) -> str:
        """The name of the game that the fields describe."""
        return self.offered()[0].game
