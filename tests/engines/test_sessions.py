"""What every session does: it reports as it deepens, and can be stopped."""

import pickle
import sys
import threading

import pytest

from plyhall import _native, parse_game
from plyhall._engines.builtin import BuiltinSession, Player
from plyhall._engines.process import Transcript
from plyhall._engines.process_session import Patience, ProcessSession
from plyhall._engines.session import Request, Terms
from plyhall._engines.spec import EngineSpec
from support.needs import missing

# It thinks aloud, and moves only when it is told to.
PONDERER = """
import sys
replies = {"protover": "feature done=1", "go": "1 20 0 5 e2e4\\n2 35 1 90 d2d4 d7d5", "?": "move d2d4"}
for line in sys.stdin:
    print(replies.get(line.split()[0], ""), flush=True)
"""


def builtin(player, game, **limits):
    start = parse_game(game).start()
    if player == "strong" and start.game.family in ("othello", "kropki"):
        _native.find(start.game.family) or missing("the native kernels")
    return BuiltinSession(Player.named(player, **limits), Terms(start)), start


@pytest.mark.parametrize(("player", "game"), [("basic", "8"), ("strong", "8")])
def test_each_depth_is_reported_and_the_last_is_the_answer(player, game):
    session, start = builtin(player, game, depth=4)
    reports = []
    thought = session.think(Request(start), reports.append)
    assert [each.depth for each in reports] == [1, 2, 3, 4]
    assert reports[-1] == thought


@pytest.mark.parametrize(("player", "game"), [("basic", "10"), ("strong", "10"), ("strong", "kropki:20:russian:cross")])
def test_a_search_without_end_can_be_stopped_and_the_session_goes_on(player, game):
    session, start = builtin(player, game)

    def stop_from_elsewhere(thought):
        threading.Thread(target=session.stop).start()

    after = start.play(session.think(Request(start, seconds=1e6), stop_from_elsewhere).move)
    after.play(pickle.loads(pickle.dumps(session)).think(Request(after, seconds=0.01)).move)


@pytest.mark.parametrize("game", ["8", "kropki:20:russian:cross"])
def test_an_error_in_the_listener_ends_the_search(game):
    session, start = builtin("strong", game)

    def interrupt(thought):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        session.think(Request(start, seconds=1e6), interrupt)


def test_an_outside_engine_reports_and_stops_the_same_way():
    session = ProcessSession(EngineSpec("xboard", (sys.executable, "-c", PONDERER)), Patience(60, 60), Transcript())
    start, reports = parse_game("chess").start(), []

    def hear(thought):
        reports.append((str(thought.move), thought.score, thought.depth))
        if thought.depth == 2:
            session.stop()

    try:
        session.begin(Terms(start, depth=30))
        assert str(session.think(Request(start), hear).move) == "D2:D4"
    finally:
        session.close(politely=False)
    assert reports == [("E2:E4", 0.2, 1), ("D2:D4", 0.35, 2)]
