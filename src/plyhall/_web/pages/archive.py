"""The archive's search, and each player's page."""

from urllib.parse import quote, urlencode

from fastapi import APIRouter, Request, Response

from plyhall._hall.search import Query
from plyhall._rules import families
from plyhall._texts import marked
from plyhall._web.listings import Search, find_page, summary_of_table
from plyhall._web.rendering import Nav, TheHall, ViewerName, page
from plyhall._web.titles import downloads_of

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Archive"), "/archive")

_PAGE = 40
_FILTERS = ("player", "game", "since", "until")


@router.get("/archive")
async def archive(request: Request, hall: TheHall, viewer: ViewerName, query: Search, after: str = "") -> Response:
    filters = {name: request.query_params.get(name, "") for name in _FILTERS}
    return await page(
        request,
        "archive.html",
        listing=await find_page(hall, viewer, query, after, _PAGE),
        filters=filters,
        search=urlencode({name: value for name, value in filters.items() if value}),
        families=[family.name for family in families()],
        formats=downloads_of(name) if (name := query.game or query.family) else ["zip", "txt"],
    )


@router.get("/players/{name}")
async def player(request: Request, hall: TheHall, viewer: ViewerName, name: str, after: str = "") -> Response:
    account = await hall.find_player(name, viewer)
    playing = [summary_of_table(table) for table in hall.tables.shown_to(viewer, account.name)[-_PAGE:]]
    return await page(
        request,
        "player.html",
        account=account,
        name=account.name,
        quoted_name=quote(account.name, safe=""),
        is_bot=hall.accounts.is_bot(account.name),
        is_online=bool(hall.presence.visitors(account.name)),
        playing=playing[::-1],
        listing=await find_page(hall, viewer, Query(account.name), after, _PAGE),
    )
