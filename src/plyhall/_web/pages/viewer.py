"""Shows a file of games that a visitor sends. Nothing of it is kept."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from plyhall._hall.scheduler import REPLAYS
from plyhall._protocol.pictures import as_json
from plyhall._records.checking import check_record
from plyhall._records.formats import read_records
from plyhall._records.model import Record, RecordError, are_one_match
from plyhall._rules import family_of
from plyhall._texts import Translate, marked
from plyhall._web.languages import translator
from plyhall._web.rendering import Nav, TheHall, page, read_body, spend
from plyhall._web.replays import frames_of
from plyhall._web.titles import game_title

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Viewer"), "/view")

_LISTED = 100
"""Games beyond the one shown. Choosing a late one lists more."""
_UNPACKED = 4
"""How many times the upload limit an archive may unpack to."""


@router.get("/view")
async def viewer(request: Request, hall: TheHall) -> Response:
    return await page(request, "viewer.html", limit=hall.limits["upload-bytes"])


def _with_studies(data: bytes, limit: int) -> Iterator[Record | RecordError]:
    for record in read_records(data, limit=limit):
        yield record
        yield from record.studies if isinstance(record, Record) else ()


def _label(number: int, record: Record | RecordError, _: Translate) -> str:
    if isinstance(record, RecordError):
        return f"{number + 1}. {_('cannot be read')}"
    return f"{number + 1}. {' – '.join(filter(None, record.players)) or game_title(record.game.name, _)}"[:100]


def _facts(record: Record, _: Translate) -> list[tuple[str, str]]:
    facts = {
        _("Game"): family_of(record.game).short_name(record.game),
        _("Date"): record.date.date().isoformat() if record.date else "",
        _("Ratings"): " – ".join(filter(None, record.ratings)),
        **record.info,
    }
    return [(name, value) for name, value in facts.items() if value]


def _read(data: bytes, limit: int, index: int, _: Translate) -> str:
    """A bad file is an answer like any other: the page shows `detail`."""
    labels, near = [], {}
    for number, record in enumerate(islice(_with_studies(data, limit), index + _LISTED)):
        labels.append((number, _label(number, record, _)))
        if number in (index, index + 1):
            near[number] = record
    chosen, following = (
        near.get(index, RecordError("the file has no game {index}", index=index + 1)),
        near.get(index + 1),
    )
    if isinstance(chosen, RecordError):
        return as_json({"games": labels, "detail": str(chosen)})
    records = [chosen, *([following] if isinstance(following, Record) and are_one_match(chosen, following) else [])]
    boards = list(map(frames_of, records))
    remarks = [check_record(chosen).message or boards[0]["problem"], *chosen.warnings[:3]]
    title, facts = game_title(chosen.game.name, _), _facts(chosen, _)
    detail = "; ".join(filter(None, remarks))
    return as_json({"games": labels, "title": title, "facts": facts, "boards": boards, "detail": detail})


@router.post("/view/frames")
async def frames(request: Request, hall: TheHall, index: Annotated[int, Query(ge=0, le=100_000)] = 0) -> Response:
    spend(request, "uploads")
    limit = hall.limits["upload-bytes"]
    data = await read_body(request, limit)
    text = await hall.scheduler.run(REPLAYS, _read, data, limit * _UNPACKED, index, translator(request))
    return Response(text, media_type="application/json")
