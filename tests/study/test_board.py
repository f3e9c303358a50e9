"""The analysis board's routes, saved studies and stored reviews."""

import asyncio
from decimal import Decimal

import pytest

from plyhall import _native, read_records
from plyhall._hall.study import analysis, help
from plyhall._records.model import all_moves
from support.needs import missing
from support.study import play

TREE = {
    "game": "8",
    "comment": "The <b>start</b> ]\\",
    "nodes": [[0, "F5", 0, ""], [1, "D6", 1, "it's usual"], [1, "F6", 1, "Żółć"], [3, "E6", 0, ""], [2, "C3", 0, ""]],
}


@pytest.fixture(autouse=True)
def kernels():
    (_native.find("othello") and _native.find("kropki")) or missing("the native kernels")


async def test_every_move_gets_its_value_and_exact_ones_are_marked(site):
    async with site() as (_, visit):
        web = await visit()

        async def values(game, moves="", round=0):
            return (await web.post("/analysis/values", json={"game": game, "moves": moves, "round": round})).json()

        opening = await values("8", "F5/D6")
        assert {each["move"] for each in opening["values"]} == {"C3", "C4", "C5", "C6", "C7"}
        assert not (opening["exact"] or opening["last"])
        solved = await values("4", "B1", 3)
        assert solved["exact"] and solved["last"]
        best = solved["values"][0]
        end = (await web.post("/analysis/look", json={"game": "4", "moves": "/".join(["B1", *best["line"]])})).json()
        assert -Decimal(end["outcome"]["margin"]) == best["score"] == 10
        assert len((await values("kropki:10:russian:cross", round=1))["values"]) > 1
        assert "cannot be analysed" in (await values("free:4x4"))["detail"]


async def test_the_engine_is_refused_to_a_rated_player_and_to_a_crowd(site, monkeypatch):
    async with site() as (hall, visit):
        ann, _ = await visit("ann"), await visit("bob")
        table = play(hall, ["ann", "bob"], [], rated=True, finish=False)
        asks = [
            ("/analysis/values", {"game": "4"}),
            ("/analysis/review", {"game": "4", "moves": "B1", "begin": True}),
            ("/puzzles/next", {"game": "8"}),
            ("/analysis/values", {"game": "kropki:9:russian"}),
        ]
        assert [(await ann.post(path, json=body)).status_code for path, body in asks] == [409, 409, 409, 200]
        table.resign(0)
        monkeypatch.setattr(help, "MOST_WAITING", 0)
        reply = await ann.post("/analysis/values", json={"game": "4"}, headers={"Accept-Language": "pl"})
        assert (reply.status_code, "silnik jest zajęty" in reply.text) == (429, True)


@pytest.mark.parametrize("extension", ["sgf", "pgn", "txt"])
async def test_a_study_is_saved_shared_and_exported_whole(site, extension):
    async with site() as (_, visit):
        ann, stranger = await visit("ann"), await visit()
        key = (await ann.post("/studies", json=TREE | {"title": "<i>Tiger"})).json()["key"]
        page = (await stranger.get(f"/studies/{key}")).text
        assert "&lt;i&gt;Tiger" in page and "<i>" not in page and "<b>" not in page
        for reply in (
            await stranger.get(f"/studies/{key}.{extension}"),
            await stranger.post(f"/analysis/export.{extension}", json=TREE),
        ):
            (record,) = read_records(reply.content)
            assert record.comment == TREE["comment"]
            found = [(str(each.move), each.comment) for each in all_moves(record.moves)]
            assert found == [("F5", ""), ("D6", "it's usual"), ("F6", "Żółć"), ("E6", ""), ("C3", "")]


async def test_a_study_is_its_owners_and_has_limits(site, db):
    async with site(db) as (hall, visit):
        ann, bob, stranger = await visit("ann"), await visit("bob"), await visit()
        pupil, classmate = await visit("Ola", "3b"), await visit("Jan", "3b")
        study = TREE | {"title": "Tiger"}
        key, hidden = [(await web.post("/studies", json=study)).json()["key"] for web in (ann, pupil)]
        for path in (f"/studies/{hidden}", f"/studies/{hidden}.sgf"):
            assert [(await web.get(path)).status_code for web in (stranger, bob, classmate)] == [404, 404, 200]
        changes = [
            await web.post(f"/studies?key={key}", json=study | {"title": "Rose"}) for web in (stranger, bob, ann)
        ]
        assert [each.status_code for each in changes] == [401, 403, 200]
        assert "Rose" in (await ann.get("/studies")).text
        assert "Rose" not in (await bob.get("/studies")).text
        for bad, status in [
            ({"title": " "}, 400),
            ({"title": "x" * 101}, 400),
            ({"comment": "x" * 4001}, 400),
            ({"comment": "x" * 500_000}, 413),
            ({"nodes": [[0, "C3", 0, ""]]}, 400),
            ({"nodes": [[1, "F5", 0, ""]]}, 400),
            ({"nodes": [[0, "F5", 7, ""]]}, 400),
            ({"nodes": [[0, "F5", 0, "x" * 4000]] * 60}, 429),
            ({"nodes": "none"}, 422),
        ]:
            assert (await ann.post("/studies", json=study | bad)).status_code == status, str(bad)[:40]
        hall.limits.lower("studies", 1)
        assert (await ann.post("/studies", json=study)).status_code == 429
        assert [(await web.post(f"/studies/{key}/delete")).status_code for web in (bob, ann, ann)] == [403, 303, 404]


async def test_any_game_can_be_opened_from_text_or_from_the_editor(site):
    async with site() as (_, visit):
        web = await visit()

        async def origin(path, **body):
            return (await web.post(f"/analysis/{path}", json=body)).json()["frames"]["origin"]

        assert (await origin("pasted", game="8", text="(;GM[40]SZ[9];B[cc])"))["game"].startswith("kropki:9x9:")
        discs = [["A1", 0, ""], ["B1", 1, ""]]
        assert (await origin("arranged", game="4", pieces=discs, turn=1))["position"] == "*O--/----/----/----:O"
        men = [["E1", 0, "K"], ["H1", 0, "R"], ["E8", 1, "K"]]
        assert (await origin("arranged", game="chess", pieces=men, turn=1))["position"].startswith(
            "4k3/8/8/8/8/8/8/4K2R_b_K_"
        )
        for game, pieces in [("4", [["Z9", 0, ""]]), ("chess", []), ("free:4x4", []), ("4", [["A1:B1", 0, ""]])]:
            reply = await web.post("/analysis/arranged", json={"game": game, "pieces": pieces, "turn": 0})
            assert reply.status_code == 400
        for query, why in [("game=8&moves=F5/F5", "Move 2"), ("game=9", "no board"), ("game=8&position=x", "osition")]:
            page = await web.get(f"/analysis?{query}")
            assert (page.status_code, why in page.text, "data-opened" in page.text) == (400, True, True)


async def polled(ask):
    while (found := (await ask()).json())["state"] in ("waiting", "running"):
        await asyncio.sleep(0.02)
    return found


async def test_a_komi_in_the_games_name_counts_once(site):
    async with site() as (_, visit):
        web, game = await visit(), {"game": "kropki:2:russian:komi=0.5", "komi": "0.5"}
        line = game | {"moves": "A1/A2/B1/B2"}
        await web.post("/analysis/review", json=line | {"begin": True})
        assert (await polled(lambda: web.post("/analysis/review", json=line)))["moves"][-1]["score"] == -0.5
        assert "KM[0.5]" in (await web.post("/analysis/export.sgf", json=game | {"nodes": []})).text


async def test_a_review_outlasts_a_restart_and_one_that_nobody_watches_is_given_up(site, db, monkeypatch):
    address = "/api/matches/1/analysis"
    async with site(db) as (hall, visit):
        web, _ = await visit("ann"), await visit("bob")
        play(hall, ["ann", "bob"], ["B1", "C1", "D1"], "4b")
        await web.post(address)
        reviewed = await polled(lambda: web.get(address))
        assert (reviewed["players"], reviewed["moves"][1]["loss"]) == (["ann", "bob"], 24)
        line = {"game": "4", "moves": "B1/C1/D1"}
        await web.post("/analysis/review", json=line | {"begin": True})
        assert (await polled(lambda: web.post("/analysis/review", json=line)))["moves"] == reviewed["moves"]
    monkeypatch.setattr(analysis, "UNWATCHED_SECONDS", 0)
    async with site(db) as (hall, visit):
        web = await visit()
        assert (await web.get(address)).json() == reviewed
        await web.post("/analysis/review", json=line | {"begin": True})
        assert (await polled(lambda: web.post("/analysis/review", json=line)))["state"] == "none"
