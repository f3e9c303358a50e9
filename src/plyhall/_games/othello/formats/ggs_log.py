"""The games in a log of what GGS sent a client, whether as diagrams or as GGF."""

import re
from collections.abc import Iterator
from decimal import Decimal

from plyhall._errors import PlyhallError
from plyhall._games.othello.formats import ggf
from plyhall._games.othello.formats.moves import othello, read_cells
from plyhall._numbers import parse_number
from plyhall._records.model import Record, RecordError
from plyhall._records.source import Source
from plyhall._rules import IllegalMove, Outcome

_LISTENER = r"(?:\S{1,24} < )?"  # a log of several clients names each before its lines
SIGN = re.compile(rf"^{_LISTENER}/os: (?:join|look)", re.MULTILINE)
_MESSAGE = re.compile(rf"{_LISTENER}/os: *(.*)")
_MORE = re.compile(rf"^{_LISTENER}\|(.*)", re.MULTILINE)
_ID = r"(\.[0-9.]{1,20})"
_SCORE = r"([+-][0-9]+\.[0-9]+)"
_MAX_OPEN = 1000


def read_log(source: Source) -> Iterator[Record | RecordError]:
    boards: dict[str, Record] = {}
    for number, text in source.games(lambda line: _MESSAGE.match(line) is not None, is_copied=True):

        def heed(text: str) -> Iterator[Record | RecordError]:
            first = _MESSAGE.match(text)
            return _heed(boards, first[1].strip() if first else "", "\n".join(_MORE.findall(text)))

        for record in source.read(text, heed):
            yield (
                record
                if isinstance(record, Record)
                else RecordError("line {number}: {record}", number=number, record=record)
            )
    yield from boards.values()


def _heed(boards: dict[str, Record], first: str, body: str) -> Iterator[Record | RecordError]:
    if first.startswith("look"):
        yield from ggf.read_ggf(body)
    elif found := re.match(rf"join {_ID} (.*)", first):
        joined = next(ggf.read_ggf(f"{found[2]}\n{body}"), None) or _from_diagram(found[2], body)
        if isinstance(joined, PlyhallError):
            raise joined
        boards[found[1]] = joined
        if len(boards) > _MAX_OPEN:
            yield boards.pop(next(iter(boards)))
    elif (found := re.match(rf"update {_ID} (\S+)", first)) and (record := boards.get(found[1])):
        if body:
            _add_numbered_moves(record, body)
        elif not record.moves or not _repeats_last(record, found[2]):
            _add_move(record, found[2])
    elif (found := re.match(rf"end {_ID} \( *(\S+) vs\. \S+ *\) {_SCORE}", first)) and (record := boards.get(found[1])):
        _set_result(record, found[2], parse_number(found[3], "the result"))
    elif found := re.match(rf"- match {_ID} \S+ (\S+) \S+ \S+ \S+ \S+ (?:{_SCORE})?", first):
        if found[3] and (record := boards.get(found[1])):
            _set_result(record, found[2], parse_number(found[3], "the result"))
        yield from filter(None, [boards.pop(found[1] + board, None) for board in ("", ".0", ".1")])


def _from_diagram(heading: str, body: str) -> Record:
    type_name, _, komi = heading.partition(" K")
    diagram, found, _ = body.partition(" to move")
    if not found:
        raise RecordError("a join has no diagram")
    cells = "".join(re.findall(r"^ ?[0-9]{1,2} ([-*O ]+)[0-9]", diagram, re.MULTILINE)).replace(" ", "")
    sides = re.findall(r"^(\S+) +\( *([0-9.]+) ([*O?])\)", diagram, re.MULTILINE)
    if len(sides) != 2:
        raise RecordError("a join does not name two players")
    names, ratings, _ = zip(*sorted(sides, key=lambda side: side[2] == "O"), strict=True)
    record = Record(read_cells(othello(type_name), cells, diagram[-1:] or "-"), players=names, ratings=ratings)
    record.komi = parse_number(komi, "the komi") if komi.strip("? ") else None
    _add_numbered_moves(record, body)
    return record


def _add_numbered_moves(record: Record, body: str) -> None:
    for number, text in re.findall(r"^ *([1-9][0-9]{0,2}): (\S+)", body, re.MULTILINE):
        if int(number) > len(record.moves) + 1:
            raise RecordError("the log lacks move {count}", count=len(record.moves) + 1)
        if int(number) > len(record.moves):
            _add_move(record, text)


def _repeats_last(record: Record, text: str) -> bool:
    # Several clients hear the same move. No cell is played twice, nor are there two passes in a row.
    return ggf.read_move(0, text, False).move.parts[0].steps == record.moves[-1].move.parts[0].steps


def _add_move(record: Record, text: str) -> None:
    seat = (record.start.to_move + len(record.moves)) % 2
    record.moves.append(ggf.read_move(seat, text, record.game.bidding and not record.moves))


def _set_result(record: Record, player: str, margin: Decimal) -> None:
    """GGS gives the margin of the player whom it names first, and no reason."""
    margin = margin if player == record.players[0] else -margin
    try:
        *_, end = record.positions()
    except IllegalMove:
        return
    played = end.outcome and end.outcome.margin
    capped = played is not None and abs(played - (record.komi or 0) - margin) > Decimal("0.01")
    record.result = Outcome.by_margin(margin, "timeout" if capped else "played")
