import asyncio
import csv

import pytest

from plyhall._hall.errors import HallError
from plyhall._hall.hall import open_hall
from support.command import plyhall
from support.databases import new_postgres
from support.server import Server, fields
from support.tournaments import listing, refusal


def admin(folder, *arguments, status=0, **options):
    done = plyhall("admin", *arguments, "--data", folder, **options)
    assert done.returncode == status, done.stderr
    return (done.stderr if status else done.stdout).strip()


def is_expelled(peer, code):
    assert peer.expect("error").split()[1] == code
    with pytest.raises(ConnectionError):
        peer.read()
    return True


@pytest.fixture(scope="module")
def root(server):
    """The first administrator, made while the server runs."""
    return server.enter(f"login root {admin(server.folder, 'add', 'root', '--admin')}")


def test_before_the_first_start_and_while_running(tmp_path):
    folder = tmp_path / "server"
    assert "there is no store" in admin(folder, "grant", "root", status=2)
    folder.mkdir()
    password = admin(folder, "add", "root", "--admin")
    admin(folder, "close", "registration")
    server = Server(folder)
    try:
        root = server.enter(f"login ROOT {password}")
        assert listing(root, "admin status", "admin") == [
            "admin registration closed",
            "admin guests open",
            "admin admin root",
        ]
        assert refusal(server.connect(), "register eve secret") == "closed"
        admin(folder, "class", "-", "-o", tmp_path / "5b.csv", input="Anna Kowalska\nВера\n")
        rows = csv.DictReader((tmp_path / "5b.csv").read_text("utf-8-sig").splitlines())
        assert [server.enter(f"login {row['login']} {row['password']}").name for row in rows] == [
            "Anna.Kowalska",
            "Вера",
        ]
        refused = admin(folder, "class", "-", "-o", tmp_path / "6a.csv", input="Jan\nBepa\n", status=2)
        assert "'Bepa' looks too much like" in refused and not (tmp_path / "6a.csv").exists()
        assert refusal(root, "admin mute Jan") == "no-such-player"
        root.ask("admin close guests", "ok admin")
        assert refusal(server.connect(), "guest") == "closed"
    finally:
        server.stop()


def test_on_postgres(tmp_path):
    with new_postgres() as url:
        server = Server(tmp_path, "--db", url)
        try:
            peer = server.enter()
            admin(tmp_path, "ban", peer.name, "--db", url)
            assert is_expelled(peer, "banned")
        finally:
            server.stop()
        assert f"banned {peer.name}" in admin(tmp_path, "status", "--db", url)


def test_nobody_else_has_an_administrators_rights(server, root):
    token = fields(root.ask("token new mine", "token "))["token"]
    for peer in (server.enter(), server.enter("guest"), server.enter(f"resume {token}")):
        for command in (f"grant {peer.name}", "password root", "status"):
            assert refusal(peer, f"admin {command}") == "not-allowed"
    assert refusal(root, f"admin grant {server.enter('guest').name}") == "not-allowed"


def test_a_ban_drops_connections_and_tokens(server, root):
    peer = server.enter()
    offer = peer.ask("ask 8 clock=3d/move", "offer").split()[1]
    root.ask(f"admin ban {peer.name.upper()}", f"withdrawn {offer}")
    root.expect("ok admin")
    assert is_expelled(peer, "banned")
    assert refusal(server.connect(), f"login {peer.name} secret") == "banned"
    root.ask(f"admin unban {peer.name}", "ok admin")
    assert refusal(server.connect(), f"resume {peer.token}") == "bad-token"
    server.enter(f"login {peer.name} secret")


def test_a_mute(server, root):
    peer = server.enter()
    root.ask(f"admin mute {peer.name}", "ok admin")
    assert refusal(peer, "tell root hello") == refusal(peer, "tournament new swiss 8 title=hello") == "muted"


def test_a_reset_password_logs_the_account_out(server, root):
    peer = server.enter()
    password = fields(root.ask(f"admin password {peer.name}", "admin account"))["password"]
    assert is_expelled(peer, "logged-out")
    assert refusal(server.connect(), f"resume {peer.token}") == "bad-token"
    assert refusal(server.connect(), f"login {peer.name} secret") == "bad-login"
    again = server.enter(f"login {peer.name} {password}")
    assert refusal(server.enter(f"resume {again.token}"), "password stolen") == "not-allowed"
    again.ask("password my own", "ok password")
    server.enter(f"login {peer.name} my own")


def test_bot_tokens_and_logging_out(server):
    owner = server.enter()
    token = fields(owner.ask("token new edax", "token "))["token"]
    assert refusal(owner, "token new edax") == "bad-label"
    assert [line.split()[1] for line in listing(owner, "tokens", "token")] == ["edax"]
    bot = server.enter(f"resume {token}")
    assert bot.name == owner.name and refusal(bot, "token new another") == "not-allowed"
    owner.ask("token revoke edax", "ok token")
    assert is_expelled(bot, "logged-out")
    owner.ask("logout", "ok logout")
    for each in (token, owner.token):
        assert refusal(server.connect(), f"resume {each}") == "bad-token"


async def test_accounts(tmp_path):
    async with open_hall(tmp_path) as hall:
        accounts = hall.accounts
        rivals = [accounts.register(name, "x") for name in ("Paul", "PauI", "Рaul", "paul")]
        assert [isinstance(each, HallError) for each in await asyncio.gather(*rivals, return_exceptions=True)].count(
            False
        ) == 1
        guests = [await accounts.named_guest("bob", password) for password in ("one", "two", "one")]
        assert guests == [("guest-bob", True), ("guest-bob.2", True), ("guest-bob", True)]
        assert await accounts.register("bob", "x") == ("bob", False)
        tokens = {accounts.tokens.issue(f"p{n}"): f"p{n}" for n in range(1200)}
    async with open_hall(tmp_path) as hall:
        assert [each.name for each in await asyncio.gather(*map(hall.accounts.resume, tokens))] == list(tokens.values())
        with pytest.raises(HallError, match="looks too much like one that is taken"):
            await hall.accounts.register("ВОВ", "x")
