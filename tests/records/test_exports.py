"""Other programs' exports, and lists as people type them."""

import gzip
import json
import re
import tarfile
import zipfile
from datetime import datetime

import pytest
from sgfmill import sgf_grammar
from typer import Typer
from typer.testing import CliRunner

import plyhall
from plyhall._cli.commands import check, convert, solve
from plyhall._records.formats import write_boards
from plyhall._records.part import formats_of
from plyhall._records.source import MAX_GAME
from support import exports
from support.records import (
    BOARD,
    GGF,
    GGS_LOG,
    PGN,
    WIPEOUT,
    WITH_PASS,
    one,
    played,
    random_record,
    read,
    refusal,
    statuses,
)

TIGER, COW = "F5 D6 C3 D3 C4", "C4 E3 F6 E6 F5"


def run(name, *words):
    (app := Typer()).command()({"check": check, "convert": convert, "solve": solve}[name].command)
    return CliRunner().invoke(app, list(map(str, words)))


@pytest.mark.parametrize(
    "above",
    [
        "G2\n",
        "g2\n\n",
        "G2 ",
        "G12\n",
        "G2: ",
        "G2: the final\n",
        "Tiger ",
        "Tiger",
        "\x1b[32m",
        "2024-01-02 ",
        "2024-01-02\t",
        "17,-1,",
        "Game 2 (Ann v. Bob) - ",
        "Партия ",
    ],
)
def test_no_transcript_is_lost_to_its_label(above):
    assert list(map(played, read(f"{above}f5d6c3d3c4\n{above}c4e3f6e6f5\n"))) == [TIGER, COW]


def test_a_lone_cell_is_a_move_only_where_it_goes_on_with_the_game():
    first, _ = read("f5d6c3d3c4\nF4\nc4e3f6e6f5")  # where it would be legal
    assert played(first) == TIGER and "line 2, F4, is taken for a title" in first.warnings[0]
    assert list(map(played, read("f5d6\nc3d3\nc4\nc4e3f6e6f5"))) == [TIGER, COW]
    assert list(map(played, read("f5\nd6\nc3\nd3\nc4\n"))) == [TIGER]
    assert statuses("f5d6c3d3c4\ng2\n") == ["ok", "illegal"]


def test_a_title_that_may_hold_moves_is_named():
    assert "line 2 is taken for a title" in one("f5d6c3\nand then d3 c4").warnings[0]


def test_labels_and_names_are_kept():
    dated, named, short = read("2024-01-02 f5d6c3d3c4\nC4e3F6e6F5   Cow / Bat, with g4\nDiagonal (f5f6)")
    assert (dated.date, named.info, played(named)) == (datetime(2024, 1, 2), {"Title": "Cow / Bat, with g4"}, COW)
    assert (played(short), short.info) == ("F5 F6", {"Title": "Diagonal"})
    assert statuses("f5d6c3\nf5d6 oops c3d3\nthen b7a8b8c8 won") == ["ok", "unreadable", "illegal"]


@pytest.mark.parametrize("layout", ["{moves}\n{fields}", "{fields}{moves}\n\n"])
def test_named_values_go_with_their_own_game(layout):
    text = "".join(
        layout.format(moves=WIPEOUT, fields=f"Black: {black}\nWhite: Bob\nBlack disks: 13\nWhite disks: 0\nNotes: \n")
        for black in ("Ann", "Michał")
    )
    assert [(each.players, each.result.margin) for each in read(text)] == [
        (("Ann", "Bob"), 64),
        (("Michał", "Bob"), 64),
    ]


def test_a_log_that_was_copied_keeps_its_result():
    assert one(GGS_LOG.replace(": - match", ":\xa0– \x1b[1mmatch")).result == one(GGF).result


def test_logistello():
    record = one(exports.LOGISTELLO)
    assert (played(record), record.result.margin) == (played(one(WIPEOUT)), 64)
    assert statuses("+d3+c3: +2 10\n" + exports.LOGISTELLO.replace("+13", "-13")) == ["illegal", "mismatch"]


@pytest.mark.parametrize(
    "layout",
    [
        "{rows}{side} to move\n",
        "{side} to move\n{rows}\n",
        "Problem\n--------\n\n{rows}\nTurn: {side}\n",
        "{flat}\n{side} to move\n",
    ],
)
def test_each_diagram_has_its_own_side(layout):
    text = "".join(layout.format(rows=exports.ROWS, flat=BOARD, side=side) for side in ("White", "Black", "White"))
    start = one("f5").start
    assert [(each.start.discs, each.start.to_move) for each in read(text)] == [(start.discs, n) for n in (1, 0, 1)]


def test_a_board_that_is_in_doubt_is_refused():
    assert "who is to move" in refusal(exports.ROWS)
    assert "64 cells" in refusal(re.sub("7.*\n", "", exports.ROWS) + "X to move")
    assert played(one(f"{'-' * 64}\n********\n{exports.ROWS}X to move\nf5 d6")) == "F5 D6"
    assert [str(move) for move, _ in one(f"{BOARD} X; D3:+0; --:-127;").solutions] == ["D3"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_tables(delimiter):
    first, second = read("My games\n\n" + exports.TABLE.replace(",", delimiter) + "Total\n")
    assert (first.players, first.result.margin, first.info) == (("Ann", "Bob"), 64, {"Event": "Cup", "id": "1"})
    assert (played(second), second.result) == ("F5 D6", (1, None, "played"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("3,Cup,A,B,2,,f5d6", "winner is '2'"),
        ("3,Cup,A,B,-1,40,f5d6", "two results"),
        ("3,Cup,A,Junior,B,1,,f5d6c3d3", "not in their column"),
        ("3,Cup,A,B,1,65,f5d6", "number of discs"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    *games, error = read(exports.TABLE + row)
    assert len(games) == 2 and re.match(f"line 4: .*{cause}", str(error))


def test_othello_quest():
    record = one(exports.QUEST)
    assert (record.players, record.ratings, record.moves) == (("Ann", "Bob"), ("1500.5", "1400"), one(WITH_PASS).moves)
    assert record.result == (1, None, "resigned") and statuses(exports.QUEST) == ["ok"]
    assert len(read(f"{exports.QUEST}\n{exports.QUEST}")) == len(read(f"[{exports.QUEST},\n{exports.QUEST}]")) == 2
    assert "only Othello" in refusal(exports.QUEST.replace('"reversi"', '"chess"'))


def test_egaroucid():
    record = one(exports.EGAROUCID)
    assert (played(record), record.players, record.result) == ("D3", ("Ann", "Bob"), None)
    assert "do not lead to" in refusal(exports.EGAROUCID.replace('"policy": 44', '"policy": 26'))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: '{"gtype":' + "[" * 100_000, "JSON is damaged"),
        (lambda: '{"gtype":"' + "a" * MAX_GAME, "at most"),
        (lambda: json.dumps({"position": {"moves": [{"m": "f5"}] * 201}}), "too many"),
        (lambda: exports.TABLE + ("," * 999 + "\n") * 4100, "at most"),
        (lambda: exports.TABLE + '"' + "a\n" * 100_000, "field limit"),
        (lambda: "f5\n" + "f5d6" * 5000, "at most"),
        (lambda: exports.LOG + ("x" * 999 + "\n") * 4100, "at most"),
        (lambda: exports.EPD + ("#" * 999 + "\n") * 4100, "at most"),
    ],
)
def test_the_limits_hold(make, cause):
    assert cause in str(read(make())[-1])


# SGF


def test_sgf_without_gm():
    assert one("(;SZ[8];B[fe];W[df];B[cc])").game.name == "othello:8"
    for go in ("(;SZ[19]KM[6.5];B[pd];W[dp])", "(;SZ[8]RU[Japanese];B[aa];W[bb])", "(;SZ[9];B[ee])"):
        assert "GM is missing" in refusal(go)
    for sign in ("SZ[20]RU[russian]", "SZ[39:32]", "SZ[20]AP[vpoints]", "SZ[30]"):
        assert one(f"(;{sign};B[cc];W[dd])").game.family == "kropki"
    assert one("(;SZ[19];B[pd])", rules="zagram").game.family == "kropki"


@pytest.mark.parametrize(
    ("text", "result"), [("1-0", (0, None)), ("0-1", (1, None)), ("1/2-1/2", (None, 0)), ("20-44", (1, -24))]
)
def test_results_as_other_formats_have_them(text, result):
    assert one(f"(;GM[2]RE[{text}];B[fe])").result[:2] == result
    assert one("(;GM[2]RE[*];B[fe])").result is None


def test_rectangles_and_open_chains():
    assert str(one("(;GM[2]SZ[4]AB[aa:bb]AW[d4:c4])").start) == "**--/**--/----/--OO:*"
    record = one("(;GM[40]SZ[5]RU[zagram]AB[ba][ab][bc]AW[bb];B[cb.cbbcabba])")
    assert plyhall.check_record(record).position.scores == (1, 0)


def test_a_move_keeps_its_time_left_beside_later_notes():
    record = one("(;GM[40]SZ[9]RU[russian];B[aa]BL[9.5];TR[aa]C[a](;W[bb]WL[8])(;C[b];W[cc]WL[7];B[dd]))")
    assert record.moves[0][3:] == ("a", (), (("BL", "9.5"), ("TR", "aa")))
    assert record.moves[1].properties == (("WL", "8"),)
    assert record.moves[1].variations[0][0][3:] == ("b", (), (("WL", "7"),))


@pytest.mark.parametrize(
    ("date", "day"), [("2024-03-02 14:05:09", "2024-03-02"), ("2024", "2024"), ("01/02/2024", None)]
)
def test_dt_holds_only_days(date, day):
    record = one(f"(;GM[2]DT[{date}];B[fe])")
    text = plyhall.write_records([record], "sgf", on_loss=pytest.fail)
    assert re.findall(r"DT\[(.*?)\]", text) == [day] * bool(day) and one(text) == record


def test_sgf_has_the_time_left_and_every_board():
    timed = one(GGF.replace("TY[", "TI[01:00/00:02]TY[").replace("[d3]", "[d3//10.5]").replace("[b3]", "[b3//4]"))
    assert ";B[d3]BL[51.5]\n;W[c3]WL[62]\n;B[b3]BL[49.5]" in write_boards([timed], "sgf")
    assert "sgf" in formats_of("othello:10").downloads("othello:10")


@pytest.mark.parametrize("rules", ["russian", "russian,AddTurn=1", "russian,MinArea=0", "russian,Holes=0"])
def test_automatic_captures_are_written_with_their_chains(rules):
    captures = 0
    for seed in range(8):
        record = random_record(f"kropki:7:{rules},Stop=0", seed)
        text = plyhall.write_records([record], "sgf", on_loss=pytest.fail)
        assert one(text) == record and sgf_grammar.parse_sgf_game(text.encode())
        # As a program would see it that encloses nothing by itself, up to the last dot.
        by_hand = one(
            text.replace("MustSurr=1,MinArea=1", "MustSurr=0,MinArea=0")
            .replace("MustSurr=1", "MustSurr=0")
            .replace("Plyhall", "x")
        )
        theirs, ours = (list(each.positions())[-2].scores for each in (by_hand, record))
        assert theirs == ours
        captures += sum(ours)
    assert captures


@pytest.mark.parametrize("rules", ["russian", "zagram", "szkrab", "russian,AddTurn=1,Pass=1,InstantWin=2"])
def test_kropkis_quick_replay_agrees_with_the_rules(rules):
    for seed in range(6):
        record = random_record(f"kropki:{5 + seed}:{rules}", seed)
        moves, seats = [each.move for each in record.moves], [each.seat for each in record.moves]
        count, end = record.start.replay_quickly([*moves, moves[0]], [*seats, 0])
        *_, right = record.positions()
        assert not moves[0].path or (count, end, end.outcome, end.recent) == (
            len(moves),
            right,
            right.outcome,
            right.recent,
        )


# Chess


@pytest.mark.parametrize(
    ("text", "plies"),
    [
        ("1. e4 e5 2. d4 d6", [4]),
        ("c4 e5 Nc3", [3]),
        ("info depth 3 pv d2d4 g8f6 c2c4", [3]),
        ("D2D4, G8F6", [2]),
        ("1. c4 c5 2. g3", [3]),
        ("From my log\nd2d4 g8f6 c2c4\ne7e6", [4]),
        ("1. c4 e5 (1... c5) 2. g3\n1. d3 d5\n", [3, 2]),
        ('[White "?"]\n[Result "*"]\n\n1. c4 c5 *\n[White "?"]\n[Result "*"]\n\n1. d3 e5 2. e4 *', [2, 3]),
        (exports.LOG, [3, 1]),
    ],
)
def test_chess_is_told_from_othello(text, plies):
    assert [(each.game.name, len(each.moves)) for each in read(text)] == [("chess", count) for count in plies]
    assert set(statuses(text)) == {"ok"}


def test_othello_is_still_told_from_chess():
    assert {one(text).game.family for text in ("1. c4 c5", "d3 c5 f6", "1. c4 c5 2. d6 c3", "c4", "c4 e3")} == {
        "othello"
    }


def test_verdicts_are_glyphs():
    record = one("1. e4 += e5 = 2. Nf3± (2. f4 -/+) Nc6 N 3. Bb5+- *")
    assert [each.properties[0][1] for each in record.moves] == ["$14", "$10", "$16", "$146", "$18"]


def test_null_moves():
    record = one(exports.NULL_MOVES)
    assert (len(record.moves), statuses(exports.NULL_MOVES)) == (5, ["ok"])
    text = plyhall.write_records([record], "pgn", on_loss=pytest.fail)
    assert "1. e4 e5 2. Nf3 -- (2... Nc6 3. -- Nd4) 3. Nxe5 *" in text
    assert one(plyhall.write_records([record], "notation")).moves == record.moves
    assert statuses("1. e4 f5 2. Qh5+ -- *") == statuses("Game: chess\n\n()") == ["illegal"]
    with pytest.raises(plyhall.PlyhallError):
        record.start.play("()'Null'")


def test_brainkings_embassy():
    record = one(
        '[Variant "Embassy"]\n[FEN "r3kmc2r/pppppppppp/10/10/10/10/PPPPPPPPPP/R3KMC2R w KQkq - 0 1"]\n\n1. O-O Af6 *'
    )
    assert played(record) == "E1:B1&A1:C1 G8:F6"


def test_epd(tmp_path):
    (book := tmp_path / "book.epd.gz").write_bytes(gzip.compress(exports.EPD.encode()))
    fens = list(formats_of("chess").book_positions(book))
    assert [fen.split(" - ")[1] for fen in fens] == ["7 30", "3 9", "0 1"]
    assert [each.start.fen for each in read(exports.EPD)] == fens


# Commands


def test_check_gives_the_players_and_the_winner(tmp_path):
    (file := tmp_path / "game").write_text(PGN)
    report = json.loads(run("check", "--json", file).stdout)
    assert (report["players"], report["winner"], report["reason"]) == (["ann", "bob"], 1, "played")


def test_one_move_is_solved():
    def solved(*words):
        report = json.loads(run("solve", "4", "--json", "--position", "b1", *words).stdout)
        return report["move"], report["score"]

    scores = dict(solved("--move", move) for move in ("a1", "c1", "a3"))
    assert solved() == max(scores.items(), key=lambda pair: pair[1]) == ("A1", 10) and min(scores.values()) < 10
    assert run("solve", "4", "--move", "a1").exit_code == 1


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "2024").mkdir(parents=True)
    for name, text in {"a.ggf": GGF, "a.pgn": PGN, "2024/b.pgn": PGN * 2}.items():
        (tmp_path / "in" / name).write_text(text)
    with zipfile.ZipFile(tmp_path / "in" / "c.zip", "w") as archive:
        archive.writestr("../../../d.ggf", GGF)
    return tmp_path / "in"


NAMES = ["2024/b.sgf", "a-2.sgf", "a.sgf", "c/d.sgf"]


def test_a_folder_is_converted_into_a_folder(folder):
    out = folder.parent / "out"
    assert run("convert", folder, "--to", "sgf", "-o", out).exit_code == 0
    assert sorted(str(file.relative_to(out)) for file in folder.parent.rglob("*.sgf")) == NAMES
    assert "exists already" in str(run("convert", folder, "--to", "sgf", "-o", out).exception)
    assert "one of the inputs" in str(run("convert", folder, "--to", "pgn", "-o", folder, "--force").exception)
    (folder / "bad.ggf").write_text("?")
    assert run("convert", folder, "--to", "pgn", "-o", out).exit_code == 1
    assert not [*out.rglob("*.pgn"), *folder.parent.rglob(".plyhall*")]


@pytest.mark.parametrize("name", ["games.zip", "games.tar.gz", "games.tar", "games.sgf.gz", "games.sgf.xz"])
def test_an_archive_is_written_as_one(folder, name):
    out = folder.parent / name
    assert run("convert", folder, "--to", "sgf", "-o", out).exit_code == 0
    assert statuses(out.read_bytes()) == ["ok"] * 5 and not out.read_bytes().startswith(b"(;")
    if "sgf" not in name:
        with zipfile.ZipFile(out) if "zip" in name else tarfile.open(out) as archive:
            assert sorted(archive.namelist() if "zip" in name else archive.getnames()) == NAMES
