"""What a family of games hands over for `plyhall.learn`. Nothing here imports NumPy: arrays are only filled."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Any, Protocol

from plyhall._notation import Move
from plyhall._rules.interface import Game, GameError, Position, blamed_on
from plyhall._rules.playouts import margin_of

Array = Any


class Games(Protocol):
    """Many games at once. Each query fills the array that it is given; `native/batch.hpp` is the model."""

    def place(self, which: Array, *position: Any) -> None: ...
    def take(self, which: Array) -> Games: ...
    def step(self, actions: Array) -> int: ...
    def legal(self, out: Array) -> None: ...
    def observe(self, out: Array) -> None: ...
    def to_move(self, out: Array) -> None: ...
    def done(self, out: Array) -> None: ...
    def margins(self, out: Array) -> None: ...


class Learning:
    """As it stands, for a game that declares its `actions`, and is played by its Python rules."""

    actions_tell_all = True
    """No two different moves have the same action, and no record moves out of turn."""

    def actions(self, game: Game) -> Sequence[Move]:
        return game.actions

    def planes(self, game: Game) -> int:
        """They come in pairs, the mover's and then the opponent's. An odd one at the end is nobody's."""
        return 2 * len(game.kinds) + 2

    def move_for(self, position: Position, move: Move) -> Move:
        """What the action for this move plays."""
        return move

    def plain(self, move: Move) -> Move:
        """The one among `actions` that stands for a move."""
        return Move(tuple(part._replace(messages=()) for part in move.parts)) if move.messages else move

    def games(self, start: Position, size: int) -> Games:
        """Raises KernelMissing."""
        return PlainGames([start] * size)

    def place(self, games: Games, which: Array, position: Position) -> None:
        games.place(which, position)


@lru_cache(maxsize=16)
def _numbers(game: Game) -> dict[Move, int]:
    return {move: number for number, move in enumerate(game.actions)}


class PlainGames:
    def __init__(self, positions: list[Position]) -> None:
        self._positions = positions
        self._game = positions[0].game

    def place(self, which: Array, *position: Any) -> None:
        for index in which:
            (self._positions[index],) = position

    def take(self, which: Array) -> PlainGames:
        taken = copy(self)
        taken._positions = [self._positions[index] for index in which]
        return taken

    def _legal(self, position: Position) -> list[int]:
        try:
            return [_numbers(self._game)[move] for move in position.legal_moves()]
        except KeyError as error:
            raise GameError("{move} is not among the actions of {game}", move=error.args[0], game=self._game) from None

    def step(self, actions: Array) -> int:
        positions = []
        for index, (position, action) in enumerate(zip(self._positions, actions, strict=True)):
            if not position.outcome and action not in self._legal(position):
                return index
            positions.append(position if position.outcome else position.play(self._game.actions[action]))
        self._positions = positions
        return -1

    def legal(self, out: Array) -> None:
        out[:] = False
        for row, position in zip(out, self._positions, strict=True):
            row[self._legal(position)] = True

    def observe(self, out: Array) -> None:
        out[:] = 0
        with blamed_on(self._game.family):
            for planes, position in zip(out, self._positions, strict=True):
                diagram = position.diagram()
                columns, rows = diagram.axes
                for (x, y), seat, kind, _ in diagram.pieces:
                    plane = 2 * self._game.kinds.index(kind) + (seat != position.to_move)
                    planes[plane, int(y) - rows[0], int(x) - columns[0]] = 1
                planes[position.to_move - 2] = 1

    def to_move(self, out: Array) -> None:
        out[:] = [position.to_move for position in self._positions]

    def done(self, out: Array) -> None:
        out[:] = [position.outcome is not None for position in self._positions]

    def margins(self, out: Array) -> None:
        out[:] = [margin_of(each.outcome) if each.outcome else 0 for each in self._positions]
