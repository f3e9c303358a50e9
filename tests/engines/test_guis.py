"""`plyhall engine` for XBoard and NBoard: by itself, and standing for an opponent on a server."""

import os
import re
import shlex
import subprocess
from contextlib import contextmanager
from pathlib import Path

from plyhall._engines.builtin import Player
from plyhall._games.chess.xboard_server import serve
from support import needs
from support.arena import wait_for
from support.command import PLYHALL
from support.records import BOARD, CELLS, one, played
from support.server import fields


def test_an_xboard_dialogue():
    lines = ["xboard", "protover 2", "new", "level 40 0:30 0.5", "sd 1", "force", "usermove f2f3", "e7e5", "e1e5"]
    lines += ["usermove a2a3", "undo", "dance", "playother", "time 500", "usermove g2g4", "ping 7"]
    lines += ["new", "variant xiangqi", "sd 1", "usermove h2e2", "setboard 9/9", "go", "quit", "ping 8"]
    answers = list(serve(lines, Player.named("basic")))
    assert "xiangqi" in answers[1] and answers[1].endswith("done=1")
    assert answers[2:7] == [
        "Illegal move: e1e5",
        "Error (unknown command): dance",
        "move d8h4",
        "0-1 {checkmate}",
        "pong 7",
    ]
    assert re.fullmatch(r"move [a-i][5-9][a-i][0-9]", answers[7])
    assert answers[8:] == ["tellusererror Illegal position", "Error (there is no position): go"]


def stand_in(server, protocol):
    return [*PLYHALL, "engine", "--protocol", protocol, "--server", server.addresses["line"]]


@contextmanager
def gui(server, protocol, person):
    env = os.environ | {"PLYHALL_TOKEN": person.token}
    with subprocess.Popen(stand_in(server, protocol), stdin=-1, stdout=-1, text=True, env=env) as process:

        def say(*lines, until):
            print(*lines, sep="\n", file=process.stdin, flush=True)
            return next(line.strip() for line in process.stdout if line.startswith(until))

        yield say
    assert process.returncode == 0


def test_a_correspondence_game_is_taken_up_in_xboard_and_survives_a_restart(own_server):
    white, black, match = own_server.pair("chess clock=3d/move")
    white.ask(f"move {match}.0 0 e2:e4", "moved")
    black.ask(f"move {match}.0 1 e7:e5", f"moved {match}.0 1")
    with gui(own_server, "xboard", white) as say:
        file = re.search(r"you play White. Load (\S+)", say("xboard", until="telluser"))[1]
        assert played(one(Path(file).read_text())) == "E2:E4 E7:E5"
        assert "Nothing was sent" in say("new", "usermove d2d4", until="telluser")
        # Neither a move that is only tried, nor a loaded game's result, is meant.
        say("new", "force", "e2e4", "e7e5", "d1h5", "result 0-1 {White resigns}", "undo", "ping 1", until="pong")
        say("playother", "usermove g1f3", "ping 2", until="pong")
        assert black.expect(f"moved {match}.0 2").endswith("G1:F3")
        own_server.kill()
        own_server.start()
        black = own_server.enter(f"resume {black.token}")
        black.send(f"move {match}.0 3 b8:c6")
        assert say(until="move") == "move b8c6"
        black.send(f"draw {match}.0")
        say(until="offer draw")
        assert say("result 0-1 {White resigns}", until="0-1") == "0-1 {resigned}"
        assert fields(black.expect("end"))["winner"] == black.name


def test_a_whole_game_in_nboard(server):
    black, white, match = server.pair("8b")
    with gui(server, "nboard", black) as say:
        assert "you play Black" in say("nboard 2", f"set game (;GM[Othello]BO[8 {BOARD} *];)", until="status")
        say("move F5", "hint 1", f"set game (;GM[Othello]BO[8 {BOARD} *];)", "ping 1", until="pong")
        for ply in range(0, 8, 2):
            say(f"move {CELLS[ply]}/1.5/2", "ping 2", "go", until="pong")
            assert white.expect(f"moved {match}.0 {ply}").split()[3] == CELLS[ply].upper()
            white.send(f"move {match}.0 {ply + 1} {CELLS[ply + 1]}")
            assert say(until="===") == f"=== {CELLS[ply + 1].upper()}"
            say(f"move {CELLS[ply + 1]}", "ping 3", until="pong")
        assert f"{black.name} wins" in say(f"move {CELLS[8]}", until="status")


def test_a_person_plays_on_the_server_in_the_real_xboard(server, tmp_path):
    xvfb, xboard, xdotool = map(needs.program, ("Xvfb", "xboard", "xdotool"))
    white, black, match = server.pair("chess clock=10m")
    log = tmp_path / "log"
    log.touch()
    with subprocess.Popen([xvfb, "-displayfd", "1", "-nolisten", "tcp"], stdout=-1, text=True) as display:
        env = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}", "HOME": str(tmp_path)}
        words = ["-fcp", shlex.join(stand_in(server, "xboard")), "-debug", "-nameOfDebugFile", log, "-xanimate"]
        words += ["-saveSettingsOnExit", "false", "-soundMove", "", "-size", "small"]
        with subprocess.Popen([xboard, *words], env=env | {"PLYHALL_TOKEN": white.token}, cwd=tmp_path) as program:

            def do(*words):
                return subprocess.run([xdotool, *map(str, words)], env=env, capture_output=True, text=True).stdout

            def move(text):
                """With the mouse. The board is a square at the bottom of the window."""
                window = do("search", "--onlyvisible", "--name", "^xboard|Plyhall").split()[0]
                size = fields(do("getwindowgeometry", "--shell", window))
                side = int(size["WIDTH"]) / 8
                for file, rank in (text[:2], text[2:]):
                    x, y = (ord(file) - 96.5) * side, int(size["HEIGHT"]) - (int(rank) - 0.5) * side
                    do("windowraise", window, "mousemove", "--window", window, int(x), int(y), "click", 1)

            try:
                wait_for(lambda: "pong" in log.read_text(), 30)
                for ply, (ours, theirs) in enumerate([("f2f3", "e7e5"), ("g2g4", "d8h4")]):
                    move(ours)
                    assert black.expect(f"moved {match}.0 {2 * ply}").lower().endswith(f"{ours[:2]}:{ours[2:]}")
                    black.send(f"move {match}.0 {2 * ply + 1} {theirs[:2]}:{theirs[2:]}")
                    wait_for(lambda theirs=theirs: f"move {theirs}" in log.read_text(), 30)
                wait_for(lambda: "result 0-1" in log.read_text(), 30)
            finally:
                program.terminate()
                display.terminate()
    assert fields(black.expect("end"))["winner"] == black.name
