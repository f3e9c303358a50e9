"""The page of a match, and the positions that it steps through."""

import time
from functools import lru_cache, partial
from typing import Any

from fastapi import APIRouter, Request, Response

from plyhall import _native
from plyhall._games import Game, parse_game
from plyhall._gateways.line.verbs.previews import leaves_chains_open
from plyhall._gateways.web.frame import TheHall, ViewerName, page
from plyhall._gateways.web.frames import frames_of, off_the_loop, records_seen
from plyhall._gateways.web.listings import find_summary
from plyhall._gateways.web.titles import formats_of, typed_name
from plyhall._hall import search
from plyhall._hall.hall import Hall
from plyhall._hall.services.chat import LINGER_SECONDS
from plyhall._hall.services.slow_games import SlowGames
from plyhall._hall.timekeeping import now
from plyhall._protocol.pictures import as_json
from plyhall._records.model import Record
from plyhall._referee.events import seen_by

router = APIRouter(include_in_schema=False)

_FEATURED = 8
_ANALYSED = ("othello", "kropki")


@router.get("/matches/featured")
async def featured(hall: TheHall, viewer: ViewerName) -> list[str]:
    """For the lobby: the rated matches first, and then the newest."""
    tables = sorted(hall.tables.shown_to(viewer), key=lambda table: (table.rated, table.id), reverse=True)
    await hall.store.settled()
    return [str(table.id) for table in tables[:_FEATURED]]


@lru_cache(maxsize=64)
def _traits(game: Game) -> dict[str, Any]:
    start = game.start()
    return {
        "seats": game.seats,
        "synchro": game.synchro,
        "bidding": game.bidding,
        "rules": game.has_rules,
        "counts": start._count() is not None,
        "chains": leaves_chains_open(start),
        "analysis": "/static/analysis.js" if game.family in _ANALYSED and _native.find(game.family) else None,
    }


async def _game_of(hall: Hall, id: int) -> Game:
    if table := hall.tables.get(id):
        return table.match.game
    await hall.store.settled()
    row = await hall.store.read(partial(search.summary_row, id=id))
    assert row is not None
    return await hall[SlowGames].run(parse_game, row.game, row.setup.get("definition", ""))


@router.get("/matches/{id:int}")
async def match(request: Request, hall: TheHall, viewer: ViewerName, id: int) -> Response:
    summary = await find_summary(hall, viewer, id)
    game = await _game_of(hall, id)
    about = {
        "id": str(id),
        "live": summary.ended is None,
        "viewer": viewer or "",
        "players": summary.players,
        "imported": summary.imported,
        **_traits(game),
    }
    return await page(
        request,
        "match.html",
        match=summary,
        about=about,
        typed=typed_name(game.name),
        rules=game.explain(),
        formats=formats_of(game.name),
        lingers=summary.ended and time.time() - summary.ended.timestamp() < LINGER_SECONDS,
    )


def _frames(records: list[Record]) -> str:
    return as_json({"boards": list(map(frames_of, records))})


@router.get("/matches/{id:int}/frames")
async def frames(hall: TheHall, viewer: ViewerName, id: int) -> Response:
    if table := hall.tables.in_progress(id, viewer):
        player = table.players.index(viewer) if viewer and viewer in table.players else None
        records = records_seen(table.match.setup, seen_by(player, table.match.catch_up(now())))
        await hall.store.settled()
    else:
        records = await off_the_loop((await hall.tables.finished(id, viewer)).records)
    text = await off_the_loop(_frames, records)
    return Response(text, media_type="application/json", headers={"Cache-Control": "no-store"})
