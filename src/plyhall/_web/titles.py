"""What the pages say of a game, from its name alone."""

from plyhall._records.formats import NOTATION, extension_of
from plyhall._records.part import formats_of
from plyhall._rules import Game, family_of
from plyhall._rules.interface import blamed_on
from plyhall._rules.phrases import in_words
from plyhall._texts import Translate


def game_title(name: str, _: Translate) -> str:
    """Also takes a rating pool's name."""
    return " · ".join(filter(None, family_of(name).describe(name.partition(":")[2], _)))


def rules_in_words(game: Game, _: Translate) -> list[str]:
    with blamed_on(game.family):
        return [in_words(paragraph, _) for paragraph in game.explain()]


def downloads_of(name: str) -> list[str]:
    """The extensions of the files to offer for a game, or for a whole family."""
    return [extension_of(format) for format in (*formats_of(name).downloads(name), NOTATION)]
