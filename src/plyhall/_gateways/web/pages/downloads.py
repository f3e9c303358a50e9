"""Finished matches as files."""

import io
import zipfile
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import count
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import Row

from plyhall._errors import PlyhallError
from plyhall._games import parse_game
from plyhall._gateways.web.frame import TheHall, ViewerName
from plyhall._gateways.web.frames import off_the_loop
from plyhall._gateways.web.listings import Search, find_rows
from plyhall._gateways.web.titles import formats_of
from plyhall._hall import archive, search
from plyhall._hall.hall import Hall
from plyhall._records.formats import WRITERS
from plyhall._records.model import Record, RecordError

router = APIRouter()

_Rows = list[Row[*tuple[Any, ...]]]
_BATCH = 200
_ZIPPED_AT_ONCE = 2_000_000  # characters


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _write(stored: archive.StoredMatch, extension: str) -> str:
    return WRITERS[extension](stored.records())


@router.get("/api/matches/{id}.{extension}", response_class=Response)
async def download(hall: TheHall, viewer: ViewerName, id: int, extension: str) -> Response:
    """A finished match as `ggf` (Othello), `sgf` (Kropki, Othello), `pgn` (chess, Othello) or `txt` (any game)."""
    if extension not in WRITERS:
        raise HTTPException(404, f"the formats are {', '.join(WRITERS)}")
    if hall.tables.in_progress(id, viewer):
        raise HTTPException(409, f"match {id} is still being played")
    try:
        text = await off_the_loop(_write, await hall.tables.finished(id, viewer), extension)
    except RecordError as error:
        raise HTTPException(404, str(error)) from None
    return Response(text, media_type="text/plain", headers=_attachment(f"plyhall-{id}.{extension}"))


async def _batches(hall: Hall, viewer: str | None, query: search.Query) -> AsyncIterator[_Rows]:
    after = None
    while True:
        rows, after = await find_rows(hall, viewer, query, after, _BATCH)
        yield rows
        if not after:
            return


@lru_cache(maxsize=256)
def _holds(extension: str, game: str, definition: str, start: str) -> bool:
    with suppress(PlyhallError):
        return bool(WRITERS[extension]([Record(parse_game(game, definition).position(start))]))
    return False


def _holds_all(extension: str, rows: _Rows) -> bool:
    return all(_holds(extension, row.game, row.setup.get("definition", ""), row.setup["start"]) for row in rows)


def _in_any_format(stored: archive.StoredMatch, wanted: str) -> tuple[str, str]:
    """The file's extension and the text."""
    reason = ""
    for extension in filter(WRITERS.__contains__, (wanted, *formats_of(stored.setup["game"]))):
        try:
            return extension, _write(stored, extension) + "\n" * (extension == "txt")
        except PlyhallError as error:
            reason = str(error)
    return "missing", f"match {stored.id} cannot be written: {reason}\n"


class _Drain(io.RawIOBase):
    """Takes a zip archive as it is written."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self.pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        pieces, self.pieces = self.pieces, []
        return b"".join(pieces)


async def _zipped(texts: AsyncIterator[tuple[str, str]]) -> AsyncIterator[bytes]:
    drain, numbers = _Drain(), count(1)
    waiting: defaultdict[str, io.StringIO] = defaultdict(io.StringIO)
    with zipfile.ZipFile(drain, "w", zipfile.ZIP_DEFLATED) as zip:

        async def add(extension: str) -> None:
            await off_the_loop(zip.writestr, f"plyhall-{next(numbers)}.{extension}", waiting.pop(extension).getvalue())

        async for extension, text in texts:
            waiting[extension].write(text)
            if waiting[extension].tell() > _ZIPPED_AT_ONCE:
                await add(extension)
                yield drain.take()
        for extension in list(waiting):
            await add(extension)
    yield drain.take()


@router.get("/api/matches.{extension}", response_class=Response)
async def download_many(hall: TheHall, viewer: ViewerName, query: Search, extension: str) -> Response:
    """All that a search finds, as one file. Where the format cannot hold every match, that is a `zip` of several."""
    if extension not in (*WRITERS, "zip"):
        raise HTTPException(404, f"the formats are {', '.join(WRITERS)}, zip")

    async def is_one_file() -> bool:
        async for rows in _batches(hall, viewer, query):
            if not await off_the_loop(_holds_all, extension, rows):
                return False
        return True

    async def texts() -> AsyncIterator[tuple[str, str]]:
        async for rows in _batches(hall, viewer, query):
            for row in rows:  # one at a time, so that other readers of the archive get their turn
                if stored := await hall.store.read(partial(archive.finished, id=row.id)):
                    yield await off_the_loop(_in_any_format, stored, extension)

    async def plain() -> AsyncIterator[str]:
        async for written_as, text in texts():
            if written_as != extension:
                raise RecordError(
                    f"a match does not fit {extension}"
                )  # the download breaks off, and so shows as failed
            yield text

    if extension != "zip" and await is_one_file():
        return StreamingResponse(plain(), media_type="text/plain", headers=_attachment(f"plyhall.{extension}"))
    return StreamingResponse(_zipped(texts()), media_type="application/zip", headers=_attachment("plyhall.zip"))
