"""Plyhall's own protocol on standard streams. The engine is shown the whole match, and so plays every kind of game."""

from contextlib import suppress

from plyhall._engines.driver import Driver
from plyhall._engines.faults import Fault, Resigned
from plyhall._engines.session import Request, Terms, Thought
from plyhall._errors import quoted
from plyhall._notation import Move, NotationError, parse_move
from plyhall._protocol import HELLO, MAX_LINE, format_line
from plyhall._rules import Outcome, Position


class LineDriver(Driver):
    tidy = True

    awaited = ["", ""]  # noqa: RUF012
    """The board and ply of the turn that was last relayed."""
    _unsent = ""

    def greet(self) -> None:
        self._answered: dict[tuple[str, ...], Move] = {}  # in this match, by board and ply
        fields = {"depth": self.spec.depth, "nodes": self.spec.nodes, **self.spec.options}
        # An engine need not answer, so it counts as started once it has come back for more.
        for line in (HELLO, format_line("welcome", self.spec.name, **fields)):
            self.process.send(line)
            self.process.wait_until_read()

    def relay(self, lines: str) -> None:
        """Lines with their endings, which go out when the engine is next to act."""
        self._unsent += lines

    def _take(self) -> str:
        text, self._unsent = self._unsent, ""
        return text[:-1]

    def check(self, terms: Terms) -> None:
        pass

    def new_game(self) -> None:
        pass

    def tell(self, before: Position, move: Move) -> None:
        pass

    def think(self, request: Request) -> Thought:
        process = self.process
        process.go(self._take())
        while True:
            line = process.read()
            verb, *words = line.split(None, 3)
            verb = verb.lower()
            if verb == "move":
                turn, move = tuple(words[:2]), None
                if len(words) == 3 and len(line) < MAX_LINE - 1000:
                    with suppress(NotationError):
                        move = parse_move(words[2])
                if move and turn == tuple(self.awaited):
                    self._answered[turn] = move
                    return Thought(move)
                if (move and self._answered.get(turn) == move) or (words and self._is_stale(words[0])):
                    continue
                raise Fault("illegal", f"answered {quoted(line)}, which is not a move for {' '.join(self.awaited)}")
            if verb == "resign" and not (words and self._is_stale(words[0])):
                raise Resigned
            if verb in ("ping", "option"):
                process.send(" ".join(["pong", *words]) if verb == "ping" else "ok option")

    def _is_stale(self, board: str) -> bool:
        match = board.partition(".")[0]
        return match.isdigit() and match != self.awaited[0].partition(".")[0]

    def end_game(self, outcome: Outcome) -> None:
        self._answered.clear()
        if self._unsent:
            self.process.send(self._take())
