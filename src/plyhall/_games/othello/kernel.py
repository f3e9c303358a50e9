"""The native kernel's side of the rules. Everything here has a slower twin in Python, which decides games."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from plyhall import _native
from plyhall._games.othello.board import Board
from plyhall._notation import PASS, Move

if TYPE_CHECKING:
    from plyhall._games.othello.position import OthelloPosition

SET_BYTES = 32
PASS_CODE = 255
_UNKNOWN_CODE = 254


@cache
def find() -> Any:
    """The build that suits this processor, or None. PLYHALL_PORTABLE=1 asks for the one without AVX2."""
    portable = _native.find("othello")
    if portable and portable.twin_can_run() and os.environ.get("PLYHALL_PORTABLE") != "1":
        return _native.find("othello_avx2") or portable
    return portable


def require() -> Any:
    """`find`, but raises KernelMissing."""
    return find() or _native.require("othello")


def discs_of(position: OthelloPosition) -> tuple[bytes, bytes]:
    return position.own.to_bytes(SET_BYTES, "little"), position.other.to_bytes(SET_BYTES, "little")


@cache
def _codes(board: Board) -> dict[object, int]:
    codes: dict[object, int] = {move.parts[0].steps: index for index, move in board.moves.items()}
    return codes | {PASS.parts[0].steps: PASS_CODE}


def cells_of(board: Board, moves: Sequence[Move]) -> bytes:
    code = _codes(board).get
    return bytes(
        [code(move.parts[0].steps, _UNKNOWN_CODE) if len(move.parts) == 1 else _UNKNOWN_CODE for move in moves]
    )
