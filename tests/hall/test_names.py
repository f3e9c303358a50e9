import pytest

from plyhall._hall.errors import HallError
from plyhall._hall.names import check_name, key_of, shapes_of


@pytest.mark.parametrize(
    ("taken", "new"),
    [
        ("alice", "ALICE"),
        ("alice", "аlice"),  # a Cyrillic a
        ("alice", "aIice"),
        ("alice", "a1ice"),
        ("alice", "ａｌｉｃｅ"),
        ("Ian", "lan"),
        ("Ian", "ian"),
        ("bob", "ВОВ"),
        ("Bob", "B0b"),
        ("Tom", "Τοm"),  # Greek
        ("Tom", "Torn"),
        ("admin", "ADMlN".replace("l", "І")),
        ("Вера", "Bepa"),
        ("Пётр", "Πëтp"),
        ("ΟΔΟΣ", "οδος"),
        ("カメ", "力メ"),
        ("straße", "STRASSE"),
    ],
)
def test_look_alikes_share_a_shape(taken, new):
    assert shapes_of(check_name(taken)) & shapes_of(check_name(new))


def test_names_that_look_different_do_not():
    names = ["ian", "lan", "ali", "all", "Łukasz", "Lukasz", "Иван", "Ivan", "Пётр", "Петр", "bot1", "bot2", "太郎"]
    shapes = [shape for name in names for shape in shapes_of(name)]
    assert len(shapes) == len(set(shapes))


@pytest.mark.parametrize(
    "name", ["guest-1", "GUEST-x", "guеst-1", "alice\u3164", "a\u200bb", "a b", "", "builtin:basic"]
)
def test_refused(name):
    with pytest.raises(HallError):
        check_name(name)


def test_stored_keys_stay_as_they_were_released():
    assert [key_of(name) for name in ("Alice", "ПЁТР", "Straße", "ａ1")] == ["alice", "пётр", "strasse", "a1"]
