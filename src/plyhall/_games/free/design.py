"""A designer's free board: its size, pieces and start, and rules that only the players enforce."""

import re
from typing import NamedTuple

from plyhall._errors import quoted
from plyhall._rules import GameError
from plyhall._rules.commentary import Designer
from plyhall._texts import marked

MAX_LENGTH = 8000
_KEY = re.compile(r"size|players|start|first|rule|piece [a-z]|hand [0-9]{1,2}")
_REPEATED = ("start", "rule")


class Setting(NamedTuple):
    number: int  # of its line
    key: str
    value: str

    def fault(self, error: Exception) -> GameError:
        return GameError("line {number} of the definition: {error}", number=self.number, error=error)


def read_settings(text: str) -> list[Setting]:
    if len(text) > MAX_LENGTH:
        raise GameError("a definition has at most {limit} characters", limit=MAX_LENGTH)
    settings: list[Setting] = []
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        key, equals, value = (" ".join(word.split()) for word in line.partition("="))
        if key.startswith("#") or not (key or equals):
            continue
        setting = Setting(number, key.lower(), value)
        if not (_KEY.fullmatch(setting.key) and value) or re.search("[\x00-\x1f\x7f-\x9f]", value):
            expected = "size, players, piece A, start, hand 1, first, rule"
            raise setting.fault(
                GameError("expected one of {keys}, then = and a value, not {line}", keys=expected, line=quoted(line))
            )
        if setting.key not in _REPEATED and any(each.key == setting.key for each in settings):
            raise setting.fault(GameError("{name} is given twice", name=key))
        settings.append(setting)
    if all(each.key != "size" for each in settings):
        raise GameError("a free board's definition needs a line such as size = 8x8")
    return settings


class FreeDesigner(Designer):
    example = """size = 5x5
players = 2
piece T = rook, moves one step straight
piece S = stone, moves one step diagonally
start = A1=T1 C1=S1S1 E1=T1
start = A5=T2 C5=S2S2 E5=T2
hand 1 = SS
hand 2 = SS
rule = On your turn, move the top piece of a stack if it is yours, or put a stone on an empty space.
rule = Whoever first tops a stack of four wins.
"""
    help = marked(
        "The size may have more dimensions, as in 4x4x4. In the start, A1=T1S2 puts player 1's T on player 2's S. "
        "The players enforce the rules themselves, and can object to a move."
    )
