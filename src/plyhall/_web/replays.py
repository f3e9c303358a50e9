"""A game as the pages step through it: its start, and what each move changes. All of this may take seconds."""

from collections.abc import Iterable, Sequence
from typing import Any

from plyhall._numbers import plain
from plyhall._protocol.pictures import Picture, change, outcome_json, picture_of
from plyhall._records.model import Record, RecordedMove
from plyhall._referee import Setup
from plyhall._referee import events as ev
from plyhall._rules import IllegalMove, Position

MAX_STEPS = 12_000
"""Of one board, variations included."""


def frames_of(record: Record) -> dict[str, Any]:
    """`problem` tells of the first thing that had to be left out."""
    steps: list[dict[str, Any]] = []
    start = picture_of(record.start)
    problems = []
    # The main line comes first, so that each step's first child is its own continuation.
    lines: list[tuple[int, Position, Sequence[RecordedMove]]] = [(0, record.start, record.moves)]
    for parent, position, line in lines:
        before: Picture | None = None
        for each in line:
            if len(steps) == MAX_STEPS:
                problems.append(f"only the first {MAX_STEPS} moves are shown")
                break
            lines += ((parent, position, variation) for variation in each.variations)
            before = before or picture_of(position)
            try:
                position = position.replay(each.move, each.seat)
            except IllegalMove as error:
                problems.append(f"{each.move} is not legal, so its line ends before it: {error}")
                break
            after = picture_of(position)
            step = {"move": str(each.move), "seat": each.seat, "comment": each.comment, "change": change(before, after)}
            steps.append({"parent": parent, **step})
            parent, before = len(steps), after
    komi = record.komi or record.game.komi
    return {
        "seats": record.game.seats,
        "players": record.players,
        "komi": plain(komi) if komi else None,
        "outcome": outcome_json(record.result),
        "comment": record.comment,
        "start": start,
        "steps": steps,
        "problem": problems[0] if problems else "",
    }


def records_seen(setup: Setup, events: Iterable[ev.Event]) -> list[Record]:
    """The boards of a match in progress, from the events that `seen_by` has let through."""
    boards: dict[int, tuple[tuple[int, ...], Record]] = {}
    for event in events:
        if isinstance(event, ev.Started):
            players = tuple(setup.players[player] for player in event.seating)
            boards[event.board] = event.seating, Record(event.position, players=players, komi=event.komi)
        elif isinstance(event, ev.Moved):
            seating, record = boards[event.board]
            record.moves.append(RecordedMove(seating.index(event.player), event.move))
    return [record for _, record in boards.values()]
