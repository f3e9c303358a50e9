"""An Othello position. A pass is a move, legal only when no placement is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from plyhall._games.othello import kernel
from plyhall._games.othello.ggs_moves import parse_ggs_move
from plyhall._notation import PASS, Move
from plyhall._rules.diagram import Diagram, Piece
from plyhall._rules.grid import bits_of, indexes
from plyhall._rules.interface import IllegalMove, Outcome, Position
from plyhall._rules.symmetry import CanonicalForm, Symmetry, images_of, least_of, symmetries_of

if TYPE_CHECKING:
    from plyhall._games.othello.game import Othello


class OthelloPosition(Position):
    __slots__ = ("can_place", "game", "other", "own", "to_move")

    game: Othello

    def __init__(self, game: Othello, own: int, other: int, to_move: int) -> None:
        """`own` holds the discs of the side to move."""
        self.game = game
        self.own = own
        self.other = other
        self.to_move = to_move
        self.can_place = game.board.can_place(own, other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, OthelloPosition):
            return False
        return (self.own, self.other, self.to_move, self.game) == (other.own, other.other, other.to_move, other.game)

    def __hash__(self) -> int:
        return hash((self.own, self.other))

    @property
    def discs(self) -> tuple[int, int]:
        """Black's and White's."""
        return (self.other, self.own) if self.to_move else (self.own, self.other)

    @property
    def scores(self) -> tuple[int, ...]:
        black, white = self.discs
        return black.bit_count(), white.bit_count()

    @property
    def outcome(self) -> Outcome | None:
        if self.can_place or (board := self.game.board).can_place(self.other, self.own):
            return None
        black, white = self.scores
        # The empty cells go to the side with more discs, which in an anti game is the loser.
        lead = 0 if black == white else board.cells - 2 * white if black > white else 2 * black - board.cells
        return Outcome.by_margin(-lead if self.game.anti else lead)

    @property
    def free_spaces(self) -> int:
        return self.game.board.cells - (self.own | self.other).bit_count()

    def legal_moves(self) -> list[Move]:
        if not self.can_place:
            return [] if self.outcome else [PASS]
        board = self.game.board
        return [board.moves[index] for index in indexes(board.placements(self.own, self.other))]

    def play(self, move: Move | str) -> Position:
        # A lone cell in a game that goes on needs none of the general checks.
        if self.can_place and (index := self.game.board.by_name.get(str(move))) is not None:
            return self.place(index)
        return super().play(move)

    def after(self, move: Move) -> OthelloPosition:
        steps = move.parts[0].steps if len(move.parts) == 1 else None
        if steps is None or len(steps) > 1 or (steps and steps[0].pieces):
            raise IllegalMove("Move", "an Othello move is one cell, or () to pass")
        if steps:
            return self.place(self.game.board.locate(steps[0].space))
        if self.can_place:
            raise IllegalMove("Pass", "passing is allowed only when no disc can be placed")
        return OthelloPosition(self.game, self.other, self.own, 1 - self.to_move)

    def place(self, index: int) -> OthelloPosition:
        board, own, other = self.game.board, self.own, self.other
        disc = 1 << index
        if disc & (own | other):
            raise IllegalMove("Occupied", "{index} is taken", index=board.name(index))
        flips = board.flips(own, other, index)
        if not flips:
            raise IllegalMove("NoFlip", "a disc on {index} would flip nothing", index=board.name(index))
        return OthelloPosition(self.game, other ^ flips, own | flips | disc, 1 - self.to_move)

    def replay(self, move: Move, seat: int) -> Position:
        # Many formats leave out forced passes.
        if seat != self.to_move and self.legal_moves() == [PASS]:
            return self.play(PASS).play(move)
        return super().replay(move, seat)

    def replay_quickly(self, moves: Sequence[Move], seats: Sequence[int]) -> tuple[int, OthelloPosition]:
        return self.replay_cells(kernel.cells_of(self.game.board, moves), bytes(seats))

    def replay_cells(self, cells: bytes, seats: bytes = b"") -> tuple[int, OthelloPosition]:
        """Play a byte for each move: an index of `board.moves`, or PASS_CODE. Forced passes may be left out.

        `seats` has who made each move, if the record tells. Fewer than all are played at an illegal move, and none
        without the kernel: the caller goes on from there with `replay`, which alone rules a move illegal.
        """
        if not (native := kernel.find()):
            return 0, self
        board = self.game.board
        played, own, other, white = native.replay(
            board.number, *kernel.discs_of(self), bool(self.to_move), cells, seats
        )
        return played, OthelloPosition(
            self.game, int.from_bytes(own, "little"), int.from_bytes(other, "little"), int(white)
        )

    def typed(self, text: str) -> Move:
        text = text.strip()
        if text.lower() in ("pa", "ps", "--"):
            return PASS
        return parse_ggs_move(text) if "/" in text and "'" not in text else super().typed(text)

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        return symmetries_of(self.game.board.width, self.game.board.height)

    def image(self, symmetry: Symmetry) -> OthelloPosition:
        board = self.game.board
        own, other = (
            bits_of(board.index[symmetry.space(board.spaces[index])] for index in indexes(discs))
            for discs in (self.own, self.other)
        )
        return OthelloPosition(self.game, own, other, self.to_move)

    def canonical_form(self) -> CanonicalForm:
        """Two bits for each cell, and then the side to move."""
        side, (black, white) = self.game.board.width, self.discs
        # Read as hexadecimal, each bit becomes a digit of its own.
        digits = f"{int(f'{black:b}', 16) + 2 * int(f'{white:b}', 16):0{side * (side + 1)}x}"[::-1]
        rows = [digits[at : at + side] for at in range(0, len(digits), side + 1)]
        least, symmetries = least_of(images_of(rows), self.symmetries)
        return CanonicalForm((int(least, 4) << 8 | self.to_move).to_bytes(side * side // 4 + 1), symmetries)

    def estimate(self) -> float:
        board = self.game.board
        black, white = self.discs
        risky = board.around(board.corners & ~(black | white))

        def worth(own: int, other: int) -> float:
            ground = 6 * (own & board.corners).bit_count() - 1.5 * (own & risky).bit_count()
            if self.game.anti:
                ground = -ground - 0.2 * own.bit_count()
            return ground + 0.7 * board.placements(own, other).bit_count()

        return worth(black, white) - worth(white, black)

    def playouts(self, count: int, seed: int) -> list[float]:
        native = kernel.require()
        negate = self.game.anti != bool(self.to_move)
        margins: list[float] = native.playouts(self.game.board.number, *kernel.discs_of(self), count, seed, negate)
        return margins

    def perft(self, depth: int, threads: int) -> int:
        native = kernel.require()
        return int(native.perft(self.game.board.number, *kernel.discs_of(self), depth, threads))

    def diagram(self) -> Diagram:
        board = self.game.board
        pieces = (Piece(board.spaces[i], seat) for seat, discs in enumerate(self.discs) for i in indexes(discs))
        return Diagram(board.axes, "cells", tuple(pieces), board.missing, shows_scores=True)

    def __str__(self) -> str:
        return self.game.board.write("-", zip(self.discs, "*O", strict=True)) + ":" + "*O"[self.to_move]
