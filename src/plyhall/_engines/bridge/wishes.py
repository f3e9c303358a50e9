"""Which games an engine takes, and which it asks for."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from random import Random
from typing import NamedTuple

from plyhall._engines.driver import Terms
from plyhall._errors import PlyhallError, quoted
from plyhall._games import Game, definition_from_word, parse_game
from plyhall._protocol import format_line, parse_line
from plyhall._referee import parse_clock

_SEEK_FIELDS = ("clock", "rated", "to", "position")


def terms_of(fields: dict[str, str], depth: int | None) -> Terms:
    """An offer's, with a sample of its start if that is still to be drawn."""
    game = parse_game(fields["game"], definition_from_word(fields.get("definition", "")))
    start = game.position(fields["position"]) if "position" in fields else game.start(Random(0))
    return Terms(start, parse_clock(fields.get("clock", game.default_clock)), depth, game.komi or None)


class Seek(NamedTuple):
    line: str
    fields: dict[str, str]


def read_seek(text: str) -> Seek:
    line = parse_line(f"ask {text}")
    (game,), fields = line.arguments("GAME"), line.fields()
    if unknown := fields.keys() - _SEEK_FIELDS:
        raise PlyhallError(f"a seek has no field {quoted(min(unknown))}: use {', '.join(_SEEK_FIELDS)}")
    terms_of(fields | {"game": game}, None)
    return Seek(format_line("ask", game, **fields), fields | {"game": game})


def read_pattern(text: str) -> str:
    """A game's name, a family such as `kropki:*`, or any other pattern of canonical names."""
    if "*" in text:
        return text.lower()
    return f"{text.lower()}*" if text.lower() in ("othello", "kropki") else parse_game(text).name.lower()


@dataclass(frozen=True)
class Wishes:
    patterns: tuple[str, ...] = ()
    opponents: tuple[str, ...] = ()
    rated: bool | None = None
    min_seconds: float = 0
    max_seconds: float = 10_800
    takes_open: bool = False
    seeks: tuple[Seek, ...] = ()
    at_once: int = 1
    matches: int | None = None
    tournament: int | None = None

    def objection(self, fields: dict[str, str], terms: Terms) -> str | None:
        assert terms.clock is not None
        if not terms.start.game.has_rules or not self._fits(terms.start.game):
            return "the game is not among those to accept"
        if self.opponents and fields["from"].lower() not in map(str.lower, self.opponents):
            return "the player is not among those to accept"
        if "settings" in fields and not self.opponents:
            return "the clocks differ"
        if self.rated is not None and self.rated != (fields["rated"] == "1"):
            return f"only {'rated' if self.rated else 'casual'} games are accepted"
        if not self.min_seconds <= terms.clock.main / 1000 <= self.max_seconds:
            return f"the main time must be from {self.min_seconds:g} to {self.max_seconds:g} s"
        return None

    def _fits(self, game: Game) -> bool:
        # The colour that the asker wants makes no other game.
        names = {game.name.lower()}
        if game.preferred_seat is not None:
            family, _, kind = game.name.partition(":")
            names.add(f"{family}:{kind.replace('bw'[game.preferred_seat], '')}")
        return not self.patterns or any(fnmatchcase(name, each) for name in names for each in self.patterns)
