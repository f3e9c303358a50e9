"""Diagrams have X for Black and O for White; moves are SGF's, as in B[cb]."""

from decimal import Decimal
from random import Random

import pytest

from plyhall import IllegalMove, parse_game
from plyhall._games.kropki import PRESETS, Choice, write_choice
from plyhall._games.kropki.text import point_letters, read_points

A = ".X./XO./.X."
B = "XOX/..."
C = ".XXX./X...X/XOX.X/X...X/.X.X."
D = "..X../.XOX./XOxO./.XOX./..X.."
E = ".X./X.X/.X."
F = "..../.XO./X.XO/.XO."
G = ".X.X./XO.OX/.X.X."
H = ".XXX./XOX.X/..XX."
J = "..X../..X.O/.O.X./.O.../....."
K = "...../..X../.XoX./..X../....."
L = "OXO/X.X/OXO"
M = ".XX../X..X./.XX.O"
CASE_I = ".X.X./XoXoX/.X.X./XoXOX/.X..."
CHAINS_I = "bacbbcab.daebdccb.bccdbead"
BIG_CHAIN = "bc.bacadaebdcccbcabba"
DECLARED = {"must_surround": False, "min_area": False}


def position(rows, side="B", chains="", komi=0, **tags):
    """Under the Russian rules, with these tags changed."""
    lines = rows.split("/")
    game = parse_game(f"kropki:{len(lines[0])}x{len(lines)}:{PRESETS['russian']._replace(**tags)}:komi={komi}")
    return game.position(f"{rows}:{'XO'['BW'.index(side)]}:{chains}")


def play(position, *values):
    paper = position.game.paper
    for value in values:
        head, *loops = value.split(".")
        point = read_points(paper, head)[0] if len(head) == 2 else None
        chains = tuple(read_points(paper, loop)[:-1] for loop in loops)
        position = position.play(write_choice(paper, Choice(point, chains, head == "stop")))
    return position


def rows(position):
    return str(position).partition(":")[0]


def refusal(position, value):
    with pytest.raises(IllegalMove) as caught:
        play(position, value)
    return caught.value.name


def test_a_capture():
    after = play(position(A), "cb")
    assert (after.scores, str(after)) == ((1, 0), ".X./XoX/.X.:O:bacbbcab")


def test_b_the_edge_is_no_wall():
    assert play(position(B), "bb").scores == (0, 0)


def test_c_everything_inside_dies():
    after = play(position(C), "ce")
    assert (after.scores, rows(after)) == ((1, 0), ".XXX./X+++X/Xob+X/X+++X/.XXX.")
    assert refusal(after, "bb") == "Illegal-Captured"
    assert play(position(C, punish=True), "ce").scores == (1, 1)


def test_d_recapture():
    assert position(D).scores == (0, 1)
    after = play(position(D), "ec")
    assert (after.scores, rows(after)) == ((4, 0), "..X../.XoX./XoboX/.XoX./..X..")
    assert play(position(D, punish=True), "ec").scores == (4, 1)


def test_e_a_house():
    for add_turn in (False, True):
        after = play(position(E, "W", add_turn=add_turn), "bb")
        assert (after.scores, after.to_move) == ((1, 0), 0)
        assert play(after, "aa").to_move == 1
    assert play(position(E), "bb").scores == (0, 0)
    assert play(position(E, "W", instant_win=1), "bb").outcome == (0, 1, "played")
    waiting = play(position(E, "W", **DECLARED), "bb")
    assert (waiting.scores, play(waiting, "aa.bacbbcabba").scores) == ((0, 0), (1, 0))


def test_f_the_mover_goes_first():
    after = play(position(F, "W"), "bc")
    assert (after.scores, rows(after)) == ((0, 1), "..../.XO./XOxO/.XO.")


def test_g_two_bases_from_one_dot():
    assert play(position(G), "cb").scores == (2, 0)
    assert play(position(G, **DECLARED), "cb").scores == (0, 0)
    assert rows(play(position(G, **DECLARED), "cb.bacbbcabba")) == ".X.X./XoXOX/.X.X."
    assert play(position(G, min_area=False), "cb.bacbbcabba").scores == (2, 0)
    again = play(position(G, add_turn=True), "cb")
    assert (again.to_move, play(again, "aa").to_move) == (0, 1)
    assert play(position(G, instant_win=2, komi=5), "cb").outcome == (0, 2, "played")
    assert play(position(G, instant_win=3), "cb").outcome is None


def test_h_minimal_area():
    assert rows(play(position(H), "bc")) == ".XXX./XoX.X/.XXX."
    for must_surround in (False, True):
        wide = play(position(H, must_surround=must_surround, min_area=False), BIG_CHAIN)
        assert (wide.scores, rows(wide)) == ((1, 0), ".XXX./Xob+X/.XXX.")
        assert refusal(position(H, must_surround=must_surround), BIG_CHAIN) == "Illegal-NotMinimal"
        assert play(position(H, must_surround=must_surround), "bc.bcabbacbbc").scores == (1, 0)
    assert play(position(H, punish=True, **DECLARED), BIG_CHAIN).scores == (1, 1)


@pytest.mark.parametrize(("holes", "middle"), [(True, ".X.X."), (False, ".X+X.")])
def test_i_holes(holes, middle):
    after = play(position(CASE_I, chains=CHAINS_I, holes=holes), "de")
    assert (after.scores, rows(after).split("/")[2]) == ((4, 0), middle)


def test_j_and_k_stopping():
    assert play(position(J), "stop").scores == (0, 1)
    assert play(position(J, "W"), "stop").outcome == (0, 2, "played")
    assert play(position(K), "stop").scores == (0, 4)
    assert play(position("..X.." + K[5:]), "stop").scores == (1, 0)
    assert play(position(J, komi=-1.5), "stop").outcome == (0, Decimal("0.5"), "played")
    assert refusal(position(J, can_stop=False), "stop") == "Illegal-Stop"


def test_a_stop_may_carry_chains():
    before = position("..X../..X../.XOX./..X../.....", **DECLARED)
    assert play(before, "stop.cbdccdbccb").scores == (1, 0)
    assert play(before, "stop").scores == (0, 3)


@pytest.mark.parametrize("tags", [{}, DECLARED])
def test_l_the_last_dot(tags):
    assert play(position(L, "W", **tags), "bb").outcome == (0, 1, "played")
    assert play(position(L, "W", last_safe=True, **tags), "bb").outcome == (None, 0, "played")


@pytest.mark.parametrize(("diagram", "margin"), [(M, 1), (M.replace("X..X", "XO.X"), 1.5)])
def test_m_territory(diagram, margin):
    tags = {**DECLARED, "can_pass": True}
    assert play(position(diagram, score_territory=True, **tags), "", "").outcome.margin == margin
    assert play(position(diagram, **tags), "", "").outcome.margin == 0
    assert position(diagram, score_territory=True, **tags).count().margin == margin
    assert position(diagram, **tags).count().margin == 0


def test_the_agreed_count_is_rounded_as_if_the_board_were_filled():
    diagram, zagram = M.replace("X..X", "XO.X"), {**DECLARED, "can_stop": False}
    assert position(diagram, "B", **zagram).count().margin == 1  # six neutral points: White plays the last
    assert position(diagram, "W", **zagram).count().margin == 2


def test_passes():
    assert refusal(position(E), "") == "Illegal-Pass"
    assert play(position(E, can_pass=True), "", "aa", "").outcome is None
    ringed = ".X./XOX/.X."
    assert refusal(position(ringed, **DECLARED), ".bacbbcabba") == "Illegal-Pass"
    after = play(position(ringed, "W", can_pass=True, **DECLARED), "", ".bacbbcabba", "")
    assert (after.scores, after.outcome) == ((1, 0), None)


@pytest.mark.parametrize("value", ["cb.bacbbcba", "cb.bacbabbcba", "cb.bacbbbabba", "cb.bacbbcabba.bacbbcabba"])
def test_bad_chains(value):
    assert refusal(position(G, **DECLARED), value) == "Illegal-Enclosure"


def test_a_chain_needs_prey_and_its_own_colour():
    assert refusal(position(E, **DECLARED), "aa.bacbbcabba") == "Illegal-Enclosure"
    assert refusal(position(E, "W", **DECLARED), "bb.bacbbcabba") == "Illegal-Enclosure"


def test_a_spur_dies_inside_the_minimal_chain():
    after = play(position(".XXX./X.X.X/XOX.X/X...X/.X.X."), "ce")
    assert rows(after) == ".XXX./X+X+X/Xob+X/X+++X/.XXX."  # the chain cuts across its root


@pytest.mark.parametrize(
    ("name", "black", "white", "first"),
    [
        ("39x32:russian:single", "tq", "", 1),
        ("39x32:russian:cross", "tp uq", "up tq", 0),
        ("39x32:russian:double-cross", "sp vp tq uq", "tp up sq vq", 0),
        ("39x32:russian:four-crosses", "lk Ak ml Bl lu Au mv Bv", "mk Bk ll Al mu Bu lv Av", 0),
        ("13:zagram:handicap=2", "jd dj", "", 1),
        ("9:zagram:handicap=5", "dd fd ee df ff", "", 1),
    ],
)
def test_starts(name, black, white, first):
    start = parse_game(f"kropki:{name}").start()
    paper = start.game.paper
    dots = [" ".join(point_letters(paper, p) for p in paper.spaces if dots >> p & 1) for dots in start.field.dots]
    assert (dots, start.to_move) == ([black, white], first)


@pytest.mark.parametrize("start", ["four-crosses", "random-crosses", "double-cross", "handicap=9"])
def test_starts_fit_every_board_that_allows_them(start):
    for side in range(9, 53):
        dots = parse_game(f"kropki:{side}x{61 - side}:russian:{start}").start(Random(side)).diagram().pieces
        assert len(dots) == {"double-cross": 8, "handicap=9": 9}.get(start, 16)


def test_random_games_have_the_known_averages():
    rng, lengths, captures = Random(3), [], []
    for _ in range(60):
        current, moves = parse_game("kropki:20:russian:cross").start(), 0
        points = list(current.game.paper.spaces)
        rng.shuffle(points)
        for point in points:
            if current.field.free >> point & 1:
                current, moves = current.play(current.game.paper.moves[point]), moves + 1
        lengths.append(moves)
        captures.append(sum(current.scores))
    assert sum(lengths) / 60 == pytest.approx(379, abs=4)
    assert sum(captures) / 60 == pytest.approx(57, abs=8)
