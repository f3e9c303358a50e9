"""What the engine makes of each move of a position."""

from typing import Any

from plyhall._engines.analysis import check_analysable
from plyhall._engines.builtin import STRONG, BuiltinSession, Player
from plyhall._engines.session import Request, Terms
from plyhall._study.lines import Address, read_line


def values_of(address: Address, seconds: float) -> dict[str, Any]:
    """The best first. Scores are for the side to move."""
    position = read_line(address).positions[-1]
    check_analysable(position.game)
    if position.outcome:
        return {"values": [], "depth": None, "exact": True}
    session = BuiltinSession(Player(STRONG, seconds=seconds, seed="values"), Terms(position))
    best = session.think(Request(position, every_move=True, lines=True))
    thoughts = [each for each in (best, *best.others) if each.score is not None]
    values = [
        {
            "move": str(each.move),
            "score": round(each.score or 0, 2) + 0.0,
            "exact": each.exact,
            "line": list(map(str, each.line or [each.move])),
        }
        for each in thoughts
    ]
    return {"values": values, "depth": best.depth, "exact": all(each.exact for each in thoughts)}
