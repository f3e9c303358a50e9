"""What a family of games hands over about the programs that play it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from plyhall._engines.dialects import GtpDialect, XBoardDialect
from plyhall._engines.driver import Driver
from plyhall._engines.search import BasicSearch, Search
from plyhall._notation import Move
from plyhall._rules import Game, Position, families, family_of

Server = Callable[[Iterable[str], Any], Iterator[str]]
"""Turns a protocol's lines into a built-in `Player`'s answers."""


class Solution(NamedTuple):
    move: Move | None  # None in a finished game
    score: int  # for the side to move
    nodes: int


class Engines:
    """As it stands, for a game that has only its rules and perhaps an estimate."""

    search: type[Search] = BasicSearch
    """What `builtin:strong` and its levels think with."""
    drivers: Mapping[str, type[Driver]] = {}
    """For protocols that only this game has, by their prefix in an engine's spec."""
    servers: Mapping[str, Server] = {}
    """For `plyhall engine --protocol`."""
    gtp: type[GtpDialect] | None = None
    xboard: type[XBoardDialect] | None = None
    can_analyse = True
    notes_evaluations = False
    """Engines' scores are margins, and go into the record."""
    can_solve = False

    def solve(self, position: Position, threads: int) -> Solution:
        """Perfect play, however long that takes. Raises KernelMissing."""
        raise NotImplementedError


@lru_cache(maxsize=256)
def engines_of(game: Game | str) -> Engines:
    return family_of(game).part(Engines)


def all_engines() -> list[Engines]:
    return [family.part(Engines) for family in families()]


def titles_where(holds: Callable[[Engines], object]) -> str:
    """For a message that says which games something is for."""
    return " and ".join(family.title for family in families() if holds(family.part(Engines)))
