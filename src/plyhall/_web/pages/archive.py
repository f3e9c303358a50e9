"""The archive's search, and each player's page."""

from urllib.parse import quote, urlencode

from fastapi import APIRouter, Request, Response

from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.imports import imported_name
from plyhall._hall.search import Query
from plyhall._rules import families
from plyhall._study.names import is_same
from plyhall._texts import marked
from plyhall._web.listings import Search, find_page, summary_of_table
from plyhall._web.pages.explorer import players_like
from plyhall._web.rendering import Nav, TheHall, ViewerName, page, redirect
from plyhall._web.titles import downloads_of

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Archive"), "/archive")

_PAGE = 40
_FILTERS = ("name", "player", "event", "game", "since", "until", "position", "moves")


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


async def _imported_player(request: Request, hall: Hall, viewer: str | None, name: str, after: str) -> Response | None:
    """The page of someone who has no account here, or the way to whoever is meant."""
    await hall.study.indexer.catch_up()
    plain = name.removesuffix(" (imported)")
    listing = await find_page(hall, viewer, Query(imported_name(plain)), after, _PAGE)
    if listing.matches:
        context = {"account": None, "is_bot": False, "is_online": False, "playing": (), "listing": listing}
        return await page(
            request, "player.html", name=plain, quoted_name=quote(imported_name(plain), safe=""), **context
        )
    like = await players_like(hall, viewer, plain)
    meant = [each for each in like if is_same(plain, each.removesuffix(" (imported)"))] or like
    if len(meant) == 1 and meant != [name] and "/" not in meant[0]:
        return redirect(f"/players/{quote(meant[0], safe='')}")
    return redirect(f"/archive?{urlencode({'name': plain})}") if like else None


@router.get("/players/{name}")
async def player(request: Request, hall: TheHall, viewer: ViewerName, name: str, after: str = "") -> Response:
    try:
        account = await hall.find_player(name, viewer)
    except HallError as error:
        if error.code == "no-such-player" and (found := await _imported_player(request, hall, viewer, name, after)):
            return found
        raise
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
