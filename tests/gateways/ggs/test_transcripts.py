"""The original GGS's transcripts, replayed line for line. The manual lists each exception made here."""

import re
import time
from collections import defaultdict

import pytest

from support import needs
from support.ggs import GgsPeer, register
from support.server import Server

_REQUEST = re.compile(r"^(/os: [+-]|\|) *(\.\d+)(?= +\d+\.\d )")
_LISTINGS = ("top", "rank", "history", "finger")


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "server")
    for name in ("alice", "bob", "carol"):
        register(server, name)
    yield server
    server.stop()


def read_steps(name):
    """Each command or pause, with the lines that each user then got."""
    steps = []
    for line in needs.data(f"othello/reference/{name}.log").read_text().splitlines():
        user, sign, text = re.fullmatch(r"(\S+) ([<>] )?(.*)", line).groups()
        if sign == "< ":
            steps[-1][2][user].append(text)
        else:
            steps.append((user, text, defaultdict(list)))
    return steps


def neutral(lines):
    """Without ids, ratings, dates, and the reading of a clock that is running."""
    text = "\n".join(lines)
    text = re.sub(r"DT\[[\d._:]+UTC\]|\d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d", "DATE", text)
    text = re.sub(r"(^\|| +)\.\d+(?: +(?=DATE))?", r" ID", text, flags=re.MULTILINE)
    text = re.sub(r"R([BW])\[[\d.]+\]", r"R\1[RATING]", text)
    text = re.sub(r"(?<![\d.])\d{4}(\.\d\d?)?(?![\d.])", lambda found: "9" * len(found[0]), text)
    # Deviations and changes of rating, keeping each one's columns.
    text = re.sub(r"(?<=@)[ \d]+\.\d+|(?<=[\d>])  ?[ +-]+\d+\.\d+(?= ->| +[+@-])", lambda f: "#" * len(f[0]), text)
    return re.sub(
        r"(?s)\|\d? *\d+: [^\n]*\n(\|\w+ +\(9[^\n]*\n){2}.*?\|([*O]) to move",
        lambda found: re.sub(rf"([?{found[2]}]\) )\d\d:\d\d,", r"\1RUNNING,", found[0]),
        text,
    ).split("\n")


def shape(line):
    """A listing's row without its data: where the signs and the decimal points stand."""
    line = re.sub(r"^\|\.\d+ *", "|id ", line).removesuffix(" <=")
    if line.startswith(("|id ", "/os: history")):
        line = line.rpartition(" ")[0].replace("history 32", "history 2")  # the type, or the count, has any length
    return re.sub(r"[\w +-]", " ", line)


class Replay:
    def __init__(self, server, name):
        self.steps = read_steps(name)
        self.peers = {user: GgsPeer(server).log_in(user) for user in {step[0] for step in self.steps} - {"#"}}
        self.requests, self.matches = {}, {}  # from the original's ids to ours

    def run(self, user, command):
        if user == "#":
            time.sleep(float(command.split()[0]))
        else:
            ids = self.requests if re.search("accept|decline|cancel", command) else self.matches
            self.peers[user].send(re.sub(r"(?<= )\.\d+", lambda found: ids.get(found[0], found[0]), command))
        if command == "quit":
            assert self.peers.pop(user).rest() == []
        # The sender first, so that the command has been carried out before the others are asked.
        heard = {name: self.peers[name].lines() for name in sorted(self.peers, key=lambda name: name != user)}
        return {name: lines for name, lines in heard.items() if lines}

    def learn_ids(self, expected, heard):
        for theirs, ours in (pair for user in expected for pair in zip(expected[user], heard[user], strict=True)):
            if found := _REQUEST.match(theirs):
                self.requests[found[2]] = _REQUEST.match(ours)[2]
            elif " match ." in theirs:
                self.matches |= dict.fromkeys(re.findall(r" (\.\d+)", theirs), ours.split()[3])

    def check(self, differ=lambda command, expected, heard: None):
        """`differ` may edit what is expected and heard, and returns a command to be sent unseen."""
        for user, command, expected in self.steps:
            heard = self.run(user, command)
            extra = differ(command.removeprefix("tell /os "), expected, heard)
            assert {n: neutral(v) for n, v in heard.items()} == {n: neutral(v) for n, v in expected.items()}, command
            self.learn_ids(expected, heard)
            if extra:
                self.run(user, extra)


def edit(heard, old, new):
    for lines in heard.values():
        lines[:] = re.sub(old, new, "\n".join(lines)).split("\n")


def without_other_users(command, expected, heard):
    """`/os` is not listed as a player, and the built-in opponents are."""
    if command.startswith("who"):
        edit(heard, r"\n\|builtin:.*", "")
        edit(expected, r"\n\|/os .*", "")
        for each in (expected, heard):
            edit(each, r"who +\d+", lambda found: "who".ljust(len(found[0])))
            for lines in each.values():
                lines[3:-1] = sorted(map(str.rstrip, lines[3:-1]))  # their order goes by rating


def without_ratings(expected):
    edit(expected, r"\n?/os: rating_update.*\n.*\n.*\nREADY\n", "")


def test_an_ordinary_game_with_an_undo_and_an_agreed_score(server):
    def differ(command, expected, heard):
        without_other_users(command, expected, heard)
        # Its clocks are unequal, so here it is unrated, and its last line gives no key to the archive.
        if closing := re.search(r"- match (\.\d+) .*  (\.\d+)", "\n".join(expected.get("alice", []))):
            replay.matches[closing[2]] = replay.matches[closing[1]]
        without_ratings(expected)
        edit(expected, r"(8b +)R(.*?)(  \.\d+)?(?=\n)", r"\1U\2")

    GgsPeer(server).log_in("carol").os("open 1")  # as saved on the original
    replay = Replay(server, "normal-8x8-undo-score")
    replay.check(differ)


def test_a_synchro_match(server):
    Replay(server, "synchro-4x4").check()


def test_the_octagon_adjourned_resumed_and_aborted(server):
    Replay(server, "octagon-adjourn-abort").check()


def test_a_komi_game_but_the_sealed_bid_stays_sealed(server):
    def differ(command, expected, heard):
        if command == "moves":
            edit(expected, r"KB\[f5/4.00/1.00\]", "")

    Replay(server, "komi").check(differ)


def test_resigning_before_the_bids_loses(server):
    def differ(command, expected, heard):
        if command == "resign":
            edit(expected, r"\+64", "-64")

    Replay(server, "komi-resign-before-bids").check(differ)


def test_a_silent_flag_falls_on_time(server):
    replay = Replay(server, "timeouts")
    at = next(number for number, step in enumerate(replay.steps) if step[0] == "#")
    (_, _, pause), (_, _, move) = replay.steps[at : at + 2]
    # The original noticed only when the late move came, and played it first.
    edit(move, r"(?s)^(READY\n)?\n/os: update.*?READY\n", "")
    for user in pause:
        pause[user] += move.pop(user)
    move["alice"] = ["READY", "", "/os: ERR match 'f5' not found.", "READY"]
    edit(replay.steps[-3][2], r"B\[f5//1.54\]", "")
    without_ratings(pause)  # she never moved
    # The last pause only shows that nothing more comes.
    replay.steps = [step for step in replay.steps if step[1] != "8 s pass"]

    def differ(command, expected, heard):
        if command == "7.5 s pass":
            for user, peer in replay.peers.items():  # a busy machine stops the clocks
                while not any("- match" in line for line in heard.setdefault(user, [])):
                    time.sleep(0.1)
                    heard[user] += peer.lines()

    replay.check(differ)


_NOW_PLAYED = {
    "12r10": "s12r10",
    "8r20": "s8r20",
    "s8k": "s8k",
    "8kb": "8k",
    "8r20b": "s8r20",
    "s4r4": "s4r4",
    "s8r49": "s8r49",
    "s6r21": "s6r21",
    "s88r49": "s88r49",
}


def move_once_each(server, match, *names):
    peers = [server.enter(f"login {name} secret", "legal=on") for name in names]
    for peer in peers * 2:
        for _, board, ply, move, *_ in (line.split() for line in peer.drain() if line.startswith(f"legal {match}.")):
            peer.ask(f"move {board} {ply} {move}", "moved")
    for peer in peers:
        peer.ask("quit", "ok quit")


def test_requests_errors_and_listings(server):
    # The listings need some history.
    alice, bob = (GgsPeer(server).log_in(name) for name in ("alice", "bob"))
    bob.os("open 1", "rated +", "aform T")
    alice.os("open 1", "rated +")
    for type in ("8", "s8r18"):
        id = alice.os(f"ask {type} bob")[0].split()[2]
        move_once_each(server, id[1:], "alice", "bob")
        alice.os("resign")
    bob.os("aform")
    replay = Replay(server, "requests-and-errors")

    def differ(command, expected, heard):
        verb, word, *_ = [*command.split(), "", ""]
        without_other_users(command, expected, heard)
        if verb == "ask" and (word in _NOW_PLAYED or "5:00,N//2:00" in command):
            type, clock = (_NOW_PLAYED[word], "05:00//02:00") if word in _NOW_PLAYED else ("8", "05:00,N//02:00")
            request = ["", f"/os: +  .1 1720.0 alice    {clock} {type:>8} U 1720.0 bob", "READY"]
            expected.update(alice=["READY", *request], bob=request)
            return "tell /os cancel bob"
        if word == "8x" or command == "cancel .55":
            problem = "unknown letter 'x' in the Othello type: use K, R<n>, XOT, A, B or W"
            problem = problem if word == "8x" else "ERR request '.55' not found."
            expected.clear()
            expected["alice"] = ["READY", "", f"/os: {problem}", "READY"]
        elif command.endswith(("5:00,N0//2:00 bob", "decline .8")):  # the original overlooks that the clocks differ
            edit(expected, "U 1674.0 bob", "U 1674.0 bob      05:00,N//02:00")
        elif command == "aform size == 8.0":
            edit(expected, "ERR .*", "ERR == cannot take INT and REAL")
        elif command == "ask 8 5:00 bob" and "PB[alice]" in "".join(heard["alice"]):  # the colours are drawn
            edit(expected, r"PB\[bob\]PW\[alice\]", "PB[alice]PW[bob]")
        elif verb in _LISTINGS and word != "s8":
            edit(expected, r"\|dblen.*\n", "")
            edit(expected, r"stored \(-\) : 1", "stored (-) : 0")
            ours, theirs = heard["alice"], expected["alice"]
            is_data = re.compile(r".*@[ \d]|\|\.\d|/os: history").match
            assert len(list(filter(is_data, ours))) >= 2
            assert {shape(line) for line in filter(is_data, ours)} <= {shape(line) for line in theirs}
            for lines in (ours, theirs):
                lines[:] = [line for line in lines if not is_data(line)]
        return None

    replay.check(differ)


def test_neutral_hides_only_what_it_should():
    players = ["|alice    (1693.6 *) 05:00,1:0//01:00,1:0", "|bob      (1608.6 O) 04:00,0:0//02:00,0:0"]
    assert neutral(["|  1: f5/1.50/2.00", *players, "|O to move"]) == [
        "|  1: f5/1.50/2.00",
        "|alice    (999999 *) 05:00,1:0//01:00,1:0",
        "|bob      (999999 O) RUNNING,0:0//02:00,0:0",
        "|O to move",
    ]
    assert neutral(["/os: - match .49 1670 alice 1635 bob 8k R -66.75  .438"]) == [
        "/os: - match ID 9999 alice 9999 bob 8k R -66.75 ID"
    ]
