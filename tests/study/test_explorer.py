"""The explorer and the search by position, against a replay that knows nothing of keys or of the index."""

import asyncio
import json
from collections import Counter, defaultdict
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import delete, insert

from plyhall import read_records, write_records
from plyhall._hall.import_targets import target_at
from plyhall._hall.imports import Importer, rename_imported, screen
from plyhall._hall.positions import index
from plyhall._hall.store.schema import study as schema
from plyhall._hall.store.schema.club import attachments
from plyhall._hall.store.schema.tournaments import tournaments
from support import needs
from support.command import plyhall
from support.study import play, random_record

NAMES = ["Tastet Marc", "Żółć Łukasz", "Marconi Francesco", "Ann"]
YEARS = [{"Date": "1999"}, {"Date": "2005"}, {"Date": "2020"}, {}]


def put(tmp_path, records, db=None):
    with target_at(tmp_path / "store", db) as target:
        importer = Importer(target)
        for record in records:
            importer.add(screen([record], keep_mismatches=True))
        importer.flush()
    return importer


def archive_of(count, rng):
    return [
        random_record(
            "4", rng, rng.choice([5, 99, 99]), 3,
            players=tuple(rng.sample(NAMES, 2)),
            info={"Round": str(n), "Event": rng.choice(["Côte Cup", "League"])} | rng.choice(YEARS),
        )
        for n in range(count)
    ]  # fmt: skip


def images(position):
    return frozenset(str(position.transformed(each)) for each in position.symmetries)


def naive(records, position):
    """The winners of the games that reached it, and the same for each position that came next."""
    everyone, branches, wanted = Counter(), defaultdict(Counter), images(position)
    for record in records:
        line = list(record.positions())
        if (ply := next((n for n, each in enumerate(line) if str(each) in wanted), None)) is not None:
            winner = record.result.winner if record.result else "unknown"
            everyone[winner] += 1
            for following in line[ply + 1 : ply + 2]:
                branches[images(following)][winner] += 1
    return counts(everyone), {key: counts(winners) for key, winners in branches.items()}


def counts(winners):
    return winners.total(), [winners[0], winners[1]], winners[None]


def as_naive(position, found):
    def of(each):
        return each["games"], each["wins"], each["draws"]

    branches = {images(position.play(each["move"])): of(each) for each in found["moves"]}
    assert len(branches) == len(found["moves"])
    return of(found), branches


async def explore(web, game, position=None, **parameters):
    for _ in range(600):
        reply = await web.get("/api/explorer", params={"game": game, "position": str(position or "")} | parameters)
        assert reply.status_code == 200, reply.text
        if not reply.json()["indexing"]:
            return reply.json()
        await asyncio.sleep(0.05)
    raise TimeoutError


async def found_ids(web, **parameters):
    ids, after = [], ""
    while after is not None:
        page = (await web.get("/api/matches", params=parameters | {"after": after, "limit": 30})).json()
        ids, after = ids + [each["id"] for each in page["matches"]], page["next"]
    return ids


@pytest.fixture
def small_segments(monkeypatch):
    monkeypatch.setattr(index, "SEGMENT", 16)


async def test_the_counts_are_those_of_a_replay(site, tmp_path, db, small_segments):
    rng = Random(1)
    records = archive_of(70, rng)
    await asyncio.to_thread(put, tmp_path, records, db)
    # A copy that knows more changes a game that is sealed already.
    undated = next(n for n, each in enumerate(records) if "Date" not in each.info)
    records[undated] = replace(records[undated], info=records[undated].info | {"Date": "2005"})
    assert (await asyncio.to_thread(put, tmp_path, [records[undated]], db)).completed == 1
    async with site(db) as (_, visit):
        web = await visit()
        for ply in [0, 1, 2, 3, 4, 5, 7, 99]:
            position = list(rng.choice(records).positions())[: ply + 1][-1]
            position = position.transformed(rng.choice(position.symmetries))
            found = await explore(web, "4", position)
            assert as_naive(position, found) == naive(records, position)
            reaching = [id for id, each in enumerate(records, 1) if naive([each], position)[0][0]]
            assert sorted(await found_ids(web, game="4", position=str(position))) == reaching
            assert len(found["examples"]) == min(8, len(reaching))
            for each in found["examples"]:
                assert str(list(records[each["id"] - 1].positions())[each["ply"]]) in images(position)
            for asked, holds in [
                ({"since": 2000}, lambda r: r.info.get("Date") in ("2005", "2020")),
                ({"until": 2005}, lambda r: r.info.get("Date") in ("1999", "2005")),
                ({"player": "marc TASTET"}, lambda r: NAMES[0] in r.players),
                ({"player": NAMES[1], "colour": "white"}, lambda r: r.players[1] == NAMES[1]),
            ]:
                found = await explore(web, "4", position, **asked)
                assert as_naive(position, found) == naive(filter(holds, records), position), asked


async def test_an_older_store_is_indexed_after_the_start(site, tmp_path, small_segments):
    records = archive_of(60, Random(2))
    await asyncio.to_thread(put, tmp_path, records)
    async with site() as (hall, _):
        for table in (schema.trails, schema.pages, schema.tallied, schema.tallies, schema.imported_names):
            await hall.store.commit(lambda connection, table=table: connection.execute(delete(table)))
    async with site() as (hall, visit):
        assert hall.study.indexer.is_behind
        web, start = await visit(), records[0].start
        while (found := await explore(web, "4"))["games"] < 60:
            await asyncio.sleep(0.02)
        assert as_naive(start, found) == naive(records, start)
        assert len(await found_ids(web, name="tastet")) == sum(NAMES[0] in each.players for each in records)


async def test_a_sealing_that_was_cut_short_counts_nothing_twice(site, tmp_path, monkeypatch):
    records = archive_of(20, Random(3))
    await asyncio.to_thread(put, tmp_path, records)
    async with site() as (hall, visit):
        web = await visit()
        await explore(web, "4")
        monkeypatch.setattr(hall.study.indexer, "wake", lambda: None)
        await hall.study.indexer._is_idle.wait()
        monkeypatch.setattr(index, "SEGMENT", 16)
        for done in (16, 32):
            for sealing in index.seal(await hall.store.read(index.due_segment))[:done]:
                await hall.store.commit(sealing.write)
            for position in list(records[0].positions())[:6]:
                assert as_naive(position, await explore(web, "4", position)) == naive(records, position)


async def test_the_search_finds_people_and_events(site, tmp_path, db):
    records = archive_of(30, Random(4))
    await asyncio.to_thread(put, tmp_path, records, db)

    def ids(holds):
        found = [(each.info.get("Date", "9999"), id) for id, each in enumerate(records, 1) if holds(each)]
        return [id for _, id in sorted(found, reverse=True)]

    async with site(db) as (hall, visit):
        web = await visit()
        assert await found_ids(web, name="lukasz ZOL") == ids(lambda r: NAMES[1] in r.players)
        assert await found_ids(web, name="marc") == ids(lambda r: {NAMES[0], NAMES[2]} & set(r.players))
        both = ids(lambda r: "Cup" in r.info["Event"] and "Ann" in r.players)
        assert await found_ids(web, event="cote", player="Ann") == await found_ids(web, event="cup", name="ann") == both
        assert await found_ids(web, player="tastet") == await found_ids(web, name="%") == []
        for id, record in enumerate(records[:6], 1):
            summary = (await web.get(f"/api/matches/{id}")).json()
            assert (summary["event"], summary["date"]) == (record.info["Event"], record.info.get("Date"))
        for name in ("Tastet Marc", "marc tastet", "Tastet Marc (imported)"):
            page = await web.get(f"/players/{name}", follow_redirects=True)
            assert (page.status_code, "<bdi>Tastet Marc</bdi>\n" in page.text) == (200, True)
        assert (await web.get("/players/marc")).headers["location"] == "/archive?name=marc"
        assert (await web.get("/players/nobody")).status_code == 404

        theirs = ids(lambda r: NAMES[0] in r.players)
        await hall.store.commit(lambda link: rename_imported(link, "Tastet Marc (imported)", "deleted:7", 99))
        assert (await found_ids(web, name="tastet"), await found_ids(web, player="deleted:7")) == ([], theirs)
        assert "Tastet" not in (await web.get("/api/matches.txt")).text


async def test_nobody_is_told_of_a_game_that_they_may_not_open(site, db, monkeypatch):
    monkeypatch.setattr(index, "SEGMENT", 4)
    async with site(db) as (hall, visit):
        stranger, ann, _ = await visit(), await visit("Anna"), await visit("bob")
        pupil, _ = await visit("Ola", "3b"), await visit("Jan", "3b")
        play(hall, ["Anna", "bob"], ["f5", "d6"])
        for _ in range(5):
            play(hall, ["Ola", "Jan"], ["f5", "f6"])
        play(hall, ["Anna", "bob"], ["f5", "f4"], finish=False)
        play(hall, ["Anna", "bob"], ["f5", "f4"], finish=False).abort()
        for web, expected in [(stranger, {"D6": 1}), (ann, {"D6": 1}), (pupil, {"D6": 1, "F6": 5})]:
            found = await explore(web, "8", moves="f5")
            assert {each["move"]: each["games"] for each in found["moves"]} == expected
            assert found["games"] == len(found["examples"]) == sum(expected.values())
            assert len(await found_ids(web, game="8", moves="f5")) == found["games"]
            assert (await explore(web, "8", player="Ola", colour="black"))["games"] == expected.get("F6", 0)
            assert len(await found_ids(web, name="ola")) == expected.get("F6", 0)
            assert (await web.get("/explorer/players?name=ol")).json() == ["Ola"] * ("F6" in expected)
        play(hall, ["Anna", "bob"], [], rated=True, finish=False)
        assert [(await web.get("/api/explorer?game=10")).status_code for web in (ann, pupil)] == [409, 200]


async def test_a_private_tournaments_games_and_an_attached_players_are_told_apart(site, tmp_path):
    async with site() as (hall, visit):
        stranger, ann, _ = await visit(), await visit("ann"), await visit("bob")
        row = {"id": 7, "organiser": "ann", "plan": {"title": "Secret Cup"}, "created": 0, "key": "", "state": "over"}
        row |= {"private": True, "paused": False, "closed": True, "round": 1}
        await hall.store.commit(lambda connection: connection.execute(insert(tournaments), row))
        hall.visibility.set_people(7, ["ann", "bob"])
        play(hall, ["ann", "bob"], ["f5", "d6"], tournament=7)
        for web, games in ((stranger, 0), (ann, 1)):
            assert (await explore(web, "8"))["games"] == len(await found_ids(web, event="secret")) == games
        attachment = {"imported": "Tastet Marc (imported)", "name": "bob"}
        await hall.store.commit(lambda connection: connection.execute(insert(attachments), attachment))
        records = archive_of(8, Random(6))
        body = write_records(records, "notation").encode()
        hall.accounts.mark("ann", "admin", True)
        sent = {"params": {"files": json.dumps([["a.txt", len(body)]])}, "content": body}
        assert [(await web.post("/archive/import", **sent)).status_code for web in (stranger, ann)] == [401, 200]
        while (progress := (await ann.get("/archive/import/progress")).json())["state"] == "running":
            await asyncio.sleep(0.02)
        assert (progress["state"], progress["added"]) == ("done", 8)
        as_white = await explore(stranger, "4", player="bob", colour="white")
        assert as_white["games"] == sum(each.players[1] == NAMES[0] for each in records) > 0


async def test_both_boards_of_a_synchro_match_and_other_games_are_counted(site):
    async with site() as (hall, visit):
        web, _ = await visit("ann"), await visit("bob")
        play(hall, ["ann", "bob"], ["f5", "d6"], "s8")
        assert [(await explore(web, "8", player="ann", colour=each))["games"] for each in ("", "White")] == [2, 1]
        for moves in (["c3", "d3"], ["h8", "g8"], ["h3", "h4"]):
            play(hall, ["ann", "bob"], moves, "kropki:10:russian")
        (branch,) = (await explore(web, "kropki:10:russian", moves="c8"))["moves"]
        assert ({branch["move"], *branch["twins"]}, branch["games"], branch["share"]) == ({"D8", "C7"}, 3, 1)
        for bad in (
            "game=9",
            "game=8&moves=a1",
            "game=8&colour=black",
            "game=8&player=ann&colour=red",
            "game=8&since=x",
        ):
            assert (await web.get(f"/api/explorer?{bad}")).status_code in (400, 422)


async def test_the_counts_on_wthor_are_those_of_a_replay(site, tmp_path):
    """All the files. The replay compares sets of discs."""
    folder = needs.data("othello/wthor")
    records = list(read_records(folder))
    assert (await asyncio.to_thread(put, tmp_path, records)).added == len(records) > 4 * index.SEGMENT
    rng = Random(5)
    asked = [list(rng.choice(records).positions())[: ply + 1][-1] for ply in [*range(24), 30, 40, 50, 99]]
    turned = {(image.own, image.other, image.to_move): n
              for n, each in enumerate(asked) for image in map(each.transformed, each.symmetries)}  # fmt: skip
    reaching = defaultdict(list)
    for record in records:
        position = record.start
        for played in [*record.moves, None]:
            following = played and position.after(played.move)
            if (n := turned.get((position.own, position.other, position.to_move))) is not None:
                reaching[n].append((record.result.winner, following))
            position = following
    async with site() as (_, visit):
        web = await visit()
        for n, position in enumerate(asked):
            branches, images_of = defaultdict(Counter), {}
            for winner, following in filter(lambda each: each[1], reaching[n]):
                discs = following.own, following.other
                images_of[discs] = images_of.get(discs) or images(following)
                branches[images_of[discs]][winner] += 1
            expected = counts(Counter(w for w, _ in reaching[n])), {k: counts(v) for k, v in branches.items()}
            assert as_naive(position, await explore(web, "8", position)) == expected


def test_the_command_explores_files(tmp_path):
    file = tmp_path / "games.pgn"
    file.write_text(
        '[Black "Tastet Marc"]\n[White "Ann"]\n[Date "1999"]\n[Result "40-24"]\n\n1. f5 d6 c3 d3 c4 f4\n\n'
        '[Black "Ann"]\n[White "Tastet Marc"]\n[Date "2005"]\n[Result "32-32"]\n\n1. c4 e3 f6 e6 f5 c5\n\n'
        '[Black "Ann"]\n[White "Bob"]\n[Date "2005"]\n[Result "*"]\n\n1. f5 f6\n'
    )
    lines = plyhall("explore", file, "--moves", "f5d6c3d3c4").stdout.splitlines()
    assert (lines[0], lines[2].split()) == ("2 games, Tiger", ["F4", "2", "100.0%", "25.0%", "1", "0", "1"])
    assert lines[3].endswith("game 2: Ann - Tastet Marc, 2005, a draw")
    found = json.loads(plyhall("explore", file, "--player=ann", "--colour=black", "--since=2000", "--json").stdout)
    assert (found["games"], found["wins"], found["draws"], found["moves"][0]["move"]) == (2, [0, 0], 1, "F5")
