"""Kropki's moves in the notation: `C3`, `C3&C3:B2:C1:D2:C3`, `()`, `()'Stop'`."""

from functools import lru_cache
from typing import NamedTuple

from plyhall._games.kropki.paper import Chain, Paper
from plyhall._notation import PASS, Move, Part, Step
from plyhall._rules.interface import IllegalMove

STOP = PASS.with_messages("Stop")


class Choice(NamedTuple):
    """All that a player decides in one move. With nothing set, it is a pass."""

    point: int | None = None
    chains: tuple[Chain, ...] = ()
    stop: bool = False


def read_choice(paper: Paper, move: Move) -> Choice:
    if not move.parts or any(step.pieces for part in move.parts for step in part.steps):
        raise IllegalMove("Move", "a Kropki move is a point, with any chains after &")
    paths = [tuple(paper.locate(step.space) for step in part.steps) for part in move.parts]
    acts = [path for path in paths if len(path) < 2]
    if len(acts) > 1:
        raise IllegalMove("Move", "a move is one dot, one pass or one stop")
    chains = [path for path in paths if len(path) > 1]
    if any(chain[0] != chain[-1] for chain in chains):
        raise IllegalMove("Enclosure", "a chain must end on the dot that it starts from")
    stop = bool(move.messages) and move.says("Stop")
    if stop and acts != [()]:
        raise IllegalMove("Stop", "a stop is written ()'Stop', and places no dot")
    return Choice(acts[0][0] if acts and acts[0] else None, tuple(chain[:-1] for chain in chains), stop)


def write_choice(paper: Paper, choice: Choice) -> Move:
    if choice.point is not None:
        act = paper.moves[choice.point]
    elif choice.stop:
        act = STOP
    else:
        act = Move(()) if choice.chains else PASS
    return Move((*act.parts, *_written(paper, choice.chains))) if choice.chains else act


@lru_cache(maxsize=16)  # chains that wait go with every dot
def _written(paper: Paper, chains: tuple[Chain, ...]) -> tuple[Part, ...]:
    return tuple(Part(tuple(Step(paper.spaces[p]) for p in (*chain, chain[0]))) for chain in chains)
