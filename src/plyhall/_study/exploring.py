"""The explorer's answer for a position, from a tally of the games that reached it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from plyhall._errors import PlyhallError, quoted
from plyhall._notation import parse_move
from plyhall._records.dates import seconds_of
from plyhall._records.model import Record
from plyhall._rules import Game, IllegalMove, Outcome, Position
from plyhall._study.lines import Address, read_line
from plyhall._study.part import studying
from plyhall._study.trails import key_of

DRAW, UNDECIDED = -1, -2
"""In place of a winner's seat."""

Tally = Counter[tuple[bytes, int]]
"""Games by their next move, as a trail has it, and their winner."""


def winner_of(outcome: Outcome | None) -> int:
    return UNDECIDED if outcome is None else DRAW if outcome.winner is None else outcome.winner


def year_of(record: Record) -> int:
    """0 if it is not known."""
    seconds = seconds_of(record)
    return 0 if seconds is None else (datetime(1970, 1, 1) + timedelta(seconds=seconds)).year


def seat_named(game: Game, text: str) -> int:
    """By the seat's name, or by its colour on the board."""
    diagram = game.start().diagram()
    for names in ([name.lower() for name in game.seats], [diagram.colour(seat) for seat in range(len(game.seats))]):
        if text.lower() in names:
            return names.index(text.lower())
    raise PlyhallError("there is no colour {text}: use {choices}", text=quoted(text), choices=", ".join(game.seats))


def key_at(address: Address) -> bytes:
    return key_of(read_line(address).positions[-1])


def opening_of(line: Sequence[Position]) -> str | None:
    """The last name that the line has passed."""
    return next(filter(None, map(studying(line[0].game).opening, reversed(line))), None)


@dataclass
class _Branch:
    moves: list[str]  # that are the same by symmetry
    winners: Counter[int] = field(default_factory=Counter)


def _counts(winners: Counter[int], seats: int) -> dict[str, Any]:
    return {"games": winners.total(), "wins": [winners[seat] for seat in range(seats)], "draws": winners[DRAW]}


def report(line: Sequence[Position], tally: Tally) -> dict[str, Any]:
    """Of the line's last position."""
    position, part = line[-1], studying(line[-1].game)
    backwards = [each.inverse for each in part.form(position).symmetries]
    branches: dict[object, _Branch] = {}
    everyone: Counter[int] = Counter()
    for (text, winner), games in sorted((+tally).items()):
        everyone[winner] += games
        if text:
            move = parse_move(text.decode())
            twins = sorted({str(each.move(move)) for each in backwards}, reverse=True)
            key: object = twins[0]
            if len(move.parts) > 1:  # its parts can be written in several ways
                with suppress(IllegalMove):
                    key = part.form(position.replay(backwards[0].move(move), position.to_move)).key
            branches.setdefault(key, _Branch(twins)).winners[winner] += games
    seats = len(position.game.seats)
    moves = [
        {"move": each.moves[0], "twins": each.moves[1:], **_counts(each.winners, seats)}
        for each in sorted(branches.values(), key=lambda each: (-each.winners.total(), each.moves))
    ]
    for each in moves:
        decided = sum(each["wins"]) + each["draws"]
        each["score"] = round((each["wins"][position.to_move] + each["draws"] / 2) / decided, 4) if decided else None
        each["share"] = round(each["games"] / everyone.total(), 4)
    return {**_counts(everyone, seats), "opening": opening_of(line), "moves": moves}


def question_at(address: Address, colour: str) -> tuple[bytes, int | None]:
    """The position's key, and the seat of that colour."""
    position = read_line(address).positions[-1]
    return key_of(position), seat_named(position.game, colour) if colour else None


def report_at(address: Address, tally: Tally) -> dict[str, Any]:
    return report(read_line(address).positions, tally)
