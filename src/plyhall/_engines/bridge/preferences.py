"""Which games an engine takes, and which it asks for."""

import math
from dataclasses import dataclass
from fnmatch import fnmatchcase
from random import Random
from typing import NamedTuple

from plyhall._engines.session import Terms
from plyhall._errors import PlyhallError, quoted
from plyhall._protocol import format_line, parse_line
from plyhall._protocol.messages import GameTerms, Offer
from plyhall._referee import Clock
from plyhall._rules import Game, families, parse_game

_SEEK_FIELDS = ("clock", "rated", "to", "position")
_USUAL_MOVES = 40


def longest_time(clock: Clock) -> float:
    """The seconds that a player can take over a game of the usual length."""
    periods = 1 if not clock.main_moves or clock.overrun_is_free else 0
    if clock.extension_moves:
        periods = max(periods, math.ceil(max(_USUAL_MOVES - clock.main_moves, 0) / clock.extension_moves))
    elif clock.main_moves < _USUAL_MOVES:
        periods = 1
    return (clock.main + clock.increment * (_USUAL_MOVES // clock.increment_moves) + clock.extension * periods) / 1000


def terms_of(offered: GameTerms, depth: int | None, nodes: int | None = None) -> Terms:
    """With a sample of the start if that is still to be drawn."""
    game = offered.game
    return Terms(offered.position or game.start(Random(0)), offered.clock, depth, game.komi or None, nodes)


class Seek(NamedTuple):
    line: str
    terms: GameTerms


def read_seek(text: str) -> Seek:
    line = parse_line(f"ask {text}")
    (game,), fields = line.arguments("GAME"), line.fields()
    if unknown := fields.keys() - _SEEK_FIELDS:
        raise PlyhallError(
            "a seek has no field {unknown}: use {choices}",
            unknown=quoted(min(unknown)),
            choices=", ".join(_SEEK_FIELDS),
        )
    terms = GameTerms(fields | {"game": game})
    terms_of(terms, None)
    return Seek(format_line("ask", game, **fields), terms)


def read_pattern(text: str) -> str:
    """A game's name, a family's, or any pattern of canonical names."""
    if "*" in text:
        return text.lower()
    # A family's bare name stands for all its games, unless one of them is called just that.
    for family in families():
        if family.name == text.lower() and all(preset.game != family.name for preset in family.offered()):
            return f"{family.name}:*"
    return parse_game(text).name.lower()


@dataclass(frozen=True)
class Preferences:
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
    first_move_seconds: float = 30

    def objection(self, offer: Offer) -> str | None:
        terms = offer.terms
        if not terms.game.has_rules or not self._fits(terms.game):
            return "the game is not among those to accept"
        if self.opponents and offer.asker.lower() not in map(str.lower, self.opponents):
            return "the player is not among those to accept"
        if terms.unequal_clocks and not self.opponents:
            return "the clocks differ"
        if self.rated is not None and self.rated != offer.rated:
            return f"only {'rated' if self.rated else 'casual'} games are accepted"
        if terms.clock.main / 1000 < self.min_seconds:
            return f"the main time must be at least {self.min_seconds:g} s"
        if max(map(longest_time, terms.clocks)) > self.max_seconds:
            return f"the time for {_USUAL_MOVES} moves, with increments, must be at most {self.max_seconds:g} s"
        return None

    def _fits(self, game: Game) -> bool:
        # The colour that the asker wants makes no other game.
        names = {game.name.lower(), game.name_in_any_seat.lower()}
        return not self.patterns or any(fnmatchcase(name, each) for name in names for each in self.patterns)
