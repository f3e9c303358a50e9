"""Othello in GTP, as GRhino and those after it speak it."""

from collections.abc import Container, Iterator

from plyhall._engines.dialects import GtpDialect
from plyhall._engines.faults import Unsupported
from plyhall._engines.session import Terms
from plyhall._games.othello.game import Othello
from plyhall._games.othello.protocols.squares import cells_of, forced_pass, read_move, square_of
from plyhall._notation import Move
from plyhall._numbers import plain
from plyhall._rules import Position

SETUP_BOARD = "grhino-setup_board"


class OthelloDialect(GtpDialect):
    extensions = (SETUP_BOARD, "set_game")

    def __init__(self, terms: Terms, engine: str, knows: Container[str]) -> None:
        super().__init__(terms, engine, knows)
        game = terms.start.game
        assert isinstance(game, Othello)
        self._side = game.board.width
        self._is_usual = str(terms.start) == str(Othello(str(game.board.number)).start())
        if game.anti or game.board.missing:
            raise Unsupported("GTP cannot ask for anti games or the octagon")
        if game.board.number != 8 and "egaroucid" in engine.lower():
            raise Unsupported("it accepts any board size, but plays only 8x8")
        if SETUP_BOARD not in knows and not self._is_usual:
            raise Unsupported("it has no GTP command to set up a position: give openings as moves, such as XOT")

    def set_up(self) -> Iterator[tuple[str, str]]:
        if "set_game" in self.knows:
            yield "set_game Othello", "Othello"
        yield f"boardsize {self._side}", f"a {self._side}x{self._side} board"
        yield "clear_board", "to clear the board"
        yield f"komi {plain(self.terms.komi or 0)}", ""
        if not self._is_usual:
            yield f"{SETUP_BOARD} {' '.join(cells_of(self.terms.start))}".replace("*", "X"), "the starting position"

    def colour(self, seat: int) -> str:
        return "bw"[seat]

    def unasked(self, position: Position) -> Move | None:
        return forced_pass(position)

    def write(self, position: Position, move: Move) -> str | None:
        return square_of(move)  # gtp-rhino refuses a pass, and every engine infers it

    def read(self, position: Position, word: str) -> Move:
        return read_move(word)
