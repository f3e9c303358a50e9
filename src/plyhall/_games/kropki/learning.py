"""Kropki's actions, and its batches in the kernel. Every action encloses all that it can."""

from collections.abc import Sequence

from plyhall import _native
from plyhall._games.kropki.game import Kropki
from plyhall._games.kropki.kernel import native_board
from plyhall._games.kropki.moves import STOP, read_choice
from plyhall._games.kropki.position import KropkiPosition
from plyhall._notation import PASS, Move
from plyhall._rules import Game, Position
from plyhall._rules.learning import Array, Games, Learning


class KropkiLearning(Learning):
    actions_tell_all = False

    def actions(self, game: Game) -> Sequence[Move]:
        assert isinstance(game, Kropki)
        return [*game.paper.moves.values(), STOP, PASS]

    def planes(self, game: Game) -> int:
        return 9

    def move_for(self, position: Position, move: Move) -> Move:
        assert isinstance(position, KropkiPosition)
        return position.enclosing(read_choice(position.field.paper, move))

    def plain(self, move: Move) -> Move:
        dots = [part.steps[0].space for part in move.parts if len(part.steps) == 1]
        return Move.through(*dots) if dots else STOP if move.says("Stop") else PASS

    def games(self, start: Position, size: int) -> Games:
        assert isinstance(start, KropkiPosition)
        games: Games = _native.require("kropki").batch(native_board(start), size)
        return games

    def place(self, games: Games, which: Array, position: Position) -> None:
        assert isinstance(position, KropkiPosition)
        margin = float(position.outcome.margin or 0) if position.outcome else None
        games.place(which, native_board(position), position.passes, margin)
