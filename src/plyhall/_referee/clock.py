"""Clock settings. Every clock is a GGS clock; the forms with units are short ways to write some."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from plyhall._errors import PlyhallError, quoted
from plyhall._numbers import plain

_UNITS = {"d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1000}
MAX_TIME = 365 * _UNITS["d"]

_FIGURE = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_SPAN = rf"(?:{_FIGURE}[dhms]){{1,4}}"
_WITH_UNITS = re.compile(rf"({_SPAN})(?:\+({_SPAN}|0)|(/move))?")
_GGS_FIELD = re.compile(rf"((?:[0-9]{{1,9}}:){{0,2}}{_FIGURE})?(?:,(n?)([0-9]{{0,6}}))?")


class ClockError(PlyhallError):
    """A clock setting is wrong."""

    code = "bad-clock"


@dataclass(frozen=True)
class Clock:
    """Times are in milliseconds. The defaults are GGS's."""

    main: int = 900_000
    main_moves: int = 0  # that must be made in the main time; 0 is the whole game
    overrun_is_free: bool = False  # running out of main time only opens the extension
    increment: int = 0
    increment_moves: int = 1
    bronstein: bool = False  # the increment is never more than the time used
    extension: int = 120_000
    extension_moves: int = 0  # after which it is renewed; 0 is never
    extension_replaces: bool = False  # the time left, instead of adding to it
    label: str = ""  # the form with units, if it was written so

    def ggs(self) -> str:
        main = _ggs_field(self.main, self.overrun_is_free, self.main_moves, 0)
        increment = _ggs_field(self.increment, self.bronstein, self.increment_moves, 1) if self.increment else ""
        extension = _ggs_field(self.extension, self.extension_replaces, self.extension_moves, 0)
        return f"{main}/{increment}/{extension}"

    def __str__(self) -> str:
        return self.label or self.ggs()


def _ggs_field(time: int, flag: bool, count: int, usual_count: int) -> str:
    minutes, rest = divmod(time, 60_000)
    hours, minutes = divmod(minutes, 60)
    text = f"{hours:02}:" * bool(hours) + f"{minutes:02}:{rest // 1000:02}" + f".{rest % 1000:03}".rstrip(".0")
    tail = "N" * flag + (str(count) if count != usual_count else "")
    return f"{text},{tail}" if tail else text


def _milliseconds(time: Decimal | int) -> int:
    if time > MAX_TIME:
        raise ClockError("a clock's times can be at most 365 days")
    if time % 1:
        raise ClockError("a clock's times cannot be finer than a millisecond")
    return int(time)


def _read_span(text: str) -> int:
    return _milliseconds(sum(Decimal(n) * _UNITS[unit] for n, unit in re.findall(f"({_FIGURE})([dhms])", text)))


def _write_span(time: int) -> str:
    unit = next((unit for unit, size in _UNITS.items() if time and time % size == 0), "s")
    return plain(Decimal(time) / _UNITS[unit]) + unit


def _read_with_units(found: re.Match[str]) -> Clock:
    main, increment = _read_span(found[1]), _read_span(found[2] or "")
    if found[3]:
        label = f"{_write_span(main)}/move"
        return Clock(main, 1, extension=main, extension_moves=1, extension_replaces=True, label=label)
    label = _write_span(main) + (f"+{_write_span(increment)}" if found[2] else "")
    return Clock(main, increment=increment, extension=0, label=label)


def _read_ggs_field(found: re.Match[str], usual_time: int, usual_count: int) -> tuple[int, bool, int]:
    time = usual_time
    if found[1]:
        # A bare number is minutes in all three fields.
        figures = found[1].split(":") if ":" in found[1] else [found[1], "0"]
        time = _milliseconds(1000 * sum(Decimal(n) * 60**place for place, n in enumerate(reversed(figures))))
    return time, bool(found[2]), int(found[3] or usual_count)


def _read_ggs(fields: list[re.Match[str]]) -> Clock:
    usual = Clock()
    main, free, main_moves = _read_ggs_field(fields[0], usual.main, 0)
    increment, bronstein, increment_moves = _read_ggs_field(fields[1], 0, 1)
    extension, replaces, extension_moves = _read_ggs_field(fields[2], usual.extension, 0)
    if increment_moves < 1:
        raise ClockError("the increment must be given after at least one move")
    clock = Clock(main, main_moves, free, increment, increment_moves, bronstein, extension, extension_moves, replaces)
    return clock if increment else replace(clock, increment_moves=1, bronstein=False)


@lru_cache(maxsize=256)
def parse_clock(text: str) -> Clock:
    """Read `15:00/0:02/2:00`, `5m+3s` or `3d/move`. Raises ClockError."""
    words = text.lower().split("/")
    fields = [found for word in [*words, "", ""][:3] if (found := _GGS_FIELD.fullmatch(word))]
    if found := _WITH_UNITS.fullmatch(text.lower()):
        clock = _read_with_units(found)
    elif text and len(words) <= 3 and len(fields) == 3:
        clock = _read_ggs(fields)
    elif found := re.fullmatch(rf"({_FIGURE})\+({_FIGURE})", text):
        main, increment = found.groups()
        raise ClockError(
            "the clock {text} is ambiguous: write {main}m+{increment}s or {main}s+{increment}s",
            text=text,
            main=main,
            increment=increment,
        )
    else:
        raise ClockError("{text} is not a clock such as 5m+3s, 10s/move, 3d/move or 15:00/0:02/2:00", text=quoted(text))
    if not clock.main and not (clock.overrun_is_free and clock.extension):
        raise ClockError("a clock needs some main time")
    return clock


UNTIMED = parse_clock("365d/move")
