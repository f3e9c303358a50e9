from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall._errors import PlyhallError
from plyhall._notation import NotationError, format_rounds, format_space, parse_move, parse_rounds, parse_space
from support import needs


def canonical(text):
    try:
        return format_rounds(parse_rounds(text))
    except NotationError:
        return "ERROR"


def test_the_table_of_cases():
    rows = needs.table("notation-cases.tsv")
    assert len(rows) > 50
    for row in rows:
        assert canonical(row["input"].replace("\\n", "\n")) == row["canonical"], row


@pytest.mark.parametrize(
    ("text", "space"),
    [
        ("am32", (39, 32)),
        ("-B-3", (-2, -3)),
        ("0,0", (0, 0)),
        ("A.25,7", (Decimal("1.25"), 7)),
        ("C2B", (3, 2, 2)),
        ("-A.1000000000000000000000000000001,2", (Decimal("-1.1000000000000000000000000000001"), 2)),
    ],
)
def test_what_a_space_means(text, space):
    assert parse_space(text) == space
    assert format_space(space) == text.upper()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("F5/D6\r\nC3:", "line 2, column 4: expected a space such as A1, found the end"),
        ("F5 D6", "line 1, column 4: expected a sign"),
        ("A" * 101, "column 1: expected a coordinate of at most 100 characters"),
        ("A" + "9" * 5000, "at most 100 characters"),
        ("F5'red\x1b[31m'", "column 7"),
        ("F5'a\u2028b'", "column 5"),
        ("A٥", "column 2"),
    ],
)
def test_errors_say_where_and_what(text, message):
    with pytest.raises(NotationError, match=message):
        parse_rounds(text)


def test_messages():
    move = parse_move("f5'bid-2.5''Whatever else''Time+soon'")
    assert (move.number("Bid"), move.number("Time"), move.number("Eval")) == (Decimal("-2.5"), None, None)
    assert move.says("WHATEVER ELSE")
    assert str(parse_move("c3'a'&f7'b'")) == "C3'a'&F7'b'"
    with pytest.raises(PlyhallError):
        move.with_messages("x'\nresign 1.0")


def test_a_move_is_one_turn():
    with pytest.raises(NotationError, match="single move"):
        parse_move("F5/D6")


@given(st.lists(st.integers(-800, 800) | st.decimals(-30, 30, places=2), min_size=1, max_size=6))
def test_spaces_read_back(coordinates):
    assert parse_space(format_space(tuple(coordinates))) == tuple(coordinates)


@given(st.lists(st.sampled_from([*"Ab019-.,:&/#()+' \n", "A1", "(Q)", "()"]), max_size=12).map("".join))
def test_the_canonical_form_is_stable(text):
    once = canonical(text)
    assert once == "ERROR" or canonical(once) == once
