import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from plyhall import RecordError, _native, learn, read_records
from support import needs
from support.plugins import needs_examples

GAME = b"d3c3b3d2e1d6d7e3f4\n"


@pytest.fixture(autouse=True)
def kernels():
    _native.find("othello") or needs.missing("the native kernels")


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice on spaces that are dicts, as any with a mask is
@pytest.mark.parametrize(
    "name", ["8", "10", "88", "s8r20", "kropki:9x8:russian:random-crosses", "kropki:7:zagram", "gomoku"]
)
def test_pettingzoos_own_tests(name):
    if name == "gomoku":
        needs_examples()
    api_test(learn.env(name), num_cycles=150)
    seed_test(lambda: learn.env(name), num_cycles=30)


def test_each_agent_has_its_own_view_and_reward():
    env = learn.env("8", render_mode="ansi")
    env.reset()
    for action in learn.samples(GAME).actions:
        black, white = env.observe("player_0"), env.observe("player_1")
        assert (black["observation"] == white["observation"][::-1]).all()
        assert black["action_mask"].any() != white["action_mask"].any()
        env.step(action)
    assert (env.rewards, env.infos["player_1"]) == ({"player_0": 1, "player_1": -1}, {"margin": -64})
    assert "a win for Black" in env.render()


def agree(samples, records):
    batch, row = learn.Batch(records[0].game, 1), 0
    for number, record in enumerate(records):
        for position, played in zip(record.positions(), record.moves, strict=False):
            batch.reset(position=position)
            assert (samples.observations[row] == batch.observations()[0]).all()
            assert (samples.legal[row] == batch.legal()[0]).all()
            assert (samples.games[row], samples.to_move[row]) == (number, played.seat)
            assert batch.move_of(samples.actions[row], position).spaces[:1] == played.move.spaces[:1]
            row += 1
    assert row == len(samples.actions)


def test_a_wthor_file_becomes_arrays():
    file = min(needs.data().rglob("*.[wW][tT][bB]"), key=lambda each: each.stat().st_size < 5000)
    records = list(read_records(file))[:40]
    samples = learn.samples(records)
    agree(samples, records)
    assert samples.margins[0] == records[0].result.margin and (samples.actions == 64).any()


def test_kropki_records_keep_the_chains_that_were_chosen():
    text = b"(;GM[40]SZ[5]RU[zagram];B[ca];W[cb];B[bb];W[ae];B[db];W[ee];B[cc];W[aa];B[ea.cabbccdbca];W[ad])"
    records = list(read_records(text))
    samples = learn.samples(text)
    agree(samples, records)
    assert samples.observations[:, 2:4].any(axis=(1, 2, 3)).tolist() == [False] * 9 + [True]
    assert np.isnan(samples.margins).all()


def test_bad_and_mixed_records_are_named():
    illegal, errors = b"(;GM[Othello]TY[8]RE[?]BO[8 " + b"-" * 27 + b"O*------*O" + b"-" * 27 + b" *]B[a1];)", []
    small = b"(;GM[Othello]TY[4]RE[?]BO[4 ---- -O*- -*O- ---- *]B[b1];)"
    records = [*read_records(illegal), *read_records(GAME), *read_records(small)]
    with pytest.raises(RecordError, match="game 1: move 1"):
        learn.samples(records)
    with pytest.raises(RecordError, match="mix othello:8 and othello:4"):
        learn.samples(records, on_error=errors.append)
    samples = learn.samples(records, "8", on_error=errors.append)
    assert (set(samples.games), set(samples.margins), len(errors)) == ({1}, {64}, 2)
    with pytest.raises(RecordError, match="no game"):
        learn.samples(records, "10")
