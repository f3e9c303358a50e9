from decimal import Decimal
from random import Random

import pytest

from plyhall import IllegalMove, parse_game, parse_move
from plyhall._protocol import render
from plyhall._referee import Match, Refusal, Setup, parse_clock
from plyhall._referee.events import seen_by
from support.playing import new_match, play

WIPEOUT = ["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"]


def lines(match, viewer, events, options=()):
    return render(1, match.setup, seen_by(viewer, events), options).splitlines()


def refusal(match, player, board, ply, text):
    before = list(match.log)
    with pytest.raises(IllegalMove) as caught:
        match.move(player, board, ply, parse_move(text), 0)
    assert match.log == before
    return caught.value.name


def test_colour_preference():
    for name, seatings in [("8b", {(0, 1)}), ("8w", {(1, 0)}), ("8", {(0, 1), (1, 0)})]:
        draws = [Setup.draw(parse_game(name), "ab", [parse_clock("5")] * 2, Random(n)) for n in range(12)]
        assert {setup.seating for setup in draws} == seatings


def test_repeats_are_safe_and_other_moves_out_of_turn_are_refused():
    match = new_match("8")
    play(match, "f5")
    again = match.move(0, 0, 0, parse_move("F5"), 5)
    assert (lines(match, 0, again), lines(match, 1, again), len(match.log)) == (["moved 1.0 0 F5"], [], 1)
    for attempt in [(0, 0, 0, "d3"), (1, 0, 0, "f5"), (0, 0, 1, "d6"), (1, 0, 2, "d6")]:
        assert refusal(match, *attempt) == "Illegal-NotYourTurn"


def test_a_clock_runs_only_once_it_is_started():
    match = new_match("8", "10s")
    match.move(0, 0, 0, parse_move("f5"), 1000)
    assert match.check_flags(50_000) == []
    assert match.start_clocks(50_000) == 60_001
    match.pause(53_000)
    restored = Match.replay(match.setup, match.log)
    assert restored.start_clocks(0) == 7001
    assert restored.check_flags(7000) == []
    assert lines(match, None, restored.check_flags(7001))[0] == "end 1.0 winner=p0 result=64 reason=timeout"


def test_a_late_move_is_played_and_then_loses():
    match = new_match("8", "10s")
    assert lines(match, 1, play(match, "f5", 10_001))[:2] == [
        "moved 1.0 0 F5",
        "end 1.0 winner=p1 result=-64 reason=timeout",
    ]


@pytest.mark.parametrize(("bids", "margin"), [(None, -2), (("+3", "+2"), Decimal("-0.5")), (("+2", "+2"), -2)])
def test_a_soft_timeout_caps_the_result(bids, margin):
    match = new_match("8k" if bids else "8", "0:10//1:00")
    if bids:
        play(match, f"f5'Bid{bids[1]}'", player=1)
    play(match, f"d3'Bid{bids[0]}'" if bids else "d3", 11_000, player=0)
    for move in WIPEOUT[1:]:
        play(match, move, 11_000)
    assert match.boards[0].outcome == (1, margin, "timeout")


def test_a_soft_timeout_loses_a_game_without_a_stake():
    match = new_match("kropki:5:russian:cross", "0:10//1:00")
    play(match, "a1", 11_000)
    play(match, "()'Stop'", 11_000)
    assert match.boards[0].outcome == (1, None, "timeout")


def test_bids_set_the_komi_and_the_colours():
    match = new_match("8k")
    assert refusal(match, 0, 0, 0, "f5") == refusal(match, 0, 0, 0, "f5'Bid+1000'") == "Illegal-BidRequired"
    held = play(match, "d3'Bid+1.5'", 1000, player=0)
    assert [lines(match, viewer, held) for viewer in (0, 1, None)] == [["held 1.0 0"], [], []]
    assert refusal(match, 0, 0, 0, "d3'Bid+9'") == "Illegal-NotYourTurn"
    assert lines(match, 0, play(match, "d3'Bid+1.5'", player=0)) == ["held 1.0 0"]
    start, *rest = lines(match, 0, play(match, "f5'Bid+4'", 3000, player=1))
    assert "players=p1,p0" in start
    assert start.endswith("komi=2.75")
    assert rest == ["moved 1.0 0 F5'Bid+4'", "turn 1.0 1 clocks=897000,899000"]
    with pytest.raises(Refusal):
        match.propose(0, "undo", None, 0)
    match.forfeit(1, 0)
    assert match.boards[0].outcome == (1, Decimal("-66.75"), "resigned")


def test_komi_is_from_blacks_side_when_white_starts():
    match = new_match("4k", position="----/-O*-/-*O-/----:O")
    play(match, "c1'Bid+4'", player=0)
    play(match, "d2'Bid+2'", player=1)
    assert (match.komi, match.boards[0].seating) == (-3, (1, 0))


def test_equal_bids_go_to_the_coin():
    for coin in (0, 1):
        match = new_match("8k", wins_tie=coin)
        play(match, "d3'Bid+0'", player=0)
        play(match, "f5'Bid+0'", player=1)
        assert match.boards[0].seating[0] == coin


def test_resigning_always_loses():
    match = new_match("8k")
    play(match, "d3'Bid+7'", player=0)
    assert "D3" not in str(lines(match, 1, match.forfeit(0, 0) + match.catch_up(0)))
    assert match.result.winner == 1
    match = new_match("4k")
    play(match, "b1'Bid-500'", player=0)
    play(match, "b1'Bid-600'", player=1)
    match.forfeit(0, 0)
    assert (match.result.winner, match.result.margins) == (1, (-1, 1))


def test_two_silent_bidders_abort_and_one_loses():
    match = new_match("8k", "1s")
    match.check_flags(2000)
    assert match.result.aborted
    match = new_match("s8k", "1s")
    play(match, "d3'Bid+0'", player=1)
    match.check_flags(2000)
    assert match.result.margins == (-64, 64)


def test_synchro_with_komi_plays_both_first_moves():
    match = new_match("s8k")
    play(match, "d3'Bid+1'", player=0)
    told = lines(match, None, play(match, "f5'Bid+2'", player=1))
    assert [line for line in told if line.startswith("moved")] == ["moved 1.0 0 F5'Bid+2'", "moved 1.1 0 D3'Bid+1'"]
    assert [board.seating for board in match.boards] == [(1, 0), (0, 1)]


def test_a_synchro_move_is_hidden_by_every_route():
    match, untouched = new_match("s8"), new_match("s8")
    events = play(match, "f5")
    assert lines(match, 0, events) == ["moved 1.0 0 F5"]
    for viewer in (1, None):
        assert seen_by(viewer, events) == []
        views = [lines(each, viewer, each.catch_up(0), {"state", "legal"}) for each in (match, untouched)]
        assert views[0] == views[1]
    assert {refusal(match, 1, 0, ply, move) for ply in (0, 1) for move in ("d6", "f5", "a1")} == {"Illegal-NotYourTurn"}
    assert match.check_flags(0) == []
    assert lines(match, 1, play(match, "d3", board=1)) == [
        "moved 1.0 0 F5",
        "moved 1.1 0 D3",
        "turn 1.0 1 clocks=900000,900000",
    ]


def test_a_synchro_ending_waits_and_the_result_is_the_mean():
    match = new_match("s8", "10s")
    for move in WIPEOUT[:-1]:
        play(match, move)
        play(match, move, board=1)
    assert seen_by(1, play(match, WIPEOUT[-1])) == []
    assert refusal(match, 1, 0, 9, "a1") == "Illegal-NotYourTurn"
    assert lines(match, 1, play(match, "f2", board=1))[:3] == [
        "moved 1.0 8 F4",
        "end 1.0 winner=p0 result=64 reason=played",
        "moved 1.1 8 F2",
    ]
    assert lines(match, None, match.check_flags(20_000))[-1] == "result 1 players=p0,p1 margins=0,0"


def test_a_fallen_flag_shows_the_move_that_waited():
    match = new_match("s8", "10s")
    play(match, "f5")
    assert lines(match, 1, match.check_flags(10_001)) == [
        "moved 1.0 0 F5",
        "end 1.1 winner=p0 result=-64 reason=timeout",
        "turn 1.0 1 clocks=10000,10000",
    ]
    assert lines(match, 0, play(match, "d6"))[0] == "moved 1.0 1 D6"
    match.forfeit(0, 0)
    assert match.result.margins == (-64, 64)


def test_an_agreed_score():
    match = new_match("8")
    match.propose(0, "score", Decimal(6), 0)
    match.propose(1, "score", Decimal(-4), 0)
    assert match.result is None
    match.propose(1, "score", Decimal(-8), 0)
    assert match.boards[0].outcome == (0, 7, "agreed")
    with pytest.raises(Refusal):
        new_match("8").propose(0, "score", Decimal(65), 0)


def test_a_move_or_a_rejection_clears_proposals():
    match = new_match("8")
    match.propose(1, "draw", None, 0)
    play(match, "f5")
    match.propose(0, "draw", None, 0)
    match.reject(1, 0)
    match.propose(1, "draw", None, 0)
    match.propose(0, "abort", None, 0)
    assert match.result is None
    match.propose(0, "draw", None, 0)
    assert match.boards[0].outcome == (None, 0, "agreed")


def test_undo_rebuilds_the_clocks():
    match = new_match("8", "10s+1s")
    for now, move in [(2000, "f5"), (5000, "d6"), (6000, "c3")]:
        play(match, move, now)
    match.propose(1, "undo", Decimal(2), 7000)
    told = lines(match, 1, match.propose(0, "undo", None, 8000))
    assert told[-2:] == ["moved 1.0 0 F5", "turn 1.0 1 clocks=9000,10000"]
    assert Match.replay(match.setup, match.log).boards[0].position == match.boards[0].position
    with pytest.raises(Refusal):
        new_match("s8").propose(0, "undo", None, 0)


def test_an_agreed_count():
    match = new_match("kropki:5x3:zagram:komi=0.5", position=".XX../X..X./.XX.O:X")
    assert lines(match, 1, match.propose(0, "count", None, 0)) == ["proposed 1.0 count by=p0 value=0.5"]
    match.propose(1, "count", None, 0)
    assert match.boards[0].outcome == (0, Decimal("0.5"), "agreed")


def test_three_players_go_on_until_one_is_left():
    match = new_match("free:4x4:players=3", "10s")
    assert lines(match, 0, match.forfeit(1, 0)) == ["out 1.0 p1 reason=resigned"]
    assert lines(match, 2, play(match, "a1"))[1:] == ["moved 1.0 1 ()'Out'", "turn 1.0 2 clocks=10000,10000,10000"]
    assert lines(match, 1, match.check_flags(10_001))[0] == "end 1.0 winner=p0 reason=timeout"
