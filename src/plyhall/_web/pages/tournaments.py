"""Creating, joining, following and running tournaments."""

from contextlib import suppress
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from plyhall._errors import PlyhallError
from plyhall._hall.accounts import Account
from plyhall._hall.club.sheets import as_csv
from plyhall._hall.hall import Hall
from plyhall._hall.tournaments.model import LADDER, ROUND_ROBIN, SWISS, Plan, Tournament
from plyhall._hall.tournaments.organiser import Organiser
from plyhall._hall.tournaments.storage import MAX_ID
from plyhall._referee import parse_clock
from plyhall._rules import families, parse_game
from plyhall._texts import marked
from plyhall._web.rendering import (
    Form,
    Member,
    Nav,
    TheHall,
    Viewer,
    ViewerName,
    form_of,
    is_ticked,
    new_guest,
    number_in,
    page,
    redirect,
    status_of,
)
from plyhall._web.tournament_table import table_of

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Tournaments"), "/tournaments")

_PAGE = 20
_MOST_COLUMNS = 64
_LADDER_GAMES = 30
_PLAN_FIELDS = (
    "format",
    "game",
    "other",
    "clock",
    "title",
    "rated",
    "private",
    "rounds",
    "cycles",
    "rest",
    "wait",
    "minutes",
    "otb",
    "brightwell",
)


def _usual_games() -> dict[str, str]:
    """Their canonical names, by how they are typed. The first is the form's default."""
    names = {}
    for family in families():
        for text in (*(preset.game for preset in family.offered()), *family.tournament_games):
            with suppress(PlyhallError):
                if (game := parse_game(text)).has_rules and len(game.seats) == 2:
                    names[text] = game.name
    return names


@router.get("/tournaments")
async def index(
    request: Request, hall: TheHall, viewer: Viewer, before: Annotated[int, Query(ge=0)] = MAX_ID
) -> Response:
    service, name = hall.tournaments, viewer.name if viewer else None
    past = await service.past(name, before, _PAGE)
    winners = {each.id: [row.name for row in await service.standings(each) if row.rank == 1][:3] for each in past}
    live = sorted(service.live(name), key=lambda each: (not each.has(name or ""), -len(each.active)))[:200]
    return await page(request, "tournaments.html", live=live, past=past, winners=winners, more=len(past) == _PAGE)


@router.get("/tournaments/new")
async def blank_form(request: Request, hall: TheHall, viewer: Viewer, game: str = "") -> Response:
    if viewer is None or viewer.is_guest:
        return redirect("/login?" + urlencode({"next": f"/tournaments/new?{request.url.query}".removesuffix("?")}))
    form = {"clock": "5m+3s", "rest": "30"} | ({"other": game} if game else {"rated": "on"})
    return await page(
        request, "new-tournament.html", form=form, error=None, games=await hall.slow_games.run(_usual_games)
    )


@router.post("/tournaments/new")
async def create(
    request: Request, hall: TheHall, member: Member, form: Annotated[Form, form_of(*_PLAN_FIELDS)]
) -> Response:
    games = await hall.slow_games.run(_usual_games)
    try:
        name = form.get("other", "").strip() or form.get("game", next(iter(games), ""))
        format, game = form.get("format", SWISS), await hall.variants.game_named(name, member.name)
        rest, minutes = number_in(form, "rest"), number_in(form, "minutes")
        # The form hides what does not apply, but a browser still sends it.
        otb = is_ticked(form, "otb")
        plan = Plan(
            format,
            game,
            parse_clock(form.get("clock", game.default_clock).strip()),
            " ".join(form.get("title", "").split()),
            is_ticked(form, "rated") and not otb,
            None if format == LADDER else number_in(form, "cycles" if format == ROUND_ROBIN else "rounds"),
            Plan.rest if rest is None else rest,
            number_in(form, "wait"),
            otb,
            number_in(form, "brightwell") if otb and game.is_counted else None,
        )
        starts = None if minutes is None or otb else hall.timekeeper.wall() + 60 * minutes
        tournament = Organiser(hall.tournaments, member).create(plan, is_ticked(form, "private"), starts)
    except PlyhallError as error:
        return await page(request, "new-tournament.html", status_of(error), form=form, error=error, games=games)
    return redirect(f"/tournaments/{tournament.id}")


def _query(key: str) -> str:
    return f"?{urlencode({'key': key})}" if key else ""


async def view_of(
    hall: Hall, tournament: Tournament, viewer: Account | None, key: str, round: int | None, layout: str = ""
) -> dict[str, Any]:
    service, name = hall.tournaments, viewer.name if viewer else ""
    revision = tournament.revision
    rows, games = await service.standings(tournament), tournament.of_round(round or tournament.round)
    if tournament.plan.format == LADDER:
        games = list(tournament.pairings.values())[::-1][: max(_LADDER_GAMES, len(games))]
    return {
        "t": tournament,
        "rows": rows,
        "places": {row.name: place for place, row in enumerate(rows, 1)},
        "columns": rows[:_MOST_COLUMNS],
        "revision": revision,
        "games": games,
        "round": round,
        "layout": layout,
        "variant": hall.variants.of(tournament.plan.game, [tournament.organiser], name or None),
        "typed": {},
        "mine": [each for each in tournament.undecided() if name in (each.first, each.second)],
        "may_run": service.may_run(tournament, name),
        "key": key,
        "query": _query(key),
        "is_bot": hall.accounts.is_bot,
    }


async def _show(request: Request, template: str, view: dict[str, Any], error: PlyhallError | None = None) -> Response:
    return await page(request, template, status_of(error) if error else 200, error=error, **view)


@router.get("/tournaments/{id:int}")
async def show(
    request: Request,
    hall: TheHall,
    viewer: Viewer,
    id: int,
    key: str = "",
    round: int | None = None,
    layout: Literal["", "print", "screen"] = "",
    since: str | None = None,
) -> Response:
    """With `since`, a revision, only the part of the page that changes, and only if it has."""
    tournament = await hall.tournaments.find(id, viewer.name if viewer else None, key)
    if since == str(tournament.revision):
        return Response(status_code=204)
    template = "tournament.html" if since is None else "tournament-state.html"
    return await _show(request, template, await view_of(hall, tournament, viewer, key, round, layout))


@router.get("/tournaments/{id:int}.csv")
async def table(hall: TheHall, viewer: ViewerName, id: int, key: str = "") -> Response:
    """The standings and the cross-table."""
    tournament = await hall.tournaments.find(id, viewer, key)
    rows = await hall.tournaments.standings(tournament)
    lines = await hall.scheduler.in_slices(table_of(tournament, rows))
    headers = {"Content-Disposition": f'attachment; filename="tournament-{id}.csv"'}
    return Response(as_csv(lines), media_type="text/csv", headers=headers)


def _act(hall: Hall, tournament: Tournament, viewer: Account, form: dict[str, str], player: Account | None) -> None:
    service, organiser, action = hall.tournaments, Organiser(hall.tournaments, viewer), form.get("action", "")
    if action == "join":
        service.join(tournament, viewer)
    elif action == "withdraw":
        service.withdraw(tournament, viewer.name)
    elif action in ("invite", "add", "remove") and player:
        {"invite": organiser.invite, "add": organiser.add, "remove": organiser.remove}[action](tournament, player)
    elif action == "correct":
        organiser.correct(tournament, number_in(form, "pairing") or 0, form.get("result", ""))
    elif action == "replay":
        organiser.replay(tournament, number_in(form, "pairing") or 0)
    else:
        organiser.control(tournament, action)


@router.post("/tournaments/{id:int}")
async def act(
    request: Request,
    hall: TheHall,
    viewer: Viewer,
    form: Annotated[Form, form_of("action", "name", "pairing", "result")],
    id: int,
    key: str = "",
) -> Response:
    here = f"/tournaments/{id}{_query(key)}"
    response = redirect(here)
    if viewer is None:
        tournament = await hall.tournaments.find(id, None, key)
        if form.get("action") != "join" or tournament.plan.rated or not hall.accounts.is_open("guests"):
            return redirect(f"/login?{urlencode({'next': here})}")
        viewer = await new_guest(request, response)
    try:
        player = await hall.find_player(form["name"].strip(), viewer.name) if "name" in form else None
        _act(hall, tournament := await hall.tournaments.find(id, viewer.name, key), viewer, form, player)
        if tournament.plan.otb:
            await hall.tournaments.director(tournament).paired()
    except PlyhallError as error:
        tournament = await hall.tournaments.find(id, viewer.name, key)
        return await _show(request, "tournament.html", await view_of(hall, tournament, viewer, key, None), error)
    return response
