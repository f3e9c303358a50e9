import os
import re
import signal
import subprocess

import pytest

from plyhall import check_record, parse_game, read_records
from plyhall._engines.bridge.no_shows import NoShows
from plyhall._engines.bridge.preferences import Preferences, read_pattern
from plyhall._protocol import parse_line
from plyhall._protocol.messages import read_message
from support import needs
from support.arena import fake, gone
from support.command import PLYHALL, plyhall
from support.server import fields


@pytest.fixture
def bots():
    """Starts `plyhall connect` for a new account, and waits until it has logged in."""
    started = []

    def start(server, engine, *arguments):
        owner = server.enter()
        token = fields(owner.ask("token new bridge", "token"))["token"]
        owner.close()
        command = [*PLYHALL, "connect", f"127.0.0.1:{server.ports['line']}", "--engine", engine, *arguments]
        pipe = subprocess.PIPE
        bot = subprocess.Popen(command, env=os.environ | {"PLYHALL_TOKEN": token}, stdout=pipe, stderr=pipe, text=True)
        started.append(bot)
        assert "Logged in" in (line := bot.stderr.readline()), line
        bot.name = owner.name
        return bot

    yield start
    for bot in started:
        bot.send_signal(signal.SIGINT)
        try:
            errors = bot.communicate(timeout=30)[1]
        finally:
            bot.kill()
        assert bot.returncode == 0 and "Traceback" not in errors, errors


def play_on(peer, until="result"):
    """Play the first legal move until such a line comes, which is returned."""
    while not (line := peer.read()).startswith(until):
        assert not line.startswith(("error", "refused")), line
        if line.startswith("legal"):
            peer.send("move " + " ".join(line.split()[1:4]))
    return line


def reasons(peer):
    return {fields(line)["reason"] for line in peer.heard if line.startswith("end")}


@pytest.mark.parametrize("game", ["8", "s8r20", "8k"])
def test_rhino_plays_whole_matches(server, bots, game):
    bot = bots(server, f"gtp:{needs.program('gtp-rhino')} -l 1 -b 0", "--games", "1")
    peer = server.enter(options="legal=on")
    peer.send(f"ask {game} clock=10m to={bot.name}")
    result = play_on(peer)
    assert reasons(peer) == {"played"}
    assert bot.stdout.readline() == result + "\n" and bot.wait(30) == 0


def test_rhino_passes_and_follows_a_pass(server, bots):
    bot = bots(server, f"gtp:{needs.program('gtp-rhino')} -l 1 -b 0")
    peer = server.enter(options="legal=on")
    # Black must pass at once, and White has two moves to make.
    position = "O*------/--------/O*------/--------/--------/--------/--------/--------:*"
    for colour in "bw":
        peer.heard.clear()
        peer.send(f"ask 8{colour} clock=10m to={bot.name} position={position}")
        play_on(peer)
        moves = [line.split()[3] for line in peer.heard if line.startswith("moved")]
        assert moves[0::2] == ["()", "()"] and sorted(moves[1::2]) == ["C1", "C3"]


def test_it_comes_back_after_a_restart_and_finishes_the_game(own_server, bots):
    bot = bots(own_server, fake("good"))
    peer = own_server.enter(options="legal=on")
    peer.send(f"ask 6 clock=10m to={bot.name}")
    play_on(peer, "moved 1.0 9")
    own_server.kill()
    own_server.start()
    peer = own_server.enter(f"resume {peer.token}", options="legal=on")
    play_on(peer)
    assert reasons(peer) == {"played"}


def test_it_declines_what_it_should_not_or_cannot_play(server, bots):
    bot = bots(server, f"gtp:{needs.program('gtp-rhino')} -l 1", "--accept", "othello", "--min-time", "60", "--casual")
    peer = server.enter()
    for offer, why in [
        ("kropki:9:russian", "not among"),
        ("10", "10x10"),
        ("8a", "anti"),
        ("8 clock=5s", "main time"),
        ("8 rated=1", "casual"),
    ]:
        peer.ask(f"ask {offer} to={bot.name}", "withdrawn")
        assert why in bot.stderr.readline()
    match = peer.ask(f"ask 8 to={bot.name}", "start").split()[1]
    peer.ask(f"ask 8 to={bot.name}", "withdrawn")
    peer.ask(f"resign {match}", "result")
    peer.ask(f"ask 8 to={bot.name}", "start")


def test_a_seeker_and_a_taker_play_several_at_once(own_server, bots):
    taker = bots(own_server, "builtin:random", "--open", "--concurrency", "2", "--games", "4")
    seeker = bots(own_server, fake("good"), "--seek", "s6k clock=5m", "--concurrency", "2", "--games", "4")
    assert seeker.wait(120) == 0 == taker.wait(60)
    assert sorted(line.split()[1] for line in seeker.stdout.readlines()) == ["1", "2", "3", "4"]


def test_an_engine_that_crashes_is_started_again_and_an_undo_is_refused(server, bots, tmp_path):
    bot = bots(server, fake("exit", once=tmp_path / "once", pids=tmp_path / "pids"), "--games", "1")
    peer = server.enter(options="legal=on")
    peer.send(f"ask 6b clock=10m to={bot.name}")
    board = play_on(peer, "turn").split()[1]
    legal = play_on(peer, "legal")
    peer.ask(f"undo {board}", "rejected")
    peer.send("move " + " ".join(legal.split()[1:4]))
    play_on(peer)
    assert reasons(peer) == {"played"} and bot.wait(30) == 0
    assert "exited with status 3" in bot.stderr.read() and gone(tmp_path / "pids")


def test_an_illegal_move_resigns(server, bots):
    bot = bots(server, fake("illegal"))
    peer = server.enter(options="legal=on")
    peer.send(f"ask 8 to={bot.name}")
    assert fields(play_on(peer))["winner"] == peer.name and reasons(peer) == {"resigned"}


def test_a_token_comes_from_a_file_or_the_environment(server, tmp_path):
    command = ("connect", f"127.0.0.1:{server.ports['line']}", "--engine", "builtin:random")
    done = plyhall(*command, env={key: value for key, value in os.environ.items() if key != "PLYHALL_TOKEN"})
    assert done.returncode == 2 and "PLYHALL_TOKEN" in done.stderr
    (tmp_path / "token").write_text("wrong\n")
    done = plyhall(*command, "--token-file", tmp_path / "token")
    assert done.returncode == 2 and "token" in done.stderr
    (tmp_path / "token").write_text(server.enter().token + "\r\n", encoding="utf-8-sig")
    done = plyhall(*command, "--token-file", tmp_path / "token", "--seek", "4 to=builtin:random", "--games", "2")
    assert done.returncode == 0 and done.stdout.count("result ") == 2


def test_a_familys_name_accepts_all_its_games():
    names = ["Othello", "kropki", "chess", "8", "chess*"]
    assert list(map(read_pattern, names)) == ["othello:*", "kropki:*", "chess", "othello:8", "chess*"]


def test_games_and_logs_are_kept(server, bots, tmp_path):
    bot = bots(server, fake("good", pause=0.01), "--games", "4", "--out", tmp_path)
    peer = server.enter(options="legal=on")
    for game in ("6", "s6k", "kropki:5:russian:cross"):
        peer.send(f"ask {game} clock=10m to={bot.name}")
        play_on(peer)
    peer.ask(f"resign {peer.ask(f'ask 8 to={bot.name}', 'start').split()[1]}", "result")
    assert bot.wait(30) == 0
    records = [*read_records(tmp_path / "games.ggf"), *read_records(tmp_path / "games.sgf")]
    assert [check_record(each).status for each in records] == ["ok"] * 5
    assert [each.result.reason for each in records[:4]] == ["played"] * 3 + ["resigned"]
    assert all(each.spent >= 10 for each in records[0].moves if records[0].players[each.seat] == bot.name)
    (log,) = (tmp_path / "logs").iterdir()
    assert re.search(r"^20\d\d-\d\d-\d\dT[\d:.]{12}Z < move ", log.read_text(), re.MULTILINE)


@pytest.mark.parametrize(
    ("clock", "seconds"),
    [("5m", 300), ("1s+1h", 144_001), ("1m/move", 2400), ("5:00//2:00", 420), ("1:00,10//1:00,10", 240)],
)
def test_the_most_time_counts_all_that_a_clock_gives(clock, seconds):
    offer = read_message(parse_line(f"offer 1 from=ann game=8 clock={clock} rated=0"))
    assert not Preferences(max_seconds=seconds).objection(offer)
    assert "at most" in Preferences(max_seconds=seconds - 1).objection(offer)


@pytest.mark.parametrize(
    ("game", "players", "lines", "due"),
    [
        ("8", "ann,bot", [], 30),
        ("8", "bot,ann", ["turn 1.0 0 clocks=1,1"], None),
        ("8", "bot,ann", ["turn 1.0 0 clocks=1,1", "moved 1.0 0 F5"], 32),
        ("8", "bot,ann", ["moved 1.0 0 F5", "moved 1.0 1 D6"], None),
        ("8", "ann,bot", ["moved 1.0 0 F5"], None),
        ("8k bidding=1", "ann,bot", ["turn 1.0 0 clocks=1,1 bidding=1", "held 1.0 0"], 32),
        ("8k komi=1", "ann,bot", [], None),
        ("8 clock=3d/move", "ann,bot", [], None),
    ],
)
def test_only_an_opponent_who_has_never_moved_is_overdue(game, players, lines, due):
    no_shows = NoShows(30)
    for now, line in enumerate([f"start 1.0 game={game} players={players} position={parse_game('8').start()}", *lines]):
        no_shows.follow(read_message(parse_line(line)), "bot", now)
    assert [now for now in range(100) if no_shows.take_overdue(now)] == ([due] if due else [])


def test_a_no_show_is_called_off_and_the_next_offer_is_taken(server, bots):
    """It waits for 21 s, and does nothing meanwhile."""
    bot = bots(server, fake("good"), "--first-move-wait", "21")
    absent, slow = server.enter(), server.enter(options="legal=on")
    board = absent.ask(f"ask 8w clock=1h to={bot.name}", "turn").split()[1]
    absent.ask(f"abort {board}", "rejected")  # nobody has kept this player waiting
    assert fields(absent.expect("result"))["aborted"] == "1"
    slow.send(f"ask 4 to={bot.name}")
    assert "aborted" not in play_on(slow)
