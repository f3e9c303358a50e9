"""Positions as JSON, for clients that draw what they are sent and hold no rules."""

import json
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from typing import Any

from plyhall._notation import format_space
from plyhall._numbers import plain
from plyhall._rules import Outcome, Position
from plyhall._rules.diagram import Diagram

Picture = dict[str, Any]

_KEYED = ("pieces", "owned", "outlines")
_CHUNK = 60_000

_name = lru_cache(maxsize=8192)(format_space)


def picture_of(position: Position) -> Picture:
    return _picture(position, position.diagram())


def _picture(position: Position, diagram: Diagram) -> Picture:
    pieces: dict[str, list[tuple[int, str, int]]] = {}
    for piece in diagram.pieces:
        pieces.setdefault(_name(piece.space), []).append((piece.seat, piece.kind, int(piece.dead)))
    return {
        "axes": [(axis[0], axis[-1]) for axis in diagram.axes],
        "grid": diagram.grid,
        "up": diagram.rows_count_up,
        "colours": [diagram.colour(seat) for seat in range(len(position.game.seats))],
        "figures": dict(diagram.figures),
        "counted": diagram.shows_scores,
        "missing": sorted(map(_name, diagram.missing)),
        "pieces": pieces,
        "owned": {_name(space): seat for space, seat in diagram.owned},
        "outlines": {":".join(map(_name, outline.spaces)): outline.seat for outline in diagram.outlines},
        "river": diagram.river,
        "lines": [list(map(_name, line)) for line in diagram.lines],
        "checked": list(map(_name, diagram.checked)),
        "checks": diagram.checks,
        "hands": diagram.hands,
        "scores": position.scores,
        "turn": position.to_move,
    }


def change(before: Picture, after: Picture) -> Picture:
    """What differs. In `pieces`, `owned` and `outlines` that goes by key, and None is a key that has gone."""
    differences = {part: value for part, value in after.items() if value != before[part]}
    for part in differences.keys() & _KEYED:
        old, new = before[part], after[part]
        differences[part] = dict.fromkeys(old.keys() - new.keys()) | {k: v for k, v in new.items() if old.get(k) != v}
    return differences


class Still:
    """A position, ready to be compared with the next one of its game. Only what differs is put into words."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self._diagram = diagram = position.diagram()
        self._sets: tuple[set[Any], ...] = set(diagram.pieces), set(diagram.owned), set(diagram.outlines)
        self._has_stacks = len(set(map(itemgetter(0), diagram.pieces))) < len(diagram.pieces)

    def _less(self, other: "Still") -> Picture:
        pieces, owned, outlines = (tuple(own - theirs) for own, theirs in zip(self._sets, other._sets, strict=True))
        if self._has_stacks or other._has_stacks:
            pieces = self._diagram.pieces
        return _picture(self.position, replace(self._diagram, pieces=pieces, owned=owned, outlines=outlines))

    def change_from(self, before: "Still") -> Picture:
        return change(before._less(self), self._less(before))


def outcome_json(outcome: Outcome | None) -> dict[str, Any] | None:
    if outcome is None:
        return None
    margin = None if outcome.margin is None else plain(outcome.margin)
    return {"winner": outcome.winner, "margin": margin, "reason": outcome.reason}


def as_json(value: object) -> str:
    """ASCII and one word, so that it can be cut anywhere."""
    return json.dumps(value, separators=(",", ":")).replace(" ", "\\u0020")


@lru_cache(maxsize=32)  # a move's whole audience gets the same one
def picture_json(position: Position) -> str:
    return as_json(picture_of(position))


def json_lines(head: str, text: str) -> str:
    """`HEAD LEFT PART` lines that keep within the limit. LEFT counts the parts that are still to come."""
    parts = [text[start : start + _CHUNK] for start in range(0, len(text), _CHUNK)]
    return "\n".join(f"{head} {len(parts) - number} {part}" for number, part in enumerate(parts, 1))
