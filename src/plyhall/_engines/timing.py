"""How long to think on a move."""

from plyhall._referee import Clock
from plyhall._rules import Position

_USUAL_MOVES_TO_GO = 40
_SPARE_MOVES = 3  # passes and extra turns give one side more than half of the moves
_LONGEST_THOUGHT = 5.0  # seconds
_DELIVERY = 0.005  # seconds that a move takes to reach the referee


def thinking_time(
    left: int, limit: float = _LONGEST_THOUGHT, *, increment: int = 0, moves_to_go: int | None = None
) -> float:
    """Seconds to spend on a move, when `left` ms must last for `moves_to_go` moves that each earn `increment` ms."""
    moves = max(moves_to_go or _USUAL_MOVES_TO_GO, 1)
    share = (left + increment * (moves - 1)) / moves
    # The rest is for a busy machine; an increment arrives only after the move.
    return max(0.0, min(limit, min(0.85 * share, 0.6 * left) / 1000 - _DELIVERY))


def time_for_move(position: Position, clock: Clock, left: int, made: int, limit: float = _LONGEST_THOUGHT) -> float:
    """`thinking_time` for a player who has made `made` moves on `clock`."""
    free = position.free_spaces
    moves = _USUAL_MOVES_TO_GO if free is None else free // 2 + _SPARE_MOVES
    if made < clock.main_moves and clock.extension:
        moves = min(moves, clock.main_moves - made)
    elif clock.main_moves and clock.extension_moves and not clock.overrun_is_free:
        moves = min(moves, clock.extension_moves - (made - clock.main_moves) % clock.extension_moves)
    increment = clock.increment if clock.increment_moves == 1 else 0
    return thinking_time(left, limit, increment=increment, moves_to_go=moves)
