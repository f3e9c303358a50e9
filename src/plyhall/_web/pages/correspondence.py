"""A player's own pages: their games in progress, their messages, and their settings."""

from typing import Annotated, NamedTuple
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from plyhall._errors import PlyhallError
from plyhall._hall.accounts import Account
from plyhall._hall.hall import Hall
from plyhall._hall.reminders import WISHES
from plyhall._hall.table import Table
from plyhall._web.languages import language_of
from plyhall._web.rendering import (
    Form,
    Member,
    TheHall,
    Viewer,
    form_of,
    is_ticked,
    number_in,
    page,
    redirect,
    status_of,
    to_login,
)

router = APIRouter(include_in_schema=False)


class OwnGame(NamedTuple):
    table: Table
    rivals: list[str]
    is_due: bool
    seconds: int  # left to whoever must move
    is_held: bool


def _own_game(hall: Hall, table: Table, name: str) -> OwnGame:
    now, match = hall.timekeeper.now(), table.match
    # Only the player's own turns are looked at, since another's can tell of a hidden move.
    timers = [board.timers[player] for board, player in match.due() if table.players[player] == name]
    left = min((timer.reading(now) for timer in timers), default=0)
    rivals = [each for each in table.players if each != name]
    return OwnGame(table, rivals, bool(timers), left // 1000, match.is_paused or bool(table.holds - {"judging"}))


@router.get("/games")
async def my_games(request: Request, hall: TheHall, viewer: Viewer) -> Response:
    name = viewer.name if viewer else ""
    games = [_own_game(hall, table, name) for table in hall.tables.of(name)]
    games.sort(key=lambda each: (not each.is_due, each.is_held, each.seconds, each.table.id))
    titles = {each.table.id: hall.variants.of(each.table.match.game, each.table.players, name) for each in games}
    return await page(request, "games.html", games=games, variants=titles, vacation=hall.vacations.until(name))


def _speaker(request: Request, viewer: Account | None) -> Account:
    if viewer is None:
        raise to_login(quote(request.url.path))
    return viewer


@router.get("/messages")
async def conversations(request: Request, hall: TheHall, viewer: Viewer, to: str = "") -> Response:
    name = _speaker(request, viewer).name
    if to.strip():
        return redirect(f"/messages/{quote((await hall.find_player(to.strip(), name)).name, safe='')}")
    last = {
        each.recipient if each.sender == name else each.sender: each for each in await hall.talk.conversations(name)
    }
    shown = {other: each for other, each in reversed(last.items()) if hall.visibility.may_meet(name, [str(other)])}
    return await page(request, "messages.html", conversations=shown)


async def _conversation(
    request: Request, hall: Hall, me: str, other: str, error: PlyhallError | None = None, draft: str = ""
) -> Response:
    remarks = await hall.talk.between(me, other)
    status = status_of(error) if error else 200
    return await page(request, "conversation.html", status, other=other, remarks=remarks, error=error, draft=draft)


@router.get("/messages/{name}")
async def conversation(request: Request, hall: TheHall, viewer: Viewer, name: str) -> Response:
    me = _speaker(request, viewer).name
    return await _conversation(request, hall, me, (await hall.find_player(name, me)).name)


@router.post("/messages/{name}")
async def write(
    request: Request, hall: TheHall, viewer: Viewer, name: str, form: Annotated[Form, form_of("text", limit=30_000)]
) -> Response:
    me = _speaker(request, viewer)
    other, text = (await hall.find_player(name, me.name)).name, form.get("text", "").replace("\r\n", "\n")
    try:
        hall.chat.tell(me, other, text)
    except PlyhallError as error:
        return await _conversation(request, hall, me.name, other, error, text)
    return redirect(f"/messages/{quote(other, safe='')}#write")


async def _settings(request: Request, hall: Hall, name: str, error: PlyhallError | None = None) -> Response:
    return await page(
        request,
        "settings.html",
        status_of(error) if error else 200,
        error=error,
        until=hall.vacations.until(name),
        days_left=hall.vacations.days_left(name),
        sends_mail=hall.reminders.smtp is not None,
        subscriber=hall.reminders.of(name),
    )


@router.get("/settings")
async def settings(request: Request, hall: TheHall, viewer: Viewer) -> Response:
    return await _settings(request, hall, viewer.name if viewer else "")


@router.post("/settings/vacation")
async def vacation(
    request: Request, hall: TheHall, member: Member, form: Annotated[Form, form_of("days", "end")]
) -> Response:
    try:
        if is_ticked(form, "end"):
            hall.vacations.end(member.name)
        else:
            hall.vacations.begin(member.name, number_in(form, "days") or 0)
    except PlyhallError as error:
        return await _settings(request, hall, member.name, error)
    return redirect("/settings")


@router.post("/settings/mail")
async def subscribe(
    request: Request, hall: TheHall, member: Member, form: Annotated[Form, form_of("address", *WISHES)]
) -> Response:
    try:
        if address := form.get("address", "").strip():
            wishes = [wish for wish in WISHES if is_ticked(form, wish)]
            await hall.reminders.subscribe(member.name, address, wishes, language_of(request))
        else:
            hall.reminders.forget(member.name)
    except PlyhallError as error:
        return await _settings(request, hall, member.name, error)
    return redirect("/settings")


@router.get("/settings/mail/{key}")
async def mail_link(request: Request, hall: TheHall, key: str) -> Response:
    """It changes nothing, since mail programs open links by themselves."""
    return await page(request, "mail-link.html", subscriber=hall.reminders.by_key(key))


@router.post("/settings/mail/{key}")
async def answer_mail_link(
    request: Request, hall: TheHall, key: str, form: Annotated[Form, form_of("stop")]
) -> Response:
    if is_ticked(form, "stop"):
        hall.reminders.forget(hall.reminders.by_key(key).name)
        return await page(request, "mail-link.html", subscriber=None)
    hall.reminders.confirm(key)
    return redirect(request.url.path)
