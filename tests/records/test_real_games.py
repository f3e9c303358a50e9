from support import needs
from support.command import check


def test_every_ggs_game_is_ok_and_its_result_follows_unless_agreed():
    refereed = needs.data("othello/reference/refereed.ggf")
    reports = check(needs.data("othello/ggf/ggs-real.ggf"), refereed)
    assert [report["status"] for report in reports] == ["ok"] * (17 + 327)
    computed = [report for report in reports if report["computed"] is not None]
    assert len(reports) - len(computed) == refereed.read_text().count(":s]") == 32
    assert all(abs(report["computed"] - report["recorded"]) <= 0.01 for report in computed)
    (unfinished,) = check(needs.data("othello/ggf/ntest-unfinished.ggf"))
    assert (unfinished["status"], unfinished["moves"], unfinished["computed"]) == ("ok", 7, None)


def test_the_zagram_and_playdots_games():
    rows = [row for row in needs.table("kropki/expected.tsv") if row["file"].startswith(("zagram", "playdots"))]
    assert len(rows) == 49
    for row, report in zip(rows, check(*(needs.data("kropki") / row["file"] for row in rows)), strict=True):
        computed = None if row["computed"] == "-" else float(row["computed"].replace("B", "").replace("W+", "-"))
        assert report["status"] == ("mismatch" if row["RE_agrees"] == "no" else "ok"), row
        assert (report["moves"], report["computed"]) == (int(row["moves"]), computed), row
        assert report["captures"] == [int(row["captures_black"]), int(row["captures_white"])], row
