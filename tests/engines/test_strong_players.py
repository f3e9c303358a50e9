import math
import threading
from functools import reduce
from random import Random

import pytest

from plyhall import _native, parse_game
from plyhall._engines.builtin import PLAYERS, STRONG, BuiltinSession, Player
from plyhall._engines.faults import Resigned
from plyhall._engines.session import Request, Terms
from plyhall._engines.timing import thinking_time, time_for_move
from plyhall._games.kropki import STOP, Rules
from plyhall._games.kropki.kernel import native_board
from plyhall._notation import PASS
from plyhall._referee import parse_clock
from plyhall._referee.timer import Timer
from support.needs import missing
from support.playing import think


@pytest.fixture
def kernels():
    for name in ("othello", "kropki"):
        _native.find(name) or missing(f"the native {name} kernel")


@pytest.fixture
def no_kernels(monkeypatch):
    monkeypatch.setattr(_native, "find", lambda name: None)
    monkeypatch.setattr("plyhall._games.othello.kernel.find", lambda: None)


def kropki(rules, picture, turn="X"):
    rows = picture.split()
    return parse_game(f"kropki:{len(rows[0])}x{len(rows)}:{rules}").position("/".join(rows) + f":{turn}")


def choice(position, seed=0, depth=6):
    return think("strong", position, math.inf, Random(seed), depth=depth).move


def play(position, players, rng):
    """Players are (name, depth), by seat."""
    while not position.outcome:
        name, depth = players[position.to_move]
        position = position.play(think(name, position, 1000, rng, depth=depth).move)
    return position.outcome


def wins(game, player, rival, games):
    rng, seatings = Random(3), [(player, rival), (rival, player)]
    return sum(play(parse_game(game).start(rng), seatings[n % 2], rng).winner == n % 2 for n in range(games))


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.parametrize("game", ["6", "kropki:6:zagram:cross", "free:4x4"])
def test_with_a_depth_the_seed_fixes_a_legal_move(name, game):
    start = parse_game(game).start()
    first, second = (think(name, start, 1000, Random(4), depth=2).move for _ in range(2))
    assert first == second
    start.play(first)


def test_without_kernels_no_weaker_player_stands_in(no_kernels):
    with pytest.raises(_native.KernelMissing, match="othello kernel was not built"):
        choice(parse_game("6").start())


def test_playouts_mean_the_same_without_the_kernel(kernels, request):
    start = parse_game("kropki:5:zagram:cross").start()
    native = start.playouts(20_000, 1)
    request.getfixturevalue("no_kernels")
    plain = start.playouts(300, 1)
    assert sum(map(abs, plain)) / 300 == pytest.approx(sum(map(abs, native)) / 20_000, abs=0.2)


def test_kropki_is_played_legally_to_the_end_under_every_rule_set(kernels):
    rng = Random(1)
    for number in range(512):
        rules = Rules(*(bool(number >> bit & 1) for bit in range(9)), rng.choice([0, 0, 2]))
        start = parse_game(f"kropki:{rng.randint(2, 7)}x{rng.randint(2, 7)}:{rules}:cross").start()
        assert play(start, rng.sample([("strong", 1), ("strong-1", 1), ("random", 1)], 2), rng).reason == "played"


@pytest.mark.parametrize("rules", ["russian", "zagram"])
def test_strong_beats_basic_at_kropki(kernels, rules):
    assert wins(f"kropki:10:{rules}:cross", ("strong", 4), ("basic", 2), 6) >= 5


@pytest.mark.parametrize("game", ["8", "kropki:10:russian:cross"])
def test_a_higher_level_beats_a_lower(kernels, game):
    assert wins(game, ("strong-4", None), ("strong-1", None), 6) >= 5


LADDER = """
    ...........
    ...........
    ..XX.......
    .XO........
    ..X........
    ...........
    ...........
    ...........
    ...........
    ...........
    ...........
"""
CHASE = LADDER.replace(".XO........", ".XOO.......").replace("..XX.......", "..XXX......")


def test_a_ladder_works_only_if_it_runs_into_friends(kernels):
    def ladder(picture, *extra):
        position = kropki("kropki.dl.pl", picture)
        for name, seat in extra:
            position = position.replay(position.typed(name), seat)
        position = position.game.position(str(position).replace(":O", ":X"))
        return native_board(position).ladder(position.field.paper.index[5, 4], 20)

    assert ladder(CHASE) == 0  # it reaches the edge
    assert ladder(CHASE, ("H9", 0), ("I8", 0)) == 2


def test_strong_draws_its_chains(kernels):
    position = kropki("zagram", "....... ....... ..XXX.. .XOOO.. ..XXX.. ....... .......")
    assert position.play(choice(position)).scores == (3, 0)


def test_strong_stops_as_soon_as_that_wins_and_not_before(kernels):
    assert choice(kropki("russian", "..X.. ..X.. .XoX. ..X.. .....")) == STOP
    loose = kropki("russian", "..... ..X.. .XoX. ..X.. .....")
    tied = loose.play(choice(loose))
    assert not tied.outcome
    assert tied.replay(STOP, 0).outcome.winner == 0


def test_with_only_houses_left_strong_gives_nothing_away(kernels):
    houses = "XXXOOO X.XO.O XXXOOO"
    assert str(choice(kropki("kropki.dl.pl", houses))) == "B2"
    assert choice(kropki("russian", houses)) == STOP
    assert choice(kropki(Rules(can_pass=True), houses)) == PASS


def test_under_zagram_rules_a_safe_chain_waits_for_its_spare_moves(kernels):
    position = kropki("zagram", "XXXXXXOOOOO X...OXO...O XXXXXXOOOOO")
    assert len(choice(position).parts) == 1
    assert play(position, [("strong", 3)] * 2, Random(1)).margin == 1


@pytest.mark.parametrize(
    "clock", ["2s", "10s+0.1s", "0.1s/move", "1s+2s", "1:00,20//1:00,20", "0:30/0:02,N/0:10", "3d/move"]
)
@pytest.mark.parametrize("game", ["8", "kropki:10:kropki.dl.pl"])
def test_the_clock_is_used_and_never_runs_out(clock, game):
    rng, position, timer, spent = Random(1), parse_game(game).start(), Timer(parse_clock(clock)), 0
    while not position.outcome:
        if position.to_move == 0:
            seconds = time_for_move(position, timer.clock, timer.left, timer.moves)
            assert timer.charge(math.ceil(1000 * seconds) + 4)
            assert not timer.overran
            spent += seconds
        position = position.play(rng.choice(position.legal_moves()))
    assert spent > 0.5 * min(timer.clock.main / 1000, 100)


def test_increment_and_moves_to_go_lengthen_a_thought():
    assert thinking_time(0) == 0 < thinking_time(10_000) < thinking_time(10_000, increment=500)
    assert thinking_time(10_000) < thinking_time(10_000, moves_to_go=5) < thinking_time(10_000, moves_to_go=1) < 10
    assert thinking_time(100, increment=60_000) < 0.1


def session_for(position, **options):
    return BuiltinSession(Player(STRONG, seed="1").told(options), Terms(position))


AHEAD = """
    .............
    .............
    .............
    .............
    .....XXXX....
    ....XooooX...
    ....XXXXXX...
    .....OO.O....
    .............
    .............
    .............
    .............
    .............
"""


def test_in_a_won_game_strong_ties_its_dots_to_the_edge_and_stops(kernels):
    for seed in range(3):
        rng, position, plies = Random(seed), kropki("russian", AHEAD), 0
        while not position.outcome:
            name, depth = ("strong-2", None) if position.to_move else ("strong", 4)
            position, plies = position.play(think(name, position, 1000, rng, depth=depth).move), plies + 1
        assert position.stopped and position.outcome.winner == 0 and plies < 30


def test_strong_resigns_only_a_hopeless_game_and_only_if_asked_to(kernels):
    lost = kropki("russian", "..XXXXXX.. .XooooooX. XXooooooX. ..XXXXXX.. .......... ....O.....", "O")
    assert session_for(lost, nodes="200").think(Request(lost)).hopeless
    with pytest.raises(Resigned):
        session_for(lost, nodes="200", resign="1").think(Request(lost))
    behind = kropki("russian", AHEAD, "O")
    assert not session_for(behind, nodes="200", resign="1").think(Request(behind)).hopeless


def test_kropki_scores_its_best_few_moves_with_their_lines(kernels):
    position = kropki("zagram", CHASE)
    best = session_for(position, nodes="3000", threads="2").think(Request(position, every_move=True, lines=True))
    thoughts = [best, *best.others]
    assert len({each.move for each in thoughts}) == 5 and len(best.line) > 1
    for each in thoughts:
        assert each.line[0] == each.move and 0 < each.error < 1 and not each.exact
        reduce(lambda before, move: before.play(move), each.line, position)


def test_the_kropki_tree_is_kept_for_the_next_move(kernels):
    position = kropki("russian", CHASE)
    session = session_for(position)

    def until_sure(thought):
        if thought.error < 0.05:
            session.stop()

    after = position.play(session.think(Request(position, seconds=60), until_sure).move)
    kept, fresh = (each.think(Request(after, seconds=0)).error for each in (session, session_for(after)))
    assert kept < fresh / 2


@pytest.mark.parametrize("game", ["8", "kropki:10:russian:cross"])
def test_pondering_lasts_until_the_next_move_or_the_end_of_the_session(kernels, game):
    position, before = parse_game(game).start(), set(threading.enumerate())
    session = session_for(position, ponder="1")
    for _ in range(3):
        position = position.play(session.think(Request(position, seconds=0.01)).move)
        (thread,) = set(threading.enumerate()) - before
        position = position.play(position.candidates()[0])
    del session
    assert not thread.is_alive()


@pytest.mark.parametrize("level", range(1, 6))
def test_each_level_varies_its_openings(kernels, level):
    def opening(seed):
        rng, position = Random(seed), parse_game("8").start().play("F5")
        for _ in range(5):
            position = position.play(think(f"strong-{level}", position, 1000, rng, depth=4).move)
        return position

    assert len(set(map(opening, range(12)))) >= 7
