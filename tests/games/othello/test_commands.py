import json

import pytest

from support import needs
from support.command import plyhall
from support.othello import ending, perfect_margin


def solved(*arguments, status=0):
    done = plyhall("solve", "--json", *arguments)
    assert done.returncode == status, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def obf(position, scores=""):
    return str(position).replace("/", "").replace("*", "X").replace(":", " ") + f";{scores}\n"


@pytest.mark.parametrize(
    ("arguments", "leaves"),
    [
        (["8", 7, "--threads", 2], 55092),
        (["kropki:5:russian", 1], 26),  # the dots, and a stop
        (["4", 3, "--position", "O*--/----/----/----:*"], 1),
    ],
)
def test_perft_prints_the_count(arguments, leaves):
    assert plyhall("perft", *arguments).stdout == f"{leaves}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["perft", "free:3x3", 1], "no rules"),
        (["perft", "8", 1, "--threads", 0], "--threads"),
        (["solve", "kropki:5:russian"], "only Othello"),
        (["solve", "absent.obf"], "no file 'absent.obf'"),
        (["solve", "9"], "no board"),
    ],
)
def test_wrong_calls(built, arguments, message):
    done = plyhall(*arguments)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_solve_a_game(built):
    assert plyhall("solve", "4a").stdout.startswith("1: +4 ")
    [line] = solved("4", "--position", "O*--/----/----/----:*")
    assert (line["score"], line["move"]) == (-16, "()")


def test_solve_goes_on_past_a_bad_line_and_a_wrong_score(built, tmp_path):
    position = ending("8", 5, 1)
    score, move = perfect_margin(position), position.legal_moves()[0]
    file = tmp_path / "positions.obf"
    file.write_text(obf(position) + obf(position, " A1:soon;") + obf(position, f" {move}:{score + 2:+};"))
    lines = solved(file, status=1)
    assert [line["score"] for line in lines] == [score, None, score]
    assert [bool(line["message"]) for line in lines] == [False, True, True]


def test_ffo_1_to_19(built):
    file = needs.data("othello/ffo/fforum-1-19.obf")
    problems = file.read_text().strip().splitlines()
    for problem, line in zip(problems, solved(file, "--threads", 2), strict=True):
        assert int(problem.split(":")[1].split(";")[0]) == line["score"]
        assert f"{line['move']}:{line['score']:+};" in problem
