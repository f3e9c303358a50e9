import pytest

from support.command import check, plyhall

CELLS = "\n".join([f"{column}{row}" for column in "abcd" for row in "1234"] + ["pass"]) + "\n"


def test_notation():
    assert plyhall("notation", "-b-3:0,0").stdout == "-B-3:0,0\n"
    assert plyhall("notation", "-", input="\ufefff5/d6\r\nc3\r\n").stdout == "F5/D6#C3\n"
    assert plyhall("notation", "-", input="f5'👍'").stdout == "F5'👍'\n"
    done = plyhall("notation", "A5:")
    assert (done.returncode, done.stdout) == (1, "")
    assert "column 4" in done.stderr


def test_explain():
    name, *rules = plyhall("explain", "12R10").stdout.splitlines()
    assert name == "othello:s12r10"
    assert "Synchro" in " ".join(rules)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["explain", "8x"], "unknown letter"),
        (["play", "8", "--clock", "5+3"], "ambiguous"),
        (["play", "kropki:9:russian", "--save", "game.ggf"], "GGF"),
        (["play", "8", "--opponent", "nobody"], "no player"),
        (["play", "8", "--server", "localhost:http"], "HOST:PORT"),
    ],
)
def test_wrong_calls(arguments, cause, tmp_path):
    done = plyhall(*arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr


@pytest.mark.parametrize(("game", "first"), [("4b", ""), ("s4", ""), ("4k", "b1\nb1 +2\n")])
def test_a_local_game_is_played_to_the_end_and_saved(tmp_path, game, first):
    done = plyhall("play", game, "--save", tmp_path / "game.ggf", input=first + CELLS * 20)
    assert done.returncode == 0
    assert "Illegal-" in done.stdout
    assert "Game over, played out" in done.stdout
    assert {(report["status"], report["computed"] is None) for report in check(tmp_path / "game.ggf")} == {
        ("ok", False)
    }


def test_undo_and_typed_enclosures():
    typed = "e5\nundo\nc2!\nresign\n"
    for seed in range(8):
        options = ["--position", ".X.../XO.../.X.../...../.....:X", "--opponent", "builtin:random", "--seed", seed]
        shown = plyhall("play", "kropki:5:zagram", *options, input=typed).stdout
        if "Black: you" in shown:
            break
    assert "1. C2&B1:C2:B3:A2:B1" in shown
    assert "Black (you) 1" in shown
    assert "builtin:random won" in shown


def test_playing_on_a_server(server):
    done = plyhall("play", "4", "--server", server.addresses["line"], input=CELLS * 20)
    assert "Game over, played out" in done.stdout
