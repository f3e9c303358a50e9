"""Matches as files."""

import io
import zipfile
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache, partial
from itertools import count
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import Row

from plyhall._errors import PlyhallError
from plyhall._hall import archive, search
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.scheduler import REPLAYS
from plyhall._hall.stored_talk import Remark
from plyhall._hall.table import Table
from plyhall._records.formats import extension_of, format_by_extension, format_names, write_boards
from plyhall._records.model import Record, RecordError, records_of
from plyhall._rules import parse_game
from plyhall._web.listings import Search, find_rows
from plyhall._web.rendering import TheHall, ViewerName
from plyhall._web.titles import downloads_of

router = APIRouter()

_Rows = list[Row[*tuple[Any, ...]]]
_BATCH = 200
_ZIPPED_AT_ONCE = 2_000_000  # characters


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _check(extension: str, *others: str) -> None:
    if extension not in (known := [*map(extension_of, format_names()), *others]):
        raise HallError("no-such-format", "the formats are {choices}", choices=", ".join(known))


def _write(boards: list[Record], extension: str) -> str:
    return write_boards(boards, format_by_extension(extension) or extension)


def _so_far(table: Table) -> list[Record]:
    """Without a synchro move that still waits for the other board. Sealed bids are in no record."""
    records = records_of(table.match, datetime.fromtimestamp(table.started, UTC))
    for record, board in zip(records, table.match.boards, strict=True):
        if board.veil:
            record.moves.pop()
            record.result = None
    return records


def _with_talk(records: list[Record], remarks: list[Remark]) -> list[Record]:
    """Each remark is a comment on the position in which it was made."""
    for remark in remarks:
        records[0]._remark(remark.ply or 0, f"{remark.sender}: {remark.text}")
    return records


@router.get("/api/matches/{id}.{extension}", response_class=Response)
async def download(hall: TheHall, viewer: ViewerName, id: int, extension: str) -> Response:
    """A match with its talk, as `txt`, which is the notation, or in a format that its game has: `ggf`, `sgf`, `pgn`.

    One in progress is given as far as a watcher may see it.
    """
    _check(extension)
    if table := hall.tables.in_progress(id, viewer):
        players, records = table.players, _so_far(table).copy
    else:
        stored = await hall.tables.finished(id, viewer)
        players, records = stored.setup["players"], stored.records
    remarks = await hall.chat.said_at(id, players, viewer)
    try:
        text = await hall.scheduler.run(REPLAYS, lambda: _write(_with_talk(records(), remarks), extension))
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
        return bool(_write([Record(parse_game(game, definition).position(start))], extension))
    return False


def _holds_all(extension: str, rows: _Rows) -> bool:
    return all(_holds(extension, row.game, row.setup.get("definition", ""), row.setup["start"]) for row in rows)


def _in_any_format(stored: archive.StoredMatch, wanted: str) -> tuple[str, str]:
    """The file's extension and the text."""
    reason = ""
    for extension in filter(format_by_extension, (wanted, *downloads_of(stored.setup["game"]))):
        try:
            return extension, _write(stored.records(), extension)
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


async def _zipped(hall: Hall, texts: AsyncIterator[tuple[str, str]]) -> AsyncIterator[bytes]:
    drain, numbers = _Drain(), count(1)
    waiting: defaultdict[str, io.StringIO] = defaultdict(io.StringIO)
    with zipfile.ZipFile(drain, "w", zipfile.ZIP_DEFLATED) as zip:

        async def add(extension: str) -> None:
            await hall.scheduler.run(
                REPLAYS, zip.writestr, f"plyhall-{next(numbers)}.{extension}", waiting.pop(extension).getvalue()
            )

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
    _check(extension, "zip")

    async def is_one_file() -> bool:
        async for rows in _batches(hall, viewer, query):
            if not await hall.scheduler.run(REPLAYS, _holds_all, extension, rows):
                return False
        return True

    async def texts() -> AsyncIterator[tuple[str, str]]:
        async for rows in _batches(hall, viewer, query):
            for row in rows:  # one at a time, so that other readers of the archive get their turn
                if stored := await hall.store.read(partial(archive.finished, id=row.id)):
                    yield await hall.scheduler.run(REPLAYS, _in_any_format, stored, extension)

    async def plain() -> AsyncIterator[str]:
        async for written_as, text in texts():
            if written_as != extension:  # the download breaks off, and so shows as failed
                raise RecordError("a match does not fit {extension}", extension=extension)
            yield text

    if extension != "zip" and await is_one_file():
        return StreamingResponse(plain(), media_type="text/plain", headers=_attachment(f"plyhall.{extension}"))
    return StreamingResponse(_zipped(hall, texts()), media_type="application/zip", headers=_attachment("plyhall.zip"))
