"""Chess for the explorer and the position editor."""

import re
from collections.abc import Sequence

from plyhall._rules import CanonicalForm, Game, Piece, Position
from plyhall._study.part import Studying

# Where a king and a rook must stand to castle.
_CASTLING = {"K": ((5, 1), (8, 1)), "Q": ((5, 1), (1, 1)), "k": ((5, 8), (8, 8)), "q": ((5, 8), (1, 8))}


class ChessStudying(Studying):
    kinds = ("K", "Q", "R", "B", "N", "P")

    def form(self, position: Position) -> CanonicalForm:
        """Without the counts of moves, which differ between transpositions."""
        return CanonicalForm(str(position).rsplit("_", 2)[0].encode(), position.symmetries)

    def arrange(self, game: Game, pieces: Sequence[Piece], to_move: int) -> Position:
        start = game.start()
        files, ranks = start.diagram().axes
        letters = dict.fromkeys(start.diagram().missing, "*")
        letters |= {piece.space: piece.kind.lower() if piece.seat else piece.kind for piece in pieces}
        rows = "/".join("".join(letters.get((x, y), ".") for x in files) for y in reversed(ranks))
        board, _, rights, *rest = str(start).split("_")
        castling = "".join(
            right
            for right, spaces in _CASTLING.items()
            if right in rights and "".join(letters.get(space, "") for space in spaces) == ("KR", "kr")[right.islower()]
        )
        board = re.sub(r"\.+", lambda gap: str(len(gap[0])), rows) + "[]" * ("[" in board)
        return game.position(" ".join([board, "wb"[to_move], castling or "-", *rest]))
