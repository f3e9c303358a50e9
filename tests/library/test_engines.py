import asyncio
from random import Random

import pytest

from plyhall import EngineError, PlyhallError, open_engine, parse_game
from support import needs
from support.arena import fake, gone

START = parse_game("8").start()
LATER = START.play("f5").play("d6")


def play_out(game, players, most=200, **limits):
    position, rng = parse_game(game).start(Random(1)), Random(1)
    for _ in range(most):
        if position.outcome:
            break
        player = players[position.to_move]
        position = position.play(player.choose(position, **limits) if player else rng.choice(position.legal_moves()))
    return position


@pytest.mark.parametrize("game", ["6", "s6k", "kropki:6:russian:cross", "chess"])
@pytest.mark.parametrize("seats", [(0,), (1,), (0, 1)])
def test_a_line_engine_plays_either_side_or_both(game, seats, tmp_path):
    with open_engine(fake("twice", pids=tmp_path / "pids")) as engine:
        play_out(game, [engine if seat in seats else None for seat in (0, 1)], 40)
        assert engine.choose(LATER) == LATER.legal_moves()[0]
    assert len((tmp_path / "pids").read_text().split()) == 1 and gone(tmp_path / "pids")
    with pytest.raises(PlyhallError, match="closed"):
        engine.choose(START)


def test_positions_that_follow_each_other_are_one_game(tmp_path):
    with open_engine(f"wrapper='sh -c \"tee {tmp_path / 'heard'} | $*\" sh' {fake('good')}") as engine:
        assert play_out("8", [None, engine]).outcome
    assert (tmp_path / "heard").read_text().count("start ") == 1


def test_real_engines_choose():
    with open_engine(f"gtp:{needs.program('gtp-rhino')} -l 1") as rhino, open_engine("builtin:strong") as ours:
        assert play_out("8", [ours, rhino], seconds=0.02).outcome
        with pytest.raises(EngineError, match="cannot set a depth") as caught:
            rhino.choose(START, depth=3)
        assert caught.value.kind == "unsupported" and rhino.choose(LATER) in LATER.legal_moves()


def test_a_built_in_player_heeds_its_seed_and_limits():
    ends = []
    for _ in range(2):
        with open_engine("option.seed=1 builtin:basic") as engine:
            ends.append(play_out("6", [engine, engine], nodes=30))
    assert ends[0] == ends[1] and ends[0].outcome


@pytest.mark.parametrize(
    ("behaviour", "kind"), [("exit", "exit"), ("hang", "hang"), ("illegal", "illegal"), ("resign", "resigned")]
)
def test_a_fault_is_named_and_leaves_no_process(behaviour, kind, tmp_path):
    pids = tmp_path / "pids"
    with open_engine(fake(behaviour, once=tmp_path / "once", pids=pids), hang_timeout=2) as engine:
        with pytest.raises(EngineError) as caught:
            play_out("8", [engine, None], depth=1)
        assert caught.value.kind == kind and gone(pids)
        assert play_out("4", [engine, None], depth=1).outcome


def test_a_missing_program_is_named():
    with pytest.raises(EngineError, match="could not be started"), open_engine("gtp:no-such-engine"):
        pass


@pytest.mark.parametrize("is_built_in", [True, False])
async def test_a_cancelled_search_ends_and_the_engine_goes_on(is_built_in, tmp_path):
    pids = tmp_path / "pids"
    spec = "builtin:strong" if is_built_in else fake("hang", once=tmp_path / "once", pids=pids)
    async with open_engine(spec) as engine:
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(1):
                position = START
                while True:
                    position = position.play(await engine.choose(position, seconds=1000))
        moves = await asyncio.gather(*(engine.choose(each, depth=1) for each in (START, LATER)))
        assert moves[0] in START.legal_moves() and moves[1] in LATER.legal_moves()
    assert is_built_in or gone(pids)
