"""A game as the pages step through it: its start, and what each move changes. All of this may take seconds.

The functions that give text run in the workers of the `FRAMES` lane, so this module keeps its imports light.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from random import Random
from typing import Any, NamedTuple

from plyhall._engines.analysis import check_analysable
from plyhall._errors import PlyhallError
from plyhall._notation import Move, parse_move
from plyhall._numbers import plain
from plyhall._protocol.pictures import Still, as_json, outcome_json, picture_of
from plyhall._records.model import Record, RecordedMove
from plyhall._referee import events as ev
from plyhall._rules import IllegalMove, Position, family_of
from plyhall._rules.phrases import phrase

MAX_STEPS = 12_000
"""Of one board, variations included."""


BUDGET_SECONDS = 20
"""Of a worker's processor time, for one page."""


def deadline() -> float:
    return time.process_time() + BUDGET_SECONDS


def _origin(start: Position) -> dict[str, Any]:
    """What a page needs to play on from any step."""
    game = start.game
    try:
        check_analysable(game)
        is_analysable = True
    except PlyhallError:
        is_analysable = False
    is_usual = start == game.start(Random(0)) == game.start(Random(1))
    return {
        "game": family_of(game).short_name(game),
        "definition": game.definition,
        "position": "" if is_usual else str(start),
        "entry": game.entry,
        "chains": game.chooses_chains,
        "refusals": dict(family_of(game).refusals),
        "analysable": is_analysable,
    }


def frames_of(record: Record, until: float) -> dict[str, Any]:
    """`problem` tells of the first thing that had to be left out. `until` is a `deadline`."""
    steps: list[dict[str, Any]] = []
    start = picture_of(record.start)
    problems = []
    # The main line comes first, so that each step's first child is its own continuation.
    lines: list[tuple[int, Position, Sequence[RecordedMove]]] = [(0, record.start, record.moves)]
    for parent, position, line in lines:
        before: Still | None = None
        for each in line:
            if len(steps) == MAX_STEPS or time.process_time() > until:
                problems.append(phrase("only the first {count} moves are shown", count=len(steps)))
                break
            lines += ((parent, position, variation) for variation in each.variations)
            before = before or Still(position)
            try:
                position = position.replay(each.move, each.seat)
            except IllegalMove as error:
                problems.append(
                    phrase("{move} is not legal, so its line ends before it: {error}", move=str(each.move), error=error)
                )
                break
            after = Still(position)
            step = {
                "move": str(each.move),
                "seat": each.seat,
                "comment": each.comment,
                "change": after.change_from(before),
            }
            ending = {"outcome": outcome_json(position.outcome)} if position.outcome else {}
            steps.append({"parent": parent, **step, **ending})
            parent, before = len(steps), after
    komi = record.komi or record.game.komi
    return {
        "origin": _origin(record.start),
        "seats": record.game.seats,
        "players": record.players,
        "komi": plain(komi) if komi else None,
        "outcome": outcome_json(record.result or (None if record.moves else record.start.outcome)),
        "comment": record.comment,
        "start": start,
        "steps": steps,
        "problem": problems[0] if problems else "",
    }


def frames_of_line(start: Position, moves: Sequence[Move]) -> dict[str, Any]:
    record, position = Record(start), start
    for move in moves:
        record.moves.append(RecordedMove(position.to_move, move))
        position = position.play(move)
    return frames_of(record, deadline())


def _text(records: Iterable[Record]) -> str:
    until = deadline()
    return as_json({"boards": [frames_of(record, until) for record in records]})


def frames_of_stored(records: Callable[[], list[Record]]) -> str:
    return _text(records())


class BoardSeen(NamedTuple):
    """Its moves are text, which is quicker to hand to another process."""

    start: Position
    seating: tuple[int, ...]
    komi: Decimal | None
    moves: list[tuple[int, str]]


def boards_seen(events: Iterable[ev.Event]) -> list[BoardSeen]:
    """Of a match in progress, from the events that `seen_by` has let through."""
    boards: dict[int, BoardSeen] = {}
    for event in events:
        if isinstance(event, ev.Started):
            boards[event.board] = BoardSeen(event.position, event.seating, event.komi, [])
        elif isinstance(event, ev.Moved):
            boards[event.board].moves.append((event.player, str(event.move)))
    return list(boards.values())


def frames_of_seen(players: Sequence[str], boards: list[BoardSeen]) -> str:
    return _text(
        Record(
            start,
            [RecordedMove(seating.index(player), parse_move(move)) for player, move in moves],
            tuple(players[player] for player in seating),
            komi=komi,
        )
        for start, seating, komi, moves in boards
    )
