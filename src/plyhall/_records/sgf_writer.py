"""Writes SGF's header, comments and variations in any game."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from decimal import Decimal

from plyhall._notation import Move
from plyhall._numbers import plain
from plyhall._records.dates import date_text
from plyhall._records.model import Record, RecordedMove, alternatives
from plyhall._records.sgf import INFO, REASONS, SEATS, SETUP, TAKEN
from plyhall._records.sgf_grammar import Node, write_node
from plyhall._rules import Outcome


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
        if not record.studies:
            return f"({write_node(root + self.setup(record) + comment)}{self._line(record.moves)})\n"
        branches = [write_node(self.setup(record)) + self._line(record.moves)]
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


def _is_free(name: str) -> bool:
    return name not in ("GM", "SZ", "BO", "C", *SEATS, *SETUP) and re.fullmatch("[A-Z]{1,8}", name) is not None


def _write_header(record: Record) -> Node:
    info = record.info
    if record.clocks:
        clocks = " ".join(dict.fromkeys(map(str, record.clocks)))
        info = info | {"TimeControl": plain(Decimal(record.clocks[0].main) / 1000), "Overtime": f"clock {clocks}"}
    header = [*zip(("PB", "PW"), record.players, strict=False), *zip(("BR", "WR"), record.ratings, strict=False)]
    header.append(("DT", date_text(record, zone="")))
    header += ((name, info.get(key, "")) for name, key in INFO.items())
    header = [pair for pair in header if pair[1]]
    for key, values in info.items():
        if key.startswith("SGF_") and _is_free(name := key[4:]) and name not in TAKEN:
            header += ((name, value) for value in values.split("\n"))
    return [*header, *_write_result(record.result)]
