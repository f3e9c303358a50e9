"""The parts of a family that tell people how a game ended, and that let them design one."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from plyhall._notation import Space
from plyhall._rules.interface import Position


class Tally(NamedTuple):
    """How a margin is made up, before komi."""

    rows: Sequence[tuple[str, Decimal | int, Decimal | int]]  # what is counted, and each seat's points for it
    areas: Sequence[tuple[Space, int]] = ()  # spaces that only the count gives to a seat


class Commentary:
    def tally(self, position: Position) -> Tally | None:
        """Of its outcome, or of its `count` if the game is not over."""
        return None

    def ending(self, position: Position, names: Sequence[str]) -> str:
        """Why the rules have ended the game here, in a sentence. `names` go by seat."""
        return ""


class Designer:
    """A family whose `example` is empty has no place in the workshop."""

    example = ""
    help = ""

    def options_of(self, definition: str) -> str:
        """What follows the family in the name of the game that this defines. Raises GameError."""
        return ""
