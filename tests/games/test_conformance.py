import itertools

import pytest

from plyhall._games.kropki import Rules
from plyhall.testing import check_game

OTHELLO = ["4", "6a", "8", "10w", "12r10", "14kr54a", "88kr20", "s8", "s6k", "s4kr7a", "4kr15"]
OTHERS = ["kropki:12x9:russian:four-crosses:komi=0.5", "kropki:9:szkrab:handicap=3", "kropki:8:zagram:random-crosses"]
OTHERS += ["free:3x3", "free:2x2x2:players=3", "free:5"]
# Each is played from its start, or from a position that is nearer an end: a move takes milliseconds to judge.
CHESS = {
    "chess": "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 1",
    "chess:crazyhouse": "6rk/6pp/8/8/8/8/PP6/KR6[QNNqnn] w - - 0 1",
    "chess:capablanca": "r4k3r/1P8/10/10/10/10/8p1/R4K3R w KQkq - 0 1",
    "chess:shogi": "8k/9/7GP/9/9/9/pg7/9/K8[RGrg] w - - 0 1",
    "chess:xiangqi": "3k5/4a4/9/9/2p6/6P2/9/1C7/4A4/R3K4 w - - 60 40",
    "chess:amazons": "3q*5/2**6/*3*5/q4*4/******4/******4/Q3*5/1*2*5/4*5/3Q*5 w - - 0 1",
    "chess:ataxx": None,
}


@pytest.mark.parametrize("name", OTHELLO + OTHERS)
def test_games_conform(name):
    check_game(name, games=3)


@pytest.mark.parametrize("name", CHESS)
def test_chess_variants_conform(name):
    check_game(name, games=1, position=CHESS[name])


@pytest.mark.parametrize("first_tags", list(itertools.product((False, True), repeat=3)), ids=str)
def test_kropki_conforms_under_all_512_rule_sets(first_tags):
    for number, tags in enumerate(itertools.product((False, True), repeat=6)):
        check_game(f"kropki:7x6:{Rules(*first_tags, *tags, instant_win=(0, 0, 3)[number % 3])}:cross", games=1)
