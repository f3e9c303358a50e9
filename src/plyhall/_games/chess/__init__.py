"""Chess and its variants, with pyffish deciding what is legal."""

from plyhall._games.chess.game import Chess
from plyhall._games.chess.position import ChessPosition

__all__ = ["Chess", "ChessPosition"]
