"""What a game must be, and how one is found by its name. Nothing here knows any game."""

from plyhall._rules.diagram import Diagram, Outline, Piece
from plyhall._rules.family import Family, Field, Preset
from plyhall._rules.interface import Game, GameError, GameFault, IllegalMove, Outcome, Position
from plyhall._rules.registry import (
    definition_from_word,
    definition_to_word,
    families,
    family_of,
    parse_game,
    parse_pool,
)
from plyhall._rules.symmetry import CanonicalForm, Symmetry

__all__ = [
    "CanonicalForm",
    "Diagram",
    "Family",
    "Field",
    "Game",
    "GameError",
    "GameFault",
    "IllegalMove",
    "Outcome",
    "Outline",
    "Piece",
    "Position",
    "Preset",
    "Symmetry",
    "definition_from_word",
    "definition_to_word",
    "families",
    "family_of",
    "parse_game",
    "parse_pool",
]
