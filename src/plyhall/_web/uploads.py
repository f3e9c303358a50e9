"""Reads a file of games for the viewer, in a worker of the `FRAMES` lane."""

import time
from collections.abc import Iterator
from itertools import islice

from plyhall._protocol.pictures import as_json
from plyhall._records.checking import check_record
from plyhall._records.formats import read_records
from plyhall._records.model import Record, RecordError, are_one_match
from plyhall._rules import family_of
from plyhall._texts import Translate
from plyhall._web.languages import translator_for
from plyhall._web.replays import deadline, frames_of
from plyhall._web.titles import game_title

_LISTED = 100
"""Games beyond the one shown. Choosing a late one lists more."""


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


def read_upload(data: bytes, limit: int, index: int, language: str) -> str:
    """A bad file is an answer like any other: the page shows `detail`."""
    _, until = translator_for(language), deadline()
    labels, near = [], {}
    for number, record in enumerate(islice(_with_studies(data, limit), index + _LISTED)):
        labels.append((number, _label(number, record, _)))
        if number in (index, index + 1):
            near[number] = record
        if time.process_time() > until:
            near.setdefault(index, RecordError("the file takes too long to read this far: split it"))
            break
    chosen, following = (
        near.get(index, RecordError("the file has no game {index}", index=index + 1)),
        near.get(index + 1),
    )
    if isinstance(chosen, RecordError):
        return as_json({"games": labels, "detail": str(chosen)})
    records = [chosen, *([following] if isinstance(following, Record) and are_one_match(chosen, following) else [])]
    boards = [frames_of(record, until) for record in records]
    verdict = check_record(chosen).message if time.process_time() < until else ""
    remarks = [verdict or boards[0]["problem"], *chosen.warnings[:3]]
    title, facts = game_title(chosen.game.name, _), _facts(chosen, _)
    detail = "; ".join(filter(None, remarks))
    return as_json({"games": labels, "title": title, "facts": facts, "boards": boards, "detail": detail})
