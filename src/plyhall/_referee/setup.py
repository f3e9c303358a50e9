"""Everything that is settled before a match's first move, chance included."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from plyhall._referee.clock import Clock, parse_clock
from plyhall._rules import Game, GameError, Position, parse_game


def check_start(position: Position) -> Position:
    if position.outcome is not None:
        raise GameError("the game is already over in that position")
    return position


@dataclass(frozen=True)
class Setup:
    """Players are numbered from 0, the asker first. Their seats are another matter: see `seating`."""

    start: Position
    players: tuple[str, ...]
    clocks: tuple[Clock, ...]  # by player
    seating: tuple[int, ...]  # the player in each seat of board 0, until bids decide
    wins_tie: int = 0  # the player who counts as the higher bidder on equal bids
    flag_always_loses: bool = False  # even to a bare king: only in stored matches that were so ruled

    def __post_init__(self) -> None:
        # Only the start's text is stored, so nothing else about it may bear on a ruling.
        object.__setattr__(self, "start", self.start.as_start())

    @property
    def game(self) -> Game:
        return self.start.game

    @classmethod
    def draw(
        cls, game: Game, players: Sequence[str], clocks: Sequence[Clock], rng: Random, start: Position | None = None
    ) -> Setup:
        """Draw the start and the colours, as far as the game leaves them to chance."""
        seating = list(range(len(players)))
        if game.preferred_seat is not None:
            seating.insert(game.preferred_seat, seating.pop(0))
        elif not game.bidding and not game.synchro:
            rng.shuffle(seating)
        start = check_start(start or game.start(rng))
        return cls(start, tuple(players), tuple(clocks), tuple(seating), rng.randrange(2))

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "start": str(self.start),
            "players": list(self.players),
            "clocks": [str(clock) for clock in self.clocks],
            "seating": list(self.seating),
            "wins_tie": self.wins_tie,
            **({"definition": self.game.definition} if self.game.definition else {}),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Setup:
        start = parse_game(data["game"], data.get("definition", "")).position(data["start"])
        clocks = tuple(map(parse_clock, data["clocks"]))
        return cls(
            start,
            tuple(data["players"]),
            clocks,
            tuple(data["seating"]),
            data["wins_tie"],
            data.get("flag_always_loses", False),
        )
