"""A finished match as a file."""

import asyncio
from functools import partial

from fastapi import APIRouter, HTTPException, Request, Response

from plyhall._hall import archive
from plyhall._hall.hall import Hall
from plyhall._records.formats import WRITERS
from plyhall._records.model import RecordError

router = APIRouter()


@router.get("/api/matches/{id}.{extension}", response_class=Response)
async def download(request: Request, id: int, extension: str) -> Response:
    """A finished match as GGF (Othello), SGF (Kropki) or the notation (`txt`, any game)."""
    hall: Hall = request.app.state.hall
    if extension not in WRITERS:
        raise HTTPException(404, f"the formats are {', '.join(WRITERS)}")
    if hall.tables.get(id):
        raise HTTPException(409, f"match {id} is still being played")
    await hall.store.settled()
    stored = await hall.store.read(partial(archive.finished, id=id))
    if stored is None:
        raise HTTPException(404, f"there is no match {id}")
    try:
        text = await asyncio.to_thread(lambda: WRITERS[extension](stored.records()))
    except RecordError as error:
        raise HTTPException(404, str(error)) from None
    headers = {"Content-Disposition": f'attachment; filename="plyhall-{id}.{extension}"'}
    return Response(text, media_type="text/plain", headers=headers)
