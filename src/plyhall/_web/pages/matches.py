"""The page of a match, and the positions that it steps through."""

from collections.abc import Hashable
from functools import lru_cache, partial
from typing import Any

from fastapi import APIRouter, Request, Response

from plyhall._hall import search
from plyhall._hall.chat import LINGER_SECONDS
from plyhall._hall.hall import Hall
from plyhall._hall.scheduler import FRAMES
from plyhall._rules import Game, family_of, parse_game
from plyhall._rules.interface import blamed_on
from plyhall._web.listings import find_summary
from plyhall._web.rendering import TheHall, ViewerName, page
from plyhall._web.replays import boards_seen, frames_of_seen, frames_of_stored
from plyhall._web.titles import downloads_of

router = APIRouter(include_in_schema=False)

_FEATURED = 8


@router.get("/matches/featured")
async def featured(hall: TheHall, viewer: ViewerName) -> list[str]:
    """For the lobby: the rated matches first, and then the newest."""
    tables = sorted(hall.tables.shown_to(viewer), key=lambda table: (table.rated, table.id), reverse=True)
    return [str(table.id) for table in tables[:_FEATURED]]


@lru_cache(maxsize=64)
def _traits(game: Game) -> dict[str, Any]:
    with blamed_on(game.family):
        return {
            "seats": game.seats,
            "synchro": game.synchro,
            "bidding": game.bidding,
            "rules": game.has_rules,
            "entry": game.entry,
            "counts": game.start().count() is not None,
            "chains": game.chooses_chains,
            "refusals": dict(family_of(game).refusals),
        }


async def _game_of(hall: Hall, id: int) -> Game:
    if table := hall.tables.get(id):
        return table.match.game
    row = await hall.store.read(partial(search.summary_row, id=id))
    assert row is not None
    return await hall.slow_games.run(parse_game, row.game, row.setup.get("definition", ""))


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
        typed=family_of(game).short_name(game),
        rules=game.explain(),
        formats=downloads_of(game.name),
        lingers=summary.ended and hall.timekeeper.wall() - summary.ended.timestamp() < LINGER_SECONDS,
    )


@router.get("/matches/{id:int}/frames")
async def frames(request: Request, hall: TheHall, viewer: ViewerName, id: int) -> Response:
    run = partial(hall.scheduler.run, FRAMES)
    if table := hall.tables.in_progress(id, viewer):
        # Only a player is ever shown more than a watcher.
        key: Hashable = id, len(table.match.log), table.players, viewer if viewer in table.players else None
        make = partial(run, frames_of_seen, table.players, boards_seen(table.seen_by(viewer)))
    else:
        stored = await hall.tables.finished(id, viewer)
        key = id, hash((*stored.log, *stored.setup["players"]))  # a rename or an import may change it
        make = partial(run, frames_of_stored, stored.records)
    text = await request.app.state.frames.get(key, make)
    return Response(text, media_type="application/json", headers={"Cache-Control": "no-store"})
