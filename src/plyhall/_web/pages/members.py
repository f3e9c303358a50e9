"""What a member can do about others, and take of their own: blocks, reports and their data."""

from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from plyhall._errors import quoted
from plyhall._hall import archive
from plyhall._hall.club import export
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.scheduler import REPLAYS
from plyhall._web.listings import find_summary
from plyhall._web.rendering import Form, Member, TheHall, form_of, is_ticked, number_in, page, redirect, status_of

router = APIRouter(include_in_schema=False)

_MESSAGES = 100  # the last, to choose from


async def data_of(hall: Hall, name: str) -> Response:
    text, ids = await hall.store.read(partial(export.opening, name=name))

    async def pieces() -> AsyncIterator[str]:
        yield text
        for id in ids:  # one at a time, so that other readers of the archive get their turn
            stored = await hall.store.read(partial(archive.finished, id=id))
            yield await hall.scheduler.run(REPLAYS, export.game, id, stored, id == ids[0])
        yield export.ENDING

    headers = {"Content-Disposition": 'attachment; filename="plyhall-account.json"', "Cache-Control": "no-store"}
    return StreamingResponse(pieces(), media_type="application/json", headers=headers)


@router.get("/account/export")
async def own_data(hall: TheHall, member: Member) -> Response:
    return await data_of(hall, member.name)


@router.post("/account/blocks")
async def block(hall: TheHall, member: Member, form: Annotated[Form, form_of("name", "block")]) -> Response:
    name = form.get("name", "").strip()
    # One who is blocked may have gone out of sight since.
    if name not in hall.blocks.of(member.name):
        name = (await hall.find_player(name, member.name)).name
    hall.blocks.set(member.name, name, is_ticked(form, "block"))
    return redirect("/account#blocked")


async def _subject(hall: Hall, reporter: str, form: Form) -> dict[str, Any]:
    """Whom a report can be about, and what they have said that the reporter has seen."""
    match = number_in(form, "match")
    if match is None:
        names = [(await hall.find_player(form.get("player", ""), reporter)).name]
        heard = await hall.talk.between(reporter, names[0])
    else:
        names = (await find_summary(hall, reporter, match)).players
        heard = await hall.chat.said_at(match, names, reporter)
    messages = [each for each in heard if each.sender != reporter][-_MESSAGES:]
    names = [name for name in dict.fromkeys([*names, *(each.sender for each in messages)]) if name != reporter]
    if not names:
        raise HallError("not-allowed", "you cannot report yourself")
    return {"match": match, "names": names, "messages": messages}


@router.get("/report")
async def report_form(request: Request, hall: TheHall, member: Member, player: str = "", match: str = "") -> Response:
    subject = await _subject(hall, member.name, {"player": player, "match": match})
    return await page(request, "report.html", form={}, error=None, is_sent=False, **subject)


@router.post("/report")
async def report(
    request: Request,
    hall: TheHall,
    member: Member,
    form: Annotated[Form, form_of("player", "match", "message", "reason", "block")],
) -> Response:
    subject = await _subject(hall, member.name, form)
    message = next((each for each in subject["messages"] if each.id == number_in(form, "message")), None)
    try:
        name = message.sender if message else (await hall.find_player(form.get("player", ""), member.name)).name
        if name not in subject["names"]:
            raise HallError("no-such-player", "there is no player {name}", name=quoted(name))
        await hall.club.reports.file(
            member.name, name, subject["match"], message.text if message else "", form.get("reason", "")
        )
        if is_ticked(form, "block"):
            hall.blocks.set(member.name, name, True)
    except HallError as error:
        return await page(request, "report.html", status_of(error), form=form, error=error, is_sent=False, **subject)
    return await page(request, "report.html", form=form, error=None, is_sent=True, **subject)
