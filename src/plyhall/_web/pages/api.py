"""The JSON API, and its documentation."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from plyhall._web.listings import Listing, Search, Summary, find_page, find_summary, summary_of_table
from plyhall._web.rendering import TheHall, ViewerName, page

router = APIRouter(prefix="/api")

_Size = Annotated[int, Query(ge=1, le=200, description="The most matches on a page.")]


class Player(BaseModel):
    name: str
    guest: bool
    bot: bool
    online: bool
    playing: list[int] = Field(description="The ids of their matches in progress.")


@router.get("/matches")
async def search_matches(
    hall: TheHall,
    viewer: ViewerName,
    query: Search,
    after: Annotated[str, Query(description="The `next` of the page before.")] = "",
    limit: _Size = 50,
) -> Listing:
    """Finished matches, newest first."""
    return await find_page(hall, viewer, query, after, limit)


@router.get("/matches/{id:int}")
async def one_match(hall: TheHall, viewer: ViewerName, id: int) -> Summary:
    """A match, finished or not. The moves of one in progress come only through the line protocol's `watch`."""
    return await find_summary(hall, viewer, id)


@router.get("/playing")
async def matches_in_progress(
    hall: TheHall,
    viewer: ViewerName,
    after: Annotated[int | None, Query(description="The `next` of the page before.")] = None,
    limit: _Size = 50,
) -> Listing:
    """The matches in progress, newest first."""
    tables = [table for table in hall.tables.shown_to(viewer) if after is None or table.id < after]
    tables.sort(key=lambda table: -table.id)
    following = str(tables[limit - 1].id) if len(tables) > limit else None
    return Listing(matches=list(map(summary_of_table, tables[:limit])), next=following)


@router.get("/players/{name}")
async def one_player(hall: TheHall, viewer: ViewerName, name: str) -> Player:
    """An account. Its finished matches are at `/api/matches?player=NAME`."""
    name, is_guest = await hall.find_player(name, viewer)
    playing = [table.id for table in hall.tables.shown_to(viewer, name)]
    is_online = bool(hall.presence.visitors(name))
    return Player(name=name, guest=is_guest, bot=hall.accounts.is_bot(name), online=is_online, playing=playing)


@router.get("/openapi.json", include_in_schema=False)
async def description(request: Request) -> Response:
    return JSONResponse(request.app.openapi())


@router.get("/docs", include_in_schema=False)
async def documentation(request: Request) -> Response:
    return await page(request, "api.html", api=request.app.openapi())
