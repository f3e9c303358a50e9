import pytest

from support.command import plyhall
from support.ggs import LOGIN_PROMPT, PASSWORD_PROMPT, GgsPeer, enter, pair, register
from support.server import Server


def test_edax_s_opening_burst_is_queued_and_its_cue_comes_unasked(server):
    name, peer = register(server), GgsPeer(server)
    assert "login" not in peer.banner and "password" not in peer.banner
    peer.send(name)
    assert peer.read() == PASSWORD_PROMPT
    peer.send("secret", "vt100 -", "bell -t -tc -tg -n -nc -ng -ni -nn", "verbose -news -faq -help -ack", "chann %")
    peer.send("chann + .chat", f"chann + .{name}", f"tell .{name} Hello!")
    lines = peer.lines()
    assert lines[:3] == ["READY", "", ": + /os 1"]
    assert [line for line in lines[3:] if not line.startswith(": +ack:  ")] == ["READY"] * 7


def test_ntest_is_told_of_os_at_every_login(server):
    name = register(server)
    for _ in range(2):
        assert GgsPeer(server).log_in(name).do("notify + /os") == [": + /os"]


def test_a_message_never_follows_a_presence_line_without_a_ready_between(server):
    black, _, id = pair(server, "8b", "client +")
    again = GgsPeer(server)
    again.send(black.name, "secret")
    lines = again.lines()
    assert lines[1:6] == ["READY", "", ": + /os 1", "READY", ""]
    assert lines[6].startswith(f"/os: + match {id} ") and lines[9].startswith(f"/os: join {id} (;GM[Othello]")
    assert black.rest() == [": ERR you have logged in again elsewhere."]


def test_bad_logins_are_asked_again_three_times(server):
    peer = GgsPeer(server)
    peer.send("x", register(server), "wrong", "a]b", "edax", "secret")
    lines = peer.rest()
    assert lines[0].startswith(": ERR Login (2-8 chars)")
    assert lines[1:5] == [LOGIN_PROMPT, PASSWORD_PROMPT, ": ERR Password is incorrect.", LOGIN_PROMPT]
    assert len(lines) == 6


def test_a_guest_goes_by_the_login_given_and_keeps_it_from_others(server):
    guest, other = GgsPeer(server).log_in("Scorp+", "mine"), enter(server)
    assert other.do("tell scorp+ hello") == []
    assert guest.do(f"tell {other.name} hi") == [f"{other.name}: hello"]
    assert other.drain() == ["Scorp+: hi"]
    thief = GgsPeer(server)
    thief.send("scorp+", "theirs")
    assert [thief.read(), thief.read()] == [PASSWORD_PROMPT, ": ERR Password is incorrect."]


def test_a_client_sees_its_login_as_it_typed_it(server):
    peer = GgsPeer(server).log_in(register(server, "MixedCase").lower())
    peer.send("tell /os open 1", "tell /os ask 8b builtin:random")
    assert "|mixedcase (1720.0 *) " in peer.expect("/os: join")


def test_settings_aliases_and_channels_outlive_the_server(own_server):
    peer = enter(own_server, "client +", "rated", "open 3", "aform size == 8", "notify + *")
    peer.do("alias hi tell $friend hello $; tell $friend bye", f"var friend {peer.name}", "chann - .help")
    own_server.kill()
    own_server.start()
    peer = GgsPeer(own_server).log_in(peer.name)
    assert {"|open   : 3", "|client : +", "|rated  : +", "|accept : size == 8", "|notify (+) : *"} <= set(
        peer.os("finger")[0].split("\n")
    )
    assert peer.do("hi there", "chann") == [f"{peer.name}: hello there", f"{peer.name}: bye", ": chann .chat"]


def test_system_aliases_and_the_keep_alive(server):
    peer = enter(server)
    peer.send(":", "mso", ": ts stored", "ve +ack", "t $_service stored")
    stored = ["", f"/os: stored 0 {peer.name}", "READY"]
    acks = [": +ack:  verbose +ack => verbose +ack", ": +ack:  tell $_service stored => tell /os stored"]
    peer.send("ve -ack")
    assert peer.lines() == ["READY"] * 3 + stored + [acks[0], "READY", acks[1], "READY", *stored, "READY"]


def test_an_alias_cannot_loop_or_swell(server):
    peer = enter(server)
    assert peer.do("alias a a; a", "a") == [": ERR aliases are nested too deeply."]
    assert peer.do(f"alias b b {'$ ' * 100}", "b xxxx") == [": ERR a command can grow to at most 8192 characters."]
    assert [line[:24] for line in peer.do("x" * 9000, b"tell \xff")] == [
        ": ERR a line is too long",
        ": ERR byte 6 of the line",
    ]


def test_talk_crosses_the_protocols(server):
    ggs, line = enter(server), server.enter()
    line.ask("listen chat", "ok listen")
    ggs.do(f"tell {line.name},.chat one\\two")
    assert line.drain() == [f"told {ggs.name} one two", f"posted chat {ggs.name} one two"]
    line.ask(f"tell {ggs.name} READY\rREADY", "ok tell")
    assert ggs.drain() == [f"{line.name}: Ready Ready"]
    ggs.os(f"ignore + {line.name}")
    line.ask("post chat hello", "posted")
    assert ggs.drain() == []


@pytest.mark.parametrize("name", ["daniel", "michael", "n2"])
def test_names_that_engines_obey_are_marked(server, name):
    engine, sender = enter(server), GgsPeer(server).log_in(name)
    sender.do(f"tell {engine.name} tell /os resign")
    assert engine.do(f"tell ~{name} no") == [f"~{name}: tell /os resign"]
    assert sender.drain() == [f"{engine.name}: no"]


def test_arrivals_and_departures(server):
    peer, name = enter(server), register(server)
    assert peer.do(f"notify + {name}") == [f": - {name}"]
    other = GgsPeer(server).log_in(name)
    other.send("quit")
    other.rest()
    assert peer.drain() == [f": + {name} 1", f": - {name} 1"]


def test_mutes_and_bans_hold(own_server):
    peer = enter(own_server)
    assert plyhall("admin", "mute", peer.name, "--data", own_server.folder).returncode == 0
    assert peer.do("tell .chat hello") == [": ERR an administrator has muted you"]
    assert plyhall("admin", "ban", peer.name, "--data", own_server.folder).returncode == 0
    assert peer.rest() == [": ERR an administrator has banned this account."]
    again = GgsPeer(own_server)
    again.send(peer.name, "secret")
    assert [again.read(), again.read()][1] == ": ERR an administrator has banned this account"


def test_logins_and_talk_are_rationed_but_not_an_engine_s_own_channel(tmp_path):
    server = Server(tmp_path / "server", "--limit=chat=2", "--limit=logins=1")
    try:
        peer = enter(server)
        assert peer.do("chann + .mine", *["tell .mine thinking"] * 5) == []
        assert peer.do(*[f"tell {peer.name} hi"] * 3)[2] == ": ERR the limit is 2 chat lines from one player a minute"
        second = GgsPeer(server)
        second.send(peer.name, "secret")
        assert [second.read(), second.read()][1].startswith(": ERR the limit is 1 logins")
    finally:
        server.stop()
