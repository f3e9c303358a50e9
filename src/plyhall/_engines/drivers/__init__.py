"""A driver for each protocol that is not one game's own."""

from plyhall._engines.driver import Driver
from plyhall._engines.drivers.builtin import BuiltinDriver
from plyhall._engines.drivers.gtp import GtpDriver
from plyhall._engines.drivers.line import LineDriver
from plyhall._engines.drivers.xboard import XBoardDriver
from plyhall._engines.part import all_engines

SHARED: dict[str, type[Driver]] = {
    "builtin": BuiltinDriver,
    "line": LineDriver,
    "gtp": GtpDriver,
    "xboard": XBoardDriver,
}


def all_drivers() -> dict[str, type[Driver]]:
    """By their prefix in an engine's spec. This loads every game."""
    return SHARED | {name: driver for each in all_engines() for name, driver in each.drivers.items()}


def driver_for(protocol: str) -> type[Driver]:
    """Raises KeyError."""
    return SHARED.get(protocol) or all_drivers()[protocol]
