"""What can be asked of a position."""

import pickle
from random import Random

import pytest

from plyhall import GameError, Move, Symmetry, parse_game

KROPKI = "Punish=0,Holes=0,AddTurn=1,MustSurr=0,MinArea=0,Pass=1,Stop=0,LastSafe=0,ScoreTerr=1,InstantWin=0"


@pytest.mark.parametrize(
    ("name", "count"),
    [("4", 8), ("8a", 8), ("88", 8), ("kropki:6:russian:cross", 8), (f"kropki:7x5:{KROPKI}", 4), ("free:3x3", 1)],
)
def test_play_is_the_same_under_each_symmetry(name, count):
    rng, position, keys = Random(name), parse_game(name).start(), set()
    assert len(position.symmetries) == count
    for _ in range(40):
        if position.outcome:
            break
        move, form = rng.choice(position.candidates()), position.canonical_form()
        after = position.play(move)
        for symmetry in position.symmetries:
            image = position.transformed(symmetry)
            assert image.transformed(symmetry.inverse) == position == pickle.loads(pickle.dumps(position))
            assert image.canonical_form().key == form.key
            reached = image.play(symmetry.move(move))
            assert (reached.canonical_form().key, reached.outcome) == (after.canonical_form().key, after.outcome)
            assert (symmetry in form.symmetries) == (image.canonical_form().symmetries[0].number == 0)
        keys.add(form.key)
        position = after
    assert len(keys) > 3


def test_the_key_joins_transpositions_and_mirror_images_and_nothing_else():
    positions = [parse_game("8").start()]
    counts = []
    for _ in range(5):
        positions = [each.play(move) for each in positions for move in each.legal_moves()]
        counts.append(len({each.canonical_form().key for each in positions}))
    assert counts == [1, 3, 14, 60, 322]  # OEIS A124005


def test_stored_keys_stay_as_they_are():
    form = parse_game("4").start().canonical_form()
    assert (form.key.hex(), [each.number for each in form.symmetries]) == ("0018240000", [1, 2, 5, 6])


def test_a_symmetry_of_another_board_is_refused():
    with pytest.raises(GameError, match="not a symmetry"):
        parse_game("kropki:7x5:russian").start().transformed(Symmetry(4, 7, 5))


def test_spaces_and_what_is_on_them():
    start = parse_game("8").start()
    assert (start.piece_at("d5").seat, start.piece_at((4, 4)).seat, start.piece_at("a1")) == (0, 1, None)
    assert start.typed(" f5/1.5/2 ").spaces == ((6, 5),) and start.typed("--").spaces == ()
    assert start.play("F5'a/b'") == start.play("f5")
    assert start._repr_svg_().startswith("<svg")
    with pytest.raises(GameError, match="not one space"):
        start.piece_at("a1:a2")


@pytest.mark.parametrize(("rules", "unasked"), [("zagram", 0), ("russian", 1)])
def test_a_dot_tells_what_it_could_enclose(rules, unasked):
    position = parse_game(f"kropki:5:{rules}").position("..X../.XOX./...../...../O...O:X")
    (chain,) = position.enclosures("c3")
    assert set(chain) == {(3, 1), (2, 2), (4, 2), (3, 3)} and position.enclosures(Move.at(1, 1)) == []
    assert (position.play("c3").scores, position.play("c3!").scores) == ((unasked, 0), (1, 0))
