"""A Kropki game: `SIZE:RULES[:START][:komi=X]`."""

import re
from collections.abc import Iterable
from random import Random

from plyhall._errors import PlyhallError, quoted
from plyhall._games.kropki.field import Field
from plyhall._games.kropki.paper import paper_of
from plyhall._games.kropki.position import KropkiPosition
from plyhall._games.kropki.rules import explain_rules, typed_rules
from plyhall._games.kropki.starts import Start
from plyhall._games.kropki.text import read_field
from plyhall._numbers import parse_number, plain
from plyhall._rules.interface import Game, GameError
from plyhall._rules.phrases import phrase

MAX_SIDE = 52
MAX_KOMI = 1000


def _read_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})(?:[xX]([0-9]{1,9}))?", text)
    if found:
        width, height = int(found[1]), int(found[2] or found[1])
        if 2 <= width <= MAX_SIDE and 2 <= height <= MAX_SIDE:
            return width, height
    raise GameError(
        "a Kropki board is a size such as 20 or 39x32, from 2 to {limit} a side, not {text}",
        limit=MAX_SIDE,
        text=quoted(text),
    )


class Kropki(Game):
    entry = "chains"

    def __init__(self, options: str) -> None:
        size, *words = options.split(":")
        if not words:
            raise GameError("a Kropki game is kropki:SIZE:RULES[:START][:komi=X], such as kropki:39x32:russian:cross")
        width, height = _read_size(size)
        self.rules = typed_rules(words[0])
        komis = [word for word in map(str.lower, words[1:]) if word.startswith("komi=")]
        starts = [word for word in map(str.lower, words[1:]) if word not in komis]
        if len(komis) > 1 or len(starts) > 1:
            raise GameError("a Kropki game has at most one start and one komi after its rules")
        self.opening = Start(starts[0] if starts else "empty", width, height)
        if komis:
            try:
                self.komi = parse_number(komis[0].removeprefix("komi="), "komi")
            except PlyhallError as error:
                raise GameError(str(error)) from None
            if abs(self.komi) >= MAX_KOMI or self.komi != round(self.komi, 2):
                raise GameError("komi must lie between -{limit} and {limit}, with at most two decimals", limit=MAX_KOMI)
        self.paper = paper_of(width, height)
        self.chooses_chains = not (self.rules.must_surround and self.rules.min_area)
        self.joins_extra_moves = self.rules.add_turn
        komi = f":komi={plain(self.komi)}" if self.komi else ""
        self.name = f"kropki:{width}x{height}:{self.rules}:{self.opening.name}{komi}"

    @property
    def pool(self) -> str:
        return f"kropki:{self.rules}"

    @property
    def is_even(self) -> bool:
        return not self.opening.handicap and abs(self.komi) <= 1

    def takes_openings_of(self, other: Game) -> bool:
        return isinstance(other, Kropki)

    def start(self, rng: Random | None = None) -> KropkiPosition:
        dots = ((y * self.paper.stride + x, seat) for x, y, seat in self.opening.dots(rng or Random()))
        return self.set_up(dots, self.opening.first_seat)

    def set_up(self, dots: Iterable[tuple[int, int]], to_move: int) -> KropkiPosition:
        """A position with these (point, seat) dots on the paper."""
        field = Field(self.paper)
        for point, seat in dots:
            field = field.put(seat, point)
        return KropkiPosition(self, self._settled(field), to_move)

    def _settled(self, field: Field) -> Field:
        """Under MustSurr, play never starts with something left to enclose."""
        if self.rules.must_surround:
            for seat in (0, 1):
                field, chains = field.enclose_all(seat)
                if chains and not self.rules.holes:
                    field = field.fill_holes(seat)
        return field

    def position(self, text: str) -> KropkiPosition:
        found = re.fullmatch(r"([^:]*):([XO])(p{0,2})(s?)(?::([^:]*))?", text)
        if not found:
            raise GameError("a Kropki position is its rows joined by /, then :X or :O for the side to move")
        field = read_field(self.paper, found[1], found[5] or "")
        if field.free and not found[4]:
            field = self._settled(field)
        return KropkiPosition(self, field, "XO".index(found[2]), passes=len(found[3]), stopped=bool(found[4]))

    def explain(self) -> list[str]:
        return [
            phrase(
                "Kropki (Dots) on {width}x{height} points. The players put a dot each in turn. A closed chain of your "
                "dots, joined in any of eight directions, captures the enemy dots inside it, and nobody plays there "
                "again. Dots on the edge cannot be captured. Who has captured more wins.",
                width=self.paper.width,
                height=self.paper.height,
            ),
            self.opening.description,
            *explain_rules(self.rules),
            *([phrase("Komi: {komi} is added to White's score.", komi=plain(self.komi))] if self.komi else []),
        ]
