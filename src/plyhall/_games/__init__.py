"""The rules. Each game is a folder here, or a package with a `plyhall.games` entry point."""

from plyhall._games.diagram import Diagram, Outline, Piece
from plyhall._games.interface import Game, GameError, IllegalMove, Outcome, Position
from plyhall._games.registry import definition_from_word, definition_to_word, parse_game

__all__ = [
    "Diagram",
    "Game",
    "GameError",
    "IllegalMove",
    "Outcome",
    "Outline",
    "Piece",
    "Position",
    "definition_from_word",
    "definition_to_word",
    "parse_game",
]
