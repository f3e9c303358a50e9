import json
import re
from base64 import b64decode

import pytest

from plyhall._web.pages import admin
from support.club import founder, visitor, words
from support.command import plyhall
from support.server import open_othello
from support.tournaments import create, next_round


@pytest.fixture(scope="module")
def boss(server):
    with founder(server) as web:
        yield web


def slips_in(reply):
    return dict(re.findall(r"<strong><bdi>(.*?)</bdi>.*?<code>(.*?)</code>", reply.text, re.S))


def test_the_printed_link_makes_one_administrator_only(server, boss):
    assert "administrator" in words(boss.get("/admin?q=boss"))
    with visitor(server) as web:
        assert web.post(server.addresses["admin"], data={"name": "late", "password": "x"}).status_code == 404


def test_every_route_refuses_a_stranger_a_member_and_another_site(server, boss):
    routes = [(method, route.path) for route in admin.router.routes for method in route.methods]
    assert len(routes) > 12
    form = {"name": "boss", "action": "revoke"}
    with visitor(server) as stranger, visitor(server, "member") as member, visitor(server) as guest:
        guest.post("/session/guest")
        before = boss.get("/admin/log").text
        for method, path in routes:
            statuses = [web.request(method, path, data=form).status_code for web in (stranger, guest, member)]
            assert statuses == [401, 401, 403], path
            other = boss.request(method, path, data=form, headers={"Origin": "http://elsewhere.example"})
            assert other.status_code == 403 if method == "POST" else "access-control-allow-origin" not in other.headers
        assert boss.get("/admin/log").text == before


def test_a_class_gets_slips_and_logs_in_by_its_written_names(server, boss):
    text = boss.post("/admin/list-text", content="imię;nazwisko\nAnna;Żuk\nMichał;Łęcki\n".encode("cp1250")).text
    form = {"class": "5b", "list": text}
    assert "Anna.Żuk , Michał.Łęcki" in words(boss.post("/admin/new", data=form | {"check": "on"}))
    reply = boss.post("/admin/new", data=form)
    first = slips_in(reply)
    sheet = b64decode(re.search('base64,(.*?)"', reply.text)[1])
    assert sheet.startswith(f"\ufefflogin,password\nAnna.Żuk,{first['Anna.Żuk']}\n".encode())
    assert "is taken" in words(boss.post("/admin/new", data=form))
    second = slips_in(boss.post("/admin/slips", data={"class": "5b"}))
    with visitor(server) as web:
        for slips, status in ((first, 400), (second, 303)):
            assert web.post("/login", data={"name": " anna  Żuk", "password": slips["Anna.Żuk"]}).status_code == status
    assert "1–2 / 2" in words(boss.get("/admin?q=5b")) and "1–1 / 1" in words(boss.get("/admin?q=a żu"))
    assert "No account" in words(boss.get("/admin?q=%25"))


def test_an_invitation_lets_people_into_a_closed_server_until_it_is_used_or_withdrawn(server, boss):
    for door in ("registration", "guests"):
        boss.post("/admin/entry", data={"close": door})
    for _ in range(2):
        boss.post("/admin/entry", data={"days": 1, "uses": 1})
    used, withdrawn = re.findall("/invitation/\\w+", boss.get("/admin/entry").text)
    boss.post("/admin/entry", data={"withdraw": withdrawn.rpartition("/")[2]})
    with visitor(server) as web:
        assert [web.get(path).status_code for path in ("/register", withdrawn, used)] == [401, 404, 200]
        tries = [(used, "boss"), (withdrawn, "Ewa"), (used, "Ewa Lis"), (used, "Ola")]
        statuses = [web.post(path, data={"name": name, "password": "x"}).status_code for path, name in tries]
        assert statuses == [400, 404, 303, 404] and web.get("/session").json() == {"name": "Ewa.Lis"}
    for door in ("registration", "guests"):
        boss.post("/admin/entry", data={"open": door})


def test_a_cheat_is_reported_blocked_annulled_renamed_and_deleted(server, boss):
    black, white, match = server.pair("8 rated=1")
    open_othello(black, white, match)
    white.ask(f"resign {match}", "result")
    with visitor(server, white.name, "/login") as web:
        black.send(f"tell {white.name} you are hopeless")
        white.expect("told")
        (message,) = re.findall(r'value="(\d+)">.*hopeless', web.get(f"/report?player={black.name}").text)
        web.post("/report", data={"player": black.name, "message": message, "reason": "rude"})
        form = {"match": match, "player": black.name, "reason": "<b>engine</b>", "block": "on"}
        assert all("Thank you" in words(web.post("/report", data=form)) for _ in range(2))
        assert black.ask(f"ask 8 to={white.name}", "error").startswith("error not-allowed")
        black.send(f"tell {white.name} sorry")
        black.drain()
        assert not [line for line in white.drain() if "sorry" in line]
        white.ask(f"unblock {black.name}", "ok unblock")
        black.ask(f"ask 8 to={white.name}", "offer")
        assert [game["id"] for game in web.get("/account/export").json()["games"]] == [int(match)]
    assert boss.get("/admin/reports").text.count("&lt;b&gt;engine") == 1
    assert "you are hopeless rude" in words(boss.get("/admin/reports"))
    for id in (1, 2):
        boss.post("/admin/reports", data={"close": id})
    assert "No report" in words(boss.get("/admin/reports"))

    def shell(*arguments, **options):
        return plyhall("admin", *arguments, "--data", server.folder, **options)

    assert shell("annul", match, input="n\n").returncode == 2 and black.name in boss.get("/ratings").text
    assert shell("annul", match, "--yes").stdout == "1 annulled\n"
    assert black.name not in boss.get("/ratings").text and "annulled" in words(boss.get(f"/matches/{match}"))
    boss.post("/admin/account", data={"name": black.name, "action": "rename", "text": "Cheat"})
    assert black.expect("error") == "error logged-out your account has been renamed"
    shell("export", "cheat", "-o", server.folder / "cheat.json")
    assert "Cheat" in json.loads((server.folder / "cheat.json").read_text())["games"][0]["record"]
    assert [line.split()[1:4] for line in shell("log", "cheat").stdout.splitlines()] == [
        *[["boss", "close-report", "Cheat"]] * 2,
        ["boss", "rename", "Cheat"],
        ["(shell)", "export", "Cheat"],
    ]
    with visitor(server, "Cheat", "/login") as web:
        statuses = [web.post("/account/delete", data={"password": each}).status_code for each in ("wrong", "secret")]
        assert statuses == [400, 303]
    for path in ("/admin", "/admin/log", f"/matches/{match}", f"/api/matches/{match}.txt", f"/players/{white.name}"):
        assert not re.search(f"Cheat|{black.name}\\b", boss.get(path).text) and boss.get(path).is_success


def test_the_account_page_has_the_line_to_connect_with_and_takes_the_bots_mark_off(server):
    peer = server.enter()
    peer.ask("bot on", "ok bot")
    with visitor(server, peer.name, "/login") as web:
        said = words(web.post("/account/tokens", data={"label": "mine"}))
        assert re.search(rf"PLYHALL_TOKEN=[\w-]+ plyhall connect {server.addresses['line']} --engine", said)
        assert "marked as a bot" in said
        assert "marked as a bot" not in words(web.post("/account/bot", data={"bot": "off"}, follow_redirects=True))


def test_the_invited_see_it_and_can_decline(server, boss):
    peer = server.enter()
    path = boss.post("/tournaments/new", data={"title": "Cup", "private": "on"}).headers["location"]
    boss.post(path, data={"action": "invite", "name": peer.name})
    assert peer.expect("news").split()[2] == "invited"
    with visitor(server, peer.name, "/login") as web:
        assert "You are invited to a tournament: Cup" in words(web.get("/"))
        web.post(path, data={"action": "withdraw"})
        assert "You are invited" not in words(web.get("/"))
    assert f"boss invited {peer.name}" in words(boss.get("/admin/log"))


def test_a_forfeits_winner_is_told_who_did_not_come(server):
    came, absent = server.enter(), server.enter()
    id = create(came, "swiss 8 wait=1", (came, absent))
    absent.ask("quit", "ok quit")
    (game,) = next_round(came, id).values()
    came.expect(f"news {id} result")
    assert f"{absent.name} did not come, so {came.name} wins" in server.get(f"/matches/{game['match']}/details")[1]
