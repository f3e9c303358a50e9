"""The kernel against the Python rules, on both instruction paths."""

from collections import Counter
from random import Random
from statistics import mean, stdev

import pytest

from plyhall import GameError, IllegalMove, parse_game, parse_move
from plyhall._games.othello import kernel
from plyhall._notation import PASS
from plyhall._rules.grid import bits_of
from plyhall._rules.playouts import perft, plain_perft, random_playouts
from support.othello import BOARDS, ending, random_game


def placements(native, position):
    return int.from_bytes(native.placements(position.game.board.number, *kernel.discs_of(position)), "little")


@pytest.mark.parametrize("board", BOARDS)
def test_random_games_agree_move_by_move(native, board):
    for seed in range(12):
        positions, moves = random_game(board + "r8" * (seed % 2), seed)
        for position, move, after in zip(positions, moves, positions[1:], strict=False):
            assert placements(native, position) == position.game.board.placements(position.own, position.other)
            assert position.replay_quickly([move], [position.to_move]) == (1, after)
        assert random_playouts(positions[-1], 1) == [positions[-1].outcome.margin]


@pytest.mark.parametrize("board", BOARDS)
def test_every_cell_of_scattered_boards_agrees(native, board):
    game, rng = parse_game(board), Random(1)
    for _ in range(12):
        # Mostly the other side's discs, for runs as long as the board allows.
        cells = {index: rng.choices("-*O", (2, 1, rng.choice((2, 12))))[0] for index in game.board.spaces}
        position = game.from_discs(*(bits_of(i for i in cells if cells[i] == mark) for mark in "*O"), 0)
        legal = game.board.placements(position.own, position.other)
        assert placements(native, position) == legal
        for index in range(255):
            expected = (1, position.place(index)) if legal >> index & 1 else (0, position)
            assert position.replay_cells(bytes([index]), b"\0") == expected


@pytest.mark.parametrize(
    ("board", "depth", "leaves"),
    [("4", 0, 1), ("4", 11, 50704), ("4", 18, 60060), ("4", 1000, 60060), ("6", 10, 14976792), ("8", 10, 24571284),
     ("88", 8, 391920), ("10", 9, 3045812), ("12", 9, 3046196), ("14", 9, 3046196)],
)  # fmt: skip
def test_perft_gives_the_published_counts(native, board, depth, leaves):
    assert perft(parse_game(board).start(), depth) == leaves
    assert perft(parse_game(board).start(), depth, threads=3) == leaves


@pytest.mark.parametrize("board", BOARDS)
def test_perft_agrees_through_passes_and_endings(native, board):
    for seed in range(3):
        position = ending(board, 5, seed)
        for depth in (1, 3, 6, 9):
            assert perft(position, depth) == plain_perft(position, depth)


def chances(position):
    if outcome := position.outcome:
        return Counter({outcome.margin: 1})
    moves, total = position.legal_moves(), Counter()
    for move in moves:
        total.update({margin: chance / len(moves) for margin, chance in chances(position.play(move)).items()})
    return total


@pytest.mark.parametrize("name", ["4", "8", "8a", "88", "14a"])
@pytest.mark.parametrize("empties", [4, 5])
def test_playouts_are_uniformly_random(native, name, empties):
    position = ending(name, empties, 3)
    expected, seen = chances(position), Counter(random_playouts(position, 20_000, 1))
    assert seen.keys() == expected.keys()
    assert all(abs(seen[margin] / 20_000 - chance) < 0.015 for margin, chance in expected.items())


def test_a_seed_fixes_the_playouts_on_either_path(native):
    start = parse_game("8").start()
    margins = random_playouts(start, 3000, 7)
    assert margins[:6] == [-36, 6, -24, 32, -20, 6]
    assert margins[:1500] == random_playouts(start, 1500, 7) != random_playouts(start, 1500, 8)
    assert margins[:1000] != margins[1024:2024]
    assert abs(mean(margins) + 0.9) < 1.5 and 17 < stdev(margins) < 20
    assert random_playouts(start, 0) == []


def test_without_the_kernel_python_does_the_work(no_kernel):
    start = parse_game("4").start()
    assert perft(start, 9) == 20044
    assert random_playouts(start, 20, 1) == random_playouts(start, 20, 1) != random_playouts(start, 20, 2)
    assert start.replay_quickly(start.legal_moves()[:1], ()) == (0, start)


def test_playouts_that_cannot_be_done_are_refused():
    with pytest.raises(GameError, match="from 0 to"):
        random_playouts(parse_game("8").start(), -1)
    with pytest.raises(GameError, match="no rules"):
        random_playouts(parse_game("free:3x3").start(), 1)


def replayed_by_python(position, moves, seats):
    for played, (move, seat) in enumerate(zip(moves, seats, strict=True)):
        try:
            position = position.replay(move, seat)
        except IllegalMove:
            return played, position
    return len(moves), position


@pytest.mark.parametrize("board", ["4", "6", "88"])
def test_bulk_replay_stops_where_python_does(native, board):
    rng, passes = Random(2), 0
    for seed in range(40):
        positions, moves = random_game(board, seed)
        passes += PASS in moves
        plies = [(move, before.to_move) for move, before in zip(moves, positions, strict=False)]
        if seed % 2:
            plies = [ply for ply in plies if ply[0] != PASS]
        assert positions[0].replay_quickly([move for move, _ in plies], ()) == (len(plies), positions[-1])
        wrong = rng.choice([PASS, rng.choice(moves), *map(parse_move, ["A1", "Z9", "B1:B2", "B1&B2", "'Hello'"])])
        plies.insert(rng.choice([len(plies), rng.randrange(len(plies))]), (wrong, rng.randrange(2)))
        moves, seats = zip(*plies, strict=True)
        assert positions[0].replay_quickly(moves, seats) == replayed_by_python(positions[0], moves, seats)
    assert passes
