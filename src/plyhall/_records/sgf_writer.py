"""Writes SGF's header, comments and variations in any game."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from decimal import Decimal

from plyhall._notation import Move
from plyhall._numbers import plain
from plyhall._records.checking import dropped_bids
from plyhall._records.dates import date_text
from plyhall._records.model import Record, RecordedMove, alternatives
from plyhall._records.sgf import INFO, REASONS, SEATS, SETUP, TAKEN
from plyhall._records.sgf_grammar import Node, write_node
from plyhall._referee import UNTIMED
from plyhall._referee.timer import Timer
from plyhall._rules import Outcome

_DAYS = re.compile(r"[0-9]{4}(?:-[0-9]{2}){0,2}(?:,(?:[0-9]{4}|[0-9]{2})(?:-[0-9]{2}){0,2})*+")


def _write_result(result: Outcome | None) -> Iterator[tuple[str, str]]:
    if result is None or result.reason == "aborted":
        yield "RE", "Void" if result else "?"
        return
    letter = next((word.upper() for word, reason in REASONS.items() if reason == result.reason), "")
    if result.winner is None:
        letter = ""
        yield "RE", "0"
    else:
        yield "RE", "BW"[result.winner] + "+" + (letter or ("" if result.margin is None else plain(abs(result.margin))))
    if letter and result.margin is not None:
        yield "RX", f"{result.reason} {plain(result.margin)}"
    elif not letter and result.reason != "played":
        yield "RX", result.reason


class Writer(ABC):
    @abstractmethod
    def setup(self, record: Record) -> Node:
        """AB, AW and PL."""

    @abstractmethod
    def value(self, move: Move) -> str: ...

    def kept(self, line: Sequence[RecordedMove]) -> Sequence[RecordedMove]:
        return line

    def write(self, record: Record, number: int, rules: Node) -> str:
        root = [("FF", "4"), ("GM", str(number)), ("CA", "UTF-8"), ("AP", "Plyhall"), *rules, *_write_header(record)]
        comment = [("C", record.comment)] if record.comment else []
        main_line = self._line(list(_with_time_left(record)))
        if not record.studies:
            return f"({write_node(root + self.setup(record) + comment)}{main_line})\n"
        branches = [write_node(self.setup(record)) + main_line]
        for study in record.studies:
            note = [("C", study.comment)] if study.comment else []
            branches.append(write_node(self.setup(study) + note) + self._line(study.moves))
        return "(" + write_node(root + comment) + "".join(f"\n({branch})" for branch in branches) + ")\n"

    def _line(self, line: Sequence[RecordedMove]) -> str:
        texts, closers = [], []
        for each in self.kept(line):
            node = [("BW"[each.seat], self.value(each.move))]
            # A property may stand only once in a node, so its values go together.
            node += sorted((pair for pair in each.properties if _is_free(pair[0])), key=lambda pair: pair[0])
            if each.comment:
                node.append(("C", each.comment))
            texts.append("\n" + "(" * bool(each.variations) + write_node(node))
            if each.variations:
                closers.append(")" + "".join(f"\n({self._line(other).lstrip()})" for other in alternatives(each)))
        return "".join([*texts, *reversed(closers)])


def _with_time_left(record: Record) -> Iterator[RecordedMove]:
    timers = [Timer(clock) for clock in record.clocks]
    if not timers or UNTIMED in record.clocks or all(each.spent is None for each in record.moves):
        yield from record.moves
        return
    for bid in dropped_bids(record):
        timers[bid.seat].charge(bid.spent or 0)
    for each in record.moves:
        timers[each.seat].charge(each.spent or 0)
        name, left = "BW"[each.seat] + "L", plain(Decimal(max(timers[each.seat].left, 0)) / 1000)
        # A pass that carries nothing can be left out.
        is_wanted = any(part.steps for part in each.move.parts) and name not in dict(each.properties)
        yield each._replace(properties=(*each.properties, (name, left))) if is_wanted else each


def _write_date(record: Record) -> Node:
    """DT holds only days, so the time of day, or a date in another form, goes into a property of our own."""
    text = date_text(record, zone="")
    day, _, time = text.partition(" ")
    if _DAYS.fullmatch(day):
        return [("DT", day), ("DX", time)]
    return [("DX", text)]


def _is_free(name: str) -> bool:
    return name not in ("GM", "SZ", "BO", "C", *SEATS, *SETUP) and re.fullmatch("[A-Z]{1,8}", name) is not None


def _write_header(record: Record) -> Node:
    info = record.info
    if record.clocks:
        clocks = " ".join(dict.fromkeys(map(str, record.clocks)))
        info = info | {"TimeControl": plain(Decimal(record.clocks[0].main) / 1000), "Overtime": f"clock {clocks}"}
    header = [*zip(("PB", "PW"), record.players, strict=False), *zip(("BR", "WR"), record.ratings, strict=False)]
    header += _write_date(record)
    header += ((name, info.get(key, "")) for name, key in INFO.items())
    header = [pair for pair in header if pair[1]]
    for key, values in info.items():
        if key.startswith("SGF_") and _is_free(name := key[4:]) and name not in TAKEN:
            header += ((name, value) for value in values.split("\n"))
    return [*header, *_write_result(record.result)]
