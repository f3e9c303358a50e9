import socket

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect as open_websocket

import plyhall
from plyhall._protocol import LineSplitter
from support.server import fields


def test_lines_may_arrive_in_any_pieces():
    stream = "ping é\r\n".encode() + b"x" * 30 + b"\n\xff\nping\n"
    for size in (1, 2, 7, 100):
        splitter = LineSplitter(limit=10)
        lines = [line for at in range(0, len(stream), size) for line in splitter.feed(stream[at : at + size])]
        assert [getattr(line, "code", line) for line in lines] == ["ping é", "too-long", "encoding", "ping"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"\xff\xfe", "encoding"),
        pytest.param("x" * 200_000, "too-long", id="long"),
        ("dance\x1b[0m", "unknown-verb"),
        ("guest", "logged-in"),
        ("ask", "syntax"),
        ("ask 8x", "bad-game"),
        ("ask 8 clock=5+3", "bad-clock"),
        ("ask 8 clok=5m", "syntax"),
        ("ask 8 to=nobody", "no-such-player"),
        ("ask 8 rated=1", "unrated"),
        ("ask 4 position=****/****/****/****:*", "bad-game"),
        ("accept 99999", "no-such-offer"),
        ("accept ٣", "syntax"),
        ("move 1.0", "syntax"),
        ("move 99999.0 0 f5", "no-such-match"),
        ("watch " + "9" * 40, "syntax"),
        ("option colour=on", "unknown-option"),
    ],
)
def test_bad_lines_get_an_error_and_the_connection_stays(server, line, code):
    peer = server.enter("guest")
    peer.send(line)
    (answer,) = (each for each in peer.drain() if not each.startswith(("offer", "withdrawn")))
    assert answer.startswith(f"error {code} ")
    assert answer.isprintable()


def test_accounts(server):
    stranger = server.connect()
    assert stranger.ask("ask 8", "error").split()[1] == "not-logged-in"
    first = server.enter("register Żaneta two words")
    for line, code in [
        ("register żANETA x", "name-taken"),
        ("register a,b x", "bad-name"),
        ("register guest-1 x", "bad-name"),
        ("register builtin:basic x", "bad-name"),
        ("login Żaneta two", "bad-login"),
        ("resume nonsense", "bad-token"),
    ]:
        assert stranger.ask(line, "error").split()[1] == code
    assert server.enter("LOGIN żaneta two words").name == server.enter(f"resume {first.token}").name == "Żaneta"
    stored = b"".join(file.read_bytes() for file in server.folder.glob("plyhall.db*"))
    assert b"$argon2id$" in stored
    assert b"two words" not in stored
    assert first.token.encode() not in stored


def test_lines_sent_ahead_of_a_login_wait_for_it(server):
    peer = server.connect()
    peer.send("register hasty secret\nask 8 to=builtin:random\nping last")
    peer.socket.shutdown(socket.SHUT_WR)
    peer.expect("pong last")
    assert [line.split()[0] for line in peer.heard[1:3]] == ["welcome", "offer"]


def test_offers(server):
    asker, invited, other = server.enter(), server.enter(), server.enter()
    offer = asker.ask(f"ask 8b clock=5m+2s to={invited.name}", "offer")
    id = offer.split()[1]
    assert offer == f"offer {id} from={asker.name} game=othello:8b clock=5m+2s rated=0 to={invited.name}"
    assert invited.read() == offer
    assert other.ask(f"accept {id}", "error").split()[1] == "no-such-offer"
    assert invited.ask(f"decline {id}", "withdrawn") == asker.read() == f"withdrawn {id}"
    id = asker.ask("ask 8", "offer").split()[1]
    assert server.enter().expect("offer").split()[1] == id
    assert other.ask(f"cancel {id}", "error").split()[1] == "bad-offer"
    asker.close()
    assert other.expect("withdrawn") == f"withdrawn {id}"


def test_three_players_take_their_seats(server):
    asker, second, third = server.enter(), server.enter(), server.enter()
    id = asker.ask("ask free:3x3x3:players=3 position=A1A=K1", "offer").split()[1]
    assert second.ask(f"accept {id}", "seated") == f"seated {id} {second.name}"
    start = fields(third.ask(f"accept {id}", "start"))
    assert sorted(start["players"].split(",")) == sorted(peer.name for peer in (asker, second, third))
    assert start["position"] == "A1A=K1::1"


def test_refusals_repeats_and_the_end(server):
    black, white, id = server.pair("8b")
    assert black.ask(f"move {id}.0 0 d4", "refused") == f"refused {id}.0 0 D4'Illegal-Occupied'"
    assert black.ask(f"move {id}.0 0 f5 d6", "refused") == f"refused {id}.0 0 'Illegal-Syntax'"
    assert white.ask(f"move {id}.0 0 f5", "refused").endswith("'Illegal-NotYourTurn'")
    assert server.enter().ask(f"resign {id}.0", "error").split()[1] == "not-playing"
    moved = black.ask(f"move {id}.0 0 f5'good luck'", "moved")
    assert white.ask(f"draw {id}.0", "proposed") == f"proposed {id}.0 draw by={white.name}"
    assert white.ask(f"resign {id}.0", "end") == f"end {id}.0 winner={black.name} result=64 reason=resigned"
    assert white.read() == f"result {id} players={black.name},{white.name} winner={black.name} margins=64,-64"
    assert black.ask(f"move {id}.0 0 f5'good luck'", "moved") == moved
    assert white.ask(f"move {id}.0 1 d6", "refused").endswith("'Illegal-GameOver'")
    late = server.enter()
    late.send(f"watch {id}")
    assert [line.split()[0] for line in late.drain()] == ["start", "moved", "end", "result"]


def test_a_silent_players_flag_falls_even_if_they_have_gone(server):
    black, white, _ = server.pair("kropki:9:russian clock=0.3s/move")
    black.close()
    assert fields(white.expect("end")) == {"winner": white.name, "reason": "timeout"}


def test_the_websocket_speaks_the_same_protocol(server):
    with open_websocket(server.addresses["ws"], proxy=None) as websocket:
        websocket.send(b"guest")
        websocket.send("guest\nask 8b to=builtin:random")
        verbs = [websocket.recv(30).split()[0] for _ in range(6)]
    assert verbs == ["hello", "error", "welcome", "offer", "start", "turn"]
    with pytest.raises(InvalidStatus):
        open_websocket(server.addresses["ws"], origin="http://elsewhere.example", proxy=None)


async def test_the_client_raises_the_servers_errors(server):
    async with plyhall.connect(server.addresses["line"]) as client:
        with pytest.raises(plyhall.ProtocolError) as caught:
            await client.login("nobody", "secret")
        assert caught.value.code == "bad-login"
        with pytest.raises(plyhall.ProtocolError, match="line break"):
            await client.register("name", "secret\nresign 1")
        await client.guest()
        with pytest.raises(plyhall.ProtocolError, match="one word"):
            await client.ask("8", to="someone rated=1")
