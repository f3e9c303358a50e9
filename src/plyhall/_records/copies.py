"""Tells two copies of one game from two games with the same moves, and puts copies together."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from plyhall._numbers import plain
from plyhall._records.checking import TOLERANCE
from plyhall._records.dates import date_text
from plyhall._records.model import MoveLine, Record, RecordedMove, alternatives
from plyhall._rules import Outcome, Position

NUMBERS = "Numbers"
"""The header field of a game whose file gives only its event's and players' numbers."""

_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_CODE_PAGES = ("utf-8", "cp1250", "cp1251", "cp1252", "latin-1", "gb18030", "cp932")
_CUT_EVENT = 25  # some formats keep no more


def _ply(each: RecordedMove) -> str:
    text = str(each.move)
    if "'" in text or "()" in text:
        text = "&".join(":".join(map(str, part.steps)) for part in each.move.parts)
    return text and f"{each.seat} {text}"


@lru_cache(maxsize=16)
def _start_lines(position: Position) -> list[str]:
    start = position.diagram()
    pieces = sorted(f"{piece.space} {piece.seat} {piece.kind}" for piece in start.pieces)
    return [position.game.family, *(str(len(axis)) for axis in start.axes), *pieces]


def play_digest(boards: Sequence[Record]) -> str:
    """Of the start and the moves, and the same in any format. It is stored, so what goes into it must not change."""
    lines = []
    for board in boards:
        lines += _start_lines(board.start)
        lines += filter(None, map(_ply, board.moves))
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:32]


class Facts(NamedTuple):
    """What else tells games apart. An empty text is not known, and fits anything."""

    rules: str
    players: Sequence[str]
    date: str
    event: str
    round: str
    numbers: str
    results: Sequence[Sequence[str]]  # each board's winner and margin

    @classmethod
    def of(cls, boards: Sequence[Record]) -> "Facts":
        first, game = boards[0], boards[0].game
        event, round, numbers = (first.info.get(key, "").strip("?- ") for key in ("Event", "Round", NUMBERS))
        return cls(
            f"{game.rules_key} {game.definition}",
            [name.strip("? ") for name in (*first.players, *[""] * len(game.seats))[: len(game.seats)]],
            date_text(first, zone="").removesuffix(" 00:00:00").replace(".", "-").rstrip("-?"),
            event,
            round,
            numbers,
            [_result(board.result) for board in boards],
        )

    def fit(self, other: "Facts", in_any_rules: bool = False) -> bool:
        if self.rules != other.rules and not in_any_rules:
            return False
        return (
            all(map(_same_name, self.players, other.players))
            and (self.date.startswith(other.date) or other.date.startswith(self.date))
            and _same_event(self.event, other.event)
            and _same_name(self.round.lstrip("0"), other.round.lstrip("0"))
            and (self.numbers == other.numbers or not (self.numbers and other.numbers))
            and (self.rules != other.rules or all(map(_same_result, self.results, other.results)))
        )


def _result(outcome: Outcome | None) -> tuple[str, str]:
    if outcome is None:
        return "", ""
    return str(outcome.winner), "" if outcome.margin is None else plain(outcome.margin)


def _same_result(one: Sequence[str], other: Sequence[str]) -> bool:
    if one[1] and other[1]:
        return abs(Decimal(one[1]) - Decimal(other[1])) <= TOLERANCE
    return one[0] == other[0] or not (one[0] and other[0])


def _words(text: str) -> list[str]:
    return re.findall(r"[0-9]+|[^\W\d_]+", text.casefold())


def _spellings(text: str) -> set[bytes]:
    """Its bytes in each code page, one of which it shares with any misreading of it."""
    spellings = set()
    for page in _CODE_PAGES:
        with suppress(UnicodeError):
            spellings.add(text.encode(page))
    return spellings


def _same_name(one: str, other: str) -> bool:
    if not (one and other) or _words(one) == _words(other):
        return True
    return not (one.isascii() or other.isascii() or _spellings(one).isdisjoint(_spellings(other)))


def _same_event(one: str, other: str) -> bool:
    """Some formats add the year to an event's name."""
    shorter, longer = sorted((one, other), key=len)
    if _same_name(one, other) or (
        len(shorter) == _CUT_EVENT and longer.startswith(shorter) and not longer[_CUT_EVENT].isdigit()
    ):
        return True
    return not _YEAR.search(shorter) and _words(shorter) == _words(_YEAR.sub("", longer))


def _joined(one: str, other: str) -> str:
    known, new = " ".join(one.split()), " ".join(other.split())
    return one if new in known else other if known in new else f"{one}\n{other}"


def _merged_line(line: Sequence[RecordedMove], other: Sequence[RecordedMove]) -> MoveLine:
    """`line` with the notes of one that begins alike. Where they part, the other becomes a variation."""
    merged = list(line)
    for at, new in enumerate(other):
        if at == len(merged):
            return (*merged, *other[at:])
        old = merged[at]
        has_parted = _ply(old) != _ply(new)
        variations = list(alternatives(old))
        for branch in [*[(new._replace(variations=()), *other[at + 1 :])] * has_parted, *alternatives(new)]:
            twin = next((n for n, each in enumerate(variations) if _ply(each[0]) == _ply(branch[0])), None)
            if twin is None:
                variations.append(branch)
            else:
                variations[twin] = _merged_line(variations[twin], branch)
        if variations != list(alternatives(old)):
            merged[at] = old._replace(variations=tuple(variations))
        if has_parted:
            break
        merged[at] = merged[at]._replace(
            move=old.move if old.move.messages else new.move,
            spent=new.spent if old.spent is None else old.spent,
            comment=_joined(old.comment, new.comment),
            properties=(*old.properties, *(pair for pair in new.properties if pair not in old.properties)),
        )
    return tuple(merged)


def merged(known: Record, copy: Record) -> Record:
    """`known`, with all that only its copy has."""
    if known.game.rules_key != copy.game.rules_key:
        known = replace(known, start=copy.start, result=copy.result)
    names = [*copy.players, *[""] * len(known.players)]
    players = tuple(old if old.strip("? ") else new or old for old, new in zip(known.players, names, strict=False))
    info = copy.info | known.info
    if NUMBERS not in known.info or NUMBERS not in copy.info:
        info.pop(NUMBERS, None)
    dated = max(known, copy, key=lambda each: len(Facts.of([each]).date))
    info.pop("Date", None)
    return replace(
        known,
        moves=list(_merged_line(known.moves, copy.moves)),
        players=players,
        result=known.result or copy.result,
        clocks=known.clocks or copy.clocks,
        date=dated.date,
        ratings=known.ratings or copy.ratings,
        info=info | ({"Date": dated.info["Date"]} if "Date" in dated.info else {}),
        comment=_joined(known.comment, copy.comment),
        studies=(*known.studies, *(each for each in copy.studies if each not in known.studies)),
        _replayed=None,
    )
