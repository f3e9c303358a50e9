import re
import shlex
import sys

import pytest

from support import needs
from support.arena import FAKE, NO_OPENING, check, fake, match, refusal
from support.command import PLYHALL, plyhall

RHINO = "gtp:gtp-rhino -l 1 -b 0"


def dialect(protocol, name):
    return f"name={name} {protocol}:{shlex.join([sys.executable, str(FAKE.with_name('fake_dialects.py')), name])}"


def own(protocol):
    return f"name={protocol} {protocol}:{shlex.join(PLYHALL)} engine --protocol {protocol} --player basic --depth 1"


def played_cleanly(game, engines, folder, *more):
    """The records' text."""
    results = match(game, engines, "--out", folder, "--seed", 1, *more)
    assert not any(engine["forfeits"] for engine in results["engines"]), results["errors"]
    (file,) = folder.glob("games.*")
    assert [each["status"] for each in check(file)] == ["ok"] * results["games"]
    return file.read_text()


def test_rhino_plays_whole_games_with_passes(tmp_path):
    needs.program("gtp-rhino")
    records = played_cleanly("8", [RHINO, fake("good")], tmp_path, "--games", 6, "--random-plies", 4)
    assert "[pass" in records
    assert "pass" not in (tmp_path / "logs" / "1-gtp-rhino.log").read_text()


def test_a_single_board_engine_plays_synchro_as_two_processes(tmp_path):
    needs.program("gtp-rhino")
    played_cleanly("s8r30", [RHINO, fake("good")], tmp_path, "--games", 4)
    assert (tmp_path / "logs" / "1-gtp-rhino.log").read_text().count("> name\n") == 2


@pytest.mark.parametrize(
    ("game", "said"), [("10", "10x10 board"), ("8a", "anti"), ("88", "octagon"), ("kropki:9:russian", "KataGoDots")]
)
def test_rhino_is_refused_what_it_cannot_play(tmp_path, game, said):
    needs.program("gtp-rhino")
    assert re.search(f"gtp-rhino cannot play.*{said}", refusal(game, [RHINO, fake("good")], "--out", tmp_path))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("game", ["8k", "s8kr50"])
def test_nboard_engines_bid_their_evaluations(tmp_path, game):
    # This Edax moves only when it is hurried.
    engines = [dialect("nboard", "edax"), dialect("nboard", "ntest")]
    records = played_cleanly(game, engines, tmp_path, "--games", 2, "--clock", "0.02s/move", "--margin", 60_000)
    assert records.count("KM[1.750]") == 2 and re.search(r"K[BW]\[\w+/6.00.*K[BW]\[\w+/-2.50", records)


def test_an_nboard_engine_that_ignores_the_clock_is_given_a_depth_to_suit(tmp_path):
    played_cleanly("8", [dialect("nboard", "ntest"), fake("good")], tmp_path, "--games", 1, "--clock", "10h")
    depths = re.findall(r"> set depth (\d+)", (tmp_path / "logs" / "1-ntest.log").read_text())
    assert depths[:4] == ["6", "7", "8", "9"] and int(depths[-1]) < 30


@pytest.mark.parametrize("game", ["kropki:7x6:russian:cross", "kropki:6:zagram:single"])
def test_kropla_is_told_every_enclosure(tmp_path, game):
    played_cleanly(game, [dialect("kropla", "kropla"), "depth=1 builtin:basic"], tmp_path, "--games", 4)
    assert re.search(r"> .*\[\w\w\.\w{10}", (tmp_path / "logs" / "1-kropla.log").read_text())


def test_katagodots_counts_rows_from_the_bottom(tmp_path):
    engines = [dialect("gtp", "katago"), fake("good")]
    records = played_cleanly("kropki:39x32:russian:cross", engines, tmp_path, "--games", 1, *NO_OPENING)
    assert "set_position P1 20-17 P1 21-16 P2 21-17 P2 20-16" in (tmp_path / "logs" / "1-katago.log").read_text()
    assert ";B[aa]" in records and ";B[]" in records
    assert "russian" in refusal("kropki:9:zagram", engines)


def test_other_engines_are_refused_what_they_cannot_play():
    assert "8x8" in refusal("10", [dialect("nboard", "ntest"), fake("good")])
    assert "Holes=0" in refusal("kropki:9:szkrab", [dialect("kropla", "kropla"), fake("good")])


def test_the_built_in_player_speaks_all_three_protocols(tmp_path):
    played_cleanly("s6r10", [own("line"), own("gtp"), own("nboard")], tmp_path, "--games", 4)


def test_a_gtp_dialogue():
    moves = "b d3,w c3,b b3,w d2,b e1,w d6,b d7,w e3,b f4".split(",")  # noqa: SIM905
    lines = ["7 name", "boardsize 9", "dance", "play b a1", "play b", "undo", "final_score"]
    lines += [*(f"play {move}" for move in moves), "komi 2.5", "final_score # the end", "genmove w"]
    lines += ["play b pass", "quit", "name"]
    answers = plyhall("engine", "--protocol", "gtp", input="\r\n".join(lines)).stdout.split("\n\n")
    errors = ["unacceptable size", "unknown command", "illegal move", "syntax error", "cannot undo", "cannot score"]
    assert answers == ["=7 Plyhall", *(f"? {each}" for each in errors), *["="] * 10, "= B+61.5", "= pass", "=", "=", ""]


def test_an_nboard_dialogue():
    board = "-" * 27 + "O*------*O" + "-" * 27
    lines = ["nboard 2", "set depth 2", f"set game (;GM[Othello]TI[15:00]TY[8]BO[8 {board} *]B[F5];)", "move a1"]
    lines += ["move F6/0.5/1.2", "hint 2", "go", "nonsense", "ping 4"]
    answers = plyhall("engine", "--protocol", "nboard", input="\n".join(lines)).stdout
    move = "(D3|C4|E6|F7)"
    assert re.fullmatch(
        rf"set myname Plyhall\nstatus .*A1.*\n(search {move} \S+ 0 2\n){{2}}status\n=== {move}/\S+/\S+\npong 4\n",
        answers,
    )


@pytest.mark.parametrize("game", ["4", "s4k"])
def test_a_line_engine_may_repeat_its_moves(tmp_path, game):
    played_cleanly(game, [fake("twice"), fake("good")], tmp_path, "--games", 2, *NO_OPENING)


def test_an_xboard_engine_that_cannot_be_reused_is_started_for_each_game(tmp_path):
    script = tmp_path / "once.sh"
    script.write_text(
        "move=e2e4; while read verb mark; do case $verb in protover) echo feature ping=1 reuse=0 done=1;;"
        " ping) echo pong $mark;; [a-h][1-8]*) move=e7e5;; quit) exit;;"
        " go) [ $moved ] && echo computer resigns || echo move $move; moved=1;; esac; done"
    )
    engines = [f"name=once xboard:sh {script}", fake("good")]
    played_cleanly("chess", engines, tmp_path / "out", "--games", 2, "--concurrency", 1, *NO_OPENING)
    said = re.findall(r"> (protover|accepted reuse|go)", (tmp_path / "out" / "logs" / "1-once.log").read_text())
    assert said == ["protover", "accepted reuse", "go", "go"] * 2
