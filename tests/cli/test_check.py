import pytest

from support.command import check, plyhall

WIPEOUT = (
    "(;GM[Othello]TY[8]RE[+64.000]BO[8 " + "-" * 27 + "O*------*O" + "-" * 27 + " *]"
    "B[d3]W[c3]B[b3]W[d2]B[e1]W[d6]B[d7]W[e3]B[f4];)\n"
)
CAPTURE = "(;GM[40]SZ[3]RU[russian]PB[Ива\\]н]RE[B+1]AB[ba][ab][bc]AW[bb];B[cb](;W[])(;W[aa]))"


def test_one_bad_game_does_not_stop_the_rest(tmp_path):
    file = tmp_path / "games.ggf"
    file.write_text(WIPEOUT.replace("c3", "a1") + WIPEOUT[:60] + "]junk\n" + WIPEOUT.replace("+64", "+2") + WIPEOUT)
    reports = check(file)
    assert [report["status"] for report in reports] == ["illegal", "unreadable", "mismatch", "ok"]
    assert "move 2, A1'Illegal-NoFlip'" in reports[0]["message"]
    assert (reports[2]["recorded"], reports[2]["computed"]) == (2, 64)
    assert plyhall("check", file).returncode == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_kropki_in_any_encoding(tmp_path, encoding):
    file = tmp_path / "game.sgf"
    file.write_bytes(CAPTURE.encode(encoding))
    (report,) = check(file)
    assert (report["status"], report["captures"], report["moves"]) == ("ok", [1, 0], 2)


@pytest.mark.parametrize("content", [b"", b"hello", bytes(range(256)), b"(;GM[40]SZ[9];B[a", b"(;GM[1]SZ[19])"])
def test_files_without_a_game(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    (report,) = check(tmp_path / "file")
    assert report["status"] == "unreadable"
    assert report["message"]
