"""A game with variations as the pages send it: a flat list of steps, each after its parent."""

from collections.abc import Sequence
from typing import NamedTuple

from plyhall._errors import PlyhallError, quoted
from plyhall._notation import parse_move
from plyhall._records.model import MoveLine, Record, RecordedMove, check_depth
from plyhall._rules import Position

MAX_STEPS = 5000
MAX_COMMENT = 4000


class Node(NamedTuple):
    parent: int  # 0 is the start, and 1 the first in the list
    move: str
    seat: int
    comment: str = ""


def _checked(comment: str) -> str:
    if len(comment) > MAX_COMMENT:
        raise PlyhallError("a comment has at most {limit} characters", limit=MAX_COMMENT)
    return comment


def record_of(start: Position, comment: str, nodes: Sequence[Node]) -> Record:
    """Of a node's children, the first goes on with its line. Raises PlyhallError unless every move is legal."""
    if len(nodes) > MAX_STEPS:
        raise PlyhallError("a study has at most {limit} moves", limit=MAX_STEPS)
    children: list[list[int]] = [[] for _ in range(len(nodes) + 1)]
    positions, played = [start], {}
    for number, (parent, text, seat, said) in enumerate(nodes, 1):
        if not (0 <= parent < number and 0 <= seat < len(start.game.seats)):
            raise PlyhallError("the move {move} has no place in this game", move=quoted(text))
        played[number] = RecordedMove(seat, parse_move(text), comment=_checked(said))
        positions.append(positions[parent].replay(played[number].move, seat))
        children[parent].append(number)

    def line_from(choices: list[int], depth: int) -> MoveLine:
        check_depth(depth)
        line = []
        while choices:
            first, *others = choices
            line.append(played[first]._replace(variations=tuple(line_from([each], depth + 1) for each in others)))
            choices = children[first]
        return tuple(line)

    end = 0
    while children[end]:
        end = children[end][0]
    moves, players = list(line_from(children[0], 0)), ("",) * len(start.game.seats)
    return Record(start, moves, players, positions[end].outcome, comment=_checked(comment))
