"""What a family of games hands over for study."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from plyhall._records.model import Record
from plyhall._rules import CanonicalForm, Game, GameError, Piece, Position, family_of


class Steps(NamedTuple):
    """A game's positions, the start and the end included."""

    keys: list[bytes]  # canonical
    moves: list[bytes]  # the one made in each, as it lies on the board that the key stands for; the last is empty


class Studying:
    """As it stands, for a game that has only its rules."""

    archives = ""
    """Tells an empty explorer's reader where games are to be had."""
    kinds: Sequence[str] = ()
    """The pieces that the position editor offers. Without any, a position can only be given as text."""

    def form(self, position: Position) -> CanonicalForm:
        """What the explorer knows a position by."""
        return position.canonical_form()

    def steps(self, record: Record) -> Steps | None:
        """Of a legal game, where there is a quicker way than to ask each position for its `form`."""
        return None

    def opening(self, position: Position) -> str | None:
        """The name of the opening that ends in this position."""
        return None

    def arrange(self, game: Game, pieces: Sequence[Piece], to_move: int) -> Position:
        """The position that the editor shows. Raises PlyhallError."""
        raise GameError("a position of {game} can only be given as text", game=game)


@lru_cache(maxsize=256)
def studying(game: Game | str) -> Studying:
    return family_of(game).part(Studying)
