"""Why a game of chess has ended, and the workshop's first draft of a variant."""

from collections.abc import Sequence

from plyhall._games.chess.definitions import last_variant
from plyhall._rules import Position
from plyhall._rules.commentary import Commentary, Designer
from plyhall._texts import marked

_ENDINGS = {
    "checkmate": marked("Checkmate."),
    "stalemate": marked("Stalemate."),
    "no move left": marked("The side to move has no move."),
    "repetition": marked("The position has been repeated."),
    "the move count": marked("There have been too many moves without progress."),
    "insufficient material": marked("Neither side has the pieces to win."),
    "the variant's own rule": marked("The variant's own goal has been reached."),
}


class ChessCommentary(Commentary):
    def ending(self, position: Position, names: Sequence[str]) -> str:
        return _ENDINGS.get(position.ending, "")


class ChessDesigner(Designer):
    example = """[camels:chess]
knight = -
customPiece1 = c:C
promotionPieceTypes = cbrq
startFen = rcbqkbcr/pppppppp/8/8/8/8/PPPPPPPP/RCBQKBCR w KQkq - 0 1
"""
    help = marked(
        "A section of Fairy-Stockfish's variants.ini. [camels:chess] starts from chess, and each line changes "
        "one thing. If there are several sections, the last one is played."
    )

    def options_of(self, definition: str) -> str:
        return last_variant(definition)
