import json
from functools import cache
from random import Random

import pytest

from plyhall import _native, parse_game
from plyhall._engines.analysis import Analyst
from plyhall._records.formats import read_records
from plyhall._records.model import Record, RecordedMove
from support.command import check, plyhall
from support.needs import data, missing
from support.othello import random_game
from support.playing import think

# White leaves three dots to be taken, Black overlooks that, and White saves them.
KROPKI = "(;GM[40]FF[4]SZ[7]RU[russian]AB[bd][cc][dc][ec][ce][de][ee]AW[cd][dd][ed][gd]PL[W];W[aa]C[mine];B[ag];W[fd])"


@pytest.fixture(autouse=True)
def kernels():
    for name in ("othello", "kropki"):
        _native.find(name) or missing(f"the native {name} kernel")


def judged(text, *options):
    done = plyhall("analyze", "-", "--json", *options, input=text)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@cache
def value(position):
    """Black's margin under perfect play, by plain minimax."""
    if position.outcome:
        return float(position.outcome.margin)
    return (min if position.to_move else max)(value(position.play(move)) for move in position.legal_moves())


@pytest.mark.parametrize("name", ["4", "4a"])
def test_othello_losses_are_exact_and_add_up_to_the_result(name):
    rng, position = Random(2), parse_game(name).start().play("B1")
    analyst, lost = Analyst(Record(position), 60), 0
    perfect = first = value(position)
    while not position.outcome:
        move, seat = rng.choice(position.legal_moves()), position.to_move
        judgement, before = analyst.judge(RecordedMove(seat, move)), position
        position = position.play(move)
        assert (judgement.before, judgement.after) == (perfect, value(position))
        assert judgement.loss == abs(judgement.after - perfect)
        assert value(before.play(judgement.better or move)) == perfect
        perfect, lost = judgement.after, lost + judgement.loss * (-1 if seat else 1)
    assert first - lost == position.outcome.margin != first


def test_the_last_22_cells_are_exact_whatever_the_effort():
    with data("othello/pgn/WTH_2025.pgn").open("rb") as file:
        record = next(read_records(file.read(2000)))
    analyst = Analyst(record, 0.001, 1)
    judgements = list(analyst.backwards(record.moves))[::-1]
    assert (str(record.moves[38].move), judgements[38].loss, str(judgements[38].better)) == ("F7", 8, "F8")
    assert [each.exact for each in judgements] == [ply >= 38 for ply in range(len(judgements))]
    assert judgements[-1].after == list(record.positions())[-1].outcome.margin


def test_either_direction_gives_the_same_judgements():
    positions, moves = random_game("6", 1)
    played = [RecordedMove(position.to_move, move) for position, move in zip(positions, moves, strict=False)]
    one, other = (Analyst(Record(positions[0]), 60, 2, exact=9) for _ in range(2))
    forwards = [one.judge(each)._replace(better=None) for each in played]
    assert forwards == [each._replace(better=None) for each in other.backwards(played)][::-1]
    assert [each.exact for each in forwards] == [each.free_spaces <= 9 for each in positions[:-1]]


def test_kropki_moves_that_differ_only_by_chance_are_no_mistakes():
    """Few playouts, and moves that a longer search chose."""
    rng, position, moves = Random(1), parse_game("kropki:12:russian:cross").start(), []
    record = Record(position)
    for _ in range(30):
        moves.append(RecordedMove(position.to_move, think("strong", position, 60, rng, depth=6).move))
        position = position.play(moves[-1].move)
    assert sum(bool(each.loss) for each in Analyst(record, 60, 2).backwards(moves)) <= 2


def test_kropki_blunders_are_found():
    first, second, third = judged(KROPKI, "--depth", 7)
    assert (first["better"], second["better"], third["better"]) == ("F4", "F4", None)
    assert min(first["loss"], second["loss"]) > 2
    assert first["score"] > second["score"] + 2


@pytest.mark.parametrize("extension", ["sgf", "txt"])
def test_the_analysis_is_written_into_the_record_once(tmp_path, extension):
    once, twice = tmp_path / f"once.{extension}", tmp_path / f"twice.{extension}"
    assert "White lost" in plyhall("analyze", "-", "--depth", 7, "-o", once, input=KROPKI).stderr
    assert plyhall("analyze", once, "--depth", 7, "-o", twice).returncode == 0
    assert once.read_text() == twice.read_text()
    assert [(report["status"], report["moves"]) for report in check(once)] == [("ok", 3)]
    blunder = next(read_records(once.read_bytes())).moves[0]
    assert blunder.comment.startswith("mine")
    assert blunder.comment.endswith("better F4")
    assert [str(line[0].move) for line in blunder.variations] == ["F4"]


def test_a_bad_game_is_named_and_the_rest_analysed():
    done = plyhall("analyze", "-", "--depth", 1, input=KROPKI.replace("W[fd]", "W[aa]") + "\n" + KROPKI)
    assert (done.returncode, done.stdout.count("GM[40]")) == (1, 1)
    assert "game 1: left out" in done.stderr


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ([], 1, "games of free cannot be analysed"),
        (["--seconds", "nan"], 2, "above 0"),
        (["-o", "out.ggf"], 2, "GGF holds no comments"),
    ],
)
def test_refusals(tmp_path, options, status, words):
    done = plyhall("analyze", "-", *options, input="Game: free:4x4\n\nA1/B2#\n", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr
