"""GTP for Othello, as an engine speaks it."""

import inspect
from collections.abc import Iterable, Iterator
from decimal import Decimal
from importlib.metadata import version

from plyhall._engines.builtin import BuiltinSession, Player
from plyhall._engines.faults import Fault
from plyhall._engines.session import Request, Terms
from plyhall._errors import PlyhallError
from plyhall._games.othello.protocols.gtp import SETUP_BOARD
from plyhall._games.othello.protocols.squares import read_move, square_of
from plyhall._notation import PASS
from plyhall._numbers import parse_number, plain
from plyhall._referee import Clock
from plyhall._rules import IllegalMove, Position, parse_game


class _Session:
    """Each public method is a command."""

    def __init__(self, player: Player) -> None:
        self._size = 8
        self._komi = Decimal(0)
        self._left: list[int | None] = [None, None]
        self._clock = Clock()
        self.clear_board()
        self._engine = BuiltinSession(player, Terms(self._history[0]))

    def protocol_version(self) -> str:
        return "2"

    def name(self) -> str:
        return "Plyhall"

    def version(self) -> str:
        return version("plyhall")

    def list_commands(self) -> str:
        return "\n".join(_COMMANDS)

    def known_command(self, name: str) -> str:
        return str(name in _COMMANDS).lower()

    def quit(self) -> None:
        pass

    def list_games(self) -> str:
        return "Othello"

    def set_game(self, name: str) -> None:
        if name.lower() not in ("othello", "reversi"):
            raise PlyhallError("unsupported game")

    def boardsize(self, size: str) -> None:
        if size not in ("4", "6", "8", "10", "12", "14"):
            raise PlyhallError("unacceptable size")
        self._size = int(size)
        self.clear_board()

    def clear_board(self) -> None:
        self._history = [parse_game(str(self._size)).start()]

    def setup_board(self, cells: str, side: str) -> None:
        rows = "/".join(cells[at : at + self._size] for at in range(0, len(cells), self._size))
        self._history = [self._history[0].game.position(f"{rows}:{side}".upper().replace("X", "*"))]

    def komi(self, komi: str) -> None:
        self._komi = parse_number(komi, "komi")

    def time_settings(self, main: str, period: str, stones: str) -> None:
        main_time, period_time = (int(1000 * parse_number(each, "a time")) for each in (main, period))
        moves = int(parse_number(stones, "stones"))
        # A period without stones is GTP's way to say that there is no limit.
        self._left = [None if period_time and not moves else main_time or period_time] * 2
        self._clock = Clock(main_moves=0 if main_time else moves)

    def time_left(self, colour: str, seconds: str, stones: str) -> None:
        self._left[_seat(colour)] = max(0, int(1000 * parse_number(seconds, "a time")))
        self._clock = Clock(main_moves=int(parse_number(stones, "stones")))

    def _turn_of(self, colour: str) -> Position | None:
        """The position with this colour to move, after the other's forced pass if need be."""
        position = self._history[-1]
        if position.to_move != _seat(colour) and position.legal_moves() == [PASS]:
            return position.play(PASS)
        return position if position.to_move == _seat(colour) and not position.outcome else None

    def play(self, colour: str, square: str) -> None:
        position = self._turn_of(colour)
        try:
            if self._history[-1].outcome and read_move(square) == PASS:  # controllers end a game with two passes
                self._history.append(self._history[-1])
                return
            if position is None:
                raise PlyhallError("illegal move")
            self._history.append(position.play(read_move(square)))
        except (IllegalMove, Fault):
            raise PlyhallError("illegal move") from None

    def reg_genmove(self, colour: str) -> str:
        position = self._turn_of(colour)
        if position is None:
            if self._history[-1].outcome:
                return "pass"
            raise PlyhallError("wrong color")
        left = self._left[position.to_move]
        self._engine.begin(Terms(self._history[0], None if left is None else self._clock, None, self._komi))
        thought = self._engine.think(Request(position, left=left or 0, salt=str(position)))
        return square_of(thought.move) or "pass"

    def genmove(self, colour: str) -> str:
        square = self.reg_genmove(colour)
        self.play(colour, square)
        return square

    def undo(self) -> None:
        if len(self._history) < 2:
            raise PlyhallError("cannot undo")
        self._history.pop()

    def showboard(self) -> str:
        return "\n" + str(self._history[-1]).replace("/", "\n").replace(":", "\nto move: ")

    def final_score(self) -> str:
        outcome = self._history[-1].outcome
        if outcome is None or outcome.margin is None:
            raise PlyhallError("cannot score")
        margin = outcome.margin - self._komi
        return f"{'B' if margin > 0 else 'W'}+{plain(abs(margin))}" if margin else "0"


_COMMANDS = {SETUP_BOARD if name == "setup_board" else name: name for name in vars(_Session) if name[0] != "_"}


def _seat(colour: str) -> int:
    if colour.lower() not in ("b", "black", "w", "white"):
        raise PlyhallError("syntax error")
    return int(colour[0] in "wW")


def serve(lines: Iterable[str], player: Player) -> Iterator[str]:
    session = _Session(player)
    for line in lines:
        words = line.partition("#")[0].split()
        id = words.pop(0) if words and words[0].isdigit() else ""
        if not words:
            continue
        try:
            if words[0] not in _COMMANDS:
                raise PlyhallError("unknown command")
            command = getattr(session, _COMMANDS[words[0]])
            if len(words) - 1 != len(inspect.signature(command).parameters):
                raise PlyhallError("syntax error")
            yield f"={id} {command(*words[1:]) or ''}".rstrip() + "\n"
        except PlyhallError as error:
            yield f"?{id} {error}\n"
        if words == ["quit"]:
            return
