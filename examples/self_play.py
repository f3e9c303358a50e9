"""Learns 6x6 Othello by self-play, measures the result, and plays on a server. It needs the learn extra.

python examples/self_play.py [--rounds 200] [--games 200] [--server HOST:PORT [--opponent NAME]]
"""

import argparse
import asyncio

import numpy as np
from numpy.typing import NDArray

import plyhall
from plyhall import learn

GAME, SIDE, AT_ONCE = "6", 6, 512
LEVELS = ["random", "strong-1", "strong-2", "strong-3", "strong-4", "strong-5"]

# The value of a position is a sum of weights: one for what stands on each of these sets of cells, in each symmetry.
PATTERNS = [
    *([row * SIDE + column for column in range(SIDE)] for row in range(3)),
    [0, 7, 14, 21, 28, 35],
    [1, 8, 15, 22, 29],
    [0, 1, 2, 6, 7, 8, 12, 13],
]


class Player:
    def __init__(self) -> None:
        self.single = learn.Batch(GAME, 1)
        images = [(n, symmetry[cells]) for n, cells in enumerate(PATTERNS) for symmetry in self.single.symmetries]
        self.powers = np.zeros((SIDE**2, len(images)), np.float32)
        for column, (_, cells) in enumerate(images):
            self.powers[cells, column] = 3 ** np.arange(len(cells))
        self.offsets = np.array([number * 3**8 for number, _ in images])
        self.weights = np.zeros(len(PATTERNS) * 3**8)

    def features(self, batch: learn.Batch) -> NDArray[np.int64]:
        planes = batch.observations().reshape(len(batch), 2, SIDE**2)
        return np.asarray((planes[:, 0] + 2 * planes[:, 1]) @ self.powers + self.offsets, np.int64)

    def action_values(self, batch: learn.Batch) -> NDArray[np.float64]:
        """The mover's margin after each action, by looking one move ahead."""
        legal = batch.legal()
        games, actions = np.nonzero(legal)
        ahead = batch.take(games)
        ahead.step(actions)
        final = ahead.margins * (1 - 2 * batch.to_move[games])
        values = np.full(legal.shape, -np.inf)
        values[games, actions] = np.where(ahead.done, final, -self.weights[self.features(ahead)].sum(axis=1))
        return values

    def train(self, rounds: int, rng: np.random.Generator) -> None:
        """Each position's value is drawn towards that of its best move. One move in ten is random."""
        batch = learn.Batch(GAME, AT_ONCE)
        for step in range(rounds * SIDE**2):
            features, values = self.features(batch), self.action_values(batch)
            errors = values.max(axis=1) - self.weights[features].sum(axis=1)
            sums = np.bincount(features.ravel(), errors.repeat(features.shape[1]), len(self.weights))
            counts = np.bincount(features.ravel(), minlength=len(self.weights))
            self.weights += 0.02 * (1.05 - step / (rounds * SIDE**2)) * sums / (counts + 1)
            wild = (rng.random(values.shape) * batch.legal()).argmax(axis=1)
            batch.step(np.where(rng.random(AT_ONCE) < 0.1, wild, values.argmax(axis=1)))
            batch.reset(batch.done)

    def __call__(self, position: plyhall.Position) -> plyhall.Move:
        self.single.reset(position=position)
        return self.single.move_of(int(self.action_values(self.single).argmax()), position)


async def play_on(address: str, player: Player, opponent: str | None) -> None:
    async with plyhall.connect(address) as client:
        await client.guest()
        await client.ask(GAME, clock="5m+2s", to=opponent)
        print(f"{client.name} is offering a game on {address}", flush=True)
        async for turn in client.turns(matches=1):
            await client.move(turn, player(turn.position))
        print(f"the winner is {client.results[-1].winner}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn 6x6 Othello by self-play.")
    parser.add_argument("--rounds", type=int, default=200, help=f"of about {AT_ONCE} games each")
    parser.add_argument("--games", type=int, default=200, help="against each built-in player")
    parser.add_argument("--levels", nargs="+", default=LEVELS)
    parser.add_argument("--server", metavar="HOST:PORT", help="then offer a game there")
    parser.add_argument("--opponent", help="by default anyone")
    options = parser.parse_args()

    player = Player()
    player.train(options.rounds, np.random.default_rng(1))
    for level in options.levels:
        result = plyhall.run_match(GAME, [player, f"builtin:{level}"], games=options.games, seed=1)
        ours = result.engines[0]
        print(f"against {level}: won {ours.wins / ours.games:.1%} (+{ours.wins} ={ours.draws} -{ours.losses})")
    if options.server:
        asyncio.run(play_on(options.server, player, options.opponent))


if __name__ == "__main__":
    main()
