import asyncio
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from plyhall._hall import archive
from plyhall._hall.errors import HallError
from plyhall._hall.import_targets import Alone
from plyhall._hall.imports import Importer, prepare
from plyhall._hall.names import check_name
from plyhall._hall.store import Store
from plyhall._hall.store.schema.matches import match_players, matches
from support.records import GGF, one


async def test_imported_games_are_unrated_marked_and_nobodys(tmp_path):
    store = Store(tmp_path)
    importer = Importer(Alone(store))
    game = replace(one(GGF), players=("ann", "b\0b"), info={"Event": "Cup", "Date": "1999"})
    for event in ("Cup", "Cup - 1999", "", "League"):
        importer.add(prepare([replace(game, info=game.info | {"Event": event})], [None]))
    importer.add(prepare([replace(game, moves=game.moves[:4], result=None)], [None]))
    await asyncio.to_thread(importer.flush)
    assert (importer.added, importer.known) == (3, 2)
    rows = await store.read(lambda connection: connection.execute(select(matches).order_by(matches.c.id)).all())
    names = await store.read(lambda connection: set(connection.scalars(select(match_players.c.name))))
    stored = await store.read(lambda connection: archive.finished(connection, 1))
    await store.close()
    assert [(row.rated, row.result["margins"]) for row in rows] == [(False, ["64", "-64"])] * 2 + [(False, None)]
    assert rows[0].ended == datetime(1999, 1, 1, tzinfo=UTC).timestamp()
    assert names == {"ann (imported)", "bb (imported)"}
    with pytest.raises(HallError):
        check_name("ann (imported)")
    (record,) = stored.records()
    assert stored.imported
    assert replace(record, info=game.info) == game
