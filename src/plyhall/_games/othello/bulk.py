"""Replays whole Othello games in one call to the kernel, for large archives."""

from collections.abc import Sequence
from functools import cache

from plyhall._games.othello import kernel
from plyhall._games.othello.board import Board
from plyhall._games.othello.position import OthelloPosition
from plyhall._notation import PASS, Move

PASS_CODE = 255
_UNKNOWN_CODE = 254


def replay_cells(start: OthelloPosition, cells: bytes, seats: bytes = b"") -> tuple[int, OthelloPosition]:
    """Play a byte for each move: an index of `board.moves`, or PASS_CODE. Forced passes may be left out.

    `seats` has who made each move, if the record tells. Returns how many moves were played and the position after
    them. That is fewer than all at an illegal move, and none without the kernel: the caller goes on from there with
    `Position._replay`, which alone rules a move illegal.
    """
    if not (native := kernel.find()):
        return 0, start
    played, own, other, white = native.replay(
        start.game.board.number, *kernel.discs_of(start), bool(start.to_move), cells, seats
    )
    discs = int.from_bytes(own, "little"), int.from_bytes(other, "little")
    return played, OthelloPosition(start.game, *discs, int(white))


@cache
def _codes(board: Board) -> dict[object, int]:
    codes: dict[object, int] = {move.parts[0].steps: index for index, move in board.moves.items()}
    return codes | {PASS.parts[0].steps: PASS_CODE}


def replay(start: OthelloPosition, moves: Sequence[Move], seats: Sequence[int] = ()) -> tuple[int, OthelloPosition]:
    """`replay_cells` for moves of the notation."""
    code = _codes(start.game.board).get
    cells = [code(move.parts[0].steps, _UNKNOWN_CODE) if len(move.parts) == 1 else _UNKNOWN_CODE for move in moves]
    return replay_cells(start, bytes(cells), bytes(seats))
