"""The NBoard protocol, version 2, for Othello."""

import re
from time import monotonic

from plyhall._engines.driver import Driver
from plyhall._engines.faults import Unsupported
from plyhall._engines.session import Request, Terms, Thought
from plyhall._games.othello import Othello
from plyhall._games.othello.protocols.squares import cells_of, forced_pass, read_move, square_of
from plyhall._notation import PASS, Move
from plyhall._rules import Position

_FIRST_DEPTH, _MAX_DEPTH = 6, 60
# An engine's endgame search goes far beyond its depth, and so begins with a sudden cost.
_ENDGAME_REACH = 14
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
        if self.spec.nodes:
            raise Unsupported("NBoard cannot set a number of nodes: give it a depth or a clock")
        options = (f"set {name} {value}" for name, value in self.spec.options.items())
        self._depth = self._depth_sent = self.spec.depth or _FIRST_DEPTH
        self._send_and_wait("\n".join(["nboard 2", f"set depth {self._depth}", *options]))
        # NTest and Edax ignore the clock. Edax takes a ping as "move now"; for others the depth must follow the time.
        self.move_now = "ping 0" if "edax" in self._name else ""
        self._keeps_time = bool(self.move_now) or self._name.startswith("plyhall")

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
        self._depth = self.spec.depth or (_MAX_DEPTH if self._keeps_time else _FIRST_DEPTH)
        self._game = f"TY[{size}{'a' * game.anti}]BO[{size} {' '.join(cells_of(self.terms.start))}]"

    def tell(self, before: Position, move: Move) -> None:
        self._game += f"{'BW'[before.to_move]}[{(square_of(move) or 'pa').upper()}]"

    def think(self, request: Request) -> Thought:
        position = request.position
        thought = Thought(PASS) if forced_pass(position) else self._search(request)
        self.tell(position, thought.move)
        return thought

    def _search(self, request: Request) -> Thought:
        process, clock = self.process, self.terms.clock
        # Time travels only in the record, so each move has a record whose clock is the time left.
        minutes, seconds = divmod(max(1, request.left // 1000) if clock else 86_400, 60)
        head = f"GM[Othello]PC[Plyhall]PB[b]PW[w]RE[?]TI[{minutes}:{seconds:02}]"
        depth = f"set depth {self._depth}\n" if self._depth != self._depth_sent else ""
        self._depth_sent = self._depth
        self._send_and_wait(f"{depth}set game (;{head}{self._game};)")
        share = request.share_of(clock) if clock else None
        process.go("go")
        hurry = monotonic() + share if share is not None and self.move_now else None
        while True:
            line = process.read() if hurry is None else process.read_within(hurry - monotonic())
            if line is None:
                process.send(self.move_now)
                hurry = None
            elif line.startswith("==="):
                word, figure, *_ = [*re.split(r"/|\s+", line[3:].strip()), ""]
                score = _EVAL.match(figure)
                if share is not None and not (self._keeps_time or self.spec.depth):
                    self._fit_depth(process.spent / 1000, share, str(request.position).count("-"))
                return Thought(read_move(word), float(score[0]) if score else None)

    def _fit_depth(self, spent: float, share: float, empty: int) -> None:
        if spent > share:
            self._depth = max(1, self._depth - (2 if spent < 4 * share else 4))
        elif spent < share / 4 and empty > self._depth + _ENDGAME_REACH:
            self._depth = self._depth + 1
