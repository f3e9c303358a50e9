"""Othello in the XBoard protocol, as Edax has it. The first mover is called White there, and has `P`."""

import math
import re

from plyhall._engines.dialects import NULL_MOVE, PLENTY_OF_TIME, XBoardDialect
from plyhall._engines.faults import Unsupported
from plyhall._engines.session import Request, Terms
from plyhall._games.othello.game import Othello
from plyhall._games.othello.protocols.squares import forced_pass, square_of
from plyhall._notation import PASS, Move
from plyhall._rules import Position


class ReversiDialect(XBoardDialect):
    variant = "reversi"

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        game = terms.start.game
        assert isinstance(game, Othello)
        if game.anti or game.board.number != 8:
            raise Unsupported("XBoard engines play only ordinary Othello on 8x8")

    def set_up(self, has_setboard: bool) -> list[str]:
        start = self.terms.start
        discs = {piece.space: "Pp"[piece.seat] for piece in start.diagram().pieces}
        rows = "/".join("".join(discs.get((x, y), " ") for x in range(1, 9)) for y in range(8, 0, -1))
        fen = f"{re.sub(' +', lambda gap: str(len(gap[0])), rows)} {'wb'[start.to_move]} - - 0 1"
        if has_setboard:
            return [f"setboard {fen}"]
        if fen != "8/8/8/3Pp3/3pP3/8/8/8 w - - 0 1":
            raise Unsupported("it has no setboard, so it can start only from the usual position")
        return []

    def time_control(self) -> list[str]:
        # Never `level`: with an increment, Edax divides by zero.
        return [] if self.terms.clock else [PLENTY_OF_TIME]

    def clocks(self, request: Request) -> list[str]:
        # Under `force`, Edax may give `time` to the wrong side. So it is told how long to take.
        seconds = self.hurry_after(request)
        return [] if seconds is None else [f"st {seconds:.3f}"]

    def hurry_after(self, request: Request) -> float | None:
        # Edax takes a tenth of a second however little it is given.
        return max(0.001, request.time_on(self.terms.clock, math.inf)) if self.terms.clock else None

    def unasked(self, position: Position) -> Move | None:
        return forced_pass(position)

    def write(self, position: Position, move: Move) -> str:
        return f"P@{square}" if (square := square_of(move)) else NULL_MOVE

    def read(self, position: Position, word: str) -> Move | None:
        if found := re.fullmatch(r"(?:p@)?([a-h])([1-8])", word.lower()):
            return Move.at(ord(found[1]) - ord("a") + 1, int(found[2]))
        return PASS if word == NULL_MOVE else None
