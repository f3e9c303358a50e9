"""Plyhall: a server, referee and engine-match runner for board games.

The names here and in `kit`, `learn` and `testing` are the whole public API. Whatever starts with `_` is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plyhall._client import Client as Client
    from plyhall._client import Result as Result
    from plyhall._client import Turn as Turn
    from plyhall._client import connect as connect
    from plyhall._drawing.pictures import draw as draw
    from plyhall._engines.analysis import Judgement as Judgement
    from plyhall._errors import PlyhallError as PlyhallError
    from plyhall._library.analysis import Variation as Variation
    from plyhall._library.analysis import analyze as analyze
    from plyhall._library.analysis import review as review
    from plyhall._library.analysis import solve as solve
    from plyhall._library.engines import AsyncEngine as AsyncEngine
    from plyhall._library.engines import Engine as Engine
    from plyhall._library.engines import EngineError as EngineError
    from plyhall._library.engines import open_engine as open_engine
    from plyhall._library.matches import MatchResult as MatchResult
    from plyhall._library.matches import run_match as run_match
    from plyhall._notation import Move as Move
    from plyhall._notation import NotationError as NotationError
    from plyhall._notation import parse_move as parse_move
    from plyhall._protocol import ProtocolError as ProtocolError
    from plyhall._records.api import read_records as read_records
    from plyhall._records.api import write_records as write_records
    from plyhall._records.checking import Verdict as Verdict
    from plyhall._records.checking import check_record as check_record
    from plyhall._records.model import Record as Record
    from plyhall._records.model import RecordedMove as RecordedMove
    from plyhall._records.model import RecordError as RecordError
    from plyhall._rules import CanonicalForm as CanonicalForm
    from plyhall._rules import Game as Game
    from plyhall._rules import GameError as GameError
    from plyhall._rules import IllegalMove as IllegalMove
    from plyhall._rules import Outcome as Outcome
    from plyhall._rules import Piece as Piece
    from plyhall._rules import Position as Position
    from plyhall._rules import Symmetry as Symmetry
    from plyhall._rules import parse_game as parse_game
    from plyhall._rules.playouts import random_playouts as random_playouts

# Loaded on first use, so that the command starts quickly.
_HOMES = {
    "_client": ("Client", "Result", "Turn", "connect"),
    "_drawing.pictures": ("draw",),
    "_engines.analysis": ("Judgement",),
    "_errors": ("PlyhallError",),
    "_library.analysis": ("Variation", "analyze", "review", "solve"),
    "_library.engines": ("AsyncEngine", "Engine", "EngineError", "open_engine"),
    "_library.matches": ("MatchResult", "run_match"),
    "_rules": ("Game", "GameError", "IllegalMove", "Outcome", "Piece", "Position", "parse_game"),
    "_rules.symmetry": ("CanonicalForm", "Symmetry"),
    "_rules.playouts": ("random_playouts",),
    "_notation": ("Move", "NotationError", "parse_move"),
    "_protocol": ("ProtocolError",),
    "_records.api": ("read_records", "write_records"),
    "_records.checking": ("Verdict", "check_record"),
    "_records.model": ("Record", "RecordedMove", "RecordError"),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"plyhall.{home}"), name)
        if name == "learn":
            return import_module("plyhall.learn")
        raise AttributeError(f"module 'plyhall' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
