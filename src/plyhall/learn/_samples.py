"""Records as training arrays."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyhall._records.api import read_records
from plyhall._records.checking import check_record
from plyhall._records.model import Record, RecordError
from plyhall._rules import Game, parse_game
from plyhall._rules.playouts import margin_of
from plyhall.learn._batch import Batch, layout_of, same_rules

_AT_ONCE = 512  # records


class Samples(NamedTuple):
    """A row for each move of each game's main line, in the order played."""

    observations: NDArray[np.int8]
    legal: NDArray[np.bool_]
    actions: NDArray[np.int64]
    to_move: NDArray[np.int8]
    margins: NDArray[np.float64]
    """The first seat's at the end of that game, or NaN if it has no result."""
    games: NDArray[np.int64]
    """Which record it is from, counted from 0."""


class _Usable(NamedTuple):
    number: int
    record: Record
    margin: float


def samples(
    source: str | os.PathLike[str] | bytes | Iterable[Record],
    game: Game | str | None = None,
    *,
    on_error: Callable[[RecordError], object] | None = None,
) -> Samples:
    """The games of a file, folder or archive, or these records. With `game`, those under other rules are left out.

    An unreadable or illegal game raises RecordError, unless `on_error` takes it.
    """
    records = read_records(source, on_error=on_error) if isinstance(source, str | os.PathLike | bytes) else source
    usable = _usable(records, parse_game(game) if isinstance(game, str) else game, on_error)
    parts: list[Samples] = []
    while chunk := list(islice(usable, _AT_ONCE)):
        if layout_of(chunk[0].record.game).learning.actions_tell_all:
            parts.append(_side_by_side(chunk))
        else:
            parts += map(_position_by_position, chunk)
    if not parts:
        raise RecordError("there is no game with moves to learn from")
    return _joined(parts)


def _usable(
    records: Iterable[Record], wanted: Game | None, on_error: Callable[[RecordError], object] | None
) -> Iterator[_Usable]:
    game = wanted
    for number, record in enumerate(records):
        game = game or record.game
        if not same_rules(record.game, game):
            if wanted:
                continue
            raise RecordError("the records mix {one} and {other}: name the game to keep", one=game, other=record.game)
        verdict = check_record(record)
        if verdict.status == "illegal":
            error = RecordError("game {number}: {why}", number=number + 1, why=verdict.message)
            if on_error is None:
                raise error
            on_error(error)
        elif record.moves:
            if outcome := verdict.position.outcome:
                margin = margin_of(outcome)
            elif record.result and record.result.reason != "aborted":
                margin = margin_of(record.result) + float(record.komi or 0)
            else:
                margin = math.nan
            yield _Usable(number, record, margin)


def _joined(parts: list[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def _rows(samples: Samples, which: NDArray[Any]) -> Samples:
    return Samples._make(column[which] for column in samples)


def _actions(batch: Batch, record: Record) -> list[int]:
    return [batch.action_of(each.move) for each in record.moves]


def _side_by_side(chunk: list[_Usable]) -> Samples:
    """A ply of every game at a time, in the kernel."""
    batch = Batch(layout_of(chunk[0].record.game).start.game, len(chunk), seed=0)
    lengths = np.array([len(each.record.moves) for each in chunk])
    actions = np.zeros((len(chunk), lengths.max()), np.int64)
    for index, each in enumerate(chunk):
        batch.reset([index], position=each.record.start)
        actions[index, : lengths[index]] = _actions(batch, each.record)
    numbers, margins = np.array([each.number for each in chunk]), np.array([each.margin for each in chunk])
    plies, playing = [], np.arange(len(chunk))
    for ply in range(lengths.max()):
        goes_on = lengths[playing] > ply
        batch, playing = batch.take(goes_on), playing[goes_on]
        played = actions[playing, ply]
        plies.append(
            Samples(batch.observations(), batch.legal(), played, batch.to_move, margins[playing], numbers[playing])
        )
        batch.step(played)
    joined = _joined(plies)
    return _rows(joined, np.argsort(joined.games, kind="stable"))


def _position_by_position(each: _Usable) -> Samples:
    """By the Python rules, which know all that old records do. A move out of turn or after the end is left out."""
    moves = each.record.moves
    batch = Batch(each.record.game, len(moves), seed=0)
    for index, position in enumerate(islice(each.record.positions(), len(moves))):
        batch.reset([index], position=position)
    actions, legal, to_move = np.array(_actions(batch, each.record), np.int64), batch.legal(), batch.to_move
    whole = Samples(
        batch.observations(),
        legal,
        actions,
        to_move,
        np.full(len(moves), each.margin),
        np.full(len(moves), each.number),
    )
    return _rows(whole, legal[np.arange(len(moves)), actions] & (to_move == [move.seat for move in moves]))
