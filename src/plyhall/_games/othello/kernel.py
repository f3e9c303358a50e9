"""The native kernel's side of the rules. Everything here has a slower twin in Python, which decides games."""

from __future__ import annotations

import os
from functools import cache
from typing import TYPE_CHECKING, Any

from plyhall import _native

if TYPE_CHECKING:
    from plyhall._games.othello.position import OthelloPosition

SET_BYTES = 32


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
