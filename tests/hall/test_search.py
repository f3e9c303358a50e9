"""The search against a plain filter, with dates that tie and that do not follow the ids."""

from contextlib import nullcontext
from functools import partial
from itertools import product
from random import Random

import pytest
from sqlalchemy import insert

from plyhall._hall import search
from plyhall._hall.store import Store
from plyhall._hall.store.schema.matches import match_players, matches
from support.databases import new_postgres


@pytest.fixture(params=[nullcontext, new_postgres], ids=["sqlite", "postgresql"])
async def store(request, tmp_path):
    with request.param() as url:
        store = Store(tmp_path, url)
        yield store
        await store.close()


@pytest.mark.parametrize("window", [7, 100])
async def test_paging_finds_each_match_once(store, monkeypatch, window):
    monkeypatch.setattr(search, "WINDOW", window)
    rng, games = Random(1), ["othello:8", "othello:10", "chess", "chess:atomic", "chessboard:1"]
    rows = [
        {"id": id, "game": rng.choice(games), "ended": rng.choice([None, 1, 2, 3, 4]), "player": rng.choice("ab")}
        for id in range(1, 81)
    ]
    store.write(
        lambda c: c.execute(insert(matches), [row | {"setup": {}, "rated": False, "started": 0} for row in rows])
    )
    store.write(lambda c: c.execute(insert(match_players), [{"name": r["player"], "match": r["id"]} for r in rows]))
    await store.settled()
    kinds = [(None, None), ("othello:8", None), (None, "chess")]
    for player, (game, family), since, before in product([None, "a"], kinds, [None, 2], [None, 4]):
        expected = [
            row
            for row in rows
            if row["ended"] and (since or 0) <= row["ended"] < (before or 9)
            if player in (None, row["player"]) and game in (None, row["game"])
            if family in (None, row["game"].split(":")[0])
        ]
        expected.sort(key=lambda row: (row["ended"], row["id"]), reverse=True)
        query, found, after = search.Query(player, game, family, since, before), [], None
        while True:
            page = await store.read(partial(search.search, query=query, after=after, size=4))
            found += [row.id for row in page.rows]
            if not (after := page.next):
                break
        assert found == [row["id"] for row in expected], query
