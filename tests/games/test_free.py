import pytest

from plyhall import GameError, IllegalMove, parse_game


@pytest.mark.parametrize(
    ("game", "before", "move", "after"),
    [
        ("8x8", "-", "B2", "B2=*1::2"),
        ("8x8", "-:RP/Q", "B2&B2", "B2=P1R1:/Q:2"),
        ("8x8", "-::2", "B2(+PQ)", "B2=+P2Q2::1"),
        ("8x8", "A7=R1Q2P1", "A7(RP):A8", "A7=Q2;A8=R1P1::2"),
        ("8x8", "A7=P1;A8=R2", "A7:A8(Q)", "A8=Q1R2::2"),
        ("8x8", "A7=P1;A8=R2", "A7:A8'Capture'", "A8=P1::2"),
        ("8x8", "A7=P1R2", "A7'Remove'", "A7=R2::2"),
        ("8x8", "E1=K1;H1=R1", "E1:F1:G1&H1:F1", "F1=R1;G1=K1::2"),
        ("8x8", "-", "'thinking'", "-::2"),
        ("-2..2x-2..2", "0,0=K1", "0,0:-A.5-2", "-A.5-2=K1::2"),
        ("4x4x4:players=3", "-::3", "A1D", "A1D=*3::1"),
    ],
)
def test_moves_apply_literally(game, before, move, after):
    assert str(parse_game(f"free:{game}").position(before).play(move)) == after


@pytest.mark.parametrize(
    ("move", "name"),
    [("I1", "OffBoard"), ("A1A", "OffBoard"), ("B1:B2", "Move"), ("A1(Q):A2", "Move"), (f"B1({'Q' * 17000})", "Move")],
)
def test_what_cannot_be_applied(move, name):
    with pytest.raises(IllegalMove) as caught:
        parse_game("free:8x8").position("A1=R1").play(move)
    assert caught.value.name == f"Illegal-{name}"


@pytest.mark.parametrize("text", ["A1", "A1=R3", "Z9=R1", "A1=R1;A1=R2", "-:1", "-::0", "-:::"])
def test_bad_positions(text):
    with pytest.raises(GameError):
        parse_game("free:8x8").position(text)
