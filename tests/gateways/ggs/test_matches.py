import re
import sqlite3
import time
from contextlib import closing

import pytest

from plyhall._games.othello import parse_ggs_move
from plyhall._gateways.ggs.figures import clock_reading, clock_setting
from plyhall._referee import parse_clock
from plyhall._rules import parse_game
from support.ggs import GgsPeer, answer_like_edax, enter, pair, play_out, read_like_edax
from support.server import fields


def meet(server, ask, *settings):
    """A GGS client that has asked a line client, which has accepted; and the match's number."""
    ggs, line = enter(server, *settings), server.enter()
    ggs.os(f"ask {ask} {line.name}")
    (offer,) = (text for text in line.drain() if f" from={ggs.name} " in text)
    line.send(f"accept {offer.split()[1]}")
    number = line.expect("start").split()[1].partition(".")[0]
    ggs.drain()
    return ggs, line, number


@pytest.mark.parametrize("type", ["8", "s8r18", "s8r19"])
def test_two_clients_that_read_like_edax_finish_a_rated_match(server, type):
    first, second = enter(server, "rated +", "trust +"), enter(server, "rated +", "trust +", "aform rated")
    first.send(f"tell /os ask {type} 1:00 {second.name}")
    endings = play_out(first, second)
    assert endings[0] == endings[1]
    id, result = re.fullmatch(rf"/os: - match (\S+) \d+ \S+ \d+ \S+ {type} R (\S+)  \1", endings[0]).groups()
    assert first.os("history")[0].endswith(f" {float(result):+.1f} {type}")
    records = re.findall(r"PB\[(\w+)\].*?RE\[(\S+?)\]", first.os(f"look {id}")[0])
    margins = [float(margin) * (1 if black == first.name else -1) for black, margin in records]
    assert sum(margins) / len(margins) == float(result)


@pytest.mark.parametrize("type", ["8", "s8r19"])
def test_a_client_that_keeps_its_own_boards_like_ntest_finishes(server, type):
    peer, boards, colours = enter(server, "client +", "trust +"), {}, {}
    peer.send(f"tell /os ask {type} 5:00 builtin:random")
    while not (message := peer.expect("/os: ")).startswith("/os: - match"):
        _, kind, id, rest = message.replace("\n|", "\n").split(None, 3)
        if kind == "join":
            tags = dict(re.findall(r"([A-Z]+)\[(.*?)\]", rest))
            assert tags.keys() == {"GM", "PC", "DT", "PB", "PW", "RB", "RW", "TI", "TY", "RE", "BO"}
            _, *rows, side = tags["BO"].split()
            boards[id] = parse_game(tags["TY"]).position("/".join(rows) + ":" + side)
            colours[id] = [tags["PB"], tags["PW"]].index(peer.name)
        elif kind == "update":
            boards[id] = boards[id].play(parse_ggs_move(rest))  # its own moves too
        else:
            assert kind in "+-" or (kind == "end" and type[0] == "s" and boards[id].outcome)
            continue
        if boards[id].to_move == colours[id] and not boards[id].outcome:
            peer.send(f"tell /os play {id} {str(boards[id].legal_moves()[0]).replace('()', 'PA')}//1e-05")
    margins = [board.outcome.margin * (1 - 2 * colours[id]) for id, board in boards.items()]
    assert float(message.split()[-1]) == sum(margins) / len(margins)


def test_a_formula_still_accepts_while_its_owner_looks_on_from_elsewhere(server):
    bot, asker = enter(server, "aform size == 8", "dform size == 10"), enter(server)
    server.enter(f"login {bot.name} secret")
    assert asker.os(f"ask 10 {bot.name}")[0].startswith("+ ")
    assert asker.os(f"ask 8 {bot.name}")[0].startswith("+ match")


def test_a_ggs_client_plays_a_built_in_opponent(server):
    peer = enter(server)
    peer.send("tell /os ask s8r18 1:00 builtin:random")
    assert re.search(r" builtin:random s8r18 U [+-]\d+\.\d\d$", play_out(peer)[0])


def test_a_ggs_client_and_a_line_client_meet(server):
    ggs, line, number = meet(server, "8b", "client +")
    assert ggs.os("play F5/2.5/0", f"tell .{number} good luck")[0].startswith(f"update .{number} F5/2.50")
    assert line.expect("moved") == f"moved {number}.0 0 F5'Eval+2.5'"
    assert line.expect("said") == f"said {number} {ggs.name} good luck"
    line.ask(f"move {number} 1 d6'Eval-1''anything] at all'", "moved")
    line.ask(f"draw {number}", "proposed")
    update, offer = ggs.os()
    assert re.fullmatch(rf"update .{number} d6/-1.00(/[\d.]+)?", update)
    assert offer.endswith(f"tell /os draw .{number}")
    assert ggs.os(f"draw .{number}")[0].endswith(" 8b U +0.00")


def test_offers_from_other_protocols_meet_the_formulas(server):
    ggs, line = enter(server, "dform size != 8", "aform mt1 >= 300 & mc == W & or > 1000.0"), server.enter()
    for ask, cause in [
        ("10", "doesn't fit"),
        ("kropki:20:russian", "only Othello"),
        ("4 position=----/-O*-/-**-/----:O", "chosen position"),
        ("8 rated=1", "rated variable mismatch"),
    ]:
        line.send(f"ask {ask} to={ggs.name}")
        assert cause in line.expect("told /os")
        line.expect("withdrawn")
    assert ggs.os() == []
    line.ask(f"ask 8b clock=90.5s+0.5s to={ggs.name}", "offer")
    assert re.fullmatch(
        rf"/os: \+ +\.\d+ 1720.0 {line.name} +01:30//00:00 +8b U 1720.0 {ggs.name}", ggs.expect("/os: +")
    )
    line.ask(f"ask 8b clock=5m to={ggs.name}", "start")
    ggs.expect("/os: join")
    ggs.expect("/os: -")  # the slot is full, so the other request goes


def test_other_games_stay_out_of_sight(server):
    ggs = enter(server, "request +", "notify + *", "track + *")
    black, _, number = server.pair("kropki:20:russian")
    black.ask("ask kropki:20:russian", "offer")
    black.ask("ask 8 link=1", "offer")
    GgsPeer(server).log_in(black.name)
    assert ggs.os(f"watch + .{number}", f"look .{number}", f"moves .{number}") == [
        f"watch + ERR not found: .{number}",
        f"ERR no archived match '.{number}' found.",
        f"ERR match '.{number}' not found.",
    ]
    black.ask(f"resign {number}", "result")
    assert black.name not in "".join(ggs.os("match", "request"))
    ggs.os("notify %", "track %", "request -")


@pytest.mark.parametrize(
    ("clock", "setting", "reading"),
    [
        ("10.9s+0.1s", "00:10//00:00", "00:10,0:0//00:00,0:0"),
        ("5m+2.5s", "05:00/00:02/00:00", "05:00,0:0/00:02,0:1/00:00,0:0"),
        ("30d/move", "99:59:59,1//99:59:59,N1", "99:59:59,0:1//99:59:59,N0:1"),
    ],
)
def test_clocks_have_neither_fractions_nor_days(clock, setting, reading):
    clock = parse_clock(clock)
    assert (clock_setting(clock), clock_reading(clock, clock.main, 0)) == (setting, reading)


def test_a_synchro_move_stays_hidden_by_every_route(server):
    first, second, id = pair(server, "s8b", "client +", "rated +")
    first.os(f"play {id}.0 f5")
    watcher = enter(server)
    heard = second.os("moves", f"look {id}") + watcher.os(f"watch + {id}", f"moves {id}", f"look {id}")
    heard += second.os("break", f"look {id}")
    first.os(f"ask {id}")
    heard += second.os(f"ask {id}")
    assert sum("join" in message for message in heard) == 8
    assert not any("f5" in message or "1 move" in message for message in heard)
    assert "B[f5" in "".join(first.os())
    assert [message.partition("/")[0] for message in second.os(f"play {id}.1 d3")] == [
        f"update {id}.1 d3",
        f"update {id}.0 f5",
    ]


def test_a_mover_who_comes_back_in_mid_round_is_not_asked_to_move_again(server):
    first, _, id = pair(server, "s8b")
    first.os(f"play {id}.0 f5")
    joins = GgsPeer(server).log_in(first.name).greeting[1:]
    assert [read_like_edax(join)[3].to_move for join in joins] == [1, 0]


def test_komi_with_white_to_start_and_synchro_komi(server):
    first, second, id = pair(server, "s8k", "client +")
    assert first.os(f"play {id}.0 f5", f"play {id}.1 f5") == [f"error {id}.1 you already sent the first move"]
    assert [re.search(r"KM\[.*?\]", join)[0] for join in second.os(f"play {id}.1 d3/3")] == ["KM[1.500]"] * 2
    first, second, id = pair(server, "8kr19")
    move = read_like_edax("/os: " + first.os("moves")[0].replace("?)", "*)"))[3].legal_moves()[0]
    assert first.os(f"play {move}/1000", f"play {move}/4e0") == [f"error {id} illegal move"]
    (join,) = second.os(f"play {move}/-1")
    assert join.startswith(f"join {id} 8kr19 K-1.5\n") and read_like_edax("/os: " + join)[1] == [
        second.name,
        first.name,
    ]


def test_trust_is_bounded(server):
    first, _, id = pair(server, "8b", "client +", "trust +")
    while read_like_edax("/os: " + first.os("client -", "moves", "client +")[0])[2][0] >= "14:55":
        time.sleep(0.2)
    update, violation = first.os("play f5//0.01")
    assert float(update.split("/")[2]) > 5
    assert re.fullmatch(rf"trust-violation {id} {first.name} \(\*\) delta= 4 \+ \d+\.\d secs", violation)
    # Against another protocol there is no allowance at all.
    ggs, _, _ = meet(server, "8b", "client +", "trust +")
    time.sleep(0.3)
    assert float(ggs.os("play f5//0.01")[0].split("/")[2]) > 0.05


def test_a_soft_timeout_is_announced_once_and_a_hard_one_ends_the_game(server):
    black, white, id = pair(server, "8b 1:00//1:00", "client +", "trust +")
    assert black.os("play f5//61")[1] == f"timeout {id} {black.name} (*)"
    white.os("play d6//1")
    assert black.os("play c3//60")[2:] == [
        f"fatal-timeout {id} {black.name} (*)",
        f"- match {id} 1720 {black.name} 1720 {white.name} 8b U -64.00",
    ]


def test_mirror_and_repeated_requests(server):
    first, second = enter(server), enter(server)
    assert first.os(f"ask 8b 5 3 {second.name}", f"ask 8b 5 3 {second.name}")[1:] == [
        "ERR match with same parameters is already pending."
    ]
    assert len(second.os(f"ask 8b 3 5 {first.name}")) == 2  # both want Black
    assert second.os(f"ask 8w 3 5 {first.name}")[0].startswith("+ match")
    assert second.os("ask 8")[-1] == "ERR Your open value is too low for new matches."


def test_notify_track_and_watch_notices(server):
    fan, tracker, first = enter(server), enter(server, "client +"), enter(server, "watch +", "aform T")
    fan.os(f"notify + {first.name}")
    tracker.os(f"track + {first.name}")
    id = enter(server).os(f"ask 8 {first.name}")[0].split()[2]
    tracker.expect("/os: + match")
    tracker.expect(f"/os: join {id}")
    assert [message[:7] for message in fan.os(f"watch + {id}", f"watch - {id}")] == ["+ match", "join " + id[:2]]
    assert first.os("resign")[2:4] == [f" + {fan.name} watch {id}", f" - {fan.name} watch {id}"]
    assert fan.os() == tracker.os() != []


def test_a_stored_game_outlives_the_server_with_its_clocks_stopped(own_server):
    black, white, id = pair(own_server, "8b 1:00//0", "rated +", "trust +")
    black.os("play f5//1")
    white.close()
    assert black.expect("/os: - match").endswith(f"{white.name} left {id}")
    assert black.os(f"play {id} d6", f"ask {id}") == [
        f"ERR match '{id}' not found.",
        f"ERR no opponent present for archived match '{id}'.",
    ]
    own_server.kill()
    own_server.start()
    black, white = (GgsPeer(own_server).log_in(peer.name) for peer in (black, white))
    assert black.greeting == white.greeting == []
    browser = own_server.enter(f"login {black.name} secret", options="state=on")
    clocks = fields(browser.expect("state"))["clocks"]
    time.sleep(0.3)
    browser.send(f"watch {id[1:]}")
    assert fields(browser.expect("state"))["clocks"] == clocks
    # Edax sends this every minute.
    assert " S " in black.os("continue", "continue")[0]
    assert [message.split()[0] for message in white.os("continue")] == ["+", "+", "join", "-"]
    assert white.os("play d6")[0].startswith(f"update {id} 8b K?\n|  2: d6")
    assert black.os("stored")[-1] == f"stored 0 {black.name}"


def test_a_stored_game_goes_on_by_other_protocols_or_lapses(own_server):
    black, white, _ = pair(own_server, "8b 0:06//0", "rated +")
    black.os("break")
    old = pair(own_server, "8b", "rated +")
    old[0].os("break")
    own_server.kill()
    with closing(sqlite3.connect(database(own_server))) as connection, connection:
        connection.execute("UPDATE adjournments SET since = 0 WHERE match = ?", (int(old[2][1:]),))
    own_server.start()
    peers = [own_server.enter(f"login {peer.name} secret") for peer in (black, white)]
    assert fields(peers[0].expect("end"))["reason"] == "timeout"
    peers[0].send(f"watch {old[2][1:]}")
    end = fields(peers[0].expect(f"end {old[2][1:]}"))
    assert (end["reason"], end["winner"]) == ("abandoned", old[1].name)  # lost by who left it


def database(server):
    return next(path for path in server.folder.iterdir() if path.read_bytes().startswith(b"SQLite format"))


def test_leaving_an_unrated_game_drops_it(server):
    first, second, id = pair(server, "s8")
    assert first.os("break", "stored") == [
        f"end {id}.0 ( {first.name} vs. {second.name} ) player {first.name} left",
        f"end {id}.1 ( {first.name} vs. {second.name} ) player {first.name} left",
        f"- match {id} 1720 {first.name} 1720 {second.name} s8 U {first.name} left",
        f"stored 0 {first.name}",
    ]


def test_nobody_can_freeze_a_game_against_another_protocol(server):
    ggs, line, _ = meet(server, "8b 0:06//0", "rated +")
    assert ggs.os("break")[0].startswith("ERR you can adjourn only")
    ggs.close()
    assert fields(line.expect("end"))["reason"] == "timeout"


def test_a_shutdown_is_nobody_s_leaving(own_server):
    black, white, id = pair(own_server, "8b")
    black.os("play f5")
    own_server.process.terminate()
    own_server.process.wait(30)
    own_server.kill()
    own_server.start()
    black, white = (GgsPeer(own_server).log_in(peer.name) for peer in (black, white))
    assert [message.split()[1:3] for message in white.greeting] == [["+", "match"], ["join", id]]
    answer_like_edax(white, white.greeting[1])
    black.expect(f"/os: update {id}")
