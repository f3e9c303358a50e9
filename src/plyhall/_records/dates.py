"""The dates in records. What is no whole day, or could be read in two ways, stays text."""

import re
from datetime import UTC, datetime, timedelta

from plyhall._records.model import Record

# GGS has stood in New Jersey and in Alberta.
_ZONES = {"UTC": 0, "GMT": 0, "EDT": -4, "EST": -5, "MDT": -6, "MST": -7}
_ZONES |= {"CET": 1, "CEST": 2, "MSK": 3, "JST": 9, "Z": 0}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = (
    r"(?:[ _T,]+(?P<hour>[0-9]{1,2})[-:.](?P<minute>[0-9]{1,2})(?:[-:.](?P<second>[0-9]{1,2})(?:[.,][0-9]+)?)?"
    r"(?: ?(?P<half>[AaPp])[Mm])?(?: ?(?P<hours_ahead>[+-][0-9]{2}):?(?P<minutes_ahead>[0-9]{2})?)?)?"
    r"(?:[ .]?(?P<zone>[A-Z]{1,4}))?"
)
_YEAR, _DAY, _MONTH = "(?P<year>[0-9]{4})", "(?P<day>[0-9]{1,2})", "(?P<month>[0-9]{1,2})"
_NAMED = f"(?P<month>(?i:{'|'.join(_MONTHS)}))[A-Za-z]*\\.?"
# The two commonest, which can be read much faster.
_PLAIN = re.compile(
    r"[12]\d\d\d-\d\d-\d\d(?: \d\d:\d\d:\d\d)?|(\d\d)\.(\d\d)\.([12]\d\d\d)(?: (\d\d)[-:](\d\d))?", re.ASCII
)
_FORMS = [
    re.compile(day + _TIME)
    for day in (
        f"{_YEAR}[-./]{_MONTH}[-./]{_DAY}",
        f"{_DAY}\\.{_MONTH}\\.{_YEAR}",
        f"{_DAY}(?P<either>[-/]){_MONTH}[-/]{_YEAR}",
        f"{_DAY}[- ]{_NAMED}[- ]{_YEAR}",
        f"{_NAMED} {_DAY},? {_YEAR}",
    )
]


def parse_date(text: str) -> datetime | None:
    if not text:
        return None
    if found := _PLAIN.fullmatch(text):
        try:
            return datetime.fromisoformat("{2}-{1}-{0} {3}:{4}".format(*found.groups("00")) if found[1] else text)
        except ValueError:
            return None
    if len(text) in (9, 10) and text.isascii() and text.isdigit():
        return datetime.fromtimestamp(int(text), UTC)
    if not (found := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)):
        return None
    parts = found.groupdict("")
    year, day, hour, minute, second = (int(parts[key] or 0) for key in ("year", "day", "hour", "minute", "second"))
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"].lower()) + 1
    if "either" in parts and month > 12:
        day, month = month, day
    elif ("either" in parts and month != day <= 12) or year < 1000:
        return None
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] in "Pp")
    try:
        date = datetime(year, month, day, hour, minute, second)
        if ahead := parts["hours_ahead"]:
            return date.replace(tzinfo=UTC) - timedelta(
                hours=int(ahead), minutes=int(ahead[0] + (parts["minutes_ahead"] or "0"))
            )
        return date.replace(tzinfo=UTC) - timedelta(hours=_ZONES[parts["zone"]]) if parts["zone"] else date
    except (ValueError, KeyError, OverflowError):
        return None


def set_date(record: Record, text: str) -> None:
    text = text.strip().removesuffix(".??").removesuffix(".??")  # PGN's unknown month and day
    record.date = parse_date(text)
    if text.strip("?") and not record.date:
        record.info["Date"] = text


def date_text(record: Record, day: str = "%Y-%m-%d", time: str = " %H:%M:%S", zone: str = " UTC") -> str:
    """The record's date with these patterns for its parts, or "" if it has none."""
    date = record.date
    if "Date" in record.info or date is None:
        return record.info.get("Date", "")
    if date.tzinfo:
        return date.astimezone(UTC).strftime(day + time + zone)
    return date.strftime(day + time if date.time() != datetime.min.time() else day)


def seconds_of(record: Record) -> float | None:
    """The Unix time of the game, or of the beginning of its day, month or year if no more is known."""
    text, date = record.info.get("Date", ""), record.date
    if not date and (found := re.search(r"(?<![0-9])([12][0-9]{3})(?![0-9])([-./][0-9]{2})?([-./][0-9]{2})?", text)):
        year, month, day = found.groups("-1")
        date = parse_date(year + month + day) or datetime(int(year), 1, 1)
    return (date if date.tzinfo else date.replace(tzinfo=UTC)).timestamp() if date else None
