import pytest

from plyhall import GameError, parse_game

RUSSIAN = "Punish=0,Holes=1,AddTurn=0,MustSurr=1,MinArea=1,Pass=0,Stop=1,LastSafe=0,ScoreTerr=0,InstantWin=0"
SZKRAB = "Punish=0,Holes=0,AddTurn=0,MustSurr=0,MinArea=0,Pass=0,Stop=0,LastSafe=1,ScoreTerr=0,InstantWin=15"
ZAGRAM = "Punish=0,Holes=1,AddTurn=0,MustSurr=0,MinArea=0,Pass=0,Stop=0,LastSafe=0,ScoreTerr=0,InstantWin=0"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("8", "othello:8"),
        ("S8R18", "othello:s8r18"),
        ("10B", "othello:10b"),
        ("6A", "othello:6a"),
        ("88KR20", "othello:88kr20"),
        ("12R10", "othello:s12r10"),
        ("14KR54A", "othello:14kr54a"),
        ("8AB", "othello:8ba"),
        ("8KB", "othello:8k"),
        ("Othello:8R20AK", "othello:8kr20a"),
        ("s8k", "othello:s8k"),
        ("4r15w", "othello:s4r15"),
        ("kropki:39x32:russian:cross", f"kropki:39x32:{RUSSIAN}:cross"),
        (f"kropki:20:{RUSSIAN}", f"kropki:20x20:{RUSSIAN}:empty"),
        ("kropki:52:szkrab:komi=-0.50", f"kropki:52x52:{SZKRAB}:empty:komi=-0.5"),
        ("kropki:13:zagram:handicap=2:komi=0", f"kropki:13x13:{ZAGRAM}:handicap=2"),
        ("kropki:9:kropki.dl.pl", f"kropki:9x9:{RUSSIAN.replace('Stop=1', 'Stop=0')}:empty"),
        ("free:8x8", "free:8x8"),
        ("free:4x4x4:players=3", "free:4x4x4:players=3"),
        ("free:-2..2x1..3:players=2", "free:-2..2x3"),
    ],
)
def test_canonical_names(typed, name):
    assert parse_game(typed).name == name == parse_game(name).name
    assert parse_game(typed).explain()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("7", "no board"),
        ("8x", "unknown letter 'x'"),
        ("8r3", "from 4 to 63"),
        ("8r64", "from 4 to 63"),
        ("8r", "number of discs"),
        ("8bw", "both colours"),
        ("8kk", "K twice"),
        ("go:19", "unknown game"),
        ("", "unknown game"),
        ("8" * 500, "at most 400"),
        ("kropki:20", "SIZE:RULES"),
        ("kropki:53:russian", "2 to 52"),
        ("kropki:20:" + RUSSIAN.replace("Stop=1,", ""), "lack Stop"),
        (f"kropki:20:{RUSSIAN},Pass=1", "Pass is given twice"),
        ("kropki:20:" + RUSSIAN.replace("Holes", " Holes"), "Holes has a space"),
        ("kropki:20:" + RUSSIAN.replace("MinArea", "minarea"), "must be written MinArea"),
        ("kropki:20:" + RUSSIAN.replace("Punish=0", "Punish=2"), "Punish must be 0 or 1"),
        ("kropki:20:russian:star", "unknown start"),
        ("kropki:3:russian:four-crosses", "at least 4x4"),
        ("kropki:20:russian:komi=NaN", "komi must be a number"),
        ("free:0x8", "1 to 1000"),
        ("free:8x8:players=1", "players=2 to 16"),
    ],
)
def test_refused_names(typed, cause):
    with pytest.raises(GameError, match=cause):
        parse_game(typed)


@pytest.mark.parametrize(("typed", "pool"), [("8b", "8"), ("s8k", "8"), ("8kr20", "8r"), ("14kr54a", "14ra")])
def test_rating_pools(typed, pool):
    assert parse_game(typed).pool == f"othello:{pool}"
