from collections import Counter

import pytest
from sgfmill import sgf_grammar

import plyhall
from plyhall._records.checking import departures_of
from plyhall._records.model import all_moves
from support import needs
from support.command import check
from support.records import one, played


def test_every_ggs_game_is_ok_and_its_result_follows_unless_agreed():
    refereed = needs.data("othello/reference/refereed.ggf")
    reports = check(needs.data("othello/ggf/ggs-real.ggf"), refereed)
    assert [report["status"] for report in reports] == ["ok"] * (17 + 327)
    computed = [report for report in reports if report["computed"] is not None]
    assert len(reports) - len(computed) == refereed.read_text().count(":s]") == 32
    assert all(abs(report["computed"] - report["recorded"]) <= 0.01 for report in computed)
    (unfinished,) = check(needs.data("othello/ggf/ntest-unfinished.ggf"))
    assert (unfinished["status"], unfinished["moves"], unfinished["computed"]) == ("ok", 7, None)


def test_every_row_of_the_kropki_table():
    rows = needs.table("kropki/expected.tsv")
    assert len(rows) == 109
    for row, report in zip(rows, check(*(needs.data("kropki") / row["file"] for row in rows)), strict=True):
        illegal = row["note"].startswith("illegal at move 188")
        assert report["status"] == ("mismatch" if row["RE_agrees"] == "no" else "illegal" if illegal else "ok"), row
        assert report["message"].startswith("move 188, I5") == illegal
        assert report["moves"] == int(row["moves"]), row
        assert report["captures"] == [int(row["captures_black"]), int(row["captures_white"])], row
        if row["computed"] != "-":
            assert report["computed"] == float(row["computed"].replace("B", "").replace("W+", "-")), row
        elif row["file"].startswith(("zagram", "playdots")):
            assert report["computed"] is None, row


def test_pointsxt_saves():
    reports = check(*sorted(needs.data("kropki").glob("*.sav")))
    assert [(report["status"], report["moves"]) for report in reports] == [("ok", 4), ("ok", 24), ("ok", 30)]


def test_every_wthor_game():
    verdicts = [plyhall.check_record(record) for record in plyhall.read_records(needs.data("othello/wthor"))]
    assert Counter((each.status, each.computed is not None) for each in verdicts) == {
        ("ok", True): 8551 - 29,
        ("ok", False): 8 + 21,
    }


@pytest.mark.parametrize(
    ("binary", "text", "renamed"), [("1977", "WTH_1977", 0), ("1985", "WTHOR-1985", 1), ("2025", "WTH_2025", 0)]
)
def test_both_copies_of_a_year_give_the_same_games(binary, text, renamed):
    files = (needs.data(f"othello/wthor/WTH_{binary}.wtb"), needs.data(f"othello/pgn/{text}.pgn"))
    pairs = list(zip(*map(plyhall.read_records, files), strict=True))
    assert all((a.moves, a.result, a.info["Date"]) == (b.moves, b.result, b.info["Date"]) for a, b in pairs)
    assert all(b.info["Event"].startswith(a.info["Event"]) for a, b in pairs)
    assert sum(a.players != b.players for a, b in pairs) == renamed


@pytest.mark.parametrize(
    ("path", "games"),
    [
        ("pgn/WTH_2021.pgn", 320),
        ("pgn/playok_normal.pgn", 1),
        ("pgn/flyordie_2025.pgn", 1),
        ("ffo", 39),
        ("xot", 10_784),
        ("logs", 1),
        ("reference/synchro-4x4.log", 4),
        ("reference/timeouts.log", 2),
    ],
)
def test_the_other_othello_files(path, games):
    records = plyhall.read_records(needs.data(f"othello/{path}"))
    assert [plyhall.check_record(record).status for record in records] == ["ok"] * games


def test_a_session_log_and_a_problem():
    (game,) = plyhall.read_records(needs.data("othello/logs"))
    assert (game.players, played(game), game.result.margin) == (("alice", "bob"), "F5 F6 E6 F4", -64)
    problem = next(plyhall.read_records(needs.data("othello/ffo/fforum-40-59.obf")))
    assert [(str(move), score) for move, score in problem.solutions[:2]] == [("A2", 38), ("C7", 36)]


def test_kropki_keeps_every_variation_and_comment_and_loses_nothing_in_writing():
    for file in sorted(needs.data("kropki").glob("*.sgf")):
        # Some of kropla's have no RU, and leave a ring undrawn.
        (record,) = plyhall.read_records(file, rules="zagram" if file.name.startswith("kropla") else None)
        assert not record.warnings, file
        assert not [how for how in departures_of(record) if "variation, move" in how], file
        parts = (record, *record.studies)
        moves = [each for part in parts for each in all_moves(part.moves)]
        text = file.read_bytes()
        if b"PlayerRed" not in text and b";R[" not in text:
            trees = [sgf_grammar.parse_sgf_game(text)]
            for tree in trees:
                trees += tree.children
            nodes = [node for tree in trees for node in tree.sequence]
            assert len(moves) >= sum(len(node.get(side, ())) for node in nodes for side in "BW"), file
            words = sum(len(value.split()) for node in nodes for value in node.get("C", ()))
            assert sum(len(each.comment.split()) for each in (*parts, *moves)) == words, file
        for format in ("sgf", "notation"):
            written = plyhall.write_records([record], format, on_loss=pytest.fail)
            assert one(written) == record, (file, format)
            if format == "sgf":
                (tree,) = sgf_grammar.parse_sgf_collection(written.encode())
                assert tree.sequence[0]["RU"][0].count(b"=") == 10
