"""Kropki in KataGoDots' dialect of GTP."""

import re
from collections.abc import Container, Iterator

from plyhall._engines.dialects import GtpDialect
from plyhall._engines.faults import Unsupported
from plyhall._engines.session import Terms
from plyhall._games.kropki.moves import STOP, read_choice
from plyhall._games.kropki.position import KropkiPosition
from plyhall._games.kropki.rules import PRESETS
from plyhall._notation import Move
from plyhall._numbers import plain
from plyhall._rules import Position
from plyhall._rules.grid import indexes


class KataGoDotsDialect(GtpDialect):
    extensions = ("set_position",)

    def __init__(self, terms: Terms, engine: str, knows: Container[str]) -> None:
        super().__init__(terms, engine, knows)
        start = terms.start
        assert isinstance(start, KropkiPosition)
        self._paper, self._dots = start.game.paper, start.field.dots
        if "set_position" not in knows:
            raise Unsupported("it does not speak KataGoDots' dialect of GTP, which Kropki needs")
        if start.game.rules._replace(instant_win=0) != PRESETS["russian"]:
            raise Unsupported("KataGoDots' dialect has only the russian rules")
        if start.field.dead:
            raise Unsupported("KataGoDots' dialect cannot set up a position with captures")

    def set_up(self) -> Iterator[tuple[str, str]]:
        width, height = self._paper.width, self._paper.height
        yield f"boardsize {width}:{height}", f"a {width}x{height} board"
        yield "kata-set-rule suicide true", "the russian rules"
        yield "kata-set-rule dotsCaptureEmptyBase false", "the russian rules"
        yield f"komi {plain(self.terms.komi or 0)}", "the komi"
        dots = (f"{self.colour(seat)} {self._word(point)}" for seat in (0, 1) for point in indexes(self._dots[seat]))
        yield " ".join(["set_position", *dots]), "the starting dots"

    def colour(self, seat: int) -> str:
        return f"P{seat + 1}"

    def _word(self, point: int) -> str:
        x, y = self._paper.spaces[point]
        return f"{x}-{self._paper.height + 1 - y}"

    def write(self, position: Position, move: Move) -> str:
        point = read_choice(self._paper, move).point
        return "ground" if point is None else self._word(point)

    def read(self, position: Position, word: str) -> Move | None:
        if word.lower() in ("ground", "pass"):
            return STOP
        found = re.fullmatch(r"([0-9]{1,2})-([0-9]{1,2})", word)
        return Move.at(int(found[1]), self._paper.height + 1 - int(found[2])) if found else None
