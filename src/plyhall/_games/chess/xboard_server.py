"""The XBoard protocol, as an engine speaks it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from plyhall._engines.builtin import BuiltinSession, Player
from plyhall._engines.dialects import result_of
from plyhall._engines.gui import Gui, for_gui
from plyhall._engines.session import Request, Terms
from plyhall._errors import PlyhallError
from plyhall._games.chess.game import Chess, built_in_variants
from plyhall._games.chess.position import ChessPosition
from plyhall._games.chess.xboard import ChessDialect
from plyhall._notation import Move
from plyhall._numbers import parse_number
from plyhall._protocol.lines import as_text
from plyhall._referee import Clock
from plyhall._rules import Game, Outcome, parse_game

_FEATURES = "ping=1 setboard=1 usermove=1 playother=1 colors=0 sigint=0 sigterm=0 analyze=0 nps=0"
# Those that XBoard knows under the same name and with the same rules. It cannot draw the rest.
_VARIANTS = (
    "fischerandom crazyhouse atomic 3check suicide giveaway losers nocastle capablanca caparandom gothic janus "
    "shatranj makruk asean courier knightmate berolina seirawan grand shogi xiangqi"
)
_WITHOUT_EFFECT = "xboard accepted rejected random hard easy post nopost computer name rating ics hint bk ? otim"


def _milliseconds(seconds: str) -> int:
    return int(1000 * parse_number(seconds, "a time"))


class XBoardGui(Gui):
    def __init__(self) -> None:
        super().__init__(parse_game("chess").start())
        self.clock: Clock | None = None
        self.left = 0
        self.depth: int | None = None
        self._side: int | None = 1  # the engine's; None in force mode
        self._is_set_up = True

    @property
    def _dialect(self) -> ChessDialect:
        return ChessDialect(Terms(self.positions[0]))

    def shows(self, game: Game) -> bool:
        return isinstance(game, Chess) and not game.definition and game.variant in ("chess", *_VARIANTS.split())

    def hear(self, line: str) -> Iterator[str]:
        try:
            yield from self._obey(line.split())
        except PlyhallError as error:
            yield as_text(f"Error ({error}): {line[:100]}")

    def _obey(self, words: list[str]) -> Iterator[str]:
        match words:
            case ["protover", *_]:
                variants = ",".join(["normal", *(name for name in _VARIANTS.split() if name in built_in_variants())])
                yield f'feature myname="Plyhall" {_FEATURES}'
                yield f'feature variants="{variants}" done=1'
            case ["new"]:
                self.set_up(parse_game("chess").start())
                self._side, self.depth, self._is_set_up = 1, None, True
                self.left = self.clock.main if self.clock else 0
                self.wishes.append("new")
            case ["variant", name]:
                self._is_set_up = False
                self.set_up(parse_game(f"chess:{name}").start())
                self._is_set_up = True
            case ["setboard", *fields]:
                try:
                    self.set_up(self._dialect.read_position(fields))
                    self._is_set_up = True
                except PlyhallError:
                    self._is_set_up = False
                    yield "tellusererror Illegal position"
            case ["force"]:
                self._side, self.wants_move = None, False
            case ["go"] if self._is_set_up:
                self._side, self.wants_move = self.positions[-1].to_move, True
            case ["go"]:
                raise PlyhallError("there is no position")
            case ["playother"]:
                self._side, self.wants_move = 1 - self.positions[-1].to_move, False
            case ["undo" | "remove" as verb]:
                kept = max(0, len(self.moves) - (1 if verb == "undo" else 2))
                del self.moves[kept:], self.positions[kept + 1 :]
                self.wants_move = False
            case ["result", *_]:
                self._take_result(" ".join(words[1:]))
            case ["ping", *mark]:
                yield " ".join(["pong", *mark])
            case ["draw"]:
                self.wishes.append("draw")
            case ["quit"]:
                self.wishes.append("quit")
            case ["level" | "st" | "sd" | "time", _, *_]:
                self._take_limit(*words)
            case [verb, *_] if verb in _WITHOUT_EFFECT.split():
                pass
            case ["usermove", word]:
                yield from self._take_move(word)
            case [word] if re.search("[a-l][0-9]|O-O|@@", word):
                yield from self._take_move(word)
            case _:
                raise PlyhallError("unknown command")

    def _take_limit(self, verb: str, first: str, *rest: str) -> None:
        if verb == "sd":
            self.depth = max(1, int(parse_number(first, "a depth")))
        elif verb == "time":
            self.left = max(0, _milliseconds(first) // 100)
        elif verb == "st":
            self.clock = Clock(max(1, _milliseconds(first)), main_moves=1)
            self.left = self.clock.main
        elif len(rest) == 2:
            minutes, _, seconds = rest[0].partition(":")
            self.left = max(1, 60 * _milliseconds(minutes) + _milliseconds(seconds or "0"))
            self.clock = Clock(self.left, increment=max(0, _milliseconds(rest[1])))

    def _take_result(self, text: str) -> None:
        """A game that is loaded ends in a result too, but in force mode."""
        if (
            self._side is not None
            and "resign" in text.lower()
            and text.startswith(result_of(Outcome(self._side, None)))
        ):
            self.wishes.append("resign")
        # After a last move the result may come before that move is passed on.
        self._side, self.wants_move = None, self.wants_move and self.positions[-1].outcome is not None

    def _take_move(self, word: str) -> Iterator[str]:
        if self._is_set_up and (move := self._dialect.read(self.positions[-1], word[:40])):
            with suppress(PlyhallError):
                self.push(move)
                self.wants_move = self.positions[-1].to_move == self._side
                return
        yield as_text(f"Illegal move: {word[:40]}")

    def answer(self, move: Move) -> Iterator[str]:
        yield f"move {self._dialect.write(self.positions[-1], move)}"
        self.push(move)
        self.wants_move = self.positions[-1].to_move == self._side and not self.positions[-1].outcome

    def notice(self, text: str) -> str:
        return f"telluser {text}"

    def how_to_play(self, game: Game, seat: int) -> str:
        assert isinstance(game, Chess)
        variant = f"The variant is {game.variant}. " * (game.variant != "chess")
        return f"{variant}Choose Mode, Machine {game.seats[1 - seat]}."

    def draw_offer(self) -> str:
        return "offer draw"

    def ending(self, outcome: Outcome) -> Iterator[str]:
        self._side, self.wants_move = None, False
        last = self.positions[-1]
        assert isinstance(last, ChessPosition)
        yield f"{result_of(outcome)} {{{last.ending or outcome.reason}}}"


@for_gui(XBoardGui)
def serve(lines: Iterable[str], player: Player) -> Iterator[str]:
    gui = XBoardGui()
    engine = BuiltinSession(player, Terms(gui.positions[0]))
    for line in lines:
        yield from gui.hear(line)
        if "quit" in gui.wishes:
            return
        gui.wishes.clear()
        while gui.wants_move:
            if not (position := gui.positions[-1]).outcome:
                engine.begin(Terms(gui.positions[0], gui.clock, gui.depth))
                request = Request(position, gui.moves, left=gui.left, salt=str(position))
                yield from gui.answer(engine.think(request).move)
            if outcome := gui.positions[-1].outcome:
                yield from gui.ending(outcome)
