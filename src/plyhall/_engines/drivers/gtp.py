"""GTP version 2: Othello engines, and KataGoDots' dialect for Kropki."""

import re

from plyhall._engines.builtin import Thought
from plyhall._engines.driver import Driver, Request, Terms
from plyhall._engines.drivers._othello import cells_of, read_move, square_of
from plyhall._engines.faults import Fault, Resigned, Unsupported
from plyhall._errors import quoted
from plyhall._games import Position
from plyhall._games.bits import indexes
from plyhall._games.kropki import PRESETS, STOP, Kropki, KropkiPosition, read_choice
from plyhall._games.othello import Othello
from plyhall._notation import PASS, Move
from plyhall._numbers import plain

SETUP_BOARD = "grhino-setup_board"


class GtpDriver(Driver):
    def _answer(self) -> tuple[bool, str]:
        """An answer's first line. Its other lines are skipped on the way to the next, like any chatter."""
        while (line := self.process.read())[0] not in "=?":
            pass
        return line[0] == "=", line[1:].strip()

    def _try(self, command: str) -> tuple[bool, str]:
        # No ids: Edax mishandles them.
        self.process.send(command)
        return self._answer()

    def _set(self, command: str, what: str) -> None:
        done, text = self._try(command)
        if not done:
            raise Unsupported(f"it refuses {what} ({quoted(text)})")

    def greet(self) -> None:
        if self.spec.depth:
            raise Unsupported("GTP cannot set a depth: put that on its command line, and give it clock=none")
        self._name = self._try("name")[1]
        names = (SETUP_BOARD, "set_game", "set_position", "time_settings", "time_left")
        self._knows = {name for name in names if self._try(f"known_command {name}") == (True, "true")}
        for name, value in self.spec.options.items():
            self._set(f"{name} {value}", f"the option {name}")

    def check(self, terms: Terms) -> None:
        start, game = terms.start, terms.start.game
        if isinstance(start, KropkiPosition):
            self._check_dots(start)
        elif not isinstance(game, Othello):
            raise Unsupported("GTP is for Othello and Kropki")
        elif game.anti or game.board.missing:
            raise Unsupported("GTP cannot ask for anti games or the octagon")
        elif game.board.number != 8 and "egaroucid" in self._name.lower():
            raise Unsupported("it accepts any board size, but plays only 8x8")
        elif SETUP_BOARD not in self._knows and str(start) != str(Othello(str(game.board.number)).start()):
            raise Unsupported("it has no GTP command to set up a position: give openings as moves, such as XOT")

    def _check_dots(self, start: KropkiPosition) -> None:
        rules = start.game.rules
        if "set_position" not in self._knows:
            raise Unsupported("it does not speak KataGoDots' dialect of GTP, which Kropki needs")
        if rules._replace(instant_win=0) != PRESETS["russian"]:
            raise Unsupported("KataGoDots' dialect has only the russian rules")
        if start.field.dead:
            raise Unsupported("KataGoDots' dialect cannot set up a position with captures")

    def new_game(self) -> None:
        start, game, clock = self.terms.start, self.terms.start.game, self.terms.clock
        komi = f"komi {plain(self.terms.komi or 0)}"
        if isinstance(start, KropkiPosition):
            paper = start.game.paper
            self._set(f"boardsize {paper.width}:{paper.height}", f"a {paper.width}x{paper.height} board")
            self._set("kata-set-rule suicide true", "the russian rules")
            self._set("kata-set-rule dotsCaptureEmptyBase false", "the russian rules")
            self._set(komi, "the komi")
            dots = (f"P{n + 1} {_point(start.game, p)}" for n in (0, 1) for p in indexes(start.field.dots[n]))
            self._set(" ".join(["set_position", *dots]), "the starting dots")
        else:
            assert isinstance(game, Othello)
            if "set_game" in self._knows:
                self._set("set_game Othello", "Othello")
            self._set(f"boardsize {game.board.width}", f"a {game.board.width}x{game.board.width} board")
            self._set("clear_board", "to clear the board")
            self._try(komi)
            if str(start) != str(Othello(str(game.board.number)).start()):
                self._set(f"{SETUP_BOARD} {' '.join(cells_of(start))}".replace("*", "X"), "the starting position")
        if clock and "time_settings" in self._knows:
            seconds = max(1, clock.main // 1000)
            self._try(f"time_settings 0 {seconds} 1" if clock.main_moves == 1 else f"time_settings {seconds} 0 0")

    def tell(self, before: Position, move: Move) -> None:
        if isinstance(before, KropkiPosition):
            point = read_choice(before.game.paper, move).point
            word: str | None = "ground" if point is None else _point(before.game, point)
        else:
            word = square_of(move)
        # A forced pass is never sent: gtp-rhino refuses it, and every engine infers it.
        if word:
            done, text = self._try(f"play {_colour(before)} {word}")
            if not done:
                raise Fault("protocol", f"refused the legal move {word} ({quoted(text)})")

    def think(self, request: Request) -> Thought:
        position, colour, clock = request.position, _colour(request.position), self.terms.clock
        if not getattr(position, "can_place", True):
            return Thought(PASS)
        if clock and "time_left" in self._knows:
            self._try(f"time_left {colour} {request.left // 1000} {int(clock.main_moves == 1)}")
        self.process.go(f"genmove {colour}")
        done, word = self._answer()
        if not done:
            raise Fault("protocol", f"refused to move ({quoted(word)})")
        if word.lower() == "resign":
            raise Resigned
        return Thought(_read_dot(position.game, word) if isinstance(position.game, Kropki) else read_move(word))


def _colour(position: Position) -> str:
    return f"P{position.to_move + 1}" if isinstance(position, KropkiPosition) else "bw"[position.to_move]


def _point(game: Kropki, point: int) -> str:
    x, y = game.paper.spaces[point]
    return f"{x}-{game.paper.height + 1 - y}"


def _read_dot(game: Kropki, word: str) -> Move:
    if word.lower() in ("ground", "pass"):
        return STOP
    if found := re.fullmatch(r"([0-9]{1,2})-([0-9]{1,2})", word):
        return Move.at(int(found[1]), game.paper.height + 1 - int(found[2]))
    raise Fault("illegal", f"answered {quoted(word)}, which is not a move")


DRIVER = GtpDriver
