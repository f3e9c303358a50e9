"""The limits on a search, as a caller gives them."""

from numbers import Integral, Real

from plyhall._errors import PlyhallError
from plyhall._rules import Position

_MOST_SECONDS = 1e6


def check_limits(seconds: object, depth: object, nodes: object = None) -> None:
    if seconds is not None and not (isinstance(seconds, Real) and 0 < float(seconds) <= _MOST_SECONDS):
        raise PlyhallError("seconds must be above 0 and at most a million, not {given!r:.40}", given=seconds)
    for name, count in (("depth", depth), ("nodes", nodes)):
        if count is not None and not (isinstance(count, Integral) and 0 < int(count) < 10**9):
            raise PlyhallError("{name} must be a whole number from 1, not {given!r:.40}", name=name, given=count)


def check_position(position: object) -> None:
    if not isinstance(position, Position):
        raise PlyhallError(
            "a position is needed, such as game.position(text), not {kind}", kind=type(position).__name__
        )
