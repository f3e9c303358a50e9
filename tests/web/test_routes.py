import gzip
import io
import re
import zipfile

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from support.command import plyhall
from support.server import Server

OTHER_SITE = {"Origin": "http://elsewhere.example"}


def resigned(server, game):
    black, white, match = server.pair(game)
    black.ask(f"resign {match}", "result")
    return black, white, int(match)


def socket_of(server, web, **options):
    cookie = {"Cookie": f"plyhall-session={web.cookies['plyhall-session']}"}
    return connect(server.addresses["ws"], additional_headers=cookie, proxy=None, **options)


@pytest.mark.parametrize("path", ["/", "/view", "/archive", "/login", "/api/docs", "/players/builtin:basic", "/none"])
@pytest.mark.parametrize("language", ["en", "pl", "ru"])
def test_a_page_is_in_the_readers_language_and_needs_only_this_site(web, path, language):
    reply = web.get(path, headers={"Accept": "text/html", "Accept-Language": f"de,{language};q=0.8"})
    assert reply.status_code == (404 if path == "/none" else 200)
    assert f'<html lang="{language}"' in reply.text
    assert reply.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
    assert not re.search(r"(?:src|href)=\"(?:\w+:)?//| style=|<script(?![^>]* src=)", reply.text)


def test_the_cookie_logs_the_socket_in_but_not_from_another_site(server, web):
    form = {"name": "Ёжик", "password": "secret", "next": "//elsewhere.example"}
    assert web.post("/register", data=form, headers=OTHER_SITE).status_code == 403
    reply = web.post("/register", data=form)
    assert reply.headers["location"] == "/"
    assert {"HttpOnly", "SameSite=lax"} <= set(reply.headers["set-cookie"].split("; "))
    with pytest.raises(InvalidStatus):
        socket_of(server, web, origin=OTHER_SITE["Origin"])
    token = web.cookies["plyhall-session"]
    with socket_of(server, web) as socket:
        assert [socket.recv(), socket.recv()] == ["hello plyhall 1", "welcome Ёжик token="]
        web.post("/logout")
        assert "error logged-out you have logged out" in list(socket)
    assert web.get("/session", headers={"Cookie": f"plyhall-session={token}"}).json() == {"name": None}


def test_a_look_alike_name_and_a_wrong_password_are_refused(web):
    web.post("/register", data={"name": "pope", "password": "secret"})
    assert "looks too much like" in web.post("/register", data={"name": "роре", "password": "x"}).text
    assert web.post("/login", data={"name": "pope", "password": "wrong"}).status_code == 400
    assert web.post("/login", data={"name": "POPE", "password": "secret"}).status_code == 303


def test_a_bots_token_is_shown_once_and_revoked(server, web):
    assert web.post("/account/tokens", data={"label": "mine"}).status_code == 401
    web.post("/register", data={"name": "maker", "password": "secret"})
    token = re.search('id="token">([^<]+)', web.post("/account/tokens", data={"label": "mine"}).text)[1]
    assert token not in web.get("/account").text
    bot = server.enter(f"resume {token}")
    assert bot.name == "maker"
    web.post("/account/tokens/revoke", data={"label": "mine"})
    bot.expect("error logged-out")
    server.connect().ask(f"resume {token}", "error bad-token")


def test_a_password_is_changed_only_with_the_old_one(server, web):
    web.post("/register", data={"name": "changer", "password": "secret"})
    assert web.post("/account/password", data={"old": "guess", "new": "better"}).status_code == 400
    assert web.post("/account/password", data={"old": "secret", "new": "better"}).status_code == 200
    assert server.enter("login changer better").name == "changer"


@pytest.mark.parametrize(("game", "move", "answer"), [("s8b", "F5", "moved"), ("8k", "F5'Bid+7.77'", "held")])
def test_no_route_shows_a_hidden_move(server, web, game, move, answer):
    black, white, match = server.pair(game)
    black.ask(f"move {match}.0 0 {move}", answer)
    paths = [f"/matches/{match}", f"/matches/{match}/frames", f"/api/matches/{match}", f"/api/matches/{match}.txt"]
    paths += ["/api/playing", f"/api/matches.txt?player={black.name}", f"/players/{black.name}"]
    for headers in ({}, {"Cookie": f"plyhall-session={white.token}"}):
        for path in paths:
            assert not re.search(r"F5|7\.77", web.get(path, headers=headers).text), path
    own = web.get(f"/matches/{match}/frames", headers={"Cookie": f"plyhall-session={black.token}"}).json()
    assert [step["move"] for step in own["boards"][0]["steps"]] == (["F5"] if answer == "moved" else [])


def test_the_archive_is_searched_paged_and_downloaded(server, web):
    black, _, kropki = resigned(server, "kropki:9:zagram")
    ids = [resigned(server, "14b")[2] for _ in range(3)]

    def found(**query):
        page = web.get("/api/matches", params={"limit": 2, **query}).json()
        later = found(**query | {"after": page["next"]}) if page["next"] else []
        return [match["id"] for match in page["matches"]] + later

    assert found(game="14B") == found(game="14b", since="1969-01-01", until="9999-12-31") == ids[::-1]
    assert found(game="kropki") == found(player=black.name.upper()) == [kropki]
    assert found(player=black.name, game="othello") == found(until="2001-01-01") == []
    assert web.get("/api/matches.ggf?game=othello").text.count("GM[Othello]") == 3
    with zipfile.ZipFile(io.BytesIO(web.get("/api/matches.ggf").content)) as everything:
        text = "".join(everything.read(name).decode() for name in everything.namelist())
    assert (text.count("GM[Othello]"), text.count("GM[40]")) == (3, 1)
    summary = web.get(f"/api/matches/{ids[0]}").json()
    assert summary["result"] == {"winner": summary["players"][1], "margins": ["-196", "196"], "reasons": ["resigned"]}
    assert f'href="/matches/{kropki}"' in web.get(f"/players/{black.name}").text


@pytest.mark.parametrize(
    "path",
    [
        "/api/matches?after=nan_1",
        "/api/matches?game=9",
        "/api/matches?since=soon",
        "/api/matches?player=%00",
        "/api/matches?limit=201",
        f"/api/matches/{10**30}",
        f"/matches/{10**30}/frames",
        "/api/matches.doc",
        "/api/players/nobody",
        "/challenges/%00",
    ],
)
def test_a_bad_request_is_told_why(web, path):
    reply = web.get(path)
    assert reply.status_code in (400, 404, 422)
    assert reply.json()["detail"]


def test_an_upload_is_read_as_far_as_it_is_legal_and_within_the_limit(web):
    answer = web.post("/view/frames", content=gzip.compress(b"(;GM[40]SZ[9];B[cc];W[dd];B[dd])")).json()
    assert [step["move"] for step in answer["boards"][0]["steps"]] == ["C3", "D4"]
    assert "move 3" in answer["detail"]
    assert web.post("/view/frames", content=b" " * 2_000_001).status_code == 413
    assert "boards" not in web.post("/view/frames", content=gzip.compress(b" " * 50_000_000 + b"f5d6c3d3")).json()


def test_an_imported_game_is_found_and_replayed(tmp_path):
    (tmp_path / "old.sgf").write_text("(;GM[40]SZ[9]PB[<i>Ann]PW[Bob]DT[1965-03-04]RE[B+R];B[cc];W[dd])")
    assert plyhall("import", tmp_path / "old.sgf", "--data", tmp_path / "data").returncode == 0
    server = Server(tmp_path / "data")
    try:
        assert "&lt;i&gt;Ann wins" in server.get("/archive?player=Bob&until=1965-03-04")[1]
        assert server.get("/matches/1")[0] == 200
        assert '"move":"D4"' in server.get("/matches/1/frames")[1]
    finally:
        server.stop()
