import pytest

from plyhall._referee import ClockError, parse_clock
from plyhall._referee.timer import Timer


@pytest.mark.parametrize(
    ("typed", "canonical", "ggs"),
    [
        ("5", "05:00//02:00", None),
        ("5:00/3/", "05:00/03:00/02:00", None),
        ("5:00//0", "05:00//00:00", None),
        ("1:00:00/0:00.25", "01:00:00/00:00.25/02:00", None),
        ("4:00,n/0:05,N3/1:00,N5", "04:00,N/00:05,N3/01:00,N5", None),
        ("4,10//3,N0", "04:00,10//03:00,N", None),
        ("5m+3s", "5m+3s", "05:00/00:03/00:00"),
        ("10S+0.10s", "10s+0.1s", "00:10/00:00.1/00:00"),
        ("1m30s", "90s", "01:30//00:00"),
        ("0.1s/move", "0.1s/move", "00:00.1,1//00:00.1,N1"),
        ("3d/move", "3d/move", "72:00:00,1//72:00:00,N1"),
    ],
)
def test_forms(typed, canonical, ggs):
    clock = parse_clock(typed)
    assert (str(clock), clock.ggs()) == (canonical, ggs or canonical)
    assert parse_clock(canonical) == clock


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("5+3", "ambiguous"), ("", "not a clock"), ("fast", "not a clock"), ("1/2/3/4", "not a clock"),
     ("0s", "main time"), ("400d/move", "365 days"), ("0.0001s", "millisecond"), ("5/1,0", "at least one move")],
)  # fmt: skip
def test_refused(typed, cause):
    with pytest.raises(ClockError, match=cause):
        parse_clock(typed)


@pytest.mark.parametrize(
    ("clock", "spent", "left", "overran"),
    [
        ("10s+2s", [3, 9], [9, 2], False),
        ("10s+2s", [11], [None], False),
        ("5s/move", [1, 5, 6], [5, 5, None], False),
        ("0:10//0:20", [12, 18, 1], [18, 0, None], True),
        ("0:10,N//0:20", [12], [18], False),
        ("0:10,2//0:20,2", [4, 4, 10, 10], [6, 22, 12, 22], False),
        ("0:10,2//0:20", [11], [None], False),
        ("0:10//0:20,N2", [12, 5, 5], [20, 15, 20], True),
        ("0:30/0:05,N", [2, 9], [30, 26], False),
        ("0:30/0:05,2", [1, 1, 1], [29, 33, 32], False),
    ],
)
def test_charging(clock, spent, left, overran):
    timer = Timer(parse_clock(clock))
    assert [timer.left / 1000 if timer.charge(1000 * seconds) else None for seconds in spent] == left
    assert timer.overran == overran
