"""Many games that are stepped at once."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property, lru_cache
from random import Random
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plyhall._errors import PlyhallError
from plyhall._notation import Move
from plyhall._rules import Game, GameError, IllegalMove, Position, family_of, parse_game
from plyhall._rules.learning import Learning

MAX_SIZE = 1 << 22
_Item = TypeVar("_Item", bound=np.generic)


class Layout:
    """What all the batches of one game share."""

    def __init__(self, game: Game) -> None:
        self.learning = family_of(game).part(Learning)
        self.moves = tuple(self.learning.actions(game))
        self.start = game.start(Random(0))
        axes = self.start.diagram().axes
        if not self.moves:
            raise GameError("{game} does not declare its actions, so it has no arrays", game=game)
        if len(game.seats) != 2 or len(axes) != 2:
            raise GameError("{game} is not for two players on a flat board, so it has no arrays", game=game)
        self.shape = (self.learning.planes(game), len(axes[1]), len(axes[0]))
        self.is_drawn = any(game.start(Random(seed)) != self.start for seed in range(1, 32))
        self._numbers = {move: number for number, move in enumerate(self.moves)}

    def action_of(self, move: Move) -> int:
        number = self._numbers.get(move)
        if number is None and (number := self._numbers.get(self.learning.plain(move))) is None:
            raise IllegalMove("Move", "{move} is not among the actions of {game}", move=move, game=self.start.game)
        return number

    @cached_property
    def symmetries(self) -> NDArray[np.int64]:
        images = [[self.action_of(each.move(move)) for move in self.moves] for each in self.start.symmetries]
        table = np.array(images, np.int64)
        table.flags.writeable = False
        return table


layout_of = lru_cache(maxsize=16)(Layout)


def _as_array(given: ArrayLike, what: str) -> NDArray[Any]:
    try:
        return np.asarray(given)
    except (ValueError, TypeError):
        raise PlyhallError("{what} must be an array of one dimension", what=what) from None


class Batch:
    """`size` games of one kind. Each array that it gives is new, and has a row for each game."""

    def __init__(self, game: Game | str, size: int, *, seed: int | None = None) -> None:
        """`seed` draws the starts, in a game that has random ones."""
        self.game = parse_game(game) if isinstance(game, str) else game
        if not isinstance(self.game, Game):
            raise PlyhallError("a batch needs a game or its name, not {game}", game=type(game).__name__)
        if not isinstance(size, int | np.integer) or isinstance(size, bool) or not 1 <= size <= MAX_SIZE:
            raise PlyhallError("a batch has 1 to {most:,} games, not {size}", most=MAX_SIZE, size=repr(size))
        self._size = int(size)
        self._layout = layout_of(self.game)
        self._rng = Random(None if seed is None else operator.index(seed))
        try:
            self._games = self._layout.learning.games(self._layout.start, self._size)
        except PlyhallError:
            raise
        except ValueError as error:
            raise PlyhallError("{size:,} games are too many: {error}", size=self._size, error=error) from None
        self.reset()

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<Batch of {self._size} {self.game}>"

    def __copy__(self) -> Batch:
        return self.take(np.arange(self._size))

    def __deepcopy__(self, memo: object) -> Batch:
        return self.__copy__()

    def _filled(self, fill: Callable[[Any], None], kind: type[_Item], *shape: int) -> NDArray[_Item]:
        out = np.empty((self._size, *shape), kind)
        fill(out)
        return out

    def legal(self) -> NDArray[np.bool_]:
        """`(size, actions)`. A finished game has none."""
        return self._filled(self._games.legal, np.bool_, len(self._layout.moves))

    def observations(self) -> NDArray[np.int8]:
        """`(size, planes, height, width)` of 0 and 1, as the side to move sees it."""
        return self._filled(self._games.observe, np.int8, *self._layout.shape)

    @property
    def to_move(self) -> NDArray[np.int8]:
        return self._filled(self._games.to_move, np.int8)

    @property
    def done(self) -> NDArray[np.bool_]:
        return self._filled(self._games.done, np.bool_)

    @property
    def margins(self) -> NDArray[np.float64]:
        """The first seat's in each finished game, and 0 in the others."""
        return self._filled(self._games.margins, np.float64)

    @property
    def symmetries(self) -> NDArray[np.int64]:
        """`(symmetries, actions)`: what each action becomes when the planes are `transformed`."""
        return self._layout.symmetries

    def step(self, actions: ArrayLike) -> None:
        """Play an action in each game that is not finished. After an error, no game has changed."""
        given = _as_array(actions, "the actions")
        if given.shape != (self._size,):
            raise PlyhallError(
                "the actions must have the shape ({size},), not {shape}", size=self._size, shape=given.shape
            )
        if given.dtype.kind not in "iu":
            raise PlyhallError("the actions must be integers, not {kind}", kind=given.dtype)
        if (index := self._games.step(np.require(given, np.int64, ("C", "A")))) >= 0:
            action, moves = int(given[index]), self._layout.moves
            raise IllegalMove(
                "Action",
                "game {index} of the batch cannot play action {action} ({move})",
                index=index,
                action=action,
                move=moves[action] if 0 <= action < len(moves) else f"the last is {len(moves) - 1}",
            )

    def _indexes(self, which: ArrayLike) -> NDArray[np.int64]:
        given = _as_array(which, "the choice of games")
        if given.dtype.kind == "b" and given.shape == (self._size,):
            given = np.flatnonzero(given)
        if given.ndim != 1 or (given.size and given.dtype.kind not in "iu"):
            raise PlyhallError("games are chosen by their indexes, or by a mask of {size} bools", size=self._size)
        if (outside := given[(given < 0) | (given >= self._size)] if given.size else given).size:
            raise PlyhallError("a batch of {size} has no game {index}", size=self._size, index=outside[0])
        return np.require(given, np.int64, ("C", "A"))

    def reset(self, which: ArrayLike | None = None, *, position: Position | None = None) -> None:
        """Start every game again, or those that a mask or indexes choose; from `position`, if one is given."""
        indexes = np.arange(self._size, dtype=np.int64) if which is None else self._indexes(which)
        layout = self._layout
        if position is not None:
            if not isinstance(position, Position) or not same_rules(position.game, self.game):
                raise GameError("that is not a position of {game}", game=self.game)
            layout.learning.place(self._games, indexes, position)
        elif layout.is_drawn:
            for at in range(len(indexes)):
                layout.learning.place(self._games, indexes[at : at + 1], self.game.start(self._rng))
        elif len(indexes):
            layout.learning.place(self._games, indexes, layout.start)

    def take(self, which: ArrayLike) -> Batch:
        """A new batch with copies of these games, which may repeat: for looking ahead."""
        indexes = self._indexes(which)
        taken = object.__new__(Batch)
        vars(taken).update(vars(self))
        try:
            taken._games = self._games.take(indexes)
        except ValueError as error:
            raise PlyhallError("{size:,} games are too many: {error}", size=len(indexes), error=error) from None
        taken._size = len(indexes)
        if self._layout.is_drawn:
            taken._rng = copy(self._rng)
        return taken

    def action_of(self, move: Move) -> int:
        return self._layout.action_of(move)

    def move_of(self, action: int, position: Position) -> Move:
        """The move that an action makes in a position, with whatever it encloses."""
        moves: Sequence[Move] = self._layout.moves
        if not isinstance(action, int | np.integer) or not 0 <= action < len(moves):
            raise IllegalMove(
                "Action", "an action is from 0 to {last}, not {action}", last=len(moves) - 1, action=action
            )
        return self._layout.learning.move_for(position, moves[action])


def same_rules(one: Game, other: Game) -> bool:
    return one == other or (one.rules_key == other.rules_key and layout_of(one).shape == layout_of(other).shape)


def transformed(planes: NDArray[_Item], symmetry: int) -> NDArray[_Item]:
    """An array whose last two axes are rows and columns, under a row of `Batch.symmetries`."""
    if planes.ndim < 2 or symmetry not in range(8 if planes.shape[-1] == planes.shape[-2] else 4):
        raise PlyhallError("an array of {shape} has no symmetry {symmetry}", shape=planes.shape, symmetry=symmetry)
    mirrored = planes[..., :: -1 if symmetry & 2 else 1, :: -1 if symmetry & 1 else 1]
    return np.array(mirrored.swapaxes(-1, -2) if symmetry & 4 else mirrored, order="C")
