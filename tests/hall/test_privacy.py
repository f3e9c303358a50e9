"""Who sees what, by every route and protocol."""

import csv
import re
import stat
from random import Random
from unittest.mock import Mock

import httpx
import pytest

from plyhall import parse_game
from plyhall._gateways.line.server import VOCABULARY
from support import ggs
from support.command import plyhall
from support.server import Server, fields
from support.tournaments import create, next_round

PUPILS = ("Zofia.Nowak", "Jan.Kowal")
PATHS = [
    "/",
    "/archive",
    "/archive?player={name}",
    "/players/{name}",
    "/players/{name}/ratings",
    "/ratings",
    "/ratings?pool=8",
    "/view",
    "/account",
    "/account/export",
    *(f"/admin{page}" for page in ("", "/account?name={name}", "/new", "/entry", "/games", "/reports", "/log")),
    "/invitation/{key}",
    "/tournaments/{id}/games/1.txt",
    "/analysis?game=8&moves=F5",
    "/puzzles",
    "/studies",
    "/studies/{key}",
    "/studies/{key}.sgf",
    "/archive/import",
    "/archive/import/progress",
    "/archive?name=kow",
    "/api/explorer?game=8",
    "/api/explorer?game=8&player={name}",
    "/api/matches?name=kow",
    "/explorer/players?name=kow",
    "/players/kow",
    "/report?match={id}",
    "/report?player={name}",
    "/tournaments/{id}.csv",
    "/tournaments",
    "/tournaments/new",
    "/tournaments/{id}",
    "/tournaments/{id}?since=0",
    "/matches/featured",
    "/matches/{id}",
    "/matches/{id}/frames",
    "/matches/{id}/details",
    "/matches/{id}/talk",
    "/games",
    "/messages",
    "/messages/{name}",
    "/settings",
    "/settings/mail/{key}",
    "/workshop",
    "/workshop/new",
    "/workshop/{key}",
    "/workshop/{key}/edit",
    "/challenges/{key}",
    "/games/describe?name=8",
    "/games/spell?family=othello",
    "/session",
    "/login",
    "/register",
    "/strings/pl.json",
    "/healthz",
    "/metrics",
    "/api/docs",
    "/api/openapi.json",
    "/api/playing",
    "/api/matches",
    "/api/matches?player={name}",
    "/api/matches/{id}",
    "/api/matches/{id}.ggf",
    "/api/matches/{id}.txt",
    "/api/matches/{id}/analysis",
    "/api/matches.ggf",
    "/api/matches.txt",
    "/api/players/{name}",
]
LINES = """
who; matches; watch {id}; running {id}; rematch {id}; preview {id}.0 0 f5; move {id}.0 0 f5; resign {id}; draw {id}
abort {id}; count {id}; reject {id}; undo {id}; score {id} 2; unwatch {id}; say {id} hi; ratings {name}; top 8
tell {name} hi; ask 8 to={name}; accept {id}; decline {id}; cancel {id}; claim {key}; tournaments; standings {id}
pairings {id}; tournament show {id}; tournament follow {id}; join {id}; withdraw {id}; listen chat; post chat hi
block {name}; unblock {name}
pause {id}; unpause {id}; hint {id}
unlisten chat; admin status; tokens; token new x; bot off; password secret; option state=on; ping
""".strip()
GGS_LINES = """
who; finger {name}; notify + *; tell {name} hi; ts who 8; ts match; ts request; ts top 8; ts rank 8 {name}
ts finger {name}; ts history; ts history {name}; ts stored {name}; ts look .{id}; ts watch + .{id}; ts moves .{id}
ts ask 8 5:00 {name}; ts assess 8 {name} 2; tell /td t; tell /td f {id}; tell /td r {id}; tell /td st {id}
""".strip()


def admin(server, *arguments):
    done = plyhall("admin", *arguments, "--data", server.folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def play(first, second, ask):
    first.drain()
    second.send(f"accept {first.ask(f'ask {ask} to={second.name}', 'offer').split()[1]}")
    id = first.expect("start").split()[1].partition(".")[0]
    first.ask(f"move {id}.0 0 f5", "moved")
    second.ask(f"move {id}.0 1 d6", f"moved {id}.0 1")
    return id


@pytest.fixture
def school(own_server, tmp_path):
    """Two pupils with a finished game, a running one, an offer, a link and a tournament."""
    (tmp_path / "5b.csv").write_text("\n".join(PUPILS))
    admin(own_server, "class", tmp_path / "5b.csv", "-o", tmp_path / "passwords.csv")
    rows = csv.DictReader((tmp_path / "passwords.csv").read_text("utf-8-sig").splitlines())
    own_server.pupils = zofia, jan = [own_server.enter("login {login} {password}".format(**row)) for row in rows]
    jan.ask(f"resign {play(zofia, jan, '8b rated=1')}", "result")
    next_round(zofia, create(zofia, "swiss 8", (zofia, jan)))
    jan.drain()
    jan.ask("ask 6", "offer")
    own_server.key = fields(jan.ask("ask 10 link=1", "offer"))["link"]
    return own_server


def filled(texts, server):
    return dict.fromkeys(text.strip().format(id=id, name=PUPILS[0], key=server.key) for text in texts for id in (1, 2))


def seen_on_the_web(server, token=""):
    cookie = {"Cookie": f"plyhall-session={token}", "Accept": "text/html"}
    return {path: server.get(path, **cookie) for path in filled(PATHS, server)}


def seen_by_line(server, peer):
    for line in filled(re.split("[;\n]", LINES), server):
        peer.send(line)
    return peer.drain()


def leaks(answers):
    """Jan is in all that Zofia does, and no request names him."""
    return [each for each in map(str, answers) if "Kowal" in each]


def test_the_walk_knows_every_route_and_verb():
    from plyhall._web.app import create_app

    walked = {line.split()[0] for line in re.split("[;\n]", LINES)}
    assert VOCABULARY.verbs.keys() - walked == {"register", "login", "guest", "resume", "logout", "quit"}
    paths = [path.partition("?")[0].format(id=1, name="a", key="a") for path in PATHS]
    routes = [route for route in routes_of(create_app(Mock())) if "GET" in getattr(route, "methods", ())]
    assert len(routes) > 20
    assert [route.path for route in routes if not any(map(route.path_regex.match, paths))] == []


def routes_of(router):
    for route in router.routes:
        inner = getattr(route, "original_router", None)
        yield from routes_of(inner) if inner else [route]


def test_a_closed_server_shows_a_stranger_nothing(school):
    guest = school.enter("guest")
    member = school.enter()
    admin(school, "close", "registration")
    assert len(leaks(seen_on_the_web(school, member.token).values())) > 15
    assert len(leaks(seen_by_line(school, member))) > 5
    admin(school, "close", "guests")
    assert guest.expect("error").startswith("error closed")
    for token in ("", guest.token):
        pages = seen_on_the_web(school, token)
        assert not leaks(pages.values())
        assert {path for path, (_, text) in pages.items() if 'name="password"' not in text} == {
            f"/invitation/{school.key}",
            "/session",
            "/strings/pl.json",
            "/healthz",
            "/metrics",
        }
    assert school.get("/api/matches")[0] == 401
    stranger = school.connect()
    assert stranger.ask(f"resume {guest.token}", "error").startswith("error closed")
    assert {line.split()[1] for line in seen_by_line(school, stranger) if line.startswith("error")} == {"not-logged-in"}


def test_where_anyone_can_register_pupils_are_seen_only_by_their_class(school):
    for peer in (school.enter("guest"), school.enter()):
        assert not leaks(seen_on_the_web(school, peer.token).values())
        assert not leaks([*seen_by_line(school, peer), *peer.heard])
        assert peer.ask(f"ratings {PUPILS[0]}", "error").startswith("error no-such-player")
    assert school.get(f"/api/players/{PUPILS[0]}")[0] == 404
    outsider = ggs.enter(school)
    assert not leaks([*outsider.greeting, *outsider.do(*filled(re.split("[;\n]", GGS_LINES), school))])
    assert not [line for line in school.pupils[0].drain() if line.startswith(("told", "said", "posted"))]
    assert leaks(seen_by_line(school, school.pupils[0]))
    teacher = school.enter()
    admin(school, "grant", teacher.name)
    assert leaks(seen_by_line(school, teacher))


def test_a_private_tournaments_games_are_for_its_people(server):
    organiser, other, stranger = (server.enter() for _ in range(3))
    id = create(organiser, "swiss 8 private=1", [organiser])
    organiser.ask(f"tournament invite {id} {other.name}", "ok tournament")
    other.ask(f"join {id}", "ok join")
    match = next_round(organiser, id)[1]["match"]
    for _ in ("in progress", "finished"):
        assert stranger.ask(f"watch {match}", "error").startswith("error no-such-match")
        assert server.get(f"/api/matches/{match}")[0] == 404
        assert server.get(f"/api/matches/{match}", Cookie=f"plyhall-session={other.token}")[0] == 200
        assert all(
            other.name not in server.get(path)[1] for path in ("/api/playing", "/api/matches", "/api/matches.txt")
        )
        other.send(f"resign {match}")
        other.drain()


def test_the_store_and_the_passwords_are_their_owners_alone(school, tmp_path):
    assert plyhall("backup", tmp_path / "copy.db", "--data", school.folder).returncode == 0
    (tmp_path / "new").mkdir()
    assert plyhall("restore", tmp_path / "copy.db", "--data", tmp_path / "new").returncode == 0
    files = [*tmp_path.rglob("*.db*"), tmp_path / "passwords.csv"]
    assert len(files) >= 6 and {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


def test_a_classs_passwords_are_never_replaced(school, tmp_path):
    before = (tmp_path / "passwords.csv").read_text()
    (tmp_path / "6a.csv").write_text("Ola")
    for output in (tmp_path / "passwords.csv", tmp_path / "no such folder" / "passwords.csv"):
        assert plyhall("admin", "class", tmp_path / "6a.csv", "-o", output, "--data", school.folder).returncode == 2
    assert (tmp_path / "passwords.csv").read_text() == before
    assert school.enter(f"login Ola {admin(school, 'add', 'Ola').strip()}").name == "Ola"  # the name is still free


def test_a_mistyped_folder_makes_no_store(tmp_path):
    assert "there is no store" in plyhall("admin", "close", "guests", "--data", tmp_path / "typo").stderr
    assert not (tmp_path / "typo").exists()


def test_metrics_are_not_for_visitors(server):
    assert server.get("/metrics")[0] == 200
    assert server.get("/metrics", **{"X-Forwarded-For": "192.0.2.1"})[0] == 403
    proxied = httpx.get(server.addresses["web"] + "metrics", headers={"Host": "example.org"}, trust_env=False)
    assert proxied.status_code == 403


@pytest.mark.parametrize("stays", [False, True])
def test_a_login_ends_with_the_browser_unless_asked_to_stay(server, stays):
    form = {"name": server.enter().name, "password": "secret"} | ({"stay": "on"} if stays else {})
    reply = httpx.post(server.addresses["web"] + "login", data=form, trust_env=False)
    assert ("max-age" in reply.headers["set-cookie"].lower()) == stays


def test_a_banned_players_page_does_not_come_back_as_a_guest(own_server):
    peer = own_server.enter()
    admin(own_server, "mute", peer.name)
    admin(own_server, "ban", peer.name)
    cookie = {"Cookie": f"plyhall-session={peer.token}"}
    assert httpx.post(own_server.addresses["web"] + "session/guest", headers=cookie, trust_env=False).status_code == 403


async def test_our_client_sends_no_password_in_the_clear_to_another_machine(server, monkeypatch):
    import plyhall._client.client as module

    monkeypatch.setattr(module, "is_loopback", lambda host: False)
    name = server.enter().name
    async with module.connect(server.addresses["line"]) as client:
        with pytest.raises(ValueError, match="in the clear"):
            await client.login(name, "secret")
    async with module.connect(server.addresses["line"], insecure=True) as client:
        await client.login(name, "secret")


def _view_of_a_hidden_move(folder, game, start, move):
    """All that the opponent and a watcher can get, less what depends on the time or on chance."""
    server = Server(folder)
    ann, bob, eve = (server.enter(f"register {name} secret", "state=on diagram=on") for name in ("ann", "bob", "eve"))
    # A finished game holds the position that one of the hidden moves leads to.
    bob.ask(f"resign {play(eve, bob, '8b')}", "result")
    ann.drain()
    bob.send(f"accept {ann.ask(f'ask {game} clock=1h rated=1 to=bob', 'offer').split()[1]}")
    ann.expect("turn 2.0")
    for peer in (bob, eve):
        peer.drain()
    ann.ask(f"move 2.0 0 {move}", start)
    server.key, seen = "none", []
    for peer in (bob, eve):
        for line in ("watch 2", "watch 2.1", "matches", "running 2", "preview 2.0 1 d6", "move 2.0 1 d6", "top 8"):
            peer.send(line)
        seen += [peer.drain(), seen_on_the_web(server, peer.token) | {"/metrics": ""}]
        seen.append(ggs.GgsPeer(server).log_in(peer.name).os("watch + .2", "moves .2", "look .2", "match"))
    server.stop()
    times = r"clocks=[0-9,]+|\d{4}-\d\d-\d\d[ T][0-9:.+Z]+|\d{4}\.\d\d\.\d\d_[0-9:.]+"
    times += r"|[0-9:]*\d\d:\d\d|Times: [0-9. ]+|//[0-9.]+|127\.0\.0\.1:\d+"
    return re.sub(times, "", str(seen))


@pytest.mark.parametrize(("game", "answer"), [("s8b", "moved"), ("8k", "held")])
def test_a_hidden_move_or_bid_changes_nothing_that_others_get(tmp_path, game, answer):
    rng = Random(game)
    others = [str(move) for move in parse_game("8").start().legal_moves() if str(move) != "F5"]
    moves = [f"{move}'Bid+{rng.randrange(20)}'" * (game == "8k") or move for move in ("F5", rng.choice(others))]
    first, second = (_view_of_a_hidden_move(tmp_path / str(n), game, answer, move) for n, move in enumerate(moves))
    assert "start 2.0" in first
    assert first.split() == second.split()
