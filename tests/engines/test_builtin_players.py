from random import Random

import pytest

from plyhall import parse_game
from support.playing import think


@pytest.mark.parametrize("name", ["6", "6a", "kropki:7:kropki.dl.pl:cross", "kropki:7:szkrab"])
def test_basic_beats_random(name):
    rng, wins = Random(5), 0
    for number in range(10):
        position = parse_game(name).start()
        while not position.outcome:
            is_basic = position.to_move == number % 2
            thought = think("basic", position, 60, rng, 2) if is_basic else think("random", position, 0, rng)
            position = position.play(thought.move)
        wins += position.outcome.winner == number % 2
    assert wins >= 8


@pytest.mark.parametrize(("name", "margin"), [("4", -10), ("4a", 4)])
def test_basic_solves_the_smallest_board(name, margin):
    assert think("basic", parse_game(name).start(), 60, Random(1)).score == margin


def test_basic_stops_only_when_that_wins():
    game = parse_game("kropki:5:russian")
    assert think("basic", game.position("..X../..X../.XoX./..X../.....:X"), 60, Random(1), 2).move.says("Stop")
    assert not think("basic", game.position("...../..X../.XoX./..X../.....:X"), 60, Random(1), 2).move.says("Stop")
