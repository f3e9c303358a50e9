import signal
import subprocess

import pytest

from support.arena import NO_OPENING, arguments, check, fake, gone, journal, match, refusal, wait_for
from support.command import PLYHALL


@pytest.mark.parametrize(
    ("behaviour", "kind", "said", "limits"),
    [
        ("exit", "exit", "exited with status 3", ()),
        ("hang", "hang", "gave no answer", ("--clock", "2s")),
        ("hang", "hang", "gave no answer in 2 s", ("--depth", 3, "--hang-timeout", 2)),
        ("illegal", "illegal", "played Z9, but Z9 is not on the board", ()),
        ("babble", "illegal", "is not a move", ()),
        ("late", "timeout", "ms left", ("--clock", "3s")),
        ("flood", "flood", "MB without answering", ()),
        ("flood-errors", "flood", "MB without answering", ()),
        ("endless-line", "flood", "MB", ()),
        ("slow-start", "slow-start", "did not start within 3 s", ("--start-timeout", 3)),
        ("dead", "exit", "exited with status 1", ()),
        ("greedy", "exit", "MemoryError", ("--memory", 200)),
    ],
)
def test_a_fault_costs_one_game(tmp_path, behaviour, kind, said, limits):
    bad = fake(behaviour, "name=bad", once=tmp_path / "once", pids=tmp_path / "pids")
    out = tmp_path / "out"
    results = match("4", [fake("good"), bad], "--games", 4, "--out", out, "--log-size", 0.05, *limits, *NO_OPENING)
    assert results["games"] == 4
    assert [engine["faults"] for engine in results["engines"]] == [{}, {kind: 1}]
    assert f"bad forfeits ({kind})" in results["errors"] and said in results["errors"]
    assert ("spam" if "flood" in behaviour else f"! about to go wrong: {behaviour}") in results["errors"]
    assert journal(out)[0]["points"] == [2]
    assert [each["status"] for each in check(out / "games.ggf")] == ["ok"] * 4
    assert (out / "logs" / "2-bad.log").stat().st_size <= 50_000
    # Only an engine that was merely late is kept.
    assert len((tmp_path / "pids").read_text().split()) == (1 if kind == "timeout" else 2)
    assert gone(tmp_path / "pids")


def test_resigning_is_no_fault():
    results = match("4", [fake("resign"), fake("good")], "--games", 2, *NO_OPENING)
    assert (results["engines"][0]["losses"], results["engines"][0]["forfeits"]) == (2, 0)


def test_the_margin_forgives_a_late_move():
    results = match(
        "4",
        [fake("good", pause=0.05), fake("good")],
        "--games",
        1,
        "--clock",
        "0.01s/move",
        "--margin",
        9000,
        *NO_OPENING,
    )
    assert results["engines"][0]["forfeits"] == 0 and results["moves"] > 8


def test_starting_is_not_charged():
    results = match("4", [fake("sleepy"), fake("good")], "--games", 1, "--clock", "2.5s")
    assert results["engines"][0]["forfeits"] == 0


def test_engines_that_never_start_do_not_hold_up_a_round_robin(tmp_path):
    stuck = fake("slow-start", pids=tmp_path / "pids")
    engines = [fake("good"), stuck, fake("last"), "line:no-such-engine"]
    results = match("4", engines, "--games", 10, "--start-timeout", 3, status=1)
    assert results["games"] == 60
    assert [engine["games"] for engine in results["engines"]] == [30] * 4
    assert [engine["forfeits"] >= 20 for engine in results["engines"]] == [False, True, False, True]
    assert len((tmp_path / "pids").read_text().split()) <= 3 and gone(tmp_path / "pids")


def test_a_missing_program_in_a_match_of_two_is_a_wrong_call():
    assert "no program no-such-engine" in refusal("4", [fake("good"), "gtp:no-such-engine"])


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_run(tmp_path, ending):
    pids = tmp_path / "pids"
    engines = [fake("parent", pids=pids, pause=600 if ending else 0)] * 2
    run = subprocess.Popen([*PLYHALL, *arguments("4", engines, "--clock", "1h")], stdout=subprocess.DEVNULL)
    wait_for(lambda: pids.exists() and len(pids.read_text().split()) == 4)
    if ending:
        run.send_signal(ending)
    assert run.wait(60) == {None: 0, signal.SIGKILL: -9}.get(ending, 130)
    assert wait_for(lambda: gone(pids), 20)


def test_each_engine_has_its_own_settings(tmp_path):
    (tmp_path / "home").mkdir()
    engines = [
        fake("good", f"name=a dir={tmp_path / 'home'} env.FLAVOUR='dark mint' option.hash=64 depth=3 clock=7m"),
        fake("good", "name=b wrapper='env FLAVOUR=wrapped' private_dir=true"),
    ]
    match("4", engines, "--games", 2, "--out", tmp_path / "out")
    first, second = ((tmp_path / "out" / "logs" / name).read_text() for name in ("1-a.log", "2-b.log"))
    assert f"folder {tmp_path / 'home'} flavour dark mint" in first and "> welcome a depth=3 hash=64\n" in first
    assert "clocks=420000,600000" in first
    assert "plyhall-engine-" in second and "flavour wrapped" in second
