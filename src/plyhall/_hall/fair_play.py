"""What may be rated, and when an engine may help. None of this looks at a position, which may hold a hidden move."""

from collections.abc import Iterable, Sequence

from plyhall._engines.builtin import PLAYERS, search_for
from plyhall._engines.timing import time_for_move
from plyhall._hall.errors import HallError
from plyhall._hall.table import Table
from plyhall._hall.tables import Tables
from plyhall._referee import UNTIMED, Clock
from plyhall._rules import Game, Position

_DAY_MS = 86_400_000
# With less than these, a built-in player would have to move without thinking.
_LEAST_MAIN_MS = 1000
_LEAST_SECONDS, _LEAST_SECONDS_IF_SLOW = 0.01, 0.06


def is_correspondence(clock: Clock) -> bool:
    return _DAY_MS <= clock.main < UNTIMED.main


def why_unrated(game: Game, clocks: Sequence[Clock], start: Position | None = None) -> str | None:
    """`start` is a chosen position."""
    if not game.has_rules or len(game.seats) != 2 or game.definition:
        return "only games with rules for two players can be rated, and no designer's variant"
    if start or not game.is_even or len({clock.ggs() for clock in clocks}) > 1:
        return "unequal terms cannot be rated: different clocks, a handicap, a komi over 1, or a chosen position"
    return None


def check_builtin_players(names: Iterable[str], game: Game, clock: Clock, rated: bool) -> None:
    """Raises an error unless those of them that are built in can play this as their names promise."""
    for name in PLAYERS.keys() & names:
        search_for(name, game)
        least = _LEAST_SECONDS_IF_SLOW if game.slow else _LEAST_SECONDS
        if rated and (clock.main < _LEAST_MAIN_MS or time_for_move(game.start(), clock, clock.main, 0) < least):
            raise HallError("unrated", "that clock is too fast for a rated game against {name}", name=name)


def rated_live_games(tables: Tables, name: str, family: str) -> list[Table]:
    """While an account has any of these, it gets no engine's help in that family."""
    return [
        table
        for table in (() if name in PLAYERS else tables.of(name))
        if table.rated and table.match.game.family == family and not is_correspondence(table.match.setup.clocks[0])
    ]
