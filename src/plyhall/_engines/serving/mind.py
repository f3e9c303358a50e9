"""A built-in player with its limits."""

from random import Random

from plyhall._engines.builtin import PLAYERS, Thought, time_for_move
from plyhall._errors import PlyhallError, quoted
from plyhall._games import Position
from plyhall._referee import UNTIMED, Clock

_SECONDS_WITHOUT_CLOCK = 1.0
_MAX_SECONDS = 60.0


class Mind:
    def __init__(self, player: str, depth: int | None = None, seconds: float | None = None, seed: str = "") -> None:
        self.name = "builtin:" + player.removeprefix("builtin:")
        if self.name not in PLAYERS:
            raise PlyhallError(f"there is no player {quoted(player)}: use {', '.join(PLAYERS)}")
        self.depth = depth
        self.seconds = seconds  # the most that a move may take
        self.seed = seed

    def think(
        self, position: Position, left: int | None, clock: Clock | None, salt: str, made: int = 0, komi: float = 0
    ) -> Thought:
        """With a seed, what is left to chance depends only on it and the salt."""
        if left is None or clock == UNTIMED:
            seconds = self.seconds or (1e6 if self.depth else _SECONDS_WITHOUT_CLOCK)
        else:
            seconds = time_for_move(position, clock or Clock(), left, made, self.seconds or _MAX_SECONDS)
        rng = Random(f"{self.seed} {salt}" if self.seed else None)
        return PLAYERS[self.name](position, seconds, rng, max_depth=self.depth, komi=komi)
