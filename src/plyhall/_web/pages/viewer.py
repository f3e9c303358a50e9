"""Shows a file of games that a visitor sends. Nothing of it is kept."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from plyhall._hall.scheduler import FRAMES
from plyhall._texts import marked
from plyhall._web.languages import language_of
from plyhall._web.rendering import Nav, TheHall, page, read_body, spend
from plyhall._web.uploads import read_upload

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Viewer"), "/view")

_UNPACKED = 4
"""How many times the upload limit an archive may unpack to."""


@router.get("/view")
async def viewer(request: Request, hall: TheHall) -> Response:
    return await page(request, "viewer.html", limit=hall.limits["upload-bytes"])


@router.post("/view/frames")
async def frames(
    request: Request, hall: TheHall, index: Annotated[int, Query(ge=0, le=10**6)] = 0, lists: bool = True
) -> Response:
    spend(request, "uploads")
    limit = hall.limits["upload-bytes"]
    data = await read_body(request, limit)
    text = await hall.scheduler.run(FRAMES, read_upload, data, limit * _UNPACKED, index, lists, language_of(request))
    return Response(text, media_type="application/json")
