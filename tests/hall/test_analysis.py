import asyncio
from random import Random

import httpx
import pytest

from plyhall import _native, parse_game
from plyhall._hall.hall import open_hall
from plyhall._hall.study import analysis
from plyhall._referee import UNTIMED, Setup
from plyhall._web.app import create_app
from support.needs import missing


@pytest.fixture
async def hall(tmp_path, monkeypatch):
    # In the background, it would starve on a busy test machine.
    monkeypatch.setattr(analysis, "BACKGROUND", analysis.BACKGROUND._replace(yields=1))
    _native.find("othello") or missing("the native othello kernel")
    async with open_hall(tmp_path, Random(1)) as hall:
        for name in ("ann", "bob"):
            await hall.accounts.register(name, "a long secret")
        yield hall


@pytest.fixture
async def web(hall):
    async with httpx.AsyncClient(transport=httpx.ASGITransport(create_app(hall)), base_url="http://test") as client:
        yield client


def table_after(hall, game, plies, rated=False, resign=False):
    """A match of first legal moves, and the address of its analysis."""
    table = hall.tables.open(Setup.draw(parse_game(game), ["ann", "bob"], [UNTIMED] * 2, Random(1)), rated)
    for _ in range(plies):
        for board, player in table.match.due():
            table.move(player, board.number, len(board.plies), board.position.legal_moves()[0])
    if resign:
        table.resign(0)
    return table, f"/api/matches/{table.id}/analysis"


async def finished(web, address):
    assert (await web.post(address)).status_code == 202
    while (found := (await web.get(address)).json())["state"] in ("waiting", "running"):
        await asyncio.sleep(0.05)
    assert found["state"] == "done"
    return found


async def test_a_finished_match_is_analysed_on_request(hall, web):
    table, address = table_after(hall, "s4", 30)
    assert (await web.get(address)).json()["state"] == "none"
    found, board = await finished(web, f"{address}?board=1"), table.match.boards[1]
    assert [move["move"] for move in found["moves"]] == [str(ply.move) for ply in board.plies]
    assert (found["start"], found["moves"][-1]["score"]) == (-10, board.outcome.margin)
    assert any(move["better"] for move in found["moves"])


async def test_there_is_no_hint_for_a_rated_game_in_progress(hall, web):
    rated, address = table_after(hall, "4b", 3, rated=True)
    assert [(await ask(address)).status_code for ask in (web.get, web.post)] == [409, 409]
    copy = table_after(hall, "4b", 4, resign=True)[1]
    await web.post(copy)
    while (reply := await web.get(copy)).status_code != 409:
        assert reply.json()["state"] == "waiting"
        await asyncio.sleep(0.05)
    rated.resign(0)
    assert len((await finished(web, copy))["moves"]) == 4


async def test_the_queue_is_bounded(hall, web, monkeypatch):
    addresses = [table_after(hall, "8", 20, resign=True)[1] for _ in range(4)]
    assert [(await web.post(address)).status_code for address in (*addresses[:3], addresses[0])] == [202, 202, 429, 202]
    hall.limits.rationed = False
    monkeypatch.setattr(analysis, "MAX_WAITING", 3)
    assert [(await web.post(address)).status_code for address in addresses[2:]] == [202, 429]


async def test_what_cannot_be_analysed_is_refused(hall, web, monkeypatch):
    othello, free = table_after(hall, "4", 0, resign=True)[1], table_after(hall, "free:4x4", 0, resign=True)[1]
    asked = [free, f"{othello}?board=1", f"{othello}?board=-1", f"/api/matches/{10**30}/analysis"]
    assert [(await web.post(address)).status_code for address in asked] == [400, 404, 404, 404]
    monkeypatch.setattr(_native, "find", lambda name: None)
    monkeypatch.setattr("plyhall._games.othello.kernel.find", lambda: None)
    reply = await web.post(othello)
    assert (reply.status_code, "compiler" in reply.text) == (501, True)
    assert [(await web.get(each)).json()["state"] for each in (free, othello)] == ["unsupported", "uninstalled"]
    monkeypatch.undo()
    assert (await finished(web, othello))["moves"] == []
