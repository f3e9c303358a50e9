"""Stacks of pieces on spaces, and each player's queue of pieces still to be put down."""

from __future__ import annotations

from itertools import islice, product
from typing import TYPE_CHECKING

from plyhall._notation import PASS, Move, Part, Space, Step, format_space
from plyhall._rules.diagram import COLOURS, Diagram, Piece
from plyhall._rules.interface import IllegalMove, Outcome, Position

if TYPE_CHECKING:
    from plyhall._games.free.game import Free

Stack = tuple[tuple[str, int], ...]
"""(kind, seat) pieces, top first."""

PLAIN = "*"
# A position's text must fit in a protocol line.
MAX_TEXT_LENGTH = 32_000
_SAMPLE_MOVES = 100
# Most games that are tried out here borrow the chessmen.
CHESSMEN = {"K": "king", "Q": "queen", "R": "rook", "B": "bishop", "N": "knight", "P": "pawn"}


def _lift(stacks: dict[Space, Stack], space: Space, kinds: tuple[str, ...]) -> Stack:
    """Take the named pieces, or else the top one, off a space."""
    rest = list(stacks.pop(space, ()))
    if not rest:
        raise IllegalMove("Move", "there is no piece on {space}", space=format_space(space))
    present = [kind for kind, _ in rest]
    lifted = []
    for kind in kinds or present[:1]:
        if kind not in present:
            raise IllegalMove("Move", "there is no {kind} left on {space}", kind=kind, space=format_space(space))
        lifted.append(rest.pop(present.index(kind)))
        present.remove(kind)
    if rest:
        stacks[space] = tuple(rest)
    return tuple(lifted)


class FreePosition(Position):
    __slots__ = ("_queues", "_stacks", "_text", "game", "to_move")

    game: Free

    def __init__(
        self, game: Free, stacks: dict[Space, Stack], queues: tuple[tuple[str, ...], ...], to_move: int
    ) -> None:
        self.game = game
        self.to_move = to_move
        self._stacks = stacks
        self._queues = queues
        board = ";".join(
            format_space(space) + "=" + "".join(f"{kind}{seat + 1}" for kind, seat in stacks[space])
            for space in sorted(stacks)
        )
        self._text = f"{board or '-'}:{'/'.join(map(''.join, queues)).rstrip('/')}:{to_move + 1}"
        # Whose turn it is must not count, or a full board could refuse a pass.
        if self._text.rindex(":") > MAX_TEXT_LENGTH:
            raise IllegalMove("Move", "the position would take more than {limit} characters", limit=MAX_TEXT_LENGTH)

    @property
    def outcome(self) -> Outcome | None:
        return None

    def legal_moves(self) -> list[Move]:
        empty = (space for space in product(*self.game.axes) if space not in self._stacks)
        has_room = len(self._text) < MAX_TEXT_LENGTH - 200
        return [*(Move.at(*space) for space in islice(empty, _SAMPLE_MOVES * has_room)), PASS]

    def after(self, move: Move) -> FreePosition:
        seat = self.to_move
        stacks, queue = dict(self._stacks), list(self._queues[seat])
        for part in move.parts:
            for step in part.steps:
                self.game.locate(step.space)
            if len(part.steps) == 1 and part.says("Remove"):
                _lift(stacks, *part.steps[0])
            elif part.steps:
                self._land(stacks, part, self._pick_up(stacks, queue, part.steps))
        queues = (*self._queues[:seat], tuple(queue), *self._queues[seat + 1 :])
        return FreePosition(self.game, stacks, queues, (seat + 1) % len(self.game.seats))

    def _pick_up(self, stacks: dict[Space, Stack], queue: list[str], steps: tuple[Step, ...]) -> Stack:
        """The pieces that arrive on the last step."""
        first, *later = steps
        if not later:
            kinds = first.pieces or (queue.pop(0) if queue else PLAIN,)
            return tuple((kind, self.to_move) for kind in kinds)
        pieces = _lift(stacks, *first)
        for step in later:
            if step.pieces:
                owner = pieces[0][1]
                pieces = tuple((kind, owner) for kind in step.pieces)
        return pieces

    @staticmethod
    def _land(stacks: dict[Space, Stack], part: Part, pieces: Stack) -> None:
        space = part.steps[-1].space
        stacks[space] = pieces + (() if part.says("Capture") else stacks.get(space, ()))

    def diagram(self) -> Diagram:
        pieces = (
            Piece(space, seat, kind.strip(PLAIN))
            for space in sorted(self._stacks)
            for kind, seat in self._stacks[space]
        )
        return Diagram(
            self.game.axes,
            "chequered",
            tuple(pieces),
            hands=self._queues,
            rows_count_up=True,
            colours=COLOURS[2:],
            figures=self.game.figures,
        )

    def __str__(self) -> str:
        return self._text
