from collections import Counter
from random import Random

import pytest

from plyhall import IllegalMove, parse_game
from plyhall._games.othello import format_ggs_move, parse_ggs_move

PERFT = {
    "4": [4, 12, 44, 128, 424, 1256, 3624, 9116, 20044, 36540, 50704, 57436, 59564, 59980, 60060, 60060, 60060],
    "6": [4, 12, 56, 244, 1364, 7604, 47740],
    **{
        board: [4, 12, 56, 244, 1396, 8200, last]
        for board, last in {"8": 55092, "88": 55136, "10": 55180, "12": 55180, "14": 55180}.items()
    },
}


@pytest.mark.parametrize("board", PERFT)
def test_perft(board):
    level, counts = Counter([parse_game(board).start()]), []
    for _ in PERFT[board]:
        following = Counter()
        for position, ways in level.items():
            for after in [position.play(move) for move in position.legal_moves()] or [position]:
                following[after] += ways
        level = following
        counts.append(level.total())
    assert counts == PERFT[board]


def test_the_octagon():
    rows = str(parse_game("88").start()).split("/")
    assert rows[:5] == ["------", "--------", "----------", "----------", "----O*----"]
    board = parse_game("88").board
    assert (board.corners.bit_count(), board.around(board.corners).bit_count()) == (8, 36)


@pytest.mark.parametrize(
    ("move", "name"),
    [("d4", "Occupied"), ("a1", "NoFlip"), ("i1", "OffBoard"), ("f5a", "OffBoard"), ("f5.5", "OffBoard"),
     ("()", "Pass"), ("f5&d3", "Move"), ("e5:f5", "Move"), ("f5(Q)", "Move"), ("'hi'", "Move")],
)  # fmt: skip
def test_illegal_moves(move, name):
    with pytest.raises(IllegalMove) as caught:
        parse_game("8").start().play(move)
    assert caught.value.name == f"Illegal-{name}"


@pytest.mark.parametrize(("name", "margin"), [("8", 64), ("8a", -64)])
def test_empty_cells_go_to_the_side_with_more_discs(name, margin):
    position = parse_game(name).start()
    for move in ["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"]:
        position = position.play(move)
    assert (position.scores, position.outcome.margin, position.legal_moves()) == ((13, 0), margin, [])


@pytest.mark.parametrize(("name", "cells"), [("4", 16), ("8", 64), ("88", 88)])
def test_random_starts(name, cells):
    rng = Random(1)
    for discs in range(4, cells):
        game = parse_game(f"{name}r{discs}")
        start = game.start(rng)
        assert (sum(start.scores), start.to_move, start.can_place) == (discs, discs % 2, True)
        barred = game.board.around(game.board.corners)
        assert ((start.own | start.other) & barred).bit_count() == max(0, discs - cells + barred.bit_count())


def test_ggs_moves():
    assert str(parse_ggs_move("d3/0/10.3")) == "D3'Eval+0''Time+10.3'"
    assert str(parse_ggs_move("PA//0.01")) == "()'Time+0.01'"
    assert [format_ggs_move(parse_ggs_move(text)) for text in ("D3/0/0.001", "d3/2.5", "d3//1")] == [
        "d3",
        "d3/2.50",
        "d3//1.00",
    ]
