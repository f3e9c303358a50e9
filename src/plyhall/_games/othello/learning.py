"""Othello's actions, and its batches in the kernel."""

from collections.abc import Sequence

from plyhall._games.othello import kernel
from plyhall._games.othello.game import Othello
from plyhall._games.othello.position import OthelloPosition
from plyhall._notation import PASS, Move
from plyhall._rules import Game, Position
from plyhall._rules.learning import Array, Games, Learning


class OthelloLearning(Learning):
    def actions(self, game: Game) -> Sequence[Move]:
        assert isinstance(game, Othello)
        columns, rows = game.board.axes
        return [*(Move.at(x, y) for y in rows for x in columns), PASS]

    def planes(self, game: Game) -> int:
        return 2

    def games(self, start: Position, size: int) -> Games:
        assert isinstance(start, OthelloPosition)
        games: Games = kernel.require().batch(start.game.board.number, start.game.anti, size)
        return games

    def place(self, games: Games, which: Array, position: Position) -> None:
        assert isinstance(position, OthelloPosition)
        games.place(which, *kernel.discs_of(position), bool(position.to_move))
