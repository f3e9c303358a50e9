"""A game as the explorer keeps it: for each position a short key, the move made there, and a line break.

Trails are stored, so their form must not change.
"""

import re
from functools import lru_cache
from hashlib import blake2b

from plyhall._notation import Move, Part
from plyhall._records.model import Record
from plyhall._rules import Game, Position
from plyhall._study.part import Steps, studying

KEY_BYTES = 8
_STEP = re.compile(rb"(.{8})([^\n]*)\n", re.DOTALL)


@lru_cache(maxsize=64)
def _rules(game: Game) -> bytes:
    return f"{game.rules_key}\n{game.definition}\n".encode()


def key_of(position: Position) -> bytes:
    """Positions share it if their rules are the same and a symmetry takes one to the other."""
    form = studying(position.game).form(position)
    return blake2b(_rules(position.game) + form.key, digest_size=KEY_BYTES).digest()


def bare(move: Move) -> Move:
    """Without its remarks, such as a bid or an evaluation. Only a stop is more than a remark."""
    return Move(tuple(Part(part.steps, ("Stop",) * part.says("Stop")) for part in move.parts))


def plain_steps(record: Record) -> Steps:
    part, steps = studying(record.game), Steps([], [])
    for position, played in zip(record.positions(), [*record.moves, None], strict=True):
        form = part.form(position)
        # A move out of turn, as old records have, is not one that could be played there.
        is_choice = played and played.seat == position.to_move and not position.outcome
        move = form.symmetries[0].move(bare(position.canonical(played.move))) if played and is_choice else ""
        steps.keys.append(form.key)
        steps.moves.append(str(move).encode())
    return steps


def trail_of(record: Record) -> bytes:
    """Of a legal game."""
    keys, moves = studying(record.game).steps(record) or plain_steps(record)
    rules = _rules(record.game)
    return b"".join(
        [
            blake2b(rules + key, digest_size=KEY_BYTES).digest() + move + b"\n"
            for key, move in zip(keys, moves, strict=True)
        ]
    )


def moves_by_key(trail: bytes) -> dict[bytes, bytes]:
    """A position that came again counts once, with the move that was made the first time."""
    return dict(reversed(_STEP.findall(trail)))


def ply_of(trail: bytes, key: bytes) -> int:
    """After how many moves the game first reached a position."""
    return len(_STEP.findall(trail, 0, trail.index(key)))
