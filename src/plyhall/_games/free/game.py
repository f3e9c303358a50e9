"""A board without rules: `SIZE[:players=N]`."""

import re
from random import Random

from plyhall._errors import PlyhallError, quoted
from plyhall._games.free.position import FreePosition, Stack
from plyhall._notation import Space, format_space, parse_space
from plyhall._rules.interface import Game, GameError, IllegalMove

MAX_DIMENSIONS = 32
MAX_SIDE = 1000
MAX_PLAYERS = 16

_AXIS = re.compile(r"(?:(-?[0-9]{1,4})\.\.)?(-?[0-9]{1,4})")
_KIND = r"\+?[A-Z]|\*"
_POSITION_HELP = "a position is STACKS[:QUEUES[:PLAYER]], such as A1=R1P2;B2=Q1:NN/B:2"


def _read_axis(text: str) -> range:
    found = _AXIS.fullmatch(text)
    axis = range(int(found[1] or 1), int(found[2]) + 1) if found else range(0)
    if not 1 <= len(axis) <= MAX_SIDE:
        raise GameError(
            "each side of a free board is 1 to {limit} spaces, as in 8x8 or -3..3x5, not {text}",
            limit=MAX_SIDE,
            text=quoted(text),
        )
    return axis


class Free(Game):
    entry = "free"
    has_rules = False

    def __init__(self, options: str) -> None:
        size, colon, rest = options.lower().partition(":")
        self.axes = tuple(_read_axis(side) for side in size.split("x"))
        if len(self.axes) > MAX_DIMENSIONS:
            raise GameError("a free board has at most {limit} dimensions", limit=MAX_DIMENSIONS)
        players = re.fullmatch(r"players=([0-9]{1,2})", rest if colon else "players=2")
        if not players or not 2 <= int(players[1]) <= MAX_PLAYERS:
            raise GameError(
                "after a free board's size comes players=2 to {limit}, not {rest}", limit=MAX_PLAYERS, rest=quoted(rest)
            )
        self.seats = tuple(f"Player {number + 1}" for number in range(int(players[1])))
        self._size = "x".join(str(len(axis)) if axis[0] == 1 else f"{axis[0]}..{axis[-1]}" for axis in self.axes)
        self.name = f"free:{self._size}" + (f":players={len(self.seats)}" if len(self.seats) > 2 else "")

    def locate(self, space: Space) -> Space:
        if len(space) != len(self.axes) or any(not a[0] <= c <= a[-1] for c, a in zip(space, self.axes, strict=True)):
            raise IllegalMove("OffBoard", "{space} is not on the board", space=format_space(space))
        return space

    def start(self, rng: Random | None = None) -> FreePosition:
        return FreePosition(self, {}, ((),) * len(self.seats), 0)

    def position(self, text: str) -> FreePosition:
        found = re.fullmatch(r"([^:]*)(?::([^:]*)(?::([0-9]{1,2}))?)?", text.upper())
        if not found:
            raise GameError(_POSITION_HELP)
        try:
            stacks = self._read_stacks(found[1])
            return FreePosition(self, stacks, self._read_queues(found[2] or ""), self._seat(found[3] or "1"))
        except PlyhallError as error:
            raise GameError("{error}; {position_help}", error=error, position_help=_POSITION_HELP) from None

    def _seat(self, number: str) -> int:
        if not 1 <= int(number) <= len(self.seats):
            raise GameError("there is no player {number}", number=number)
        return int(number) - 1

    def _read_stacks(self, text: str) -> dict[Space, Stack]:
        stacks: dict[Space, Stack] = {}
        for item in text.split(";") if text not in ("", "-") else ():
            name, _, pieces = item.partition("=")
            if not re.fullmatch(f"(?:(?:{_KIND})[0-9]{{1,2}})+", pieces):
                raise GameError("{item} is not a space with its pieces", item=quoted(item))
            space = self.locate(parse_space(name))
            if space in stacks:
                raise GameError("{name} is given twice", name=name)
            stacks[space] = tuple((kind, self._seat(n)) for kind, n in re.findall(f"({_KIND})([0-9]+)", pieces))
        return stacks

    def _read_queues(self, text: str) -> tuple[tuple[str, ...], ...]:
        queues = text.split("/")
        if len(queues) > len(self.seats) or not all(re.fullmatch(f"(?:{_KIND})*", queue) for queue in queues):
            raise GameError("{text} is not a queue of piece letters for each player", text=quoted(text))
        queues += [""] * (len(self.seats) - len(queues))
        return tuple(tuple(re.findall(_KIND, queue)) for queue in queues)

    def explain(self) -> list[str]:
        return [
            f"A {self._size} board without rules, for {len(self.seats)} players who move in turn. "
            "Every move in the notation is applied literally.",
            "J2 puts the next piece of your queue there, or a plain one; J2(Q) puts a Q there. A5:B6 moves the "
            "top piece, A7(RP):A8 moves the pieces named, and A7:A8(Q) promotes. Pieces stack where they land.",
            "A5:B6'Capture' first clears the space that it lands on, and A5'Remove' takes a piece off.",
            "The game ends by agreement, or when all but one have resigned or run out of time.",
        ]
