"""Reads what SGF means in any game: the header, the result, comments and variations. A `Dialect` knows the rest."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import compress
from operator import itemgetter, not_
from typing import Any

from plyhall._errors import PlyhallError, quoted
from plyhall._numbers import parse_number
from plyhall._records.dates import set_date
from plyhall._records.model import (
    MAX_STUDIES,
    MoveLine,
    PastLimit,
    Record,
    RecordedMove,
    RecordError,
    check_depth,
)
from plyhall._records.pgn_grammar import WINNERS
from plyhall._records.sgf_grammar import RUN, Node, Tree, split_run
from plyhall._referee import ClockError, parse_clock
from plyhall._rules import Outcome, Position
from plyhall._rules.phrases import phrase

SEATS = {"B": 0, "W": 1, "R": 1}  # some early files call White red
SETUP = ("AB", "AW", "AE", "PL")
INFO = {
    "EV": "Event",
    "PC": "Site",
    "RO": "Round",
    "AN": "Annotator",
    "SO": "Source",
    "GN": "Title",
    "GC": "Summary",
    "TM": "TimeControl",
    "OT": "Overtime",
}
# Root properties that describe the file, or that have a field of the record.
TAKEN = {"FF", "GM", "CA", "AP", "ST", "SZ", "SZX", "SZY", "RU", "RUAT", "KM", "RE", "RX", "DT", "DX", "DTDT"}
TAKEN |= {"DTTM", "PB", "PW", "PR", "BR", "WR", *INFO}
REASONS = {"r": "resigned", "resign": "resigned", "t": "timeout", "time": "timeout", "g": "stopped"}
REASONS |= {"f": "forfeit", "forfeit": "forfeit"}
_make = tuple.__new__  # a named tuple's own constructor takes longer than all the rest of reading a move
_WIN = re.compile(r"([bwr])\+(?:(-?)([0-9.]+)|([a-z?]*))")
_LEGACY = ("PR", "DTDT", "DTTM", "SZX", "SZY", "RUAT")
_COUNT = re.compile("([0-9]{1,3})[-:]([0-9]{1,3})")


class Dialect(ABC):
    """One game's points and rules, for one record."""

    @abstractmethod
    def start(self, setup: Node, first_seat: int) -> Position:
        """The position that these AB, AW and AE values set up."""

    @abstractmethod
    def move(self, seat: int, value: str, record: Record) -> RecordedMove | None:
        """None for a value that is no move."""

    @abstractmethod
    def finish(self, record: Record) -> None:
        """Whatever needs the moves to be played."""

    def count(self, record: Record, black: int, white: int) -> Outcome | None:
        """A result that is given as both scores, in a game that has that custom."""
        return None

    plain_moves: Mapping[str, RecordedMove] = {}
    """The commonest moves, ready made, by such as `B[aa]`."""
    places_later = False
    """Whether AB and AW after the first move can be read as moves."""


def header_of(tree: Tree) -> dict[str, str]:
    return {name: value.strip() for name, value in tree.nodes[0]}


def read_game(tree: Tree, header: Mapping[str, str], dialect: Dialect) -> Record:
    root = tree.nodes[0]
    played = Tree([[pair for pair in root if pair[0] not in TAKEN], *tree.nodes[1:]], tree.children)
    record = _Reader(dialect).record(played, [], 0)
    record.players = (header.get("PB", ""), header.get("PW", header.get("PR", "")))
    if header.get("BR") or header.get("WR"):
        record.ratings = (header.get("BR", ""), header.get("WR", ""))
    set_date(record, f"{header.get('DT') or header.get('DTDT', '')} {header.get('DX') or header.get('DTTM', '')}")
    record.info |= {key: header[name] for name, key in INFO.items() if header.get(name)}
    _read_clocks(record)
    if header.get("FF") != "4":
        record.depart("FF is not 4")
    if "GM" not in header:
        record.depart("GM is missing")
    if legacy := [name for name in _LEGACY if name in header]:
        record.depart(f"the header has the legacy {', '.join(legacy)}")
    for each in (record, *record.studies):
        dialect.finish(each)
    record.result = _read_result(header.get("RE", ""), header.get("RX", ""), record, dialect) or record.result
    return record


def _read_clocks(record: Record) -> None:
    if (text := record.info.get("Overtime", "")).startswith("clock "):
        try:
            record.clocks = tuple(parse_clock(word) for word in (text.split()[1:] * 2)[:2])
        except ClockError:
            return
        record.info = {key: value for key, value in record.info.items() if key not in ("TimeControl", "Overtime")}


def _opening(tree: Tree) -> tuple[Node, int | None]:
    """What is set up before the first move of the main line, and whose that move is."""
    setup: Node = []
    while True:
        for node in tree.nodes:
            if not node:
                continue
            if node[0][0] == RUN:
                return setup, SEATS[node[0][1][1:].lstrip()[0]]
            setup += [pair for pair in node if pair[0] in SETUP]
            if seats := [SEATS[name] for name, _ in node if name in SEATS]:
                return setup, seats[0]
        if not tree.children:
            return setup, None
        tree = tree.children[0]


_Stretch = tuple[list[RecordedMove], Node, list[tuple[int, Tree]]]
"""The moves; the comments and marks before the first; and the branches before it, with how much set-up each shares."""


def _comment(notes: Node) -> str:
    return "\n".join([value.strip() for name, value in notes if name == "C"]).strip()


def _noted(each: RecordedMove, notes: Node, variations: Sequence[MoveLine] = ()) -> RecordedMove:
    if not notes or (len(notes) == 1 and notes[0][0] == "C"):
        comment = notes[0][1].strip() if notes else ""
        return _make(RecordedMove, (each.seat, each.move, None, comment, tuple(variations), each.properties))
    properties = tuple(sorted((pair for pair in (*each.properties, *notes) if pair[0] != "C"), key=itemgetter(0)))
    return RecordedMove(each.seat, each.move, None, _comment(notes), tuple(variations), properties)


@lru_cache(maxsize=2048)
def _time_left(text: str) -> tuple[tuple[str, str], ...]:
    return ((text[:2], text[3:-1]),) if text else ()


class _Reader:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._studies = 0

    def record(self, tree: Tree, inherited: Node, depth: int) -> Record:
        own, first_seat = _opening(tree)
        setup = inherited + own
        turn = dict(setup).get("PL", "").strip().upper()[:1]
        to_move = int(turn in ("W", "R", "2")) if turn else first_seat or 0
        record = Record(self._dialect.start([pair for pair in setup if pair[0] != "PL"], to_move), players=("", ""))
        record.moves, notes, early = self._line(tree, record, depth, sets_up=True)
        studies: list[Record] = []
        variations: list[MoveLine] = []
        for shared, branch in early:
            if shared == len(own) and record.moves and not _opening(branch)[0]:
                variations += self._variation(branch, notes, record, depth)
                continue
            self._studies += 1
            if self._studies > MAX_STUDIES:
                raise PastLimit("a game can have at most {limit} branches that set up a position", limit=MAX_STUDIES)
            study = self.record(branch, inherited + own[:shared], depth + 1)
            studies += (study, *study.studies)
            study.studies = ()
            for warning in study.warnings:
                record.warn(warning)
            if study._omission:
                record.omit(study._omission)
        if variations:
            record.moves[0] = record.moves[0]._replace(variations=tuple(variations))
        record.studies = tuple(studies)
        if not notes:
            return record
        record.comment = _comment(notes)
        if marks := [pair for pair in notes if pair[0] != "C"]:
            if depth:
                record.warn(phrase("{name} is left out of a branch that sets up a position", name=marks[0][0]))
            record.info = _as_info(marks)
        return record

    def _line(self, tree: Tree, record: Record, depth: int, sets_up: bool = False) -> _Stretch:
        """The first branch at every fork, with the others as its variations."""
        check_depth(depth)
        moves: list[RecordedMove] = []
        notes: defaultdict[int, Node] = defaultdict(list)  # by the number of moves before them
        forks: defaultdict[int, list[MoveLine]] = defaultdict(list)
        early: list[tuple[int, Tree]] = []
        plain_move, shared = self._dialect.plain_moves.get, 0
        while True:
            for node in tree.nodes:
                if node and node[0][0] == RUN:
                    moves += self._run(node[0][1], record)
                    continue
                before, rest = len(moves), []
                for pair in node:
                    name = pair[0]
                    seat = SEATS.get(name)
                    if seat is None:
                        if name not in SETUP:
                            rest.append(pair)
                            continue
                        if sets_up and not before:
                            shared += 1
                            continue
                        if name == "PL":
                            continue
                        if name == "AE" or not self._dialect.places_later:
                            raise RecordError("{name} changes the position after play has begun", name=name)
                        record.depart("dots set up after the first move are read as moves")
                        seat = SEATS[name[1]]
                    if move := plain_move(f"{name}[{pair[1]}]") or self._dialect.move(seat, pair[1], record):
                        moves.append(move)
                if len(moves) > before + 1:
                    record.depart("a node holds several moves")
                if rest:
                    notes[len(moves)] += rest
            if not tree.children:
                break
            tree, *branches = tree.children
            for branch in branches:
                if sets_up and not moves:
                    early.append((shared, branch))
                else:
                    forks[len(moves)] += self._variation(branch, notes[len(moves)], record, depth)
        if not (notes or forks):
            return moves, [], early
        if beyond := forks.pop(len(moves), None):  # the first branch there had no move
            if not moves:
                first, *others = beyond
                return [first[0]._replace(variations=(*first[0].variations, *others)), *first[1:]], notes[0], []
            forks[len(moves) - 1] += ((moves[-1], *line) for line in beyond)
        for at in {*forks, *(count - 1 for count in notes if count)} if notes else forks:
            moves[at] = _noted(moves[at], notes.get(at + 1, []), forks.get(at, ()))
        return moves, notes[0], early

    def _run(self, run: str, record: Record) -> list[RecordedMove]:
        plain_move, texts = self._dialect.plain_moves.get, split_run(run)
        if "L[" not in run:
            moves: list[Any] = list(map(plain_move, texts))
            for at in () if all(moves) else compress(range(len(moves)), map(not_, moves)):
                moves[at] = self._in_run(texts[at], record)
            return moves
        return [
            _make(RecordedMove, (each[0], each[1], None, "", (), _time_left(text[5:])))
            if (each := plain_move(text[:5]))
            else self._in_run(text, record)
            for text in texts
        ]

    def _in_run(self, text: str, record: Record) -> RecordedMove:
        head, _, left = text.partition("]")
        each = self._dialect.move(SEATS[head[0]], head[2:], record)
        assert each  # a point is always a move
        return _make(RecordedMove, (each[0], each[1], None, "", (), _time_left(left))) if left else each

    def _variation(self, branch: Tree, notes_at_fork: Node, record: Record, depth: int) -> list[MoveLine]:
        """A branch with no move is only a note on the position at the fork."""
        try:
            line, notes, _ = self._line(branch, record, depth + 1)
        except PastLimit:
            raise
        except PlyhallError as error:
            record.omit(phrase("a variation is left out: {error}", error=error))
            return []
        if not line:
            notes_at_fork += notes
            return []
        first = line[0]
        if notes:
            notes += [("C", first.comment), *first.properties]
            first = _noted(RecordedMove(first.seat, first.move), notes, first.variations)
        elif not first.variations:
            return [tuple(line)]
        return [(first._replace(variations=()), *line[1:]), *first.variations]


def _as_info(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    values = defaultdict(list)
    for name, value in pairs:
        values[f"SGF_{name}"].append(value)
    return {key: "\n".join(each) for key, each in values.items()}


def _read_result(text: str, extra: str, record: Record, dialect: Dialect) -> Outcome | None:
    """`extra` is RX: the reason and the margin, where RE cannot give both."""
    if not text:
        return None
    word = text.lower().replace(" ", "").replace(",", ".")
    reason, _, margin = extra.partition(" ")
    if word == "void":
        return Outcome(None, None, "aborted")
    if word in ("", "?", "*"):
        return None
    if word in ("0", "draw", "jigo"):
        result = Outcome(None, Decimal(0))
    elif word in WINNERS:
        record.depart("the result is written as in PGN")
        result = Outcome(WINNERS[word], Decimal(0) if WINNERS[word] is None else None)
    elif (found := _COUNT.fullmatch(word)) and (counted := dialect.count(record, int(found[1]), int(found[2]))):
        record.depart("the result is written as a count")
        result = counted
    elif found := _WIN.fullmatch(word):
        winner = SEATS[found[1].upper()]
        if found[1] == "r" or found[2]:
            record.depart(f"the result is written {quoted(text)}")
        if found[3]:
            # pointsOp's R+-5 is a win for red; elsewhere a minus turns the result round.
            loses = winner != bool(found[2] and found[1] != "r")
            result = Outcome.by_margin(parse_number(found[3], "RE") * (-1 if loses else 1))
        else:
            result = Outcome(winner, None, REASONS.get(found[4], "played"))
    else:
        raise RecordError("the result {text} is not one such as B+11, W+R or 0", text=quoted(text))
    if margin:
        result = result._replace(margin=parse_number(margin, "RX's margin"))
    return result._replace(reason=reason) if reason and re.fullmatch("[a-z-]+", reason) else result
