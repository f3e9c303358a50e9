import json
import os
import subprocess
import sys
import threading
from dataclasses import fields

import pytest

from plyhall import PlyhallError, _native, parse_game, run_match
from support import needs
from support.arena import check, fake, gone, journal, match


def first(position):
    return position.legal_moves()[0]


def last(position):
    return str(position.legal_moves()[-1])


def test_functions_get_the_results_that_the_command_gives_their_programs(tmp_path):
    ours = run_match(parse_game("6"), [first, last], games=10, seed=3, sprt=(0, 50), out=str(tmp_path))
    engines = [fake("good", "name=first"), fake("last", "name=last")]
    theirs = match("6", engines, "--games", 10, "--seed", 3, "--sprt", "0,50")
    assert {each.name for each in fields(ours)} - {"_text"} == theirs.keys() - {"errors"}
    assert json.loads(json.dumps([ours.meetings, ours.sprt])) == [theirs["meetings"], theirs["sprt"]]
    assert (ours.engines[0].wins, ours.sprt.llr) == (theirs["engines"][0]["wins"], theirs["sprt"]["llr"])
    assert "first against last: Elo" in str(ours) and "first" in (tmp_path / "report.html").read_text()
    assert [each["status"] for each in check(tmp_path / "games.ggf")] == ["ok"] * 10


@pytest.mark.parametrize(("game", "concurrency"), [("s6k", 1), ("kropki:6:russian:cross", 2)])
def test_a_closure_meets_a_program(game, concurrency, tmp_path, capfd):
    threads = set()
    engines = {
        "mine": lambda p: threads.add(threading.current_thread()) or first(p),
        "it": fake("last", pids=tmp_path / "p"),
    }
    result = run_match(game, engines, games=6, concurrency=concurrency)
    assert [(each.name, each.games, each.forfeits) for each in result.engines] == [("mine", 6, 0), ("it", 6, 0)]
    assert (threads == {threading.current_thread()}) == (concurrency == 1)
    assert gone(tmp_path / "p") and capfd.readouterr() == ("", "")


@pytest.mark.parametrize("answer", [None, "z9", "?!", 3])
def test_a_wrong_answer_forfeits(answer):
    result = run_match("4", [first, lambda p: first(p) if p.free_spaces > 9 else answer], games=2, random_plies=0)
    assert (result.engines[1].name, result.engines[1].faults) == ("lambda", {"illegal": 2})


@pytest.mark.parametrize(("error", "concurrency"), [(KeyError, 1), (KeyboardInterrupt, 1), (KeyError, 2)])
def test_a_functions_exception_is_raised_and_the_run_can_be_resumed(error, concurrency, tmp_path):
    calls = iter(range(10**6))

    def fickle(position):
        if next(calls) == 40:
            raise error
        return first(position)

    engines = [fickle, fake("last", pids=tmp_path / "pids")]
    settings = {"games": 20, "out": tmp_path / "out", "concurrency": concurrency, "random_plies": 1}
    with pytest.raises(error):
        run_match("4", engines, **settings)
    assert 0 < len(journal(tmp_path / "out")) < 20 and gone(tmp_path / "pids")
    result = run_match("4", engines, resume=True, **settings)
    assert (result.games, [each.forfeits for each in result.engines]) == (20, [0, 0])


def test_wrong_calls_are_named():
    with pytest.raises(TypeError, match="gmaes"):
        run_match("4", [first, last], gmaes=2)
    for engines, more, said in [
        ([first], {}, "two engines"),
        ([first, 3], {}, "SPEC or a function"),
        ({"a b": first, "c": last}, {}, "name is"),
        ([first, last], {"scheduler": "tcp://127.0.0.1:1"}, "not on a cluster"),
        ([first, lambda _: None], {}, "never made a move"),
    ]:
        with pytest.raises(PlyhallError, match=said):
            run_match("4", engines, **more)


def test_the_example_learns_wins_and_plays_on_a_server(server):
    _native.find("othello") or needs.missing("the native kernels")
    command = [sys.executable, needs.ROOT / "examples" / "self_play.py", "--rounds", "15", "--games", "200"]
    command += ["--levels", "random", "--server", f"127.0.0.1:{server.ports['line']}", "--opponent", "builtin:random"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    words = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stdout.split()
    assert float(words[3].removesuffix("%")) >= 90 and "winner" in words
