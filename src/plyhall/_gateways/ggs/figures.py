"""Ids, clocks and moves, as GGS clients write and can read them."""

import math
import re
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from plyhall._games.othello import format_ggs_move, parse_ggs_move
from plyhall._notation import Move
from plyhall._referee import Clock
from plyhall._referee.board import Ply

# Edax keeps milliseconds in 32 bits, and NTest cannot read days.
_LONGEST_SECONDS = 100 * 3600 - 1
_LARGEST_FIGURE = 1e8
_ID = re.compile(r"\.([0-9]{1,18})(?:\.([0-9]{1,9}))?")
_MOVE = re.compile(r"([A-Za-z][0-9]{1,2}|pa|PA|pass|PASS)(?:/([^/]*)(?:/([^/]*))?)?")


def read_id(word: str) -> tuple[int, int | None]:
    """The number and board of `.12` or `.12.1`. Whatever is not an id gets 0, which nothing has."""
    found = _ID.fullmatch(word)
    return (int(found[1]), int(found[2]) if found[2] else None) if found else (0, None)


def span(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:02}:" * bool(hours) + f"{minutes:02}:{seconds:02}"


def whole_seconds(milliseconds: int) -> int:
    """Rounded down, so that no client counts on time that it does not have."""
    return min(max(milliseconds, 0) // 1000, _LONGEST_SECONDS)


@lru_cache(maxsize=256)
def clock_setting(clock: Clock) -> str:
    main, increment, extension = (1000 * whole_seconds(time) for time in (clock.main, clock.increment, clock.extension))
    return replace(clock, main=main, increment=increment, extension=extension).ggs()


def clock_reading(clock: Clock, left: int, moves: int) -> str:
    """`moves` counts those made before the extension."""

    def field(time: int, flag: bool, count: int) -> str:
        return f"{span(whole_seconds(time))},{'N' * flag}{moves}:{count}"

    increment = field(clock.increment, clock.bronstein, clock.increment_moves) if clock.increment >= 1000 else ""
    extension = field(clock.extension, clock.extension_replaces, clock.extension_moves)
    return f"{field(left, clock.overrun_is_free, clock.main_moves)}/{increment}/{extension}"


class SentMove(NamedTuple):
    move: Move
    spelling: str
    claimed: int  # milliseconds


def _figure(text: str | None) -> float:
    # Engines print these with C's streams, which may give 1e-05.
    number = float(text or 0)
    if not math.isfinite(number):
        raise ValueError(text)
    return max(-_LARGEST_FIGURE, min(number, _LARGEST_FIGURE))


def read_move(text: str, is_bid: bool) -> SentMove | None:
    """None if it is corrupt. A missing bid is 0."""
    if not (found := _MOVE.fullmatch(text)):
        return None
    try:
        figure, seconds = _figure(found[2]), _figure(found[3])
        written = f"{figure:.2f}" if found[2] or is_bid else ""
        move = parse_ggs_move(f"{found[1]}/{written}", "Bid" if is_bid else "Eval")
    except ValueError:
        return None
    return SentMove(move, found[1], round(1000 * max(seconds, 0)))


def write_move(ply: Ply, is_bid: bool, spelling: str = "") -> str:
    """With the time that was charged, and in its player's spelling if that is known."""
    cell, slash, rest = format_ggs_move(ply.move, Decimal(ply.spent) / 1000, "Bid" if is_bid else "Eval").partition("/")
    same = ("pa", "pass") if cell.lower() in ("pa", "pass") else (cell.lower(),)
    return (spelling if spelling.lower() in same else same[0]) + slash + rest
