"""Reads a file of games for the viewer, in a worker of the `FRAMES` lane."""

import time
from collections.abc import Iterator
from itertools import islice

from plyhall._protocol.pictures import as_json
from plyhall._records.checking import check_record
from plyhall._records.copies import NUMBERS
from plyhall._records.dates import date_text
from plyhall._records.formats import read_records
from plyhall._records.model import Record, RecordError, are_one_match
from plyhall._rules import family_of
from plyhall._rules.phrases import in_words
from plyhall._texts import Translate, marked
from plyhall._web.languages import translator_for
from plyhall._web.replays import BUDGET_SECONDS, deadline, frames_of
from plyhall._web.titles import game_title

_FIELDS = {
    "Event": marked("Event"),
    "Site": marked("Place"),
    "Round": marked("Round"),
    "Title": marked("Title"),
    "Annotator": marked("Annotator"),
    "Source": marked("Source"),
    "Summary": marked("Summary"),
    "TimeControl": marked("Clock"),
    "PerfectPlay": marked("With perfect play"),
    "SGF_HA": marked("Handicap"),
    "SGF_BT": marked("Black's team"),
    "SGF_WT": marked("White's team"),
    "SGF_CP": marked("Copyright"),
    "SGF_ON": marked("Opening"),
}


def _with_studies(data: bytes, limit: int) -> Iterator[Record | RecordError]:
    for record in read_records(data, limit=limit):
        yield record
        yield from record.studies if isinstance(record, Record) else ()


def _label(number: int, record: Record | RecordError, _: Translate) -> str:
    if isinstance(record, RecordError):
        return f"{number + 1}. {_('cannot be read')}"
    names = " – ".join(filter(None, record.players)) or game_title(record.game.name, _)
    facts = names[:100], record.info.get("Event", "")[:60], _day(record)[:20]
    return f"{number + 1}. {' · '.join(filter(None, facts))}"


def _day(record: Record) -> str:
    return date_text(record, time="", zone="")


def _facts(record: Record, _: Translate) -> list[tuple[str, str]]:
    """SGF's other properties are for the programs that wrote them."""
    facts = {
        _("Game"): family_of(record.game).short_name(record.game),
        _("Date"): _day(record),
        _("Ratings"): " – ".join(filter(None, record.ratings)),
    }
    for key, value in record.info.items():
        if key in _FIELDS and (key, value) != ("SGF_HA", "0"):
            facts[_(_FIELDS[key])] = value
        elif key not in ("Date", NUMBERS) and not key.startswith("SGF_"):
            facts[key] = value
    return [(name, value) for name, value in facts.items() if value]


def read_upload(data: bytes, limit: int, index: int, lists: bool, language: str) -> str:
    """A bad file is an answer like any other: the page shows `detail`."""
    _, until = translator_for(language), deadline()
    labels, near, is_cut = list[str](), {}, False
    for number, record in enumerate(islice(_with_studies(data, limit), None if lists else index + 2)):
        labels += [_label(number, record, _)] * lists
        if number in (index, index + 1):
            near[number] = record
        if time.process_time() > until - BUDGET_SECONDS / 4:
            is_cut = True
            near.setdefault(index, RecordError("the file takes too long to read this far: split it"))
            break
    chosen, following = (
        near.get(index, RecordError("the file has no game {index}", index=index + 1)),
        near.get(index + 1),
    )
    if isinstance(chosen, RecordError):
        return as_json({"games": labels, "detail": chosen.translated(_)})
    records = [chosen, *([following] if isinstance(following, Record) and are_one_match(chosen, following) else [])]
    boards = [frames_of(record, until) for record in records]
    verdict = check_record(chosen).message if time.process_time() < until else ""
    remarks = [verdict or boards[0]["problem"], *chosen.warnings[:3]]
    if is_cut:
        remarks.append(_("The file takes too long to read, so not all of its games are listed."))
    title, facts = game_title(chosen.game.name, _), _facts(chosen, _)
    detail = "; ".join(in_words(each, _) for each in remarks if each)
    return as_json({"games": labels, "title": title, "facts": facts, "boards": boards, "detail": detail})
