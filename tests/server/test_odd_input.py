"""Commands and requests that were once answered wrongly, or not at all."""

import json
import socket

import pytest

from plyhall._errors import PlyhallError
from plyhall._hall.store.database import StoreError, engine_for, locate
from plyhall._platform import raise_file_limit
from plyhall._platform.accepting import accept_steadily
from plyhall._rules import definition_to_word
from plyhall._server.serving import _listen
from support.command import plyhall
from support.server import open_othello


@pytest.mark.parametrize("path", ["/matches/", "/api/matches/", "/tournaments/"])
@pytest.mark.parametrize("digits", [30, 1900, 5000])
def test_a_huge_id_is_not_found(server, path, digits):
    assert server.get(path + "9" * digits)[0] == 404


def test_a_broken_origin_is_another_site(web):
    assert web.post("/logout", headers={"Origin": "http://["}).status_code == 403


def test_a_misspelt_pool_is_quoted_as_it_was_typed(server):
    assert "rusian" in server.enter().ask("top kropki:20:rusian", "error")


def test_a_bystander_who_names_a_match_as_it_starts_does_not_harm_it(server):
    asker, other, bystander = (server.enter() for _ in range(3))
    match = int(server.pair("8")[2]) + 1
    offer = asker.ask(f"ask 8 to={other.name}", "offer").split()[1]
    bystander.send("\n".join([f"draw {match}"] * 50))
    other.ask(f"accept {offer}", "start")
    assert all(line.startswith("error") for line in bystander.drain())
    asker.ask(f"resign {match}", "result")
    assert (bystander.drain(), server.get(f"/matches/{match}")[0]) == ([], 200)


def test_a_short_castling_may_be_repeated(server):
    white, black, match = server.pair("chess position=r3k3/8/8/8/8/8/8/4K2R_w_Kq_-_0_1")
    moved = white.ask(f"move {match} 0 e1:g1", "moved")
    assert white.ask(f"move {match} 0 e1:g1", "moved") == moved
    black.ask(f"move {match} 1 e8:c8", f"moved {match}.0 1")
    assert white.ask(f"move {match} 0 e1:g1", f"moved {match}.0 0") == moved
    assert white.ask(f"move {match} 0 e1:f1", "refused").endswith("NotYourTurn'")


def test_a_ggs_move_is_taken_and_several_turns_are_named(server):
    black, _, match = server.pair("8")
    assert black.ask(f"move {match} 0 f5/d6", "refused").endswith("'Illegal-SeveralTurns'")
    assert black.ask(f"move {match} 0 d3/0/10.3", "moved").endswith("D3'Eval+0''Time+10.3'")


def test_a_rated_record_has_the_ratings(server):
    black, white, match = server.pair("8 rated=1")
    open_othello(black, white, match)
    black.ask(f"resign {match}", "rated")
    assert "RB[1720" in server.get(f"/api/matches/{match}.ggf")[1]


def test_an_import_beside_a_running_server_shares_no_id_with_it(server, tmp_path):
    (tmp_path / "old.txt").write_text("f5d6c3d3c4\n")
    before = int(server.pair("8")[2])
    done = plyhall("import", tmp_path / "old.txt", "--data", server.folder)
    assert done.stdout.startswith(f"1 imported as {before + 1},"), done.stderr
    assert json.loads(server.get(f"/api/matches/{before + 1}")[1])["imported"]
    black, white, match = server.pair("8")
    assert int(match) == before + 2
    open_othello(black, white, match)


def test_a_taken_usual_port_is_replaced_but_a_chosen_one_is_not():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with _listen("127.0.0.1", None, port, "--ggs-port") as other:
            assert other.getsockname()[1] != port
        with pytest.raises(PlyhallError, match="cannot listen"):
            _listen("127.0.0.1", port, 0, "--ggs-port")


async def test_a_failed_accept_is_tried_again_until_the_listener_closes():
    answers = [OSError(), OSError(), "client", OSError()]

    async def accept(_):
        if isinstance(answer := answers.pop(0), OSError):
            raise answer
        return answer

    with socket.socket() as listener:
        assert await accept_steadily(accept, listener) == "client"
    with pytest.raises(OSError):
        await accept_steadily(accept, listener)


def test_a_ggs_move_carries_a_bid(server):
    first, second, match = server.pair("8k")
    first.send(f"move {match} 0 f5/4/1.5")
    assert "F5" in second.ask(f"move {match} 0 d3/-1", "moved")


@pytest.mark.parametrize("url", ["sqlite:///.", "sqlite+no:///a.db", "sqlite:///a?timeout=x", "postgresql:///a?port=x"])
def test_a_malformed_database_is_named(url, tmp_path):
    with pytest.raises(StoreError, match="--db must be"):
        engine_for(locate(tmp_path, url))


def test_the_most_files_that_the_system_grants_are_taken(monkeypatch):
    resource = pytest.importorskip("resource")

    def as_on_macos(_, limits):
        if limits[0] > 10_240:
            raise ValueError("current limit exceeds maximum limit")

    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, resource.RLIM_INFINITY))
    monkeypatch.setattr(resource, "setrlimit", as_on_macos)
    assert raise_file_limit() == 8192


def test_a_designers_variant_is_not_offered_as_rated(server):
    word = definition_to_word("[camels:chess]\nknight = -\ncustomPiece1 = n:C\npromotionPieceTypes = q")
    assert server.enter().ask(f"ask chess:camels rated=1 definition={word}", "error").startswith("error unrated")
