"""No command replaces, changes, drops or doubles a game without failing."""

import json
import struct

import pytest

from plyhall import RecordError, check_record, read_records
from support.command import check, plyhall
from support.databases import query

MOVES = "d3c3b3d2e1d6d7e3f4"
SGF_MOVES = "".join(f";{'BW'[ply % 2]}[{MOVES[2 * ply : 2 * ply + 2]}]" for ply in range(9))
# Black surrounds the dot on B2.
RING = ";B[ba];W[bb];B[ab];W[ee];B[cb];W[ed];B[bc]"


def one(text, **options):
    (record,) = read_records(text.encode(), **options)
    return record


def pgn(result="64-0", moves=MOVES, **tags):
    tags = {"Event": "Open 1", "Black": "Ann", "White": "Bob", "Result": result} | tags
    text = " ".join(moves[at : at + 2] for at in range(0, len(moves), 2)) if " " not in moves else moves
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n1. {text} {result}\n\n"


@pytest.mark.parametrize(
    ("game", "moves", "played"),
    [
        ("free:10x10", "J7(K)/(Q)J7'Illegal-Occupied'/J8(Q)#", [(0, "J7(K)"), (1, "J8(Q)")]),
        ("8", "F5/D4'Illegal-Occupied'/D6#", [(0, "F5"), (1, "D6")]),
    ],
)
def test_a_refused_move_was_not_made(game, moves, played):
    record = one(f"Game: {game}\n\n{moves}")
    assert [(each.seat, str(each.move)) for each in record.moves] == played
    assert check_record(record).status == "ok"


def test_a_round_that_ends_early_is_refused():
    with pytest.raises(RecordError, match="round"):
        one("Game: free:8x8:players=3\n\nA1/B1#C1/D1/E1#")


@pytest.mark.parametrize(
    ("header", "moves", "captures"),
    [
        ("AP[notAgo:4.2]", RING, (1, 0)),
        ("", RING[:-1] + ".bcabbacbbc]", (1, 0)),
        ("", ";B[ba];W[bb]", (0, 0)),
    ],
)
def test_kropkis_rules_are_inferred(header, moves, captures):
    verdict = check_record(one(f"(;GM[40]FF[4]SZ[5]{header}{moves})"))
    assert (verdict.status, verdict.position.scores) == ("ok", captures)


@pytest.mark.parametrize(("result", "status"), [("RE[B+R]", "unreadable"), ("", "ok")])
def test_rules_in_doubt_must_be_given(tmp_path, result, status):
    (tmp_path / "a.sgf").write_text(f"(;GM[40]FF[4]SZ[5]{result}{RING})")
    assert check(tmp_path / "a.sgf")[0]["status"] == status
    done = plyhall("convert", tmp_path / "a.sgf", "--to", "sgf")
    assert (done.returncode, done.stdout) == (1, "") and "--rules" in done.stderr
    assert [check("--rules", name, tmp_path / "a.sgf")[0]["captures"] for name in ("russian", "zagram")] == [
        [1, 0],
        [0, 0],
    ]


def test_an_anti_game_in_sgf():
    assert check_record(one(f"(;GM[2]FF[4]SZ[8]RU[anti]{SGF_MOVES})")).computed.winner == 1
    with pytest.raises(RecordError, match="--rules"):
        one(f"(;GM[2]FF[4]SZ[8]RU[rolit]{SGF_MOVES})")


@pytest.mark.parametrize(
    ("text", "date"),
    [("2024-09-15T18:30:00Z", "2024-09-15 18:30"), ("15/09/2024", "2024-09-15 00:00"), ("01/02/2024", None)],
)
def test_dates(text, date):
    found = one(pgn(Date=text)).date
    assert (found and f"{found:%Y-%m-%d %H:%M}") == date


@pytest.mark.parametrize("command", [("convert", "--to", "sgf"), ("analyze", "--depth", 1)])
def test_an_output_file_is_replaced_only_by_force(tmp_path, command):
    (tmp_path / "new.pgn").write_text(pgn())
    (old := tmp_path / "old.sgf").write_text("years of games")
    done = plyhall(*command, tmp_path / "new.pgn", "-o", old)
    assert done.returncode == 2 and "--force" in done.stderr and old.read_text() == "years of games"
    assert plyhall(*command, tmp_path / "new.pgn", "-o", old, "--force").returncode == 0
    assert check(old)[0]["moves"] == 9


@pytest.mark.parametrize(
    ("files", "format"),
    [
        ({"a.pgn": pgn("0-1", GameType="8a")}, "transcript"),
        ({"a.pgn": '[White "a"]\n[Black "b"]\n\n1. e4 e5 2. Nf4 Nc6 3. Bb5 *'}, "notation"),
        ({"a.sgf": "(;GM[40]FF[4]SZ[5]RU[russian];B[aa](;W[bb])(;W[!!]))"}, "sgf"),
        ({"a.dat": "the games of some other program", "b.pgn": pgn()}, "pgn"),
    ],
)
def test_convert_fails_where_a_game_would_not_survive(tmp_path, files, format):
    (tmp_path / "in").mkdir()
    for name, text in files.items():
        (tmp_path / "in" / name).write_text(text)
    done = plyhall("convert", tmp_path / "in", "--to", format, "-o", tmp_path / "out")
    assert done.returncode == 1 and min(files) in done.stderr and not (tmp_path / "out").exists()


def imported(tmp_path, *files):
    """Each stored game's text, after importing these."""
    for file in files:
        if isinstance(file, str):
            (tmp_path / "in.pgn").write_text(file)
        done = plyhall("import", tmp_path / "in.pgn" if isinstance(file, str) else file, "--data", tmp_path / "store")
        assert done.returncode == 0, done.stderr
    return [log for (log,) in query(tmp_path / "store", None, "SELECT log FROM matches")]


def test_an_annotated_copy_adds_its_notes(tmp_path):
    noted = pgn(moves="d3 {Usual.} c3 (c5) b3 d2 e1 d6 d7 e3 f4")
    (game,) = imported(tmp_path, pgn(), noted, noted + pgn())
    assert game.count("Usual.") == 1 and "C5" in game


def test_games_that_only_share_their_moves_stay_apart(tmp_path):
    short = {"moves": "f5d6c3", "Termination": "resigned", "GameType": "8"}
    games = [pgn(Round=1), pgn(Round=2), pgn(Event="Open 12", Round=1), pgn("1-0", **short), pgn("0-1", **short)]
    assert len(imported(tmp_path, "".join(games), "".join(games))) == 5


def test_wthor_is_not_doubled_by_its_names(tmp_path):
    def header(games, names):
        return struct.pack("<4BIHH3Bx", 20, 24, 1, 1, games, names, 2024, 8, 0, 22)

    cells = bytes(10 * int(MOVES[at + 1]) + ord(MOVES[at]) - 96 for at in range(0, 18, 2))
    games = (struct.pack("<3H2B60s", 0, *players, 64, 64, cells) for players in ((0, 1), (1, 0)))
    (file := tmp_path / "WTH_2024.wtb").write_bytes(header(2, 0) + b"".join(games))
    assert len(imported(tmp_path, file)) == 2
    (tmp_path / "WTHOR.JOU").write_bytes(header(0, 2) + struct.pack("20s20s", b"Ann", b"Bob"))
    (tmp_path / "WTHOR.TRN").write_bytes(header(0, 1) + struct.pack("26s", b"Cup"))
    assert ["Player: Ann" in game for game in imported(tmp_path, file)] == [True, True]


def test_a_game_that_could_not_be_read_back_is_not_imported(tmp_path):
    (tmp_path / "a.sgf").write_text(f"(;GM[40]FF[4]SZ[5]RU[russian];B[aa]C[{chr(39) * 2_400_000}])")
    done = plyhall("import", tmp_path / "a.sgf", "--data", tmp_path / "store")
    assert done.returncode == 1 and "0 imported" in done.stdout


def test_a_pgn_that_contradicts_its_own_result_is_unreadable():
    text = pgn().replace("f4 64-0", "f4 0-64")
    assert json.loads(plyhall("check", "--json", "-", input=text).stdout)["status"] == "unreadable"
