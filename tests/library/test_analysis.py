import _thread
import signal
import subprocess
import sys
import threading
import time
from random import Random

import pytest

import plyhall
from plyhall import PlyhallError, _native, parse_game
from support.needs import missing


@pytest.fixture(autouse=True)
def kernels():
    _native.find("othello") or missing("the native kernels")


def perfect(position):
    """The first seat's margin, by the Python rules."""
    if position.outcome:
        return position.outcome.margin
    return (min if position.to_move else max)(perfect(position.play(move)) for move in position.legal_moves())


def ending(name, empties, seed):
    rng, position = Random(seed), parse_game(name).start()
    while position.free_spaces > empties and not position.outcome:
        position = position.play(rng.choice(position.legal_moves()))
    return position


@pytest.mark.parametrize("name", ["4", "6a", "8", "88"])
def test_solved_scores_and_lines_are_those_of_perfect_play(name):
    for position in (each for seed in range(6) if not (each := ending(name, 6, seed)).outcome):
        side, variations = -1 if position.to_move else 1, plyhall.analyze(position)
        assert {each.move for each in variations} == set(position.legal_moves())
        assert [each.score for each in variations] == sorted((each.score for each in variations), reverse=True)
        assert plyhall.solve(position).score == variations[0].score
        for each in (*variations, plyhall.solve(position)):
            end = position
            for move in each.moves:
                end = end.play(move)
            assert each.exact and each.moves[0] == each.move
            assert side * each.score == end.outcome.margin == perfect(position.play(each.move))


@pytest.mark.parametrize("name", ["8", "kropki:9:russian:cross", "chess"])
def test_any_game_for_two_is_analysed(name):
    start = parse_game(name).start()
    best = plyhall.analyze(start, depth=2)[0]
    assert not best.exact and best == plyhall.analyze(start, depth=2)[0]
    for move in best.moves:
        start = start.play(move)


def test_a_review_finds_the_blunder():
    (record,) = plyhall.read_records(b"d3c3b3d2e1d6d7e3f4")
    judged = plyhall.review(record, depth=4)
    assert len(judged) == 9 and judged[-1].after == 64
    assert max(range(9), key=lambda ply: judged[ply].loss) == 7 and judged[7].better is not None


def test_wrong_calls_are_named():
    start, over = parse_game("8").start(), ending("4", 0, 1)
    assert plyhall.analyze(over) == []
    for limits in ({"seconds": 0}, {"seconds": float("nan")}, {"seconds": "1"}, {"depth": 1.5}, {"nodes": -1}):
        with pytest.raises(PlyhallError, match="must be"):
            plyhall.analyze(start, **limits)
    for subject, said in (
        (over, "is over"),
        (parse_game("chess").start(), "only Othello"),
        ("f5", "position is needed"),
    ):
        with pytest.raises(PlyhallError, match=said):
            plyhall.solve(subject)


@pytest.mark.parametrize(
    ("name", "search"),
    [("8", plyhall.solve), ("kropki:39x32:russian:cross", lambda start: plyhall.analyze(start, seconds=1000))],
)
def test_another_thread_runs_during_a_search_and_ctrl_c_ends_it(name, search):
    start, timer = parse_game(name).start(), threading.Timer(0.3, _thread.interrupt_main)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
    timer.start()
    began = time.monotonic()
    try:
        with pytest.raises(KeyboardInterrupt):
            search(start)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    assert time.monotonic() < began + 60


def test_numpy_is_loaded_only_for_learning():
    script = "import sys; from plyhall import *; parse_game('8'); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
