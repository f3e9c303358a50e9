import json
import shlex
import signal
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from plyhall import PlyhallError, _native, parse_game
from plyhall._arena.settings import read_settings
from plyhall._arena.spsa import Spsa, read_parameter
from plyhall._engines.process_session import Patience
from plyhall._engines.spec_reading import parse_spec, spec_text
from plyhall._library.follower import Follower
from support import needs
from support.arena import fake, journal, wait_for
from support.command import PLYHALL, plyhall

ENGINE = f"line:{shlex.join([sys.executable, '-S', str(needs.ROOT / 'examples' / 'tunable.py')])}"


def test_bad_weights_are_tuned_through_a_kill_to_ones_that_pass_an_sprt(tmp_path):
    command = ["tune", "8", "--engine", ENGINE, "--param", "corner=-20,-100,200", "--param", "mobility=-5.0,-20,40"]
    command += ["--games", "100", "--seed", "1", "--clock", "10m", "--out", str(tmp_path), "--json"]
    with subprocess.Popen([*PLYHALL, *command], stdout=subprocess.DEVNULL) as run:
        wait_for(lambda: len(journal(tmp_path)) >= 21)
        run.send_signal(signal.SIGKILL)
    assert len(journal(tmp_path)) < 100
    results = json.loads(plyhall(*command, "--resume").stdout)
    params = results["params"]
    assert (results["games"], results["forfeits"], type(params["corner"])) == (100, 0, int)
    assert params["corner"] > 0 and params["mobility"] > 0
    assert json.loads(plyhall(*command, "--resume").stdout)["params"] == params
    assert "games was 100" in plyhall(*command, "--resume", "--games", 200).stderr
    assert (tmp_path / "report.html").read_text().count("<polyline") == 2
    test = plyhall(*shlex.split(results["test"])[1:], "--sprt", "0,50", "--seed", 1, "--json")
    assert json.loads(test.stdout)["sprt"]["accepted"] == "H1"


def test_an_engine_that_ignores_its_options_is_pointed_out():
    engine = fake("good", "option.api_key=hunter2 option.style=wild")
    done = plyhall("tune", "s4", "--engine", engine, "--param", "x=1,0,9", "--games", 4, "--nodes", 5)
    assert "0 of 2 pairs" in done.stdout and "heeds these options" in done.stdout
    assert "nodes=5" in done.stdout and "style=wild" in done.stdout and "hunter2" not in done.stdout


def test_the_gains_are_fishtests():
    """Its formulas, as its documentation spells them."""
    pairs, c_end, r_end, k = 1000, 4.0, 0.002, 38
    c = c_end * pairs**0.101 / k**0.101
    rate = r_end * c_end**2 * (100 + pairs) ** 0.602 / (100 + k) ** 0.602 / c**2
    spsa = Spsa([read_parameter(f"x=50.0,0,100,{c_end},{r_end}", pairs)], pairs, 1)
    plus, minus = (float(side["x"]) for side in spsa.options(k - 1))
    assert (abs(plus - 50), plus + minus) == pytest.approx((c, 100), abs=0.005)  # told to two places
    spsa.step(k - 1, 2)
    assert spsa.trail(0)[-1][1] == pytest.approx(50 + 2 * rate * c * (1 if plus > minus else -1))


@pytest.mark.parametrize("seed", range(3))
def test_noisy_results_lead_to_the_peak_and_never_out_of_range(seed):
    rng, texts = Random(seed), ("a=10,0,100", "b=0.9,0,1", "c=2,0,3")
    spsa = Spsa([read_parameter(text, 2000) for text in texts], 2000, seed)

    def elo(side):
        a, b, c = int(side["a"]), float(side["b"]), int(side["c"])
        assert 0 <= a <= 100 and 0 <= b <= 1 and 0 <= c <= 3
        return -400 * (((a - 60) / 100) ** 2 + (b - 0.4) ** 2) + 30 * c

    for pair in range(2000):
        plus, minus = map(elo, spsa.options(pair))
        spsa.step(pair, sum(1 if rng.random() < 1 / (1 + 10 ** ((minus - plus) / 400)) else -1 for _ in "ab"))
    assert spsa.values == {"a": pytest.approx(60, abs=20), "b": pytest.approx(0.4, abs=0.2), "c": 3}


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        *(({"param": [text]}, "NAME=START") for text in ("x", "x=1,2", "=1,0,2", "x=nan,0,1", "x=1,0,2,3,4,5")),
        ({"param": ["x=5,0,1"]}, "must start between"),
        ({"param": ["x=1,1,1"]}, "must start between"),
        ({"param": ["x=1,0,2,0"]}, "above 0"),
        ({"param": ["x=1,0,2"] * 2}, "same name"),
        ({"param": None}, "needs one --engine"),
        ({"engine": [ENGINE] * 2}, "needs one --engine"),
        ({"engine": ["builtin:random"]}, "no option 'x'"),
    ],
)
def test_a_wrong_call_is_explained(flags, said):
    with pytest.raises(PlyhallError, match=said):
        read_settings({"game": "8", "engine": [ENGINE], "param": ["x=1,0,2"]} | flags, tunes=True)


def test_a_spec_is_written_as_it_is_read():
    spec = parse_spec(
        """dir='/a b' private_dir=true clock=none wrapper="env 'A=b c'" "option.Skill Level=it's" uci:'x y' -z"""
    )
    assert parse_spec(spec_text(spec)) == spec


def test_a_built_in_player_plays_by_the_values_of_each_pair():
    _native.find("kropki") or needs.missing("the native kernels")
    spec, game = parse_spec("name=a nodes=300 builtin:strong"), parse_game("kropki:7:russian:cross")

    def moves(before, value):
        specs = [replace(spec, options={"seed": "1", "exploration": each}) for each in (before, value)]
        follower, position = Follower(specs[0], Patience()), game.start()
        try:
            follower.session.start()
            process = follower.session.driver.process
            follower.session.change(specs[1])
            for _ in range(8):
                position = position.play(follower.choose(position, None, None, 300))
            assert follower.session.driver.process is process
        finally:
            follower.session.close()
        return position

    assert moves("0.01", "50") == moves("50", "50") != moves("50", "0.01")
