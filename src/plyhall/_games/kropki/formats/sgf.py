"""Kropki in SGF, GM[40], as each site and program writes it."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache
from operator import itemgetter
from string import ascii_letters

from plyhall._errors import quoted
from plyhall._games.kropki import (
    PRESETS,
    Choice,
    Kropki,
    KropkiPosition,
    Rules,
    parse_rules,
    read_choice,
    write_choice,
)
from plyhall._games.kropki.formats.captures import as_played, spelt_out
from plyhall._games.kropki.paper import Paper
from plyhall._games.kropki.rules import named_rules
from plyhall._games.kropki.text import point_letters, read_points
from plyhall._notation import Move, Part, Space, Step
from plyhall._numbers import parse_number, plain
from plyhall._records import sgf
from plyhall._records.checking import Verdict, check_record
from plyhall._records.model import Record, RecordedMove, RecordError, all_moves
from plyhall._records.sgf_grammar import RUN, Node, Tree
from plyhall._records.sgf_writer import Writer
from plyhall._rules import IllegalMove, Outcome, Position, parse_game
from plyhall._rules.grid import indexes
from plyhall._rules.phrases import phrase

_DRAFT_TAGS = {
    "punish": "punish",
    "holes": "holes",
    "additionalturn": "add_turn",
    "mustsurround": "must_surround",
    "minimalarea": "min_area",
}
_KATAGO = re.compile(r"(?:dots|dotscaptureemptybase[01]|sui[01]|startposisrandom[01])+")
_DOTS_GAME = re.compile(r"(?:(?:border|basemode|suicide|startisrandom)(?:=\w+)?(?:,|$))+")
_ENDINGS = {"resign": "resigned", "time": "timeout", "draw": "agreed", "interrupt": "aborted", "unknown": ""}
_PROGRAMS = {"szkrab": "szkrab", "kropki.dl.pl": "kropki.dl.pl"} | dict.fromkeys(
    (
        "playdots",
        "спортивные точки",
        "notago",
        "katago",
        "dotsgame",
        "pointsop",
        "pointsxt",
        "vpoints",
        "vkotakte",
        "vkontakte",
    ),
    "russian",
)
"""The rules of programs and sites that have only one set. zagram has several."""
_OWN_PROPERTIES = {"RUAT", "SZX", "DTDT", "PR"}
_GO_SIZE = re.compile(r"|(?:1?[0-9]|2[0-5])(?::(?:1?[0-9]|2[0-5]))?")
_SKIPPED = "an empty move is skipped, since the rules have neither pass nor stop"
_ENCLOSE = "Enclose-"
_SIZE = re.compile("[0-9]+(:[0-9]+)?")


def is_kropki(tree: Tree, given_rules: str | None) -> bool:
    """By what Go never has. The earliest files, and some engines' logs, have no GM."""
    header = sgf.header_of(tree)
    rules, size = header.get("RU") or given_rules or "", header.get("SZ", "").replace(" ", "")
    if "=" in rules or _legacy_rules(rules, header.get("AP", "").lower()) or header.keys() & _OWN_PROPERTIES:
        return True
    if _rules_of_origin(header) or not _GO_SIZE.fullmatch(size):
        return True
    values = (value for node in tree.nodes for name, value in node if name in (RUN, *sgf.SEATS))
    return any(re.search(r"\.[A-Za-z]{8}", value) for value in values)


def _rules_of_origin(header: dict[str, str]) -> str | None:
    origin = " ".join(header.get(name, "") for name in ("AP", "PC", "SO")).lower()
    return next((preset for program, preset in _PROGRAMS.items() if program in origin), None)


def read_sgf(tree: Tree, given_rules: str | None) -> Record:
    header, notes = sgf.header_of(tree), list[str]()
    komi = plain(parse_number(header["KM"].replace(",", "."), "KM")) if header.get("KM") else "0"
    size = _read_size(header, notes)

    def read(rules: str) -> Record:
        game = parse_game(f"kropki:{size}:{rules}:komi={komi}")
        assert isinstance(game, Kropki)
        return sgf.read_game(tree, header, _Dialect(game, header.get("AP") == "Plyhall"))

    values = tuple([value.strip() for name, value in tree.nodes[0] if name == "RU"])
    rules, remarks = _read_rules(values, header.get("AP", ""), header.get("RUAT", ""))
    notes += remarks
    if rules:
        record = read(rules)
    else:
        known = given_rules or _rules_of_origin(header)
        record = read(known) if known else _likeliest(read)
        record._rules_are_read_in = True
        notes.append(f"RU is missing, and taken to be {record.game.name.split(':')[2]}")
    record.departures[:0] = notes
    return record


def _likeliest(read: Callable[[str], Record]) -> Record:
    """Of a game's readings with chains drawn by hand and made by the rules, the one that its moves allow."""
    readings = {"zagram": read("zagram")}
    verdicts = {"zagram": check_record(readings["zagram"])}
    # Whatever writes one chain writes them all.
    has_chains = any(len(each.move.parts) > 1 for each in all_moves(readings["zagram"].moves))
    if verdicts["zagram"].status == "ok" and (has_chains or _is_quiet(verdicts["zagram"], readings["zagram"])):
        return readings["zagram"]
    readings["russian"] = read("russian")
    verdicts["russian"] = check_record(readings["russian"])
    best = min((each.status for each in verdicts.values()), key=("ok", "mismatch", "illegal").index)
    fitting = [name for name, verdict in verdicts.items() if verdict.status == best]
    if best == "illegal":
        return readings[max(fitting, key=lambda name: verdicts[name].moves)]
    if not has_chains and len({(verdicts[name].position.scores, verdicts[name].computed) for name in fitting}) > 1:
        captures = ", ".join("{} {}:{}".format(name, *verdicts[name].position.scores) for name in fitting)
        doubt = phrase(
            "there is no RU, and the captures depend on it ({captures}): give --rules, or add such as RU[russian] to "
            "the file",
            captures=captures,
        )
        if readings["zagram"].result or any(each.computed for each in verdicts.values()):
            raise RecordError(doubt.template, **doubt.values)
        readings[fitting[0]].omit(doubt)  # an unfinished game can be looked at as it is written
    return readings[fitting[0]]


def _is_quiet(verdict: Verdict, record: Record) -> bool:
    """Whether an unfinished game has nothing that any rules would capture, or count in another way."""
    end = verdict.position
    assert isinstance(end, KropkiPosition)
    if _SKIPPED in record.departures:  # it may be a stop
        return False
    return not (record.result or end.outcome or end.field.dead or end.field.prey(0) or end.field.prey(1))


def _read_size(header: dict[str, str], notes: list[str]) -> str:
    text = header.get("SZ", "").replace(" ", "")
    if _SIZE.fullmatch(text):
        return text.replace(":", "x")
    notes.append(f"the size is written SZ[{text[:20]}]")
    if re.fullmatch(r"[0-9]+[-xX*][0-9]+", text):
        return re.sub("[-*]", "x", text)
    if re.fullmatch("[A-Za-z]{2}", text):
        return "x".join(str(ascii_letters.index(letter)) for letter in text)
    if not text and re.fullmatch(r"[0-9]+x[0-9]+", size := f"{header.get('SZX')}x{header.get('SZY')}"):
        return size
    raise RecordError(f"SZ is {quoted(text)}, not a size such as 20 or 39:32" if text else "there is no size in SZ")


@lru_cache(maxsize=64)
def _read_rules(values: tuple[str, ...], application: str, extra_turn: str) -> tuple[str, tuple[str, ...]]:
    """The ten tags, or "" if there is no RU; and the departures."""
    notes = ("RU is given more than once",) * (sum(map(bool, values)) > 1)
    if not (text := max(filter(None, values), key=lambda value: value.count("="), default="")):
        return "", notes
    rules = _legacy_rules(text, application.lower())
    if rules is None:
        return str(parse_rules(text)), notes
    if extra_turn:
        rules = rules._replace(add_turn=extra_turn != "0")
    return str(rules), (*notes, f"the legacy RU[{text[:60]}] is read as {rules}")


def _legacy_rules(written: str, application: str) -> Rules | None:
    text = written.lower()
    if text == "2" and "kropki" in application:
        return PRESETS["zagram"]
    if text in ("особый", "bbs", "notago"):  # notago's "special", and KataGoDots' names
        return PRESETS["russian"]
    if _KATAGO.fullmatch(text) or _DOTS_GAME.fullmatch(text):
        if "emptybase1" in text or re.search(r"basemode=(?!0\b)", text):
            raise RecordError("the ten rule tags cannot express RU's other way of making bases")
        if re.search(r"border(?!=(?:0|false)\b)", text):
            raise RecordError("the ten rule tags cannot express RU's Border, which makes the edge a wall")
        return PRESETS["russian"]
    items = [item.strip().partition("=") for item in written.split(",")]
    # Only its lower case tells the obsolete draft from a list of today's tags that lacks eight.
    if all(tag == "szkrab" or (tag in _DRAFT_TAGS and value in ("", "0", "1")) for tag, _, value in items):
        flags = {_DRAFT_TAGS[tag]: value != "0" for tag, _, value in items if tag != "szkrab"}
        return Rules._make((PRESETS["szkrab"]._asdict() | flags).values())
    return named_rules(written)


@cache
def _point(space: Space) -> tuple[tuple[int, Step], tuple[str, RecordedMove], tuple[str, RecordedMove]]:
    """All boards share these, so that they stay in the processor's cache."""
    letters, move = "".join(ascii_letters[int(axis) - 1] for axis in space), Move((Part((Step(space),)),))
    code = int.from_bytes(letters.encode(), sys.byteorder)
    return (code, Step(space)), (f"B[{letters}]", RecordedMove(0, move)), (f"W[{letters}]", RecordedMove(1, move))


@lru_cache(maxsize=32)
def _plain_moves(paper: Paper) -> dict[str, RecordedMove]:
    return dict(pair for space in paper.index for pair in _point(space)[1:])


@lru_cache(maxsize=32)
def _numbered(paper: Paper) -> list[dict[str, RecordedMove]]:
    moves = {f"{x - 1:02}-{y - 1:02}": paper.moves[point] for point, (x, y) in paper.spaces.items()}
    return [{value: RecordedMove(seat, move) for value, move in moves.items()} for seat in (0, 1)]


@lru_cache(maxsize=32)
def _steps(paper: Paper) -> dict[int, Step]:
    """By a point's two letters, read as one number."""
    return dict(_point(space)[0] for space in paper.index)


@lru_cache(maxsize=32)
def _start(game: Kropki, dots: tuple[tuple[int, int], ...], first_seat: int) -> Position:
    """Most games of an archive begin alike."""
    return game.set_up(dots, first_seat)


def _is_open(paper: Paper, chain: tuple[int, ...]) -> bool:
    return len(chain) >= 4 and paper.are_neighbours(chain[0], chain[-1])


class _Dialect(sgf.Dialect):
    places_later = True

    def __init__(self, game: Kropki, is_ours: bool) -> None:
        self._game, self._is_ours = game, is_ours
        self.plain_moves, self._steps_by_code = _plain_moves(game.paper), _steps(game.paper)
        self._encloses = False

    def start(self, setup: Node, first_seat: int) -> Position:
        dots: dict[int, int] = {}
        if len(setup) > 2 * len(self._game.paper.spaces) + 100:
            raise RecordError("the set-up names more than twice as many points as the board has")
        for name, value in setup:
            for point in self._area(value.strip()):
                if name == "AE":
                    dots.pop(point, None)
                else:
                    dots[point] = int(name == "AW")
        return _start(self._game, tuple(dots.items()), first_seat)

    def _area(self, value: str) -> Iterable[int]:
        """A point, or the rectangle `aa:cc`."""
        if dot := self.plain_moves.get(f"B[{value}]"):
            return (self._game.paper.index[dot.move.parts[0].steps[0].space],)
        if ":" not in value:
            return self._points(value)
        corners = self._points(value.replace(":", "", 1))
        if len(corners) != 2:
            raise RecordError("{value} is not two corners of a rectangle", value=quoted(value))
        stride = self._game.paper.stride
        rows, columns = map(sorted, zip(*(divmod(corner, stride) for corner in corners), strict=True))
        return (y * stride + x for y in range(rows[0], rows[1] + 1) for x in range(columns[0], columns[1] + 1))

    def _points(self, text: str) -> tuple[int, ...]:
        paper = self._game.paper
        found = re.fullmatch(r"([0-9]{1,2})-([0-9]{1,2})", text)
        if found and (space := (int(found[1]) + 1, int(found[2]) + 1)) in paper.index:
            return (paper.index[space],)
        return read_points(paper, text)

    def move(self, seat: int, value: str, record: Record) -> RecordedMove | None:
        if dot := _numbered(self._game.paper)[seat].get(value) if "-" in value else None:
            record.depart("points are written as numbers")
            return dot
        return self._dot_and_chains(seat, value) or self._unusual_move(seat, "".join(value.split()), record)

    def _dot_and_chains(self, seat: int, value: str) -> RecordedMove | None:
        head, *loops = value.split(".")
        if not (dot := self.plain_moves.get(f"B[{head}]")):
            return None
        parts = dot.move.parts
        for loop in loops:
            if len(loop) < 4 or len(loop) % 2 or loop[:2] != loop[-2:] or not (loop.isascii() and loop.isalpha()):
                return None
            try:
                steps = itemgetter(*memoryview(loop.encode()).cast("H"))(self._steps_by_code)
            except KeyError:
                return None
            parts += (tuple.__new__(Part, (steps, ())),)
        return tuple.__new__(RecordedMove, (seat, Move(parts), None, "", (), ()))

    def _unusual_move(self, seat: int, value: str, record: Record) -> RecordedMove | None:
        rules, paper = self._game.rules, self._game.paper
        if (reason := _ENDINGS.get(value.lower())) is not None:
            record.depart(f"the word {value} stands for a move")
            if reason:
                winner = 1 - seat if reason in ("resigned", "timeout") else None
                record.result = record.result or Outcome(winner, Decimal(0) if reason == "agreed" else None, reason)
            return None
        if not value and not rules.can_pass:
            if not rules.can_stop:
                record.depart(_SKIPPED)
                return None
            value = "stop"
        if value.endswith("!"):
            raise RecordError("{value} names no point after its !", value=quoted(value))
        value, _, targets = value.partition("!")
        head, *loops = value.split(".")
        if head[:1].isdigit():
            record.depart("points are written as numbers")
        chains = [read_points(paper, loop) for loop in loops]
        if any(len(chain) >= 4 and chain[0] != chain[-1] for chain in chains):
            record.depart("a chain does not repeat its first dot")
            chains = [(*chain, chain[0]) if _is_open(paper, chain) else chain for chain in chains]
        if any(len(chain) < 2 or chain[0] != chain[-1] for chain in chains):
            raise RecordError("a chain in {value} does not end on the dot that it starts from", value=quoted(value))
        points = () if head.lower() in ("stop", "pass") else self._points(head)
        if len(points) > 1:
            raise RecordError("{value} is not one move", value=quoted(value))
        stops = head.lower() == "stop"
        move = write_choice(paper, Choice(points[0] if points else None, tuple(c[:-1] for c in chains), stops))
        if read_points(paper, targets := targets.replace("!", "")):
            record.depart("an enclosure is written with ! in place of its chain")
            self._encloses, move = True, move.with_messages(_ENCLOSE + targets)
        return RecordedMove(seat, move)

    def finish(self, record: Record) -> None:
        if self._is_ours:
            record.moves = list(as_played(record.moves))
        if self._encloses:
            record.moves = list(self._with_chains(record.start, record.moves))

    def _with_chains(self, position: Position, line: Iterable[RecordedMove]) -> Iterator[RecordedMove]:
        """Turn each `!point` into the smallest chain round that point."""
        rest = iter(line)
        for each in rest:
            variations = tuple(tuple(self._with_chains(position, other)) for other in each.variations)
            try:
                each = each._replace(move=self._drawn(position, each), variations=variations)
                position = position.replay(each.move, each.seat)
            except IllegalMove:
                yield each
                yield from rest
                return
            yield each

    def _drawn(self, position: Position, each: RecordedMove) -> Move:
        assert isinstance(position, KropkiPosition)
        if not each.move.messages or not each.move.messages[-1].startswith(_ENCLOSE):
            return each.move
        paper, seat = self._game.paper, each.seat
        choice = read_choice(paper, each.move)
        field = position.field if choice.point is None else position.field.put(seat, choice.point)
        for chain in choice.chains:
            field = field.enclose(seat, chain)
        for point in read_points(paper, each.move.messages[-1].removeprefix(_ENCLOSE)):
            if not field.dead >> point & 1:
                if not paper.cut_off(field.live(seat)) >> point & 1:
                    raise RecordError(
                        "!{point_letters} asks to enclose a point that is not ringed",
                        point_letters=point_letters(paper, point),
                    )
                chain = field.minimal_chain(seat, point)
                field, choice = field.enclose(seat, chain), choice._replace(chains=(*choice.chains, chain))
        return write_choice(paper, choice)


class _Writer(Writer):
    def __init__(self, game: Kropki) -> None:
        self._game = game

    def setup(self, record: Record) -> Node:
        start = record.start
        assert isinstance(start, KropkiPosition)
        dots = [(point, seat) for seat in (0, 1) for point in indexes(start.field.dots[seat])]
        if self._game.set_up(dots, start.to_move).field.owned != start.field.owned or start.passes or start.stopped:
            raise RecordError("SGF cannot hold this game's starting position: use the notation")
        node = [("A" + "BW"[seat], point_letters(self._game.paper, point)) for point, seat in dots]
        if start.to_move or (record.moves and record.moves[0].seat):
            node.append(("PL", "BW"[start.to_move]))
        return node

    def value(self, move: Move) -> str:
        paper, rules = self._game.paper, self._game.rules
        choice = read_choice(paper, move)
        if choice.point is not None:
            head = point_letters(paper, choice.point)
        elif choice.stop:
            head = "stop" if rules.can_pass or choice.chains or not rules.can_stop else ""
        else:
            head = "" if rules.can_pass or choice.chains else "pass"
        loops = ("".join(point_letters(paper, point) for point in (*chain, chain[0])) for chain in choice.chains)
        return ".".join([head, *loops])


def write_sgf(record: Record) -> str:
    game = record.game
    assert isinstance(game, Kropki)
    paper = game.paper
    size = str(paper.width) if paper.width == paper.height else f"{paper.width}:{paper.height}"
    rules = [("SZ", size), ("RU", str(game.rules))]
    if game.komi:
        rules.append(("KM", plain(game.komi)))
    if game.rules.must_surround:
        record, *studies = (
            replace(each, moves=list(spelt_out(each.start, each.moves))) for each in (record, *record.studies)
        )
        record.studies = tuple(studies)
    return _Writer(game).write(record, 40, rules)
