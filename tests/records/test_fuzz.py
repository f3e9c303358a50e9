"""Damaged files give games or clear errors, never a crash. PLYHALL_FUZZ=100000 runs longer."""

import gzip
import os
import re
from contextlib import suppress
from random import Random
from urllib.parse import quote_plus
from xml.etree import ElementTree

import pytest

import plyhall
from plyhall._records.checking import departures_of
from plyhall._records.formats import format_names
from support import exports
from support import records as samples
from support.records import read

TEN = "Punish=0,Holes=1,AddTurn=1,MustSurr=0,MinArea=0,Pass=1,Stop=1,LastSafe=0,ScoreTerr=0,InstantWin=0"
STUDY = (
    f"(;GM[40]CA[UTF-8]SZ[5:6]RU[{TEN}]KM[0.5]DT[2020-01-02]RE[W+T]RX[timeout 3]OT[clock 5m]TR[aa][bb]"
    "(;AB[ba][ab][bc:cc]AW[bb]PL[B];B[cb.bacbbcabba]C[é];B[00-00]LB[aa:A](;W[];B[stop])(;W[ee!bb]))(;AW[aa];B[resign]))"
)
KOMI = (
    f"1 (;GM[Othello]DT[940607137]TI[00:01//00:06]TY[8k]KB[f5/4/1]KW[d3/1.5/2]KM[2.750]"
    f"RE[-66.750:t]BO[8 {samples.BOARD} *]"
    "B[f5/4.00/1.00]W[d6//9];)"
)
ANNOTATED = (
    '[Date "2020.1.2"]\n[Time "1:2:3"]\n[GameType "4"]\n[FEN "4/1pP1/1Pp1/4 b"]\n[Komi "1"]\n'
    '[Termination "timeout"]\n\n'
    "{a} 1. b1 (1. a2 {b} (d3) a1) a1 -- 0-1"
)
DIAGRAM = (
    "a < /os: join .4.0 s4k K1.00\na < |a (1.0 *) x\na < |b (2.0 O) x\na < | 1 - - - - 1\na < | 2 - O * - 2\n"
    "a < | 3 - * O - 3\na < | 4 - - - - 4\na < |* to move\na < /os: update .4.0 s4k K?\na < |  1: b1//1\n"
    "a < /os: end .4.0 ( a vs. b ) +2.00\n"
)
SEEDS = [
    *(getattr(samples, name).encode() for name in ("GGF", "PGN", "OTHELLO_SGF", "KROPKI_SGF", "OBF", "GGS_LOG")),
    *(text.encode() for text in (STUDY, KOMI, ANNOTATED, DIAGRAM, quote_plus(STUDY), "1. f5 d6\n2. c3 pa 33-31\nd3")),
    *(plyhall.write_records(read(text), "notation").encode() for text in (STUDY, KOMI, ANNOTATED, samples.OBF)),
    b"Game: free:3x3:players=3\nResult: winner=3 reason=resigned\n\nA1(QP)/B2.5/A1:C3#\n'hi'/()",
    *(
        getattr(exports, name).encode()
        for name in ("LOGISTELLO", "TABLE", "SENSEI", "QUEST", "EGAROUCID", "LOG", "EPD")
    ),
    (exports.ROWS + "O to move\nG2\nTiger f5d6c3d3c4  name\n").encode(),
    exports.NULL_MOVES.replace("e5 ", "e5 += ", 1).encode(),
    b"(;SZ[8]RE[1-0]DT[2024-03-02 14:05]AB[dd:de]AW[ed:ee];B[fe]BL[3];W[cd])",
    b"(;GM[40]AP[Plyhall]SZ[5]RU[russian]AB[ba][ab][bc]AW[bb];B[cb.cbbcabba]XA[1];W[ee]WL[2])",
    samples.wthor([(samples.WITH_PASS, 30), (samples.WIPEOUT, 64)]),
    samples.pointsxt([(1, 1, True), (2, 2, False)]),
    gzip.compress(samples.GGF.encode(), mtime=0),
    samples.PGN.encode("utf-16"),
]
PIECES = [piece for seed in SEEDS for piece in re.findall(rb"\w+\[[^]]*\]|.*\n|\w+|.", seed)]
PIECES += [b"9" * 30, b"-1", b"0", b"\xff", b"\0", b"\\", b"'", b"%", b"&", b"1e9", "٣²".encode(), b"%ED%A0%80"] * 30


def mutated(rng):
    data = rng.choice(SEEDS)
    for _ in range(rng.randint(1, 3)):
        parts = re.findall(rng.choice([rb"(?s)\w+|.", rb"(?s)\w+\[[^]]*\]|.", rb"(?s)[^\n]*\n|.+", rb"(?s)."]), data)
        at = rng.randrange(len(parts) + 1)
        new = rng.choice([[], [rng.choice(PIECES)], [rng.choice(PIECES)], [rng.randbytes(1)], parts[at : at + 2] * 2])
        parts[at : at + rng.randrange(3)] = new
        data = b"".join(parts)
    return data


def exercise(data):
    found = read(data)
    assert found
    for record in found:
        if not isinstance(record, plyhall.Record):
            assert isinstance(record, plyhall.RecordError)
            str(record).encode()
            continue
        verdict = plyhall.check_record(record)
        departures_of(record)
        plyhall.draw(record, "txt", move=verdict.moves)
        with suppress(plyhall.PlyhallError):
            ElementTree.fromstring(plyhall.draw(record, "svg", move=verdict.moves))
        if record._omission:
            with pytest.raises(plyhall.RecordError, match="cannot be read whole"):
                plyhall.write_records([record], "notation")
            continue
        plyhall.write_records([record], "notation", on_loss=pytest.fail)
        for format in format_names()[:-1]:
            with suppress(plyhall.RecordError):
                plyhall.write_records([record], format, on_loss=len)


def test_the_seeds_are_games():
    assert all(isinstance(record, plyhall.Record) for seed in SEEDS for record in read(seed))


@pytest.mark.timeout(0)
def test_mutated_files():
    for seed in range(int(os.environ.get("PLYHALL_FUZZ", 1200))):
        data = mutated(Random(seed))
        try:
            exercise(data)
        except BaseException as error:
            error.add_note(f"seed {seed}: {data!r}")
            raise


def test_a_variation_after_an_illegal_move_has_seats():
    (record,) = read('[Result "33-31"]\n1. f5 f5 d6 (d3 c3)')
    assert [each.seat for each in record.moves[2].variations[0]] == [0, 1]


def test_a_notation_error_names_its_line_in_the_file():
    assert "line 14, column 4: expected" in str(read(samples.NOTATION + "\nGame: 8\n\nF5 D6")[1])
    assert "needs a Position line" in str(read("Game: s8r20\n\nF5#")[0])
