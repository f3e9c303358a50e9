"""The analysis board, and saved studies."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from decimal import Decimal
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from plyhall._errors import PlyhallError
from plyhall._hall.hall import Hall
from plyhall._hall.scheduler import FRAMES
from plyhall._hall.study.help import SECONDS
from plyhall._hall.study.lanes import BOARDS
from plyhall._hall.study.studies import MAX_TITLE
from plyhall._rules import families
from plyhall._study.lines import Address
from plyhall._study.trees import MAX_COMMENT, Node
from plyhall._texts import marked
from plyhall._web import boards
from plyhall._web.languages import language_of
from plyhall._web.listings import Moves, PositionText
from plyhall._web.pages.analysis import address_of, described
from plyhall._web.pages.lobby import quick_games
from plyhall._web.rendering import Member, Nav, TheHall, Viewer, ViewerName, page, read_body, redirect

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Analysis"), "/analysis")

_T = TypeVar("_T")
_Short = Annotated[str, Field(max_length=400)]
_Komi = Annotated[Decimal, Field(gt=-1000, lt=1000, decimal_places=4)] | None
_Seat = Annotated[int, Field(ge=0, lt=100)]
_JSON_OVERHEAD = 2
_SHORT_LINE = 500  # characters


class Posted(BaseModel):
    model_config = ConfigDict(extra="forbid")


def body_of(model: type[Posted]) -> Any:
    """The dependency for a posted JSON object, which is no larger than a study can be."""

    async def read(request: Request, hall: TheHall) -> Posted:
        try:
            return model.model_validate_json(await read_body(request, _JSON_OVERHEAD * hall.limits["study-bytes"]))
        except ValidationError as error:
            faults = [{"loc": each["loc"][:1] or ("body",), "msg": each["msg"]} for each in error.errors()[:3]]
            raise RequestValidationError(faults) from None

    return Depends(read)


class _Line(Posted):
    game: _Short
    definition: str = ""
    position: str = ""
    moves: str = ""

    @property
    def address(self) -> Address:
        return Address(self.game, self.position, self.moves, self.definition)


class _Look(_Line):
    move: Annotated[str, Field(max_length=15_000)] | None = None


class _Round(_Line):
    round: Annotated[int, Field(ge=0, lt=len(SECONDS))] = 0


class _Review(_Line):
    komi: _Komi = None
    begin: bool = False


class _Arranged(_Line):
    pieces: Annotated[list[tuple[_Short, _Seat, _Short]], Field(max_length=3000)]
    turn: _Seat


class _Pasted(Posted):
    game: _Short
    text: str


class _Tree(_Line):
    comment: str = ""
    nodes: list[tuple[int, str, int, str]]
    players: list[_Short] = []
    komi: _Komi = None
    title: _Short = ""

    @property
    def tree(self) -> boards.Tree:
        return boards.Tree(self.address, self.comment, [Node(*each) for each in self.nodes], self.players, self.komi)


def as_response(text: str) -> Response:
    return Response(text, media_type="application/json")


async def while_wanted(request: Request, work: Coroutine[Any, Any, _T]) -> _T:
    """Work that still waits its turn is dropped when the asker goes away. The request's body must have been read."""
    task, gone = asyncio.create_task(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([task, gone], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise HTTPException(499, "the asker has gone")
        return task.result()
    finally:
        task.cancel()
        gone.cancel()


async def _board(
    request: Request, hall: Hall, opened: str, error: PlyhallError | None = None, **about: Any
) -> Response:
    games = list(dict.fromkeys(each.game for each in await hall.slow_games.run(quick_games)))
    context = {"opened": opened, "about": about, "games": games, "error": error}
    return await page(request, "analysis.html", 400 if error else 200, limits=(MAX_TITLE, MAX_COMMENT), **context)


@router.get("/analysis")
async def board(
    request: Request,
    hall: TheHall,
    viewer: ViewerName,
    game: str = "",
    position: PositionText = "",
    moves: Moves = "",
    definition: Annotated[str, Query(max_length=30_000)] = "",
    player: Annotated[str, Query(max_length=200)] = "",
) -> Response:
    """An address that is wrong gives as much of it as is right, and says why. `player` is for the explorer."""
    usual, language = families()[0].offered()[0].game, language_of(request)
    address = Address(game or usual, position, moves, definition)
    hall.study.help.warm_up(Address(usual))
    try:
        lane = FRAMES if len(moves) > _SHORT_LINE else BOARDS
        return await _board(request, hall, await hall.scheduler.run(lane, boards.open_line, address, language))
    except PlyhallError as error:
        for fallback in (address._replace(moves=""), Address(address.game), Address(usual)):
            with suppress(PlyhallError):
                opened = await hall.scheduler.run(BOARDS, boards.open_line, fallback, language)
                return await _board(request, hall, opened, error)
        raise


@router.post("/analysis/look")
async def look(hall: TheHall, viewer: ViewerName, asked: Annotated[_Look, body_of(_Look)]) -> Response:
    return as_response(await hall.scheduler.run(BOARDS, boards.look, asked.address, asked.move))


@router.post("/analysis/values")
async def values(
    request: Request, hall: TheHall, viewer: ViewerName, asked: Annotated[_Round, body_of(_Round)]
) -> dict[str, Any]:
    return await while_wanted(request, hall.study.help.values(viewer, asked.address, asked.round))


@router.post("/analysis/review")
async def review(
    request: Request, hall: TheHall, viewer: ViewerName, asked: Annotated[_Review, body_of(_Review)]
) -> dict[str, Any]:
    if asked.begin:
        await hall.scheduler.run(BOARDS, boards.look, asked.address, None)  # which says what is wrong with a line
    asker = address_of(request) if asked.begin else None
    return described(await hall.study.analyses.of_line(asked.address, asked.komi, viewer, asker), [])


@router.post("/analysis/pasted")
async def pasted(
    request: Request, hall: TheHall, viewer: ViewerName, asked: Annotated[_Pasted, body_of(_Pasted)]
) -> Response:
    language = language_of(request)
    return as_response(await hall.scheduler.run(FRAMES, boards.open_pasted, asked.game, asked.text, language))


@router.post("/analysis/arranged")
async def arranged(
    request: Request, hall: TheHall, viewer: ViewerName, asked: Annotated[_Arranged, body_of(_Arranged)]
) -> Response:
    job = boards.open_arranged, asked.address, asked.pieces, asked.turn, language_of(request)
    return as_response(await hall.scheduler.run(BOARDS, *job))


@router.post("/analysis/tree")
async def tree(
    request: Request, hall: TheHall, viewer: ViewerName, asked: Annotated[_Tree, body_of(_Tree)]
) -> Response:
    return as_response(await hall.scheduler.run(FRAMES, boards.open_tree, asked.tree, language_of(request)))


@router.post("/analysis/export.{extension}")
async def export(
    hall: TheHall, viewer: ViewerName, extension: str, asked: Annotated[_Tree, body_of(_Tree)]
) -> Response:
    return Response(
        await hall.scheduler.run(FRAMES, boards.export_tree, asked.tree, extension), media_type="text/plain"
    )


@router.get("/studies")
async def studies(request: Request, hall: TheHall, viewer: Viewer) -> Response:
    if viewer is None or viewer.is_guest:
        return redirect("/login?next=/studies")
    return await page(request, "studies.html", studies=await hall.study.studies.of(viewer.name))


@router.post("/studies")
async def save(
    hall: TheHall, member: Member, asked: Annotated[_Tree, body_of(_Tree)], key: str | None = None
) -> dict[str, str]:
    hall.limits.spend("study-saves", member.name)
    game, text = await hall.scheduler.run(FRAMES, boards.to_save, asked.tree)
    return {"key": await hall.study.studies.save(member.name, key, asked.title, game, text)}


@router.post("/studies/{key}/delete")
async def delete(hall: TheHall, member: Member, key: str) -> Response:
    await hall.study.studies.delete(member.name, key)
    return redirect("/studies")


@router.get("/studies/{key}.{extension}")
async def download(hall: TheHall, viewer: ViewerName, key: str, extension: str) -> Response:
    saved = await hall.study.studies.find(key, viewer)
    text = await hall.scheduler.run(FRAMES, boards.export_saved, saved.text, saved.title, extension)
    headers = {"Content-Disposition": f'attachment; filename="study-{key}.{extension}"'}
    return Response(text, media_type="text/plain", headers=headers)


@router.get("/studies/{key}")
async def study(request: Request, hall: TheHall, viewer: ViewerName, key: str) -> Response:
    saved = await hall.study.studies.find(key, viewer)
    opened = await hall.scheduler.run(FRAMES, boards.open_saved, saved.text, language_of(request))
    return await _board(
        request, hall, opened, key=key, title=saved.title, owner=saved.owner, mine=saved.owner == viewer
    )
