import pytest

from plyhall._rules import GameError, parse_game
from support.records import one

TAGS = "Punish=0,Holes=1,AddTurn={},MustSurr=1,MinArea=1,Pass=0,Stop=1,LastSafe=0,ScoreTerr=0,InstantWin=0"
SZKRAB = "Punish=1,Holes=0,AddTurn=0,MustSurr=0,MinArea=0,Pass=0,Stop=0,LastSafe=1,ScoreTerr=0,InstantWin=30"


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        (f"RU[{TAGS.format(1)}]", TAGS.format(1)),
        ("russian,AddTurn=1", TAGS.format(1)),
        ("RU[Russian,AddTurn=1]", TAGS.format(1)),
        ("playdots", TAGS.format(0)),
        ("szkrab,InstantWin=30,Punish=1", SZKRAB),
    ],
)
def test_every_spelling_gives_the_ten_tags(typed, tags):
    assert parse_game(f"kropki:20:{typed}:cross").name == f"kropki:20x20:{tags}:cross"
    written = typed if "[" in typed else f"RU[{typed}]"
    assert str(one(f"(;GM[40]SZ[20]{written};B[aa])").game.rules) == tags


@pytest.mark.parametrize("typed", ["russian,", "russian,AddTurn=2", "russian,Pass=1,Pass=0", "AddTurn=1", "RU[russian"])
def test_a_wrong_change_is_refused(typed):
    with pytest.raises(GameError):
        parse_game(f"kropki:20:{typed}")
