"""The NBoard protocol, version 2, for Othello."""

import re
from time import monotonic

from plyhall._engines.builtin import Thought
from plyhall._engines.driver import Driver, Request, Terms
from plyhall._engines.drivers._othello import cells_of, read_move, square_of
from plyhall._engines.faults import Unsupported
from plyhall._games import Position
from plyhall._games.othello import Othello
from plyhall._notation import PASS, Move

# The protocol needs a depth even under a clock.
_DEPTH_UNDER_CLOCK = 24
_EVAL = re.compile(r"[+-]?[0-9]{1,3}(?:\.[0-9]*)?(?![0-9])")


class NBoardDriver(Driver):
    _name = ""
    _pings = 0

    def _send_and_wait(self, text: str) -> None:
        self._pings += 1
        self.process.send(f"{text}\nping {self._pings}")
        while (line := self.process.read()) != f"pong {self._pings}":
            if line.startswith("set myname "):
                self._name = line.removeprefix("set myname ").lower()

    def greet(self) -> None:
        options = (f"set {name} {value}" for name, value in self.spec.options.items())
        self._send_and_wait("\n".join(["nboard 2", f"set depth {self.spec.depth or _DEPTH_UNDER_CLOCK}", *options]))

    def check(self, terms: Terms) -> None:
        game = terms.start.game
        if not isinstance(game, Othello):
            raise Unsupported("NBoard is for Othello")
        # There is no way to ask, and no error reply.
        if (game.anti or game.board.number != 8) and not self._name.startswith("plyhall"):
            raise Unsupported("NBoard engines play only ordinary Othello on 8x8")

    def new_game(self) -> None:
        game = self.terms.start.game
        assert isinstance(game, Othello)
        size = game.board.number
        self._game = f"TY[{size}{'a' * game.anti}]BO[{size} {' '.join(cells_of(self.terms.start))}]"

    def tell(self, before: Position, move: Move) -> None:
        self._game += f"{'BW'[before.to_move]}[{(square_of(move) or 'pa').upper()}]"

    def think(self, request: Request) -> Thought:
        position = request.position
        thought = self._search(request) if getattr(position, "can_place", True) else Thought(PASS)
        self.tell(position, thought.move)
        return thought

    def _search(self, request: Request) -> Thought:
        process, clock = self.process, self.terms.clock
        # Time travels only in the record, so each move has a record whose clock is the time left.
        minutes, seconds = divmod(max(1, request.left // 1000) if clock else 86_400, 60)
        head = f"GM[Othello]PC[Plyhall]PB[b]PW[w]RE[?]TI[{minutes}:{seconds:02}]"
        self._send_and_wait(f"set game (;{head}{self._game};)")
        process.go("go")
        # Edax ignores the clock, but takes a ping as "move now".
        hurry = None
        if clock and "edax" in self._name:
            hurry = monotonic() + request.share_of(clock)
        while True:
            line = process.read() if hurry is None else process.read_within(hurry - monotonic())
            if line is None:
                process.send("ping 0")
                hurry = None
            elif line.startswith("==="):
                word, figure, *_ = [*re.split(r"/|\s+", line[3:].strip()), ""]
                score = _EVAL.match(figure)
                return Thought(read_move(word), float(score[0]) if score else None)


DRIVER = NBoardDriver
