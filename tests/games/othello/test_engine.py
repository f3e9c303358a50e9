import math
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from random import Random

import pytest

from plyhall import IllegalMove, PlyhallError, parse_game
from plyhall._engines.search import BasicSearch, Effort
from plyhall._games.othello.engine import OthelloSearch, search, solve
from plyhall._notation import PASS
from support.othello import BOARDS, ending, perfect_margin, random_game

GAMES = [board + anti for board in BOARDS for anti in ("", "a")]


def score_moves(position, seconds, max_depth=None):
    best = search(position, seconds, max_depth=max_depth, every_move=True).best
    return [best, *best.others]


def think(position, seconds, rng, max_depth=None, noise=0, kind=OthelloSearch):
    return kind(position.game).think(position, Effort(seconds, rng, max_depth, noise))


@pytest.mark.parametrize("name", GAMES)
def test_the_solver_agrees_with_minimax(native, name):
    for empties in (1, 2, 3, 4, 5, 7):
        position = ending(name, empties, empties)
        expected = {move: -perfect_margin(position.play(move)) for move in position.legal_moves()}
        assert {each.move: each.score for each in score_moves(position, math.inf)} == expected
        move, score, _ = solve(position)
        assert score == expected[move] == max(expected.values())


@pytest.mark.parametrize("name", ["6", "6a", "8", "8a", "88", "12a"])
def test_a_solved_line_keeps_its_margin_to_the_end_whatever_the_threads(native, name):
    position = ending(name, 15, 4)
    score = solve(position).score
    while not position.outcome:
        solution = solve(position, threads=3)
        assert solution.score == score == score_moves(position, math.inf)[0].score
        position, score = position.play(solution.move), -score
    assert solve(position) == (None, score, 0)
    assert score == perfect_margin(position)


def test_4x4_from_the_start(native):
    assert [solve(parse_game(name).start()).score for name in ("4", "4a")] == [-10, 4]


@pytest.mark.parametrize("komi", [-200, -3, 0, 2.5, 6, 200])
def test_komi_changes_the_first_question_but_not_the_answer(native, komi):
    for position in (ending("8", 13, 2), ending("8a", 12, 2)):
        exact = {each.move: each.score for each in score_moves(position, math.inf)}
        found = search(position, 1000, komi=komi).best
        assert found.exact and found.score == exact[found.move] == max(exact.values())


@pytest.mark.parametrize("name", GAMES)
def test_the_weights_beat_the_basic_player_at_equal_depth(built, name):
    rng, lead = Random(1), 0
    for seat in (0, 1) * 2:
        position = parse_game(name).start()
        while not position.outcome:
            kind = OthelloSearch if position.to_move == seat else BasicSearch
            position = position.play(think(position, math.inf, rng, 1, kind=kind).move)
        lead += position.outcome.margin * (-1 if seat else 1)
    assert lead > 0


@pytest.mark.parametrize("name", ["6a", "8", "88", "14"])
def test_both_paths_search_the_same_tree(native, built, name, monkeypatch):
    position = random_game(name, 1)[0][14]
    found = search(position, math.inf, max_depth=5, every_move=True)
    monkeypatch.setattr("plyhall._games.othello.kernel.find", lambda: built)
    assert search(position, math.inf, max_depth=5, every_move=True) == found
    thoughts = [found.best, *found.best.others]
    assert (found.best.depth, found.best.exact) == (5, False)
    assert {thought.move for thought in thoughts} == set(position.legal_moves())
    assert thoughts == sorted(thoughts, key=lambda thought: -thought.score)


@pytest.mark.parametrize("name", ["8", "88a"])
def test_a_mirrored_position_scores_the_same(built, name):
    position = random_game(name, 3)[0][30]
    rows, side = str(position).split(":")
    mirrored = position.game.position("/".join(row[::-1] for row in rows.split("/")) + ":" + side)
    scores = [[thought.score for thought in score_moves(each, 99, max_depth=1)] for each in (position, mirrored)]
    assert scores[0] == scores[1]


@pytest.mark.parametrize("seconds", [-1, 0, 0.002])
def test_with_no_time_the_move_is_still_legal(native, seconds):
    for position in random_game("10", 1)[0][:-1:7]:
        assert search(position, seconds, threads=2).best.move in position.legal_moves()


def test_a_forced_pass_is_scored_and_a_finished_game_refused(built):
    game = parse_game("4")
    position = game.position("O*--/----/----/----:*")
    assert think(position, 1, Random(1))[:2] == (PASS, -16)
    with pytest.raises(IllegalMove, match="over"):
        think(game.position("OOO-/----/----/----:*"), 1, Random(1))


def test_noise_varies_the_move_and_a_seed_fixes_it(built):
    position = random_game("8", 1)[0][20]

    def chosen(noise):
        return [think(position, 99, Random(seed), max_depth=2, noise=noise).move for seed in range(20)]

    assert len(set(chosen(0))) == 1
    assert len(set(chosen(20))) > 3 and chosen(20) == chosen(20)
    assert len({think(position.game.start(), 99, Random(seed), max_depth=2).move for seed in range(30)}) == 4


def test_threads_of_python_can_share_the_engine(built):
    positions = [ending("8", 12, seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solve, positions)) == list(map(solve, positions))


@pytest.mark.parametrize(("name", "empties"), [("8", 15), ("8a", 15)])
def test_guesses_left_in_the_tables_never_pass_for_exact(built, name, empties):
    for seed in range(8):
        position = ending(name, empties, seed)
        for nodes in (300, 3000, 20_000):
            search(position, 99, max_nodes=nodes, every_move=nodes == 3000, remembers=True)
        found = search(position, 99, remembers=True).best
        assert found.exact and found.score == solve(position).score == -solve(position.play(found.move)).score


def test_a_search_that_is_stopped_marks_only_the_moves_that_it_solved(built):
    position, kinds = ending("8", 14, 3), set()
    truth = {each.move: each.score for each in score_moves(position, math.inf)}
    whole = search(position, 99, every_move=True).nodes
    for tenths in range(1, 11):
        best = search(position, 99, every_move=True, max_nodes=whole * tenths // 10, lines=True).best
        thoughts = [best, *best.others]
        assert {each.move for each in thoughts} == set(truth)
        for each in thoughts:
            end = reduce(lambda before, move: before.play(move), each.line, position)
            assert each.line[0] == each.move
            if each.exact:
                assert each.score == truth[each.move] == end.outcome.margin * (-1 if position.to_move else 1)
        kinds.add(frozenset(each.exact for each in thoughts))
    assert {False, True} in kinds


def test_the_tables_are_kept_for_the_next_search(built):
    position = random_game("8", 5)[0][20]
    first, again = (search(position, 99, max_depth=10, remembers=True).nodes for _ in range(2))
    assert again < first / 10


@pytest.mark.parametrize("name", ["8", "12"])
def test_threads_search_the_middle_game_to_much_the_same_score(built, name):
    position = random_game(name, 2)[0][24]
    alone, shared = (search(position, 99, max_depth=8, threads=threads).best for threads in (1, 3))
    assert shared.depth == 8 and shared.score == pytest.approx(alone.score, abs=3)


def test_without_the_kernel_the_error_says_what_to_install(no_kernel):
    with pytest.raises(PlyhallError, match=r"kernel was not built.*compiler"):
        solve(parse_game("4").start())
