"""Othello in every GGS game type."""

from plyhall._games.othello.game import Othello
from plyhall._games.othello.ggs_moves import format_ggs_move, parse_ggs_move
from plyhall._games.othello.position import OthelloPosition

__all__ = ["Othello", "OthelloPosition", "format_ggs_move", "parse_ggs_move"]
