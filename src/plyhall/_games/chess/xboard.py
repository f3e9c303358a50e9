"""Chess and its variants in the XBoard protocol."""

import math
import re

from plyhall._engines.dialects import NULL_MOVE, PLENTY_OF_TIME, XBoardDialect
from plyhall._engines.faults import Unsupported
from plyhall._engines.session import Request, Terms
from plyhall._games.chess.game import Chess
from plyhall._games.chess.judge import square_name
from plyhall._games.chess.position import ChessPosition
from plyhall._games.chess.spelling import is_castling
from plyhall._notation import Move
from plyhall._rules import Position


def is_shuffled(game: Chess) -> bool:
    return game.base in ("fischerandom", "caparandom") or "chess960" in game.options


class ChessDialect(XBoardDialect):
    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        assert isinstance(terms.start, ChessPosition)
        self.start, self.game = terms.start, terms.start.game
        self.variant = "normal" if self.game.variant == "chess" else self.game.variant
        self.aliases = (self.game.variant,)
        self._is_shuffled = is_shuffled(self.game)

    def _renumber(self, text: str, by: int) -> str:
        """On a board of exactly ten ranks, XBoard counts them from 0."""
        if self.game.size[1] != 10:
            return text
        return re.sub(r"(?<=[a-l])[0-9]{1,2}", lambda rank: str(int(rank[0]) + by), text)

    def set_up(self, has_setboard: bool) -> list[str]:
        if self.start == self.game.start() and not (self._is_shuffled and has_setboard):
            return []
        placement, _, rest = self.start.fen.replace("[]", "[-]").partition(" ")
        if self.game.base == "xiangqi":
            placement = placement.translate(str.maketrans("NBnb", "HEhe"))
        if has_setboard:
            fields = rest.split()
            fields[2] = self._renumber(fields[2], -1)
            return [f"setboard {placement} {' '.join(fields)}"]
        return self._edit()

    def read_position(self, fields: list[str]) -> Position:
        """A `setboard`'s FEN. Raises GameError."""
        placement, *rest = fields or [""]
        if self.game.base == "xiangqi":
            placement = placement.translate(str.maketrans("HEhe", "NBnb"))
        rest[2:3] = (self._renumber(square, 1) for square in rest[2:3])
        return self.game.position(" ".join([placement.replace("[-]", "[]"), *rest]))

    def _edit(self) -> list[str]:
        """`edit` gives only the pieces. The engine takes those on their first squares never to have moved."""
        start, usual = self.start, self.game.start()
        board, home = start.board, usual.board
        rights = ""
        for right in usual.fen.split()[2].strip("-"):
            king, rook = ("K", "R") if right.isupper() else ("k", "r")
            rooks = sorted(at for at, piece in home.items() if piece == rook)
            needed = [at for at, piece in home.items() if piece == king] + (rooks[-1:] if right == king else rooks[:1])
            rights += right * all(board.get(at) == home[at] for at in needed)
        if start.fen.split()[2:4] != [rights or "-", "-"] or any(start.hands) or not "".join(board.values()).isalpha():
            raise Unsupported(
                "it has no setboard, and edit cannot give this start's castling rights, en passant or special pieces"
            )
        letters = str.maketrans("NB", "HE") if self.game.base == "xiangqi" else {}
        white, black = (
            [p.upper().translate(letters) + self._renumber(square_name(at), -1) for at, p in board.items() if side(p)]
            for side in (str.isupper, str.islower)
        )
        # `edit` keeps the side to move, so any move gives it to Black.
        wait = [f"usermove {self.write(usual, usual.legal_moves()[0])}"] * (start.to_move != usual.to_move)
        return [*wait, "edit", "#", *white, "c", *black, "."]

    def time_control(self) -> list[str]:
        clock = self.terms.clock
        if clock is None:
            return [PLENTY_OF_TIME]
        if clock.main_moves == 1:
            # Some engines read only whole seconds here; `time` then gives the exact figure.
            return [f"st {math.ceil(clock.main / 1000)}"]
        minutes, seconds = divmod(math.ceil(clock.main / 1000), 60)
        increment = 0 if clock.bronstein else clock.increment / clock.increment_moves / 1000
        return [f"level {clock.main_moves} {minutes}:{seconds:02} {increment:g}"]

    def clocks(self, request: Request) -> list[str]:
        if self.terms.clock is None:
            return ["time 360000", "otim 360000"]
        # Engines keep centiseconds in 32 bits, and multiply them.
        left, other = (min(max(1, each // 10), 8_640_000) for each in (request.left, request.opponent_left))
        return [f"time {left}", f"otim {other}"]

    def write(self, position: Position, move: Move) -> str:
        assert isinstance(position, ChessPosition)
        parts = position.canonical(move).parts
        if len(parts) == 1 and not parts[0].steps:
            return NULL_MOVE
        if self._is_shuffled and is_castling(str(Move(tuple(part._replace(messages=()) for part in parts)))):
            return "O-O" if parts[1].steps[0].space > parts[0].steps[0].space else "O-O-O"
        return self._renumber(position.uci(move), -1)

    def read(self, position: Position, word: str) -> Move | None:
        assert isinstance(position, ChessPosition)
        # A shogi engine may mark with = a move that does not promote.
        text = self._renumber(word.removesuffix("="), 1)
        meant = position.meanings(text)
        # As in XBoard, a pawn that is given no piece becomes a queen.
        meant = position.meanings(text + "q") if len(meant) > 1 else meant
        return meant[0] if len(meant) == 1 else None
