"""Objections on a board without rules, where the players are each other's referee."""

from typing import NamedTuple

from plyhall._notation import Move
from plyhall._referee.board import Board
from plyhall._rules import IllegalMove, Position

DISPUTED = "Disputed"
_MOST_AT_ONE_PLY = 3


class Objection(NamedTuple):
    ply: int
    player: int  # who objects
    mover: int
    move: Move
    why: tuple[str, ...]  # the objector's messages
    position: Position  # that the move had led to


class Objections(list[Objection]):
    def at(self, ply: int) -> list[Objection]:
        return [each for each in self if each.ply == ply]

    def check(self, board: Board, player: int, objection: Move) -> None:
        """An objection is `'Illegal-…'` alone, or the last move with that message."""
        last, earlier = board.plies[-1] if board.plies else None, self.at(len(board.plies) - 1)
        if last is None or last.player == player or last.move.says("Out"):
            raise IllegalMove("Objection", "there is no move of another player to object to")
        if objection.parts and objection.spaces != last.move.spaces:
            raise IllegalMove("Move", "a move that is marked as illegal is not made")
        if len(earlier) >= _MOST_AT_ONE_PLY or any(each.position == board.position for each in earlier):
            raise IllegalMove("Objection", "that move stands: play on, or propose to undo it or to abort")

    def marked(self, move: Move, ply: int, after: Position) -> Move:
        """A move that was objected to, and is made again, says that its player disputes the objection."""
        is_disputed = any(each.position == after for each in self.at(ply))
        return move.with_messages(DISPUTED) if is_disputed and not move.says(DISPUTED) else move
