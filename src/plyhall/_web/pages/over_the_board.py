"""The organiser's forms for a tournament on real boards, and its games' transcripts."""

from typing import Annotated

from fastapi import APIRouter, Request, Response

from plyhall._errors import PlyhallError, quoted
from plyhall._hall.errors import HallError
from plyhall._hall.scheduler import FRAMES, REPLAYS
from plyhall._hall.tournaments.model import Tournament
from plyhall._hall.tournaments.over_the_board import OverTheBoard, names_in
from plyhall._hall.tournaments.transcripts import Transcript, read_transcript, record_of
from plyhall._records.formats import write_boards
from plyhall._web.pages.tournaments import view_of
from plyhall._web.rendering import Form, Member, TheHall, ViewerName, form_of, number_in, page, redirect, status_of

router = APIRouter(include_in_schema=False)

_FIELDS = ("action", "names", "name", "other", "round", "pairing", "first", "second", "result", "transcript")


def _result(tournament: Tournament, form: Form) -> str:
    """Given one count, the other is the rest of the board."""
    first, second, cells = number_in(form, "first"), number_in(form, "second"), tournament.plan.game.stake or 0
    if first is None and second is None:
        return form.get("result", "")
    counts = [max(cells - (other or 0), 0) if own is None else own for own, other in ((first, second), (second, first))]
    return "{}:{}".format(*counts)


def _act(organiser: OverTheBoard, tournament: Tournament, form: Form, transcript: Transcript | None) -> None:
    action, name, number = form.get("action", ""), form.get("name", ""), number_in(form, "pairing") or 0
    if action == "enter":
        organiser.enter(tournament, names_in(form.get("names", name)))
    elif action == "withdraw":
        organiser.withdraw(tournament, name)
    elif action == "respell":
        organiser.respell(tournament, name, form.get("other", ""))
    elif action == "pair":
        organiser.pair(tournament, number_in(form, "round") or tournament.round, name, form.get("other"))
    elif action == "result":
        organiser.enter_result(tournament, number, _result(tournament, form))
    elif action == "clear":
        organiser.replay(tournament, number)
    elif action == "transcript":
        organiser.attach(tournament, number, transcript)
    else:
        raise HallError("syntax", "an organiser has no command {action}", action=quoted(action))


@router.post("/tournaments/{id:int}/boards")
async def act(
    request: Request, hall: TheHall, member: Member, id: int, form: Annotated[Form, form_of(*_FIELDS, limit=100_000)]
) -> Response:
    tournament = await hall.tournaments.find(id, member.name)
    pairing = tournament.pairings.get(number_in(form, "pairing") or 0)
    round = pairing.round if pairing else number_in(form, "round")
    try:
        text = form.get("transcript", "").strip() if hall.tournaments.may_run(tournament, member.name) else ""
        game = tournament.plan.game
        transcript = (
            await hall.scheduler.run(FRAMES, read_transcript, game.name, game.definition, text) if text else None
        )
        tournament = await hall.tournaments.find(id, member.name)
        _act(OverTheBoard(hall.tournaments, member), tournament, form, transcript)
    except PlyhallError as error:
        view = await view_of(hall, tournament, member, "", round) | {"typed": form}
        return await page(request, "tournament.html", status_of(error), error=error, **view)
    query = f"?round={round}" if round and round != tournament.round else ""
    return redirect(f"/tournaments/{id}{query}" + (f"#game-{pairing.number}" if pairing else ""))


@router.get("/tournaments/{id:int}/games/{number:int}.txt")
async def transcript(hall: TheHall, viewer: ViewerName, id: int, number: int, key: str = "") -> Response:
    tournament = await hall.tournaments.find(id, viewer, key)
    pairing = tournament.pairings.get(number)
    if not (pairing and pairing.transcript):
        raise HallError("no-such-pairing", "that game has no transcript")
    record = await hall.scheduler.run(REPLAYS, record_of, tournament, pairing)
    return Response(await hall.scheduler.run(REPLAYS, write_boards, [record], "notation"), media_type="text/plain")
