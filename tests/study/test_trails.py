"""The explorer's keys, opening names, lines in an address and the search for names."""

from random import Random

import pytest

from plyhall import _native
from plyhall._errors import PlyhallError
from plyhall._games.othello.openings import OPENINGS
from plyhall._notation import parse_move
from plyhall._study.exploring import opening_of
from plyhall._study.lines import Address, read_line
from plyhall._study.names import fits
from plyhall._study.part import studying
from plyhall._study.trails import key_of, plain_steps
from support.needs import missing
from support.study import random_record


def end(game, moves):
    return read_line(Address(game, moves=moves)).positions[-1]


@pytest.mark.parametrize("name", ["4", "6", "8", "10", "12", "14", "88", "8r21", "8a"])
def test_the_kernels_keys_are_those_of_the_rules(name):
    _native.find("othello") or missing("the native othello kernel")
    rng = Random(name)
    for _ in range(3):
        record = random_record(name, rng)
        quick, plain = studying(record.game).steps(record), plain_steps(record)
        assert quick == plain


def test_stored_keys_do_not_change():
    lines = [("8", "F5"), ("kropki:10:russian:cross", "C3")]
    assert [key_of(end(*line)).hex() for line in lines] == ["395c01b2d0870362", "449ae8ea42a585fa"]


def test_a_key_follows_the_position_and_the_rules():
    assert len({key_of(end(game, move)) for game in ("8", "8b", "s8k") for move in ("F5", "D3", "C4", "E6")}) == 1
    assert key_of(end("8", "F5")) != key_of(end("8a", "F5"))
    assert key_of(end("chess", "e4/e5/Nf3/Nc6/Bc4")) == key_of(end("chess", "e4/Nc6/Bc4/e5/Nf3"))


def test_openings_are_named_in_every_orientation():
    for moves, name in OPENINGS.items():
        assert opening_of(read_line(Address("8", moves=moves)).positions) == name
    known = {"f5d6c3d3c4": "Tiger", "f5d6c5f4e3c6d3f6e6d7": "Rose", "f5f6e6f4c3": "Buffalo", "f5": None}
    known["f5d6c3d3c4f4"] = "Tiger"
    assert {moves: opening_of(read_line(Address("8", moves=moves)).positions) for moves in known} == known
    assert opening_of(read_line(Address("8a", moves="f5d6")).positions) is None


def test_a_line_is_read_alike_whatever_was_read_before():
    record, rng = next(r for r in (random_record("4", Random(n)) for n in range(99)) if "()" in str(r.moves)), Random(1)
    positions = list(record.positions())
    for _ in range(50):
        count, has_passes = rng.randrange(len(positions)), rng.random() < 0.5
        words = [str(each.move) for each in record.moves[:count]]
        words = [word for n, word in enumerate(words, 1) if has_passes or word != "()" or n == count]
        assert read_line(Address("4", moves="/".join(words))).positions == positions[: count + 1]
        with pytest.raises(PlyhallError, match=f"move {len(words) + 1}, 'B2', cannot be played"):
            read_line(Address("4", moves="/".join([*words, "B2"])))


def test_a_move_out_of_turn_is_marked_as_in_the_notation():
    line = read_line(Address("kropki:9:russian", moves="C3/D4'Seat+1'/()'Stop'"))
    assert [(each.seat, each.move) for each in line.moves[:2]] == [(0, parse_move("C3")), (0, parse_move("D4"))]
    assert line.positions[-1].outcome


@pytest.mark.parametrize("wanted", ["tastet", "MARC tast", "Tastet, Marc", "tástet"])
def test_a_name_is_found_in_any_spelling(wanted):
    assert fits(wanted, "Tastet Marc")
    assert not fits(wanted, "Marc Tasman")


def test_names_are_found_without_their_accents():
    assert fits("lukasz zolc", "Żółć Łukasz") and fits("soren", "Søren") and fits("семен", "Семён")
    assert not fits("%", "Tastet")
