"""Finished matches as files."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import Connection

from plyhall._errors import PlyhallError
from plyhall._gateways.web.frame import TheHall
from plyhall._gateways.web.frames import off_the_loop
from plyhall._gateways.web.listings import Search
from plyhall._hall import archive, search
from plyhall._records.formats import WRITERS
from plyhall._records.model import RecordError

router = APIRouter()

_BATCH = 50


def _check(extension: str) -> None:
    if extension not in WRITERS:
        raise HTTPException(404, f"the formats are {', '.join(WRITERS)}")


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _write(stored: archive.StoredMatch, extension: str) -> str:
    return WRITERS[extension](stored.records())


@router.get("/api/matches/{id}.{extension}", response_class=Response)
async def download(hall: TheHall, id: int, extension: str) -> Response:
    """A finished match as `ggf` (Othello), `sgf` (Kropki, Othello), `pgn` (chess, Othello) or `txt` (any game)."""
    _check(extension)
    if hall.tables.get(id):
        raise HTTPException(409, f"match {id} is still being played")
    await hall.store.settled()
    stored = await hall.store.read(partial(archive.finished, id=id))
    if stored is None:
        raise HTTPException(404, f"there is no match {id}")
    try:
        text = await off_the_loop(_write, stored, extension)
    except RecordError as error:
        raise HTTPException(404, str(error)) from None
    return Response(text, media_type="text/plain", headers=_attachment(f"plyhall-{id}.{extension}"))


@router.get("/api/matches.{extension}", response_class=Response)
async def download_many(hall: TheHall, query: Search, extension: str) -> Response:
    """All that a search finds, streamed as one file. Matches that the format cannot hold are left out."""
    _check(extension)

    def read(connection: Connection, after: search.Place | None) -> tuple[list[archive.StoredMatch], search.Page]:
        page = search.search(connection, query, after, _BATCH)
        return [stored for row in page.rows if (stored := archive.finished(connection, row.id))], page

    async def texts() -> AsyncIterator[str]:
        after = None
        while True:
            batch, page = await hall.store.read(partial(read, after=after))
            for stored in batch:  # one at a time, so that other readers of the archive get their turn
                with suppress(PlyhallError):
                    yield await off_the_loop(_write, stored, extension) + "\n" * (extension == "txt")
            if not (after := page.next):
                return

    return StreamingResponse(texts(), media_type="text/plain", headers=_attachment(f"plyhall.{extension}"))
