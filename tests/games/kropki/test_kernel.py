"""The native board against the Python rules, which are the authority."""

import contextlib
import math
import threading
from random import Random

import pytest

from plyhall import _native, parse_game
from plyhall._games.kropki import PRESETS, STOP, Choice, Rules
from plyhall._games.kropki.engine import OPTIONS, _policy
from plyhall._games.kropki.kernel import native_board
from plyhall._games.kropki.training import KropkiTrainer
from plyhall._rules.grid import indexes
from support.needs import missing


@pytest.fixture(autouse=True)
def kernel():
    return _native.find("kropki") or missing("the native Kropki kernel")


def assert_same(board, position):
    assert board.rows == str(position).partition(":")[0]
    assert board.lead == position.scores[0] - position.scores[1]
    assert board.margin == (position.outcome and float(position.outcome.margin))
    if not position.outcome:
        assert board.to_move == position.to_move
        if position.game.rules.can_stop:
            stopped = position.play(STOP)
            assert board.stopping_margin == float(stopped.outcome.margin)


def play_both(name, rng):
    """A random game. Now and then the native board is read afresh, so that any position can be its start."""
    position = parse_game(name).start(rng)
    board, paper = native_board(position), position.game.paper
    # Colours that keep to alternate diagonals make many bases, and so holes and bases within bases.
    chequered = rng.random() < 0.5
    while not position.outcome:
        free = list(indexes(position.field.free))
        own = [point for point in free if sum(paper.spaces[point]) % 2 == position.to_move] if chequered else []
        point = rng.choice(own if own and rng.random() < 0.8 else free)
        position = position.play(position.enclosing(Choice(point)))
        board = board.after(point)
        assert_same(board, position)
        if rng.random() < 0.02:
            board = native_board(position)
    return position


def test_every_combination_of_tags_agrees_move_by_move():
    rng = Random(1)
    for number in range(512):
        rules = Rules(*(bool(number >> bit & 1) for bit in range(9)), rng.choice([0, 0, 0, 3]))
        play_both(f"kropki:{rng.randint(2, 10)}x{rng.randint(2, 10)}:{rules}:komi={rng.choice([0, 0.5, -2])}", rng)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_presets_agree_on_larger_boards(preset):
    rng = Random(preset)
    ends = [play_both(f"kropki:{size}:{preset}:cross", rng) for size in ("20", "52x5", "5x52", "14", "15")]
    assert sum(sum(end.scores) for end in ends) > 50


def test_a_dot_beside_a_diagonal_closes_a_hole():
    rows = "XX.OXXXXXO/XOOOOOOOXO/XOXX.OxOXO/XOXOOOxOXO/X.XOOOxOXO/XOXOOOxOXO/OXXXXOOOXO/XOOOOOOOXO/..X.O....."
    # An earlier capture, so that the board no longer suspects holes in the position that it was given.
    rows += "/...OX...../....O....."
    position = parse_game(f"kropki:10x11:{Rules(add_turn=True)}").position(f"{rows}:O:gbhchdhehfggfffefdfc")
    board = native_board(position)
    for space in ((6, 10), (2, 5)):
        point = position.field.paper.index[space]
        position, board = position.play(position.enclosing(Choice(point))), board.after(point)
        assert_same(board, position)
    assert board.rows.split("/")[4] == "XOxOwOxOXO"


def test_the_largest_board_agrees():
    position = parse_game("kropki:52:kropki.dl.pl").start()
    board = native_board(position)
    for point in board.random_game(3):
        position, board = position.play(position.field.paper.moves[point]), board.after(point)
    assert position.outcome
    assert_same(board, position)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_playout_is_a_legal_game_with_that_margin(preset):
    start = parse_game(f"kropki:9x8:{preset}:cross:komi=0.5").start()
    for seed in range(10):
        position = start
        for point in native_board(start).random_game(seed):
            position = position.play(position.enclosing(Choice(point)))
        assert start.playouts(1, seed) == position.playouts(1, seed) == [position.outcome.margin]


def test_playouts_are_as_long_as_another_program_finds():
    # KataGoDots' board averages 1,163 moves.
    margins, moves = native_board(parse_game("kropki:39x32:russian:cross").start()).playouts(1000, 1)
    assert moves / 1000 == pytest.approx(1163, abs=5)
    assert abs(sum(margins) / 1000) < 10


def search(board, seconds, seed, playouts, depth, noise, threads=1, last=None):
    native = _native.require("kropki")
    policy = _policy(KropkiTrainer(parse_game("kropki:9:russian")).installed())
    limits = seconds, seed, playouts, depth, noise, threads
    return board.search(policy, native.Memory(), last, *limits, 2, None, 0.1, **OPTIONS)


def test_the_search_lets_other_threads_run():
    board = native_board(parse_game("kropki:20:russian:cross").start())
    thread = threading.Thread(target=search, args=(board, 1, 1, 10**7, 8, 0))
    thread.start()
    searches = 0
    while thread.is_alive():
        searches += search(board, 0, 1, 1, 1, 0)[1]
    assert searches > 20


def test_wrong_arguments_are_refused(kernel):
    rules = PRESETS["szkrab"]
    for rows in (
        "",
        "/",
        ".",
        "..",
        "../.",
        ".../..",
        "../../",
        "..../../.",
        "..?/...",
        "/".join(["." * 53] * 2),
        "é./...",
    ):
        with pytest.raises(ValueError, match=r"board|row"):
            kernel.read_board(rows, 0, rules, 0, [])
    for seat, komi, chains in [
        (2, 0, []),
        (0, math.nan, []),
        (0, 0, [[-1]]),
        (0, 0, [[0, 2]]),
        (0, 0, [[0, 3]]),
        (0, 0, [[0]]),
    ]:
        with pytest.raises(ValueError, match=r"side|komi|point|chain"):
            kernel.read_board("X../...", seat, rules, komi, chains)
    board = kernel.read_board("X../...", 0, rules, 0, [[]])
    for point in (-1, 0, 3, 8, 2**31 - 1):
        with pytest.raises(ValueError, match="point"):
            board.after(point)
        with pytest.raises(ValueError, match="point"):
            board.ladder(point, 3)
    for limits in [(math.nan, 1, 1, 1, 0), (1, 1, 0, 1, 0), (1, 1, 1, 10**6, 0), (1, 1, 1, 1, math.inf)]:
        with pytest.raises(ValueError, match="out of range"):
            search(board, *limits)
    for point in (-1, 3, 8):
        with pytest.raises(ValueError, match="point"):
            search(board, 1, 1, 1, 1, 0, last=point)
    with pytest.raises(ValueError, match="out of range"):
        board.playouts(-1, 1)
    with pytest.raises(TypeError):
        kernel.Board()
    with pytest.warns(RuntimeWarning), pytest.raises(TypeError):
        kernel.Board.__new__(kernel.Board).after(1)


def test_boards_that_no_game_could_reach_are_survived(kernel):
    rng = Random(2)
    for _ in range(1500):
        width, height = rng.choice([(rng.randint(2, 9), rng.randint(2, 9))] * 30 + [(52, 3), (3, 52)])
        marks = (
            "." * rng.randint(0, 9) + "X" * rng.randint(0, 9) + "O" * rng.randint(0, 9) + "xobw+-"[rng.randint(0, 5) :]
        )
        rows = "/".join("".join(rng.choices(marks, k=width)) for _ in range(height))
        rules = Rules(*(rng.random() < 0.5 for _ in range(9)), rng.choice([0, 0, 5]))
        board = kernel.read_board(rows, rng.randrange(2), rules, 0.5, [])
        with contextlib.suppress(ValueError):
            corner = rng.randrange(width * height)
            board = kernel.read_board(rows, 0, rules, 0, [[corner, corner + width + 2, corner + 1]])
        assert len(board.playouts(3, 1)[0]) == 3
        point, margin, *_ = search(board, math.inf, 1, 20, 4, 1, rng.choice([1, 1, 3]))[0][0]
        assert abs(margin) <= width * height + 1
        if point is not None:
            assert board.after(point).rows != board.rows
