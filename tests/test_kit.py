"""Outside games get all that a built-in one has, and their faults cost only themselves."""

import ast
import json
import re

import pytest

from plyhall import kit, parse_game
from plyhall._rules.playouts import perft
from support import needs
from support.command import plyhall
from support.plugins import needs_examples, with_faulty_games
from support.server import Server, fields
from support.tournaments import create, decide, next_round, points

GAMES = {"gomoku": "H8 A1 I8 A2", "draughts": "C3:D4 F6:E5 D4:F6 G7:E5"}


@pytest.fixture(autouse=True)
def examples():
    needs_examples()


@pytest.mark.parametrize("name", GAMES)
def test_the_examples_use_public_names_only(name):
    tree = ast.parse((needs.ROOT / "examples" / name / f"plyhall_{name}.py").read_text())
    imports = [each for each in ast.walk(tree) if isinstance(each, ast.ImportFrom) and "plyhall" in each.module]
    assert [each.module for each in imports] == ["plyhall.kit"]
    assert {each.name for each in imports[0].names} <= set(kit.__all__)
    assert not [each.attr for each in ast.walk(tree) if isinstance(each, ast.Attribute) and each.attr[0] == "_"]


def test_no_neutral_file_names_a_game():
    source = needs.ROOT / "src" / "plyhall"
    files = [path for path in source.rglob("*") if path.suffix in (".py", ".js", ".html", ".css")]
    neutral = [path for path in files if not {"_games", "ggs", "migrations"} & set(path.relative_to(source).parts)]
    assert len(neutral) > 200
    assert [path.name for path in neutral if re.search("(?i)othello|kropki|chess", path.read_text("utf-8"))] == []


def test_the_perft_of_draughts():
    assert [perft(parse_game("draughts").start(), depth) for depth in range(1, 7)] == [7, 49, 302, 1469, 7361, 36768]


def test_the_rules_of_draughts_that_perft_does_not_reach():
    def at(text):
        return parse_game("draughts").position(text)

    # The man on B6 is crowned on D8, and does not jump on over E7 as a king.
    crowned = at("-" * 20 + "b----ww-----:b:0").play("B6:D8")
    assert [piece.kind for piece in crowned.diagram().pieces if piece.seat == 0] == ["K"]
    # A king may come back to where it began.
    assert "C1:E3:C5:A3:C1" in map(str, at("-B--ww------ww" + "-" * 18 + ":b:0").legal_moves())
    assert at("B" + "-" * 30 + "W:b:79").play("A1:B2").outcome == (None, None, "played")


@pytest.mark.parametrize(
    "line", ["A1 B2 C3 D4 E5", "K1 L2 M3 N4 O5", "A11 B12 C13 D14 E15", "E1 D2 C3 B4 A5", "O11 N12 M13 L14 K15"]
)
def test_gomoku_is_won_along_the_shortest_diagonals(line):
    position = parse_game("gomoku").start()
    for own, other in zip(line.split(), ["H6", "H7", "H8", "H9", None], strict=True):
        assert not position.outcome
        position = position.play(own).play(other) if other else position.play(own)
    assert position.outcome.winner == 0


@pytest.mark.parametrize("name", GAMES)
def test_the_commands_work(name, tmp_path):
    engines = ["--engine", "builtin:strong", "--engine", "builtin:random"]
    done = plyhall("match", name, *engines, "--depth", 2, "--games", 2, "--seed", 1, "--json", "--out", tmp_path)
    assert [each["wins"] for each in json.loads(done.stdout)["engines"]] == [2, 0]
    games = tmp_path / "games.txt"
    assert plyhall("check", games).stderr == "2 games: 2 ok\n"
    assert "Move 0 of" in plyhall("show", games, "--move", 0).stdout
    assert plyhall("show", games, "-o", tmp_path / "last.svg").returncode == 0
    rows = list(map(json.loads, plyhall("analyze", games, "--depth", 1, "--json").stdout.splitlines()))
    assert rows[-1]["score"] == -parse_game(name).win_score
    assert "Plyhall: score" in plyhall("analyze", games, "--depth", 1).stdout
    assert name in plyhall("explain").stdout


@pytest.mark.parametrize("name", GAMES)
def test_it_is_rated_and_has_tournaments(server, name):
    black, white, match = server.pair(f"{name} rated=1")
    for ply, move in enumerate(GAMES[name].split()):
        (black, white)[ply % 2].ask(f"move {match} {ply} {move}", f"moved {match}.0 {ply}")
    assert fields(white.ask(f"resign {match}", "rated"))["pool"] == name
    assert black.name in server.get(f"/ratings?pool={name}")[1]
    assert server.get(f"/api/matches/{match}.txt")[1].startswith(f"Game: {name}\n")
    assert [each["id"] for each in json.loads(server.get(f"/api/matches?game={name}")[1])["matches"]] == [int(match)]
    id = create(black, f"round-robin {name}", [black, white])
    decide(next_round(black, id), [black, white])
    assert points(black, id) == {black.name: 1, white.name: 0}


def test_a_faulty_game_costs_only_itself_and_its_matches_wait_while_it_is_away(tmp_path):
    environment = with_faulty_games(tmp_path / "site")
    server = Server(tmp_path / "server", env=environment)
    try:
        assert "Gomoku" in server.get("/")[1]
        black, white, match = server.pair("brittle")
        assert "fails to load: ModuleNotFoundError" in black.ask("ask stillborn", "error bad-game")
        assert "ZeroDivisionError" in black.ask(f"move {match} 0 A1", "error game-fault")
        black.ask(f"move {match} 0 H8", "moved")

        # The computer has no move left that works, so its game is called off.
        person = server.enter()
        person.send("ask brittle to=builtin:basic")
        _, board, ply, _ = person.expect("turn").split()
        person.send(f"move {board} {ply} B2")
        person.expect("error game-fault")
        assert fields(person.expect("result"))["aborted"] == "1"

        server.kill()
        server.options = {}
        server.start()
        assert json.loads(server.get("/healthz")[1])["set_aside"] == [int(match)]
        assert server.get("/archive")[0] == 200
        server.pair("8")

        server.kill()
        server.options = {"env": environment}
        server.start()
        back = server.enter(f"resume {white.token}")
        assert back.expect("moved") == f"moved {match}.0 0 H8"
        back.ask(f"move {match} 1 H9", f"moved {match}.0 1")
    finally:
        (server.folder / "stderr").write_text("")
        server.stop()
