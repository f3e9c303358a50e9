"""The way to the native board, whose every move is `enclosing(Choice(point))`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from plyhall import _native
from plyhall._games.kropki.text import write_field

if TYPE_CHECKING:
    from plyhall._games.kropki.position import KropkiPosition


def native_board(position: KropkiPosition) -> Any:
    """It knows nothing of passes and stops already made. Raises KernelMissing."""
    game, field = position.game, position.field
    chains = [] if game.rules.holes else [base.chain for base in field.bases]
    rows = write_field(field._replace(bases=()))[0]
    return _native.require("kropki").read_board(rows, position.to_move, game.rules, float(game.komi), chains)
