import os
import socket
import ssl
import subprocess
import threading
from contextlib import closing, suppress

import psutil
import pytest

from plyhall._hall.errors import HallError
from plyhall._hall.limits import LIMITS, Limits, address_key
from support import needs
from support.command import plyhall
from support.server import fields


def refusal(peer, line):
    return peer.ask(line, "error").removeprefix("error limit the limit is ")


def test_a_rate_is_earned_back(monkeypatch):
    limits, now = Limits(["chat=3"]), [1000.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    for seconds, allowed in [(0, 3), (20, 1), (3600, 3)]:
        now[0] += seconds
        for _ in range(allowed):
            limits.spend("chat", "ann")
        with pytest.raises(HallError, match="3 chat lines from one player a minute"):
            limits.spend("chat", "ann")
    limits.spend("chat", "ben")


def test_what_counts_as_one_address():
    assert address_key("2001:db8::1") == address_key("2001:db8::ffff:2") != address_key("2001:db8:0:1::1")
    assert address_key("::ffff:192.0.2.1") == address_key("192.0.2.1") != address_key("192.0.2.2")


def test_the_manual_states_every_limit():
    manual = (needs.ROOT / "docs" / "server.md").read_text("utf-8")
    for name, limit in LIMITS.items():
        assert f"| `{name}` | {limit.default:,}" in manual


def test_a_wrong_limit_is_a_wrong_call():
    assert "no limit 'chats'" in plyhall("serve", "--limit", "chats=1").stderr
    assert "whole number" in plyhall("serve", env={**os.environ, "PLYHALL_LIMIT": "logins=3 chat=many"}).stderr


def test_a_club_of_30_plays_from_one_address(start):
    server = start("--limit", f"chat={LIMITS['chat'].default}")
    for black, white, id in [server.pair("8b") for _ in range(15)]:
        for player in (black, white):
            server.enter(f"login {player.name} secret").ask(f"say {id} good luck", "said")
        assert black.ask(f"move {id}.0 0 f5", "moved")
        assert white.ask("ask 8b to=builtin:random", "turn")


def test_each_limit_on_a_player_is_a_clear_refusal(start):
    values = "line-bytes=300 offers=6 open-offers=1 bot-games=1 matches=2 chat=1 proposals=1 refused-moves=1"
    values += " game-bytes=200 game-plies=4 free-spaces=64"
    server = start(*(f"--limit={value}" for value in values.split()))
    first, second, id = server.pair("free:8x8")
    assert "300 bytes" in first.ask("ping " + "x" * 300, "error too-long")
    assert refusal(first, "ask free:9x9") == "64 spaces on a board without rules"
    first.ask(f"say {id} hello", "said")
    assert refusal(first, f"say {id} again") == "1 chat lines from one player a minute"
    first.ask(f"draw {id}.0", "proposed")
    assert refusal(first, f"abort {id}.0") == "1 proposals from one player a minute"
    first.ask(f"move {id}.0 0 z9", "refused")
    assert refusal(first, f"move {id}.0 0 z9") == "1 refused moves from one player a minute"
    assert refusal(first, f"move {id}.0 0 a1'{'x' * 200}'") == "200 bytes of moves from one player in a match"
    first.ask("ask 8b to=builtin:random", "turn")
    assert refusal(first, "ask 8") == "2 matches of one player at once"
    for ply in range(4):
        (first, second)[ply % 2].ask(f"move {id}.0 {ply} a1", f"moved {id}.0 {ply}")
    assert fields(first.expect("end")) == {"reason": "length"}
    assert refusal(first, "ask 8 to=builtin:basic").startswith("1 games of one player against the built-in")
    asker = server.enter()
    for number in range(6):
        offer = asker.ask("ask 8", "offer").split()[1]
        if number == 0:
            assert refusal(asker, "ask 6") == "1 open offers of one player"
        asker.ask(f"cancel {offer}", "withdrawn")
    assert refusal(asker, "ask 8") == "6 offers from one player a minute"


def test_each_limit_on_an_address_is_a_clear_refusal(start):
    values = "registrations=1 guests=1 logins=1 address-connections=4 web-requests=1"
    server = start("--proxies=127.0.0.2", *(f"--limit={value}" for value in values.split()))
    assert [server.get("/healthz")[0] for _ in range(2)] == [200, 429]
    member, _, stranger = server.enter(), server.enter("guest"), server.connect()
    assert refusal(stranger, "register other secret") == "1 registrations from one address an hour"
    assert refusal(stranger, "guest") == "1 new guests from one address an hour"
    stranger.ask(f"login {member.name} wrong", "error bad-login")
    assert refusal(stranger, f"login {member.name} secret") == "1 logins with a password from one address a minute"
    server.enter(f"resume {member.token}")
    assert server.connect().read().endswith("4 connections from one address")
    assert server.get("/healthz")[0] == 503


@pytest.mark.parametrize("port", ["line", "ggs", "http"])
def test_a_client_that_talks_first_still_reads_its_refusal(start, port):
    server = start("--limit=connections=1")
    server.enter("guest")
    for _ in range(50):
        with socket.create_connection(("127.0.0.1", server.ports[port]), 30) as late:
            for word in (b"GET / ", b"HTTP/1.1\r\n", b"\r\n"):
                late.sendall(word)
            with late.makefile("rb") as answer:
                assert b"the limit is 1 connections to this server" in answer.read()


def test_a_proxy_is_not_held_to_the_connections_of_one_address(start):
    server = start("--limit=address-connections=1")
    server.enter("guest")
    assert server.get("/healthz", **{"X-Forwarded-For": "192.0.2.1"})[0] == 200


@pytest.mark.parametrize("port", ["line", "ggs", "http"])
def test_half_a_line_without_a_login_is_sent_away(start, port):
    server = start("--limit=login-seconds=1")
    with socket.create_connection(("127.0.0.1", server.ports[port]), 30) as idler, suppress(ConnectionResetError):
        idler.sendall(b"GET /hea")
        while idler.recv(4096):  # raises TimeoutError if the server keeps it
            pass
    assert server.get("/healthz")[0] == 200


@pytest.mark.parametrize("port", ["line", "ggs"])
def test_a_flooder_who_never_reads_harms_nobody(start, port):
    server = start("--limit=connections=100")
    black, white, id = server.pair("8b")
    process = psutil.Process(server.process.pid)
    memory, stopped = process.memory_info().rss, threading.Event()

    def flood():
        with closing(flooder), suppress(TimeoutError):
            for _ in range(2000):
                flooder.sendall((b"ping " + b"x" * 200 + b"\n") * 500)
            return
        stopped.set()

    flooder = socket.create_connection(("127.0.0.1", server.ports[port]), 3)
    flooder.sendall(b"guest\nsecret\n")
    thread = threading.Thread(target=flood)
    thread.start()
    for ply, move in enumerate(["f5", "d6", "c3", "d3"]):
        (black, white)[ply % 2].ask(f"move {id}.0 {ply} {move}", f"moved {id}.0 {ply}")
    thread.join()
    assert stopped.is_set(), "the server went on reading 200 MB"
    assert process.memory_info().rss - memory < 60_000_000


def test_a_crowd_of_watchers_each_get_every_move_in_order(start):
    server = start()
    black, white, id = server.pair("8b")
    watchers = [server.enter("guest") for _ in range(45)]
    for ply, move in enumerate(["f5", "d6", "c3"]):
        for watcher in watchers[15 * ply : 15 * ply + 15]:
            watcher.ask(f"watch {id}", "start")
        (black, white)[ply % 2].ask(f"move {id}.0 {ply} {move}", f"moved {id}.0 {ply}")
    white.send(f"resign {id}.0")
    for watcher in watchers:
        watcher.expect("result")
        assert [line.split()[3] for line in watcher.heard if line.startswith("moved")] == ["F5", "D6", "C3"]


def test_tls_on_the_web_and_line_ports_and_no_secret_in_the_log(start, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = [needs.program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    server = start("--tls-cert", certificate, env={**os.environ, "PLYHALL_TLS_KEY": str(key)})
    context = ssl.create_default_context(cafile=certificate)
    for port, request, answer in [
        ("http", b"GET /healthz HTTP/1.0\r\n\r\n", b"200 OK"),
        ("line", b"register ann hunter2\nlogin ann hunter2\nquit\n", b"welcome ann"),
    ]:
        link = socket.create_connection(("127.0.0.1", server.ports[port]), 30)
        with context.wrap_socket(link, server_hostname="127.0.0.1") as link, link.makefile("rb") as reply:
            link.sendall(request)
            assert answer in reply.read()
    trusting = {**os.environ, "SSL_CERT_FILE": str(certificate)}
    arguments = ["play", "4b", "--server", server.addresses["line"]]
    assert "by resignation" in plyhall(*arguments, input="resign\n", env=trusting).stdout
    assert "certificate" in plyhall(*arguments).stderr
    assert "hunter2" not in server.errors()
    outside = (
        start("--tls-cert", certificate, "--tls-key", key, "--host", "0.0.0.0", *flag, folder=f"outside{len(flag)}")
        for flag in ([], ["--insecure-ggs"])
    )
    assert [each.addresses["ggs"].partition(":")[0] for each in outside] == ["127.0.0.1", "0.0.0.0"]
