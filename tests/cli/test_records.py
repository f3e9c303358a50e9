"""check, convert, show and import, as their users run them."""

import gzip
import json

from support.command import check, plyhall
from support.records import GGF, KROPKI_SGF, OBF, PGN, WIPEOUT, one
from support.server import Server


def test_check_reads_standard_input_and_strict_names_departures():
    done = plyhall("check", "-", input=gzip.compress(KROPKI_SGF.encode()))
    assert (done.returncode, done.stdout, done.stderr) == (0, "-, game 1: ok: 2 moves\n", "1 game: 1 ok\n")
    done = plyhall("check", "-", "--strict", "--json", "-q", input=KROPKI_SGF + GGF)
    report = json.loads(done.stdout)
    assert (done.returncode, report["status"]) == (1, "ok")
    assert report["departures"] == [report["message"]]
    assert "legacy RU[russian]" in report["message"]


def test_convert_reports_losses_and_never_harms_a_file(tmp_path):
    (source := tmp_path / "in.pgn").write_text(PGN)
    done = plyhall("convert", source, "--to", "transcript")
    assert (done.returncode, done.stdout) == (0, WIPEOUT + "\n")
    assert "transcript cannot hold the players' names" in done.stderr
    (link := tmp_path / "link").hardlink_to(source)
    done = plyhall("convert", tmp_path, "--to", "ggf", "-o", link)
    assert (done.returncode, source.read_text()) == (2, PGN)
    assert "one of the inputs" in done.stderr
    output = tmp_path / "out.ggf"
    done = plyhall("convert", source, "-", "--to", "ggf", "-o", output, input=KROPKI_SGF)
    assert (done.returncode, sorted(file.name for file in tmp_path.iterdir())) == (1, ["in.pgn", "link"])
    assert "-, game 1: left out: GGF holds only Othello" in done.stderr
    done = plyhall("convert", source, "-", "--to", "ggf", "-o", output, "--skip-bad", input=KROPKI_SGF)
    assert (done.returncode, one(output.read_text()).moves) == (1, one(PGN).moves)


def test_show(tmp_path):
    (file := tmp_path / "games").write_text(f"{WIPEOUT}\nf5a1\n")
    assert "4 . . . X X . . . 4" in plyhall("show", file, "--move", "1").stdout
    done = plyhall("show", file, "--game", "2", "-o", tmp_path / "x.SVG")
    assert (done.returncode, "move 2, A1" in done.stderr) == (1, True)
    assert "Move 1 of 2" in (tmp_path / "x.SVG").read_text()
    for wrong in (["--game", "3"], ["--move", "10"], ["-o", tmp_path / "x.jpg"]):
        assert plyhall("show", file, *wrong).returncode == 2


def test_import(tmp_path):
    server = Server(tmp_path / "server")
    try:
        assert server.enter("register ann secret-password").name == "ann"
        server.stop()
        synchro = GGF.replace("TY[8]", "TY[s8]")
        out_of_turn = KROPKI_SGF.replace("W[ee]", "B[ee]")
        files = [
            GGF,
            PGN,
            out_of_turn,
            synchro + synchro.replace("PB[ann]PW[bob]", "PB[bob]PW[ann]") + GGF.replace("c3", "a1"),
            OBF,
        ]
        (folder := tmp_path / "old").mkdir()
        for number, text in enumerate(files):
            (folder / str(number)).write_text(text, "utf-8")
        done = plyhall("import", folder, "--data", server.folder)
        counts = "3 imported as 1 to 3, 1 already there (1 of them given more names or notes), 2 left out\n"
        assert (done.returncode, done.stdout) == (1, counts)
        assert plyhall("import", folder, "--data", server.folder).stdout == "0 imported, 4 already there, 2 left out\n"
        server.start()
        status, text = server.get("/api/matches/2.sgf")
        assert (status, one(text).moves, one(text).info["Site"]) == (200, one(out_of_turn).moves, "imported")
        (tmp_path / "download").write_text(server.get("/api/matches/3.ggf")[1])
        assert [report["computed"] for report in check(tmp_path / "download")] == [64, 64]
        assert "was imported" in server.enter().ask("watch 1", "error")
        assert server.pair("4")[-1] == "4"
        beside = plyhall("import", "-", "--data", server.folder, input="f5f6e6f4")
        assert beside.stdout.startswith("1 imported as 5,")
        assert '"games":1,' in server.get("/api/explorer?game=8&moves=F5/F6")[1]
    finally:
        server.stop()
