"""Each leniency that the manual lists."""

from datetime import UTC, datetime
from urllib.parse import quote_plus

import pytest

from plyhall._games.kropki import PRESETS
from plyhall._games.othello import kernel
from plyhall._records.checking import check_record, departures_of
from support.records import (
    BOARD,
    CELLS,
    GGF,
    GGS_LOG,
    KROPKI_SGF,
    OBF,
    OTHELLO_SGF,
    PGN,
    WIPEOUT,
    WITH_PASS,
    one,
    played,
    pointsxt,
    random_record,
    read,
    refusal,
    statuses,
    wthor,
)

MOVES = " ".join(CELLS).upper()
TEN = str(PRESETS["zagram"])


@pytest.mark.parametrize(
    "text",
    [
        WIPEOUT.upper(),
        " ".join(CELLS),
        ", ".join(CELLS) + ".",
        "-".join(CELLS),
        "\t".join(CELLS),
        "\n".join(CELLS),
        "\n\n".join(CELLS),
        "1. d3 c3 2. b3 d2 3. e1 d6 4. d7 e3 5. f4",
        "1.d3 2.c3 3.b3 4.d2 5.e1 6.d6 7.d7 8.e3 9.f4",
        "1.d3c3 2.b3d2 3.e1d6 4.d7e3 5.f4",
        "1) d3 c3\n2) b3 d2\n3) e1 d6\n4) d7 e3\n5) f4\n",
        "1 d3 c3\n2 b3 d2\n3 e1 d6\n4 d7 e3\n5 f4\n",
        "d3c3b3d2e1\nd6d7e3f4",
        f"Game 1: {WIPEOUT}",
        f"Game: 1\n{WIPEOUT}",
        f"Round 2, board A1\n=======\n\n{WIPEOUT}\n-- \nAnn",
        f'"{WIPEOUT}"',
        f"{WIPEOUT} 64-0",
        f"{WIPEOUT} 13-0",
        f"{WIPEOUT} pass pass",
        f"{BOARD.replace('*', 'X')} X;{WIPEOUT}",
    ],
)
def test_transcripts_as_people_type_them(text):
    record = one(text)
    assert (played(record), check_record(record).status) == (MOVES, "ok")


def test_a_list_of_openings_is_not_taken_for_one_wrapped_game():
    assert list(map(played, read("f5d6c3\nd3c5\ne6f4\n"))) == ["F5 D6 C3", "D3 C5", "E6 F4"]
    assert list(map(played, read("1. f5d6\n2. f5f6\n3. f5f4"))) == ["F5 D6", "F5 F6", "F5 F4"]


def test_a_damaged_transcript_is_named_and_not_cut_short():
    assert "line 2: expected a move such as f5 after move 2, but found 'xx" in str(read("f5d6\nf5f6xxe6\nf5f4")[1])
    assert statuses("f5d6\nf5f6xxe6\nf5f4\nf5z9\nf5d10") == ["ok", "unreadable", "ok", "illegal", "unreadable"]
    assert statuses("1. f5 d6\n2. c3 d")[-1] == statuses("f5 xx d6")[0] == "unreadable"
    assert statuses(f"{WIPEOUT} 33-31") == ["mismatch"]
    assert "not board 8's cells" in refusal(OBF[1:])
    assert statuses(OBF.replace("D3", "A1")) == ["illegal"]


@pytest.mark.parametrize(
    "text", [WITH_PASS, *(WITH_PASS.replace("e3", f" {word} e3") for word in ("pa", "--", "PASS"))]
)
def test_a_forced_pass_may_be_written_or_left_out(text):
    record = one(text)
    assert [(each.seat, str(each.move)) for each in record.moves[-3:]] == [(1, "C1"), (0, "()"), (1, "E3")]
    assert statuses("f5 pass d6") == ["illegal"]
    assert "move 11, A1" in (message := check_record(one(text + "a1")).message)
    assert "move 10 if passes are not counted" in message


@pytest.mark.parametrize("with_kernel", [True, False])
def test_the_quick_replays_agree_with_the_rules(with_kernel, monkeypatch):
    if not with_kernel:
        monkeypatch.setattr(kernel, "find", lambda: None)
    for seed in range(100):
        game = random_record("8", seed)
        text = "".join(str(each.move) for each in game.moves if each.move.parts[0].steps)
        record = one(text)
        assert record.moves == game.moves
        assert check_record(record).position == list(game.positions())[-1] == check_record(game).position
        record.moves[-1] = record.moves[0]
        assert check_record(record).status == "illegal"


def test_wthor():
    data = wthor([(WIPEOUT, 64), (WIPEOUT, 13), ("f5a1", 32), ("f5d6", 40), (WIPEOUT, 99)])
    assert statuses(data) == ["ok", "mismatch", "illegal", "ok", "unreadable"]
    assert "WTHOR.JOU" in read(data)[0].warnings[0]
    assert "promises 5 games, but the file holds 4 and a part" in str(read(data[:-1])[-1])
    assert "only 8x8" in refusal(data[:12] + b"\x0a" + data[13:])


def test_ggf_dialects():
    edax = GGF.replace("Othello", "othello").replace("TY[8]", "CO[hi]XY[z]")
    assert (played(one(edax)), one(edax).comment) == (MOVES, "hi")
    assert len(departures_of(one(edax))) == 2
    assert not departures_of(one(GGF))
    assert played(one(GGF.lower())) == played(one(GGF.replace("]", "]\n"))) == played(one(GGS_LOG)) == MOVES
    assert one(GGS_LOG).result == one(GGF).result
    assert "not Othello" in refusal(GGF.replace("Othello", "Amazons"))


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("940607137", datetime(1999, 10, 22, 15, 45, 37, tzinfo=UTC)),
        ("2000-4-16 11:13 EST", datetime(2000, 4, 16, 16, 13, tzinfo=UTC)),
        ("2010.10.11_09:16:41.MDT", datetime(2010, 10, 11, 15, 16, 41, tzinfo=UTC)),
        ("02.06.2010", datetime(2010, 6, 2)),
        ("01/02/2024", None),
        ("2010.13.45", None),
    ],
)
def test_dates(text, date):
    record = one(GGF.replace("TY[", f"DT[{text}]TY["))
    assert (record.date, record.info.get("Date")) == (date, None if date else text)


def test_a_late_move_after_an_overrun_may_lose():
    late = f"(;GM[Othello]TI[00:01//00:06]TY[8]RE[-64.000:t]BO[8 {BOARD} *]B[f5//1.54];)"
    assert statuses(late + late.replace("1.54", "0.54")) == ["ok", "mismatch"]


def test_pgn_dialects():
    edax = (
        '[Event "?"]\n[Date "2020.??.??"]\n[Date "2020.1.2"]\n[Time "3.4.5"]\n'
        '[Black "a"]\n[White "b"]\n[Result "1-0"]\n'
        '[FEN "8/8/8/8/8/8/8/pP6 w - - 0 1"]\n\n 1. pass c1\n{a wins 64-0} 1-0\n\n\n'
    )
    record = one(edax)
    assert (played(record), record.date) == ("() C1", datetime(2020, 1, 2, 3, 4, 5))
    assert check_record(record).computed.margin == 64
    assert statuses(PGN.replace("64-0", "13-0") + PGN.replace("64-0", "12-0") + edax) == ["ok", "mismatch", "ok"]
    assert played(one('[Black "a"]\n[White "b"]\n[Result "1-0"]\n\n1. c4 e3 1-0')) == "C4 E3"
    assert one('[Variant "xot"]\n[Result "*"]\n\n1. f5 d6').game.name == "othello:8"
    assert played(one(PGN.replace("\n", " "))) == played(one(PGN.upper())) == MOVES
    assert statuses(PGN.replace("d2", "Zz") + PGN.replace("d2", "{ d2") + PGN) == ["unreadable", "unreadable", "ok"]


def test_pgn_comments_and_variations():
    record = one('[Result "33-31"]\n{Intro} 1. f5! {Good} (1. d3 c3 (1... c5 ; sharp\n)) 1... d6 $2')
    (line,) = record.moves[0].variations
    assert (record.comment, record.moves[0].comment, played(record)) == ("Intro", "Good", "F5 D6")
    assert [(each.seat, str(each.move), each.comment) for each in line[1].variations[0]] == [(1, "C5", "sharp")]


def test_chess_and_othello_share_a_pgn_file():
    chess = '[White "a"]\n[Black "b"]\n[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n'
    assert [record.game.family for record in read(chess + PGN + chess)] == ["chess", "othello", "chess"]


def test_othello_sgf_dialects():
    edax = "(;FF[4]GM[2]SZ[8]AB[e4][d5]AW[d4][e5]PL[B]RE[B+64]" + "".join(
        f"{'BW'[n % 2]}[{c}];" for n, c in enumerate(CELLS)
    )
    assert played(one(edax + ")")) == played(one(OTHELLO_SGF.replace("[d3]", "[dc]"))) == MOVES
    whites = "(;GM[2]SZ[8]AP[Cassio:8]RE[B+64]AB[b1]AW[a1]PL[W];W[c1])"
    assert (one(whites).result.margin, statuses(whites + whites.replace("Cassio", "X"))) == (-64, ["ok", "mismatch"])


@pytest.mark.parametrize(
    ("header", "rules"),
    [
        ("RU[Russian]", PRESETS["russian"]),
        ("RUles[russian]RUAT[1]", PRESETS["russian"]._replace(add_turn=True)),
        (f"RU[{TEN}]RU[russian]", PRESETS["zagram"]),
        ("RU[punish,holes=0,additionalturn=1]", PRESETS["szkrab"]._replace(punish=True, add_turn=True)),
        ("RU[2]AP[Kropki:0084.12]", PRESETS["zagram"]),
        ("RU[dotsCaptureEmptyBase0sui0startPosIsRandom1]", PRESETS["russian"]),
        ("RU[Suicide,BaseMode=0,StartIsRandom]", PRESETS["russian"]),
        ("AP[www.szkrab.net.pl]", PRESETS["szkrab"]),
        ("", PRESETS["zagram"]),
    ],
)
def test_legacy_rules(header, rules):
    record = one(f"(;FF[4]GM[40]SZ[9]{header};B[aa])")
    assert record.game.rules == rules
    assert "RU" in departures_of(record)[0]
    assert not departures_of(one(f"(;FF[4]GM[40]SZ[9]RU[{rules}];B[aa])"))


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("Border,Suicide", "Border"),
        ("BaseMode=1", "bases"),
        ("dotsCaptureEmptyBase1sui1", "bases"),
        ("Punish=0,Holes=1", "lack AddTurn"),
        (TEN.replace("Holes", "holes"), "must be written Holes"),
        ("2", "unknown rule tag"),
    ],
)
def test_rules_that_are_refused(rules, cause):
    assert cause in refusal(f"(;GM[40]SZ[9]RU[{rules}])")


@pytest.mark.parametrize("size", ["SZ[39:32]", "SZ[39-32]", "SZ[NG]", "SZX[39]SZY[32]"])
def test_the_earliest_vpoints(size):
    record = one(f"(;GM[40]{size}PlayerRed[r]PlayerBlue[b];R[07-08] ;B[38-31];W[tt] [Aa])")
    assert (played(record), record.players) == ("H9 AM32 T20 AA1", ("b", "r"))
    assert [each.seat for each in record.moves] == [1, 0, 1, 1]


@pytest.mark.parametrize(
    ("rules", "moves", "expected"),
    [
        (TEN, ";B[cb!bb]", "C2&B1:C2:B3:A2:B1"),
        (TEN, ";B[];W[ee]", "E5"),
        ("russian", ";B[]", "()'Stop'"),
        (TEN.replace("Pass=0,Stop=0", "Pass=1,Stop=1"), ";B[];W[stop]", "() ()'Stop'"),
        (TEN, ";B[ee];AW[dd];B[resign]", "E5 D4"),
    ],
)
def test_kropki_move_values(rules, moves, expected):
    record = one(f"(;GM[40]SZ[5]RU[{rules}]AB[ba][ab][bc]AW[bb]{moves})")
    assert (played(record), check_record(record).status) == (expected, "ok")
    assert record.result == ((1, None, "resigned") if "resign" in moves else None)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("R+-5", (1, -5, "played")),
        ("Draw", (None, 0, "played")),
        ("B+?", (0, None, "played")),
        ("w+2,5", (1, -2.5, "played")),
    ],
)
def test_kropki_results(text, result):
    assert one(f"(;GM[40]SZ[5]RE[{text}])").result == result


def test_variations_comments_and_other_set_ups():
    record = one("(;GM[40]SZ[9]C[a][b];B[aa]TR[aa](;C[why];W[bb]C[(;)])(;C[aside])(;W[cc](;B[dd])(;B[ee])))")
    assert (record.comment, played(record)) == ("a\nb", "A1 B2")
    assert [each.comment for each in record.moves] == ["aside\nwhy", "(;)"]
    assert record.moves[0].properties == (("TR", "aa"),)
    assert str(record.moves[1].variations[0][1].variations[0][0].move) == "E5"
    studies = one("(;GM[40]SZ[9]AB[aa:ba](;AW[cc];B[dd])(;AW[ee];W[ff]))")
    assert [(len(each.start.diagram().pieces), played(each)) for each in (studies, *studies.studies)] == [
        (3, "D4"),
        (3, "F6"),
    ]
    damaged = one("(;GM[40]SZ[9](;B[aa])(;B[zz])(;B[bb];W[bb]))")
    assert "a variation is left out: 'zz'" in damaged.warnings[0]
    assert "in a variation, move 2, B2'Illegal-Occupied'" in departures_of(damaged)[-1]


@pytest.mark.parametrize("prefix", ["type=paste&sgf=", ""])
def test_url_encoded_sgf(prefix):
    assert one(prefix + quote_plus(KROPKI_SGF)) == one(KROPKI_SGF)


def test_pointsxt():
    data = pointsxt([(18, 16, True), (19, 16, False)], "Вася", "vn91")
    record = one(data)
    assert (played(record), record.players, record.start.to_move) == ("S17 T17", ("vn91", "Вася"), 1)
    assert record.date == datetime(2010, 1, 1, 12)
    assert "promises 2 dots" in refusal(data[:-1])


@pytest.mark.parametrize("cut", range(22, len(KROPKI_SGF) - 2, 7))
def test_a_game_cut_short_does_not_swallow_the_next(cut):
    assert statuses(KROPKI_SGF[:cut] + "\n" + KROPKI_SGF + GGF) == ["unreadable", "ok", "ok"]


def test_a_stray_bracket_does_not_drop_moves_in_silence():
    assert "moves go on after" in refusal("(;GM[40]SZ[9];B[aa]);W[bb])")
