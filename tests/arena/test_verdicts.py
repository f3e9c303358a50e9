"""What a match says must follow from games that were really played, and that differ."""

import json
import os
import shlex
import sys
from random import Random

import pytest

from plyhall import parse_game
from plyhall._arena.openings import Openings
from plyhall._arena.settings import read_settings
from plyhall._arena.tally import Tally
from plyhall._arena.work import Played
from plyhall._stats.sprt import Sprt
from support.arena import FAKE, arguments, fake, journal, match, refusal
from support.command import plyhall
from support.playing import think

TWINS = [fake("first", "name=a"), fake("first", "name=b")]


@pytest.mark.parametrize("game", ["8", "6", "10a", "8k", "kropki:9:russian:cross", "kropki:7:zagram", "chess"])
def test_each_pair_has_its_own_opening_by_the_seed(game):
    openings = Openings(read_settings({"game": game, "engine": TWINS}))
    drawn = [[str(openings.of_round(seed, round)) for round in range(12)] for seed in (1, 1, 2)]
    assert drawn[0] == drawn[1] != drawn[2]
    assert len(set(drawn[0])) == 12


def test_a_test_without_new_games_ends_without_a_verdict():
    engines = [fake("first", "name=a"), fake("last", "name=b")]
    results = match("8", engines, "--sprt", "0,20", "--random-plies", 0)
    assert results["sprt"]["accepted"] is None and results["finished"]
    assert results["repeats"] == results["games"] - 2
    assert sum(results["engines"][0]["pentanomial"]) == 1


def _simulated_verdict(depths, seed):
    """An SPRT on the default openings, between players that always answer a position alike."""
    settings = read_settings({"game": "8", "engine": TWINS})
    openings, tally = Openings(settings), Tally(2, Sprt(0, 100))
    for pair in range(400):
        opening = openings.of_round(seed, pair)
        for half in (0, 1):
            position, moves = settings.conditions.rules.position(opening.start), list(opening.moves)
            for move in moves:
                position = position.play(move)
            while not position.outcome:
                depth = depths[position.to_move ^ half]
                moves.append(str(think("strong", position, 1e6, Random(0), depth=depth).move))
                position = position.play(moves[-1])
            winner = position.outcome.winner
            points = 1 if winner is None else 2 * (winner == half)
            tally.add(Played(pair, half, (0, 1), [points], [None], len(moves), " ".join(moves), (0, 0), (0, 0), ""))
        if tally.verdict or tally.has_run_out:
            break
    return tally.verdict


@pytest.mark.parametrize(("depths", "wrong"), [((1, 1), "H1"), ((3, 4), "H1"), ((4, 3), "H0")])
def test_verdicts_err_no_more_than_alpha_and_beta_allow(depths, wrong):
    runs = int(os.environ.get("PLYHALL_SIMULATIONS", 4))
    verdicts = [_simulated_verdict(depths, seed) for seed in range(runs)]
    assert None not in verdicts
    assert verdicts.count(wrong) <= 0.05 * runs


@pytest.mark.parametrize("absent", [f"line:{shlex.quote(sys.executable)} olld.py", fake("dead")])
def test_an_engine_that_never_played_is_an_error(absent):
    assert "never made a move" in refusal("8", [fake("first", "name=new"), absent], "--sprt", "0,20")


def test_a_gauntlet_is_fitted_jointly():
    engines = [f"name=depth{depth} depth={depth} builtin:strong" for depth in (3, 4)] + ["depth=1 builtin:random"]
    results = match("8", engines, "--gauntlet", "--games", 60, "--depth", 1, "--seed", 1)
    three, four, random = (each["elo"] for each in results["engines"])
    assert four > three > random


def test_a_depth_that_cannot_be_passed_on_is_refused():
    gtp = f"gtp:{shlex.quote(sys.executable)} -m plyhall engine --protocol gtp --player random"
    assert "GTP cannot set a depth" in refusal("8", [gtp, "builtin:random"], "--depth", 1)
    assert match("4", [f"clock=none {gtp}", "builtin:random"], "--games", 2)["games"] == 2


def test_no_weaker_search_plays_under_a_strong_players_name():
    script = "from plyhall import _native; _native.find = lambda name: None; from plyhall._cli.main import main; main()"
    engine = f"line:{shlex.join([sys.executable, '-c', script, 'engine'])}"
    assert "compiler" in refusal("8", [engine, "builtin:random"], "--games", 2)


def test_a_folders_run_goes_on_only_when_asked(tmp_path):
    more = ("--games", 2, "--out", tmp_path, "--clock", "1m")
    first = match("4", TWINS, *more)
    assert "--resume" in refusal("4", TWINS, *more)
    assert match("4", TWINS, *more, "--resume")["seed"] == first["seed"]
    assert len(journal(tmp_path)) == 2


def test_engines_get_no_secrets_and_the_folder_keeps_none(tmp_path):
    bot = tmp_path / "bot.py"
    code = "import os, sys; print(os.environ, file=sys.stderr); sys.argv[1:] = ['first']\n"
    bot.write_text(code + FAKE.read_text())
    settings = "option.api_key=hunter-1 env.MY_TOKEN=hunter-2"
    engine = f"{settings} line:{shlex.quote(sys.executable)} {bot} --password hunter-3"
    secrets = {"PLYHALL_TOKEN": "hunter-4", "PLYHALL_PASSWORD": "hunter-5"}
    more = ("--games", 2, "--out", tmp_path / "run", "--json")
    done = plyhall(*arguments("4", [engine, "builtin:random"], *more), env=os.environ | secrets)
    assert json.loads(done.stdout)["games"] == 2
    kept = "".join(file.read_text() for file in (tmp_path / "run").rglob("*") if file.is_file())
    assert "MY_TOKEN" in kept and "hunter" not in kept
    changed = [engine.replace("hunter-1", "other"), "builtin:random"]
    assert "option" in refusal("4", changed, *more, "--resume")


LATE_RESULT = """
import sys, time
moves, ply = ["f2f3", "e7e5", "g2g4", "d8h4"], 0
for word, *_ in map(str.split, sys.stdin):
    if word == "protover":
        print("feature ping=0 usermove=1 done=1", flush=True)
    ply = 0 if word == "new" else ply + (word in ("usermove", "go"))
    if word == "go":
        print("move", moves[ply - 1], flush=True)
    if word == "result":
        time.sleep(0.3)
        print("0-1 {Black mates}", flush=True)
"""


def test_a_late_result_line_is_not_taken_for_the_next_games(tmp_path):
    (tmp_path / "fool.py").write_text(LATE_RESULT)
    engine = f"xboard:{shlex.quote(sys.executable)} {tmp_path / 'fool.py'}"
    results = match("chess", [engine] * 2, "--games", 4, "--position", str(parse_game("chess").start()))
    assert results["moves"] == 16
