"""The dates in records. What is no whole day, or could be read in two ways, stays text."""

import re
from datetime import UTC, datetime, timedelta

from plyhall._records.model import Record

# GGS has stood in New Jersey and in Alberta.
_ZONES = {"UTC": 0, "GMT": 0, "EDT": -4, "EST": -5, "MDT": -6, "MST": -7}
_TIME = r"(?:[ _T]+([0-9]{1,2})[-:.]([0-9]{1,2})(?:[-:.]([0-9]{1,2}))?)?(?:[ .]?([A-Z]{3}))?"
_YEAR_FIRST = re.compile(r"([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})" + _TIME)
_DAY_FIRST = re.compile(r"([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{4})" + _TIME)


def _parse(text: str) -> datetime | None:
    if re.fullmatch(r"[0-9]{9,10}", text):
        return datetime.fromtimestamp(int(text), UTC)
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, *time, zone = found.groups()
    elif found := _DAY_FIRST.fullmatch(text):
        day, month, year, *time, zone = found.groups()
    else:
        return None
    try:
        hour, minute, second = (int(figure or 0) for figure in time)
        date = datetime(int(year), int(month), int(day), hour, minute, second)
        if date.year < 1000:
            return None
        return date.replace(tzinfo=UTC) - timedelta(hours=_ZONES[zone]) if zone else date
    except (ValueError, KeyError, OverflowError):
        return None


def set_date(record: Record, text: str) -> None:
    text = re.sub(r"(\.\?\?){1,2}$", "", text.strip())  # PGN's unknown month and day
    record.date = _parse(text)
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
    """The Unix time of the game, or of the beginning of its year if no more is known."""
    year = re.match(r"[12][0-9]{3}(?![0-9])", record.info.get("Date", ""))
    date = record.date or (datetime(int(year[0]), 1, 1) if year else None)
    return (date if date.tzinfo else date.replace(tzinfo=UTC)).timestamp() if date else None
