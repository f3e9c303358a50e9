"""Kropki (Dots) under every combination of the ten rule tags."""

from plyhall._games.kropki.game import Kropki
from plyhall._games.kropki.moves import STOP, Choice, read_choice, write_choice
from plyhall._games.kropki.position import KropkiPosition
from plyhall._games.kropki.rules import PRESETS, Rules, parse_rules

__all__ = [
    "PRESETS",
    "STOP",
    "Choice",
    "Kropki",
    "KropkiPosition",
    "Rules",
    "parse_rules",
    "read_choice",
    "write_choice",
]
