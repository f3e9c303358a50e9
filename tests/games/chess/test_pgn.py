from datetime import UTC, datetime
from random import Random

import pytest

from plyhall import parse_game
from plyhall._games.chess.pgn import is_chess, read_pgn, write_pgn
from plyhall._records.checking import check_record
from plyhall._records.formats import read_records
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._referee import parse_clock
from plyhall._rules import Outcome

MATE = """\
[Event "A \\"club\\" night"]
[Date "2024.03.09"]
[White "Müller, A."]
[Black "B"]
[WhiteElo "1800"]
[Result "1-0"]

{A trap.} 1.e4 e5 2. Bc4!? {[%emt 0:00:03.5] eyeing f7} (2. Nf3 Nc6 (2... d6 $2) 3. Bb5) 2... Nc6
3. Qh5 Nf6?? ; careless
4. Qxf7# 1-0
"""


def read(text):
    return list(read_records(text.encode()))


def one(text):
    (record,) = read_pgn(text)
    return record


def test_an_annotated_game():
    record = one(MATE)
    assert [str(each.move) for each in record.moves] == ["E2:E4", "E7:E5", "F1:C4", "B8:C6", "D1:H5", "G8:F6", "H5:F7"]
    assert (record.players, record.ratings, record.date) == (("Müller, A.", "B"), ("1800", ""), datetime(2024, 3, 9))
    assert (record.info, record.comment) == ({"Event": 'A "club" night'}, "A trap.")
    bishop = record.moves[2]
    assert (bishop.spent, bishop.comment, bishop.properties) == (3500, "eyeing f7", (("NAG", "$5"),))
    assert str(bishop.variations[0][1].variations[0][0].move) == "D7:D6"
    assert check_record(record).computed == record.result == Outcome(0, None)
    again = one(write_pgn(record))
    assert (again.moves, again.players, again.comment) == (record.moves, record.players, record.comment)


def test_files_as_they_are_saved():
    clean = one(MATE)
    for text in ("\ufeff" + MATE.replace("\n", "\r\n") + "\x1a", MATE.replace("\n\n", "\n"), "% note\n" + MATE):
        assert read(text) == [clean]
    assert read(MATE + MATE + "\n{between}\n" + MATE) == [clean] * 3


@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        ("1. e4 e5 0-1", "ok", "resigned"),
        ("1. e4 e5 1/2-1/2", "ok", "agreed"),
        ('[Termination "Time forfeit"]\n1. e4 e5 0-1', "ok", "timeout"),
        ("1. f3 e5 2. g4 Qh4# 1-0", "mismatch", "played"),
        ("1. e4 e5 2. Ke3 Nc6 1-0", "illegal", "played"),
        ("1. f3 e5 2. g4 Qh4# 3. a3 0-1", "illegal", "played"),
        # Nobody claimed the repetition.
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 f3 e5 g4 Qh4 0-1", "ok", "played"),
    ],
)
def test_results(text, status, reason):
    record = one(text)
    assert (check_record(record).status, record.result.reason) == (status, reason)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[Result "0-1"]\n1. e4 1-0', "Result tag says 0-1"),
        ('[Variant "Nonesuch"]\n1. e4 *', "unknown chess variant"),
        ('[FEN "8/8 w"]\n*', "not a position"),
        ("1. Nf3 a6 2. d3 a5 3. Nd2 *", "could be B1:D2 or F3:D2"),
        ("1. e4 (1. d4 *", "never closed"),
        ("1. e4 {oh", "never closed"),
        ("1. e4 " + "{a}" * 100_000, "more than 500"),
        ('[a "' * 100_000, "expected move 1"),
        ("1. e4 ) *", "never opened"),
        ("1. e4 hello *", "found 'hello'"),
        ("1. e4 " + "(1. e4 " * 200, "100 deep"),
    ],
    ids=lambda text: text[:20],
)
def test_unreadable_games(text, cause):
    assert isinstance(error := one(text), RecordError)
    assert cause in str(error)


def test_a_bad_game_does_not_take_the_next_with_it():
    assert list(read_pgn('[Event "x"]\n1. e4 (1. d4\n\n' + MATE))[1] == one(MATE)


@pytest.mark.parametrize("variant", ["shogi", "xiangqi", "seirawan", "fischerandom", "duck", "janggi", "micro", "x"])
def test_variants_come_back_as_they_were_written(variant):
    rng, game = Random(2), parse_game(f"chess:{variant}", "[x:crazyhouse]\ndoubleStep = false")
    record = Record(game.start(rng), players=('a"\n[b]', "c"), result=Outcome(1, None, "timeout"))
    record.clocks, record.date = (parse_clock("5m+0.5s"),) * 2, datetime(2025, 1, 2, 3, 4, 5, tzinfo=UTC)
    position = record.start
    while len(record.moves) < 24 and not position.outcome:
        moves = position.legal_moves()
        move = rng.choice([*moves, *[each for each in moves if len(str(each)) != 5 and each.parts[0].steps] * 9])
        record.moves.append(RecordedMove(position.to_move, move.with_messages("a} b"), 61_005))
        position = position.play(move)
    text = write_pgn(record)
    again = one(text)
    assert is_chess(text)
    assert (again.start, again.moves, again.result) == (record.start, record.moves, record.result)
    assert (again.players, again.clocks, again.date) == (('a" [b]', "c"), record.clocks, record.date)


@pytest.mark.parametrize(
    ("text", "family"),
    [
        (MATE, "chess"),
        ("1. e4 e5 2. Nf3", "chess"),
        ('[Result "1-0"]\n1. c4 1-0', "chess"),
        ('[Result "33-31"]\n1. F5 D6 2. C3 D3 3. C4 F4 4. B4 B3', "othello"),
        ('[Result "1-0"]\n1. d3 c5 2. f6 f5 3. e6 e3 4. c3 f3 5. c4 b4 1-0', "othello"),
        ('[Variant "Othello"]\n1. e3', "othello"),
        (
            "(;GM[Othello]PB[Na1]TY[8]BO[8 ---------------------------O*------*O--------------------------- *];)",
            "othello",
        ),
    ],
)
def test_chess_is_told_from_othello(text, family):
    assert [record.game.family for record in read(text)] == [family]
