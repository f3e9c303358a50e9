"""A board without rules: `SIZE[:players=N]`."""

import re
from collections.abc import Sequence
from random import Random

from plyhall._errors import PlyhallError, quoted
from plyhall._games.free.design import Setting, read_settings
from plyhall._games.free.position import CHESSMEN, FreePosition, Stack
from plyhall._notation import Space, format_space, parse_space
from plyhall._rules.diagram import FIGURES
from plyhall._rules.interface import Game, GameError, IllegalMove
from plyhall._rules.phrases import phrase
from plyhall._texts import marked

MAX_DIMENSIONS = 32
MAX_SIDE = 1000
MAX_PLAYERS = 16

_AXIS = re.compile(r"(?:(-?[0-9]{1,4})\.\.)?(-?[0-9]{1,4})")
_KIND = r"\+?[A-Z]|\*"
_POSITION_HELP = marked("a position is STACKS[:QUEUES[:PLAYER]], such as A1=R1P2;B2=Q1:NN/B:2")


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
    figures = CHESSMEN
    _start = ""
    _words: Sequence[str] = ()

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

    @classmethod
    def designed(cls, options: str, definition: str) -> "Free":
        """`options` may be left out, since the definition has them."""
        settings = read_settings(definition)
        named = {each.key: each for each in settings}
        at, stacks, queues = named["size"], list[str](), dict[int, str]()
        try:
            game = cls("".join(at.value.replace("×", "x").split()).replace(":", " "))
            at = named.get("players", at._replace(value="2"))
            game = cls(f"{game._size}:players={at.value}")
            for at in settings:
                if at.key == "start":
                    stacks += re.sub(" ?= ?", "=", at.value.upper()).replace(";", " ").split()
                    game._read_stacks(";".join(stacks))
                elif at.key.startswith("hand"):
                    queue = "".join(game._read_queues(at.value.upper().replace(" ", "").replace("/", " "))[0])
                    queues[game._seat(at.key.split()[1])] = queue
                elif at.key == "first":
                    game._seat(at.value)
        except PlyhallError as error:
            raise at.fault(error) from None
        if options and cls(options).name != game.name:
            raise GameError("the definition is for {name}", name=game.name)
        hands = "/".join(queues.get(seat, "") for seat in range(len(game.seats)))
        game._start = f"{';'.join(stacks)}:{hands}:{named['first'].value if 'first' in named else 1}"
        game._describe(settings)
        return game

    def _describe(self, settings: list[Setting]) -> None:
        self.definition = "".join(f"{each.key} = {each.value}\n" for each in settings)
        pieces = {each.key[-1].upper(): each.value for each in settings if each.key.startswith("piece")}
        shapes = {letter: re.split(r"\W", words.lower())[0] for letter, words in pieces.items()}
        self.figures = {letter: shape for letter, shape in (CHESSMEN | shapes).items() if shape in FIGURES}
        # As values, so that a designer's words are never taken for a message of ours.
        self._words = [
            *(phrase("{words}", words=each.value) for each in settings if each.key == "rule"),
            *(phrase("{words}", words=f"{letter}: {words}") for letter, words in pieces.items()),
        ]

    def locate(self, space: Space) -> Space:
        if len(space) != len(self.axes) or any(not a[0] <= c <= a[-1] for c, a in zip(space, self.axes, strict=True)):
            raise IllegalMove("OffBoard", "{space} is not on the board", space=format_space(space))
        return space

    def start(self, rng: Random | None = None) -> FreePosition:
        return self.position(self._start)

    def position(self, text: str) -> FreePosition:
        found = re.fullmatch(r"([^:]*)(?::([^:]*)(?::([0-9]{1,2}))?)?", text.upper())
        if not found:
            raise GameError(_POSITION_HELP)
        try:
            stacks = self._read_stacks(found[1])
            return FreePosition(self, stacks, self._read_queues(found[2] or ""), self._seat(found[3] or "1"))
        except PlyhallError as error:
            raise GameError("{error}; {position_help}", error=error, position_help=GameError(_POSITION_HELP)) from None

    def _seat(self, number: str) -> int:
        if not (re.fullmatch("[0-9]{1,2}", number) and 1 <= int(number) <= len(self.seats)):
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
            *self._words,
            phrase(
                "A {size} board without rules, for {count} players who move in turn. Every move in the notation is "
                "applied literally.",
                size=self._size,
                count=len(self.seats),
            ),
            marked(
                "J2 puts the next piece of your queue there, or a plain one; J2(Q) puts a Q there. A5:B6 moves the "
                "top piece, A7(RP):A8 moves the pieces named, and A7:A8(Q) promotes. Pieces stack where they land."
            ),
            marked("A5:B6'Capture' first clears the space that it lands on, and A5'Remove' takes a piece off."),
            marked(
                "'Illegal-Why' objects to the last move, which is taken back. If its player makes it again, it stands."
            ),
            marked("The game ends by agreement, or when all but one have resigned or run out of time."),
        ]
