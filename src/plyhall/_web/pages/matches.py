"""The page of a match, and the positions that it steps through."""

import json
from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from plyhall._errors import PlyhallError
from plyhall._hall import search
from plyhall._hall.builtin_players import gives_hints
from plyhall._hall.chat import LINGER_SECONDS
from plyhall._hall.hall import Hall
from plyhall._hall.scheduler import FRAMES
from plyhall._hall.store.schema.matches import matches
from plyhall._hall.store.schema.ratings import rating_changes
from plyhall._hall.table import Table
from plyhall._rules import Game, family_of, parse_game
from plyhall._rules.interface import blamed_on
from plyhall._texts import Translate
from plyhall._web.languages import language_of, translator
from plyhall._web.listings import find_summary
from plyhall._web.match_details import counted, notes_on, tally_of, why_held
from plyhall._web.rendering import TheHall, ViewerName, page
from plyhall._web.replays import boards_seen, frames_of_seen, frames_of_stored
from plyhall._web.titles import downloads_of, rules_in_words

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
            "extra": game.joins_extra_moves,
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
    table, tournament = hall.tables.get(id), None
    if number := await hall.store.read(lambda link: link.scalar(select(matches.c.tournament).filter_by(id=id))):
        with suppress(PlyhallError):  # the viewer may not see it
            tournament = await hall.tournaments.find(number, viewer)
    people = [*summary.players, *([tournament.organiser] if tournament else ())]
    about = {
        "hints": bool(table and viewer and gives_hints(table, viewer)),
        "tournament": bool(number),
        "unheard": [name for name in summary.players if not hall.chat.is_heard(name, viewer)],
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
        rules=rules_in_words(game, translator(request)),
        tournament=tournament,
        variant=hall.variants.of(game, people, viewer),
        formats=downloads_of(game.name),
        lingers=summary.ended and hall.timekeeper.wall() - summary.ended.timestamp() < LINGER_SECONDS,
    )


async def _details(hall: Hall, table: Table, _: Translate) -> dict[str, Any]:
    match = table.match
    details: dict[str, Any] = {"notes": notes_on(match, hall.timekeeper.now(), _), "held": []}
    if not match.result:
        details["held"] = why_held(hall, table, _)
    tallies = [each and await hall.slow_games.run(tally_of, *each, match.komi, _) for each in counted(match)]
    return details | {"tallies": tallies}


@router.get("/matches/{id:int}/details")
async def details(request: Request, hall: TheHall, viewer: ViewerName, id: int) -> dict[str, Any]:
    _ = translator(request)
    if table := hall.tables.in_progress(id, viewer):
        return await _details(hall, table, _)
    stored = await hall.tables.finished(id, viewer)
    if stored.imported:
        return {"notes": [], "held": [], "tallies": []}

    async def make() -> str:
        return json.dumps(await _details(hall, await hall.tables.find(id, viewer), _))

    key = "details", id, language_of(request), hash((*stored.log, *stored.setup["players"]))
    found: dict[str, Any] = json.loads(await request.app.state.frames.get(key, make))
    changes = select(*rating_changes.c["name", "old_rating", "rating"]).filter_by(match=id).order_by("name")
    for name, before, after in await hall.store.read(lambda connection: connection.execute(changes).all()):
        change = f"{before:.0f} → {after:.0f} ({round(after) - round(before):+})"
        found["notes"].append(_("The rating of {name}: {change}.").format(name=name, change=change))
    return found


@router.get("/matches/{id:int}/talk")
async def talk(hall: TheHall, viewer: ViewerName, id: int) -> list[dict[str, Any]]:
    remarks = await hall.chat.said_at(id, (await find_summary(hall, viewer, id)).players, viewer)
    return [{"name": each.sender, "text": each.text, "ply": each.ply} for each in remarks]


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
