"""store-1.db was written by the first release. It must never be made again, and must always open."""

import shutil
from pathlib import Path

from support.command import plyhall
from support.server import fields

STORE = Path(__file__).with_name("store-1.db")
OLD_PGN = '[Black "Ann"]\n[White "Bob"]\n[Date "15/09/2024"]\n[Result "64-0"]\n\n1. d3 c3 b3 d2 e1 d6 d7 e3 f4 64-0\n'
OLD_SGF = "(;GM[40]FF[4]SZ[5]AP[notAgo]PB[Ann]PW[Bob];B[ba];W[bb];B[ab];W[ee];B[cb];W[ed];B[bc])"
ANNS_TOKEN = "18mlGUWECvr21Hf_hLWweOPU2Y8m0oE9"


def test_the_first_releases_store_opens_whole(db, start, tmp_path):
    if db:
        assert plyhall("restore", STORE, "--db", db).returncode == 0
    else:
        (tmp_path / "server").mkdir()
        shutil.copy(STORE, tmp_path / "server" / "plyhall.db")
    server = start(db=db)
    assert "PB[Old]PW[Timer]" in server.get("/api/matches/1.ggf")[1]
    assert "PB[ann]PW[ben]RB[1720]RW[1720]TI[15:00//02:00]TY[8b]RE[+64.000:r]" in server.get("/api/matches/2.ggf")[1]
    ann, ben = server.enter(f"resume {ANNS_TOKEN}"), server.enter("login ben secret")
    known = {"moved 3.0 2 B3", "proposed 3.0 draw by=ben", "moved 6.0 0 C2&B1:C2:B3:A2:B1", "moved 7.0 0 A1(RP):B2"}
    hidden = {"held 4.0 0", "moved 5.0 0 F5"}
    assert known | hidden <= set(ann.drain())
    assert (known | hidden) & set(ben.drain()) == known
    assert fields(ann.ask("ratings ann", "rating"))["rating"] == "2037.80"
    assert ann.ask("standings 1", "standing").startswith("standing 1 ben ")
    assert fields(ben.ask("move 4.0 0 d3'Bid+1'", "start 4.0"))["komi"] == "2.5"
    for ply, move in enumerate(["d2", "e1", "d6", "d7", "e3", "f4"], 3):
        (ann, ben)[ply % 2].ask(f"move 3.0 {ply} {move}", f"moved 3.0 {ply}")
    assert ben.expect("end 3.0") == "end 3.0 winner=ann result=64 reason=played"
    assert server.pair("8")[2] == "8"


def test_the_first_releases_classes_imports_and_rulings_are_kept(db, start, tmp_path):
    """store-1-club.db has a class of two, two imported games, and a chess game that a bare king won on time."""
    store = STORE.with_name("store-1-club.db")
    place = ("--db", db) if db else ("--data", tmp_path / "server")
    assert plyhall("restore", store, *place).returncode == 0
    (tmp_path / "old.pgn").write_text(OLD_PGN)
    (tmp_path / "old.sgf").write_text(OLD_SGF)
    done = plyhall("import", tmp_path / "old.pgn", tmp_path / "old.sgf", *place)
    assert done.stdout.startswith("0 imported, 2 already there")
    server = start(db=db)
    assert "2024-09-15" in server.get("/api/matches/1")[1]
    assert '[Result "0-1"]' in server.get("/api/matches/3.pgn")[1]
    assert [server.get(f"/api/players/{name}")[0] for name in ("Ola", "Jan", "ann")] == [404, 404, 200]
