"""All that the author of a game imports. The manual's "Add a game" walks through it."""

from plyhall._notation import PASS, Move, Space, parse_move
from plyhall._rules import Diagram, Family, Game, GameError, IllegalMove, Outcome, Piece, Position, Preset

__all__ = [
    "PASS",
    "Diagram",
    "Family",
    "Game",
    "GameError",
    "IllegalMove",
    "Move",
    "Outcome",
    "Piece",
    "Position",
    "Preset",
    "Space",
    "parse_move",
]
