"""Steps a second of `plyhall.learn.Batch`, beside pgx and OpenSpiel on one core, and its memory.

All play the same 1,024 random games of 8x8 Othello, which are drawn beforehand. A step is a move, and then the
observation and the mask of legal actions. Only games that are not over count as steps. First, `Batch` is compared with
OpenSpiel move by move.

    pip install pgx open-spiel; python benchmarks/batch.py
"""

import os
import resource
import time

os.environ["JAX_PLATFORMS"] = "cpu"
if hasattr(os, "sched_setaffinity"):  # before JAX counts the cores
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import numpy as np

from plyhall.learn import Batch

SIZE = 1024


def random_games(game, size, actions=None):
    """A row of actions for each ply, with -1 where the game is over. Only the first `actions` are used while any is."""
    batch, rng, plies = Batch(game, size, seed=1), np.random.default_rng(1), []
    while not batch.done.all():
        weights = rng.random(batch.legal().shape, np.float32) + 1
        weights[:, actions or weights.shape[1] :] = 0.5
        plies.append(np.where(batch.done, -1, (weights * batch.legal()).argmax(axis=1)))
        batch.step(plies[-1])
    return np.array(plies)


def compare_with_openspiel(plies):
    import pyspiel

    game, batch = pyspiel.load_game("othello"), Batch("8", SIZE)
    states = [game.new_initial_state() for _ in range(SIZE)]
    for actions in plies:
        legal, planes, to_move = batch.legal(), batch.observations(), batch.to_move
        for n, state in enumerate(states):
            assert state.legal_actions() == np.flatnonzero(legal[n]).tolist()
            if not state.is_terminal():
                assert state.current_player() == to_move[n]
                assert state.observation_tensor()[64:] == planes[n].ravel().tolist()
                state.apply_action(int(actions[n]))
        batch.step(actions)
    assert [state.returns()[0] for state in states] == np.sign(batch.margins).tolist()
    print(f"OpenSpiel agrees on {SIZE:,} games, {(plies >= 0).sum():,} moves")


def ours(game, plies):
    batch = Batch(game, plies.shape[1], seed=1)

    def play():
        batch.reset()
        for actions in plies:
            batch.step(actions)
            batch.observations(), batch.legal()

    return play


def with_pgx(plies):
    import jax
    import pgx

    env = pgx.make("othello")
    step, moves = jax.jit(jax.vmap(env.step)), [jax.numpy.asarray(np.maximum(row, 0), np.int32) for row in plies]
    start = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), SIZE))

    def play():
        state = start
        for actions in moves:
            state = step(state, actions)
            jax.block_until_ready((state.observation, state.legal_action_mask))
        return state

    assert play().terminated.mean() > 0.9  # some games need a last pass there
    return play


def with_openspiel(plies):
    import pyspiel

    game, lines = pyspiel.load_game("othello"), [[int(each) for each in line if each >= 0] for line in plies.T]

    def play():
        for line in lines:
            state = game.new_initial_state()
            for action in line:
                state.apply_action(action)
                state.observation_tensor(0), state.legal_actions_mask(0)

    return play


def rate(play, plies):
    """By the median of five runs."""
    times = []
    for _ in range(5):
        began = time.perf_counter()
        play()
        times.append(time.perf_counter() - began)
    return (plies >= 0).sum() / sorted(times)[2]


def resident():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * resource.getpagesize()


def main():
    plies = random_games("8", SIZE)
    play = ours("8", plies)
    play()
    before = resident()
    for _ in range(500):
        play()
    print(f"memory gained over {500 * (plies >= 0).sum():,} steps: {(resident() - before) / 1e3:.0f} kB")
    for game, size in (("8", 1 << 20), ("kropki:39x32:russian", 1 << 13)):
        before, batch = resident(), Batch(game, size)
        print(f"memory of {game}: {(resident() - before) / len(batch):.0f} bytes a game")
        del batch
    compare_with_openspiel(plies)
    own = rate(play, plies)
    print(f"{'Batch, 8':32}{own:14,.0f} steps/s")
    for name, peer in (("pgx", with_pgx), ("OpenSpiel", with_openspiel)):
        theirs = rate(peer(plies), plies)
        print(f"{name:32}{theirs:14,.0f} steps/s; Batch is {own / theirs:.0f} times as fast")
    for game, dots in (("10", None), ("kropki:20x20:russian:cross", 400), ("kropki:39x32:russian:cross", 1248)):
        plies = random_games(game, SIZE if dots is None else 256, dots)
        print(f"{'Batch, ' + game:32}{rate(ours(game, plies), plies):14,.0f} steps/s")


if __name__ == "__main__":
    main()
