"""A record in the notation: `Key: value` lines, an empty line, and a round on each line. It holds all of a Record."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from random import Random
from typing import NamedTuple
from urllib.parse import quote, unquote

from plyhall._errors import quoted
from plyhall._notation import Move, NotationError, Part, Round, parse_move, parse_rounds
from plyhall._numbers import parse_number, plain
from plyhall._records.dates import date_text, set_date
from plyhall._records.model import MAX_STUDIES, MoveLine, Record, RecordedMove, RecordError, check_depth
from plyhall._referee import parse_clock
from plyhall._rules import Game, Outcome, Position, definition_from_word, definition_to_word, parse_game
from plyhall._rules.phrases import phrase

_FIRST_LINE = re.compile(r"^[ \t]*+game:[ \t]*+[\w.-]*[:0-9a-z]\S*[ \t]*$", re.IGNORECASE | re.MULTILINE)
_FIELD = re.compile(r"\s*+([A-Za-z_]{2,}|Info-\S+?):(?:\s++(.*)|)")
_KEYS = {"game", "definition", "player", "rating", "date", "clock", "position", "komi", "bid", "result", "times"}
_KEYS |= {"comment", "solution", "variation", "study"}
# Messages that carry the record's own notes. A player's message that looks like one is wrapped in Said-.
_OURS = re.compile(r"(note-|seat\+|sgf-|said-)(.*)", re.IGNORECASE)
_UNFIT = re.compile("%|[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]|^\\s|\\s$")


def _escaped(text: str) -> str:
    return _UNFIT.sub(lambda found: quote(found[0]), text)


def _in_message(text: str) -> str:
    return _escaped(text).replace("'", "%27")


def _seconds(spent: int | None) -> str:
    return "-" if spent is None else plain(Decimal(spent) / 1000)


def is_notation(head: str) -> bool:
    """`Game: 3` may also be a title, above moves that stand side by side with no sign between them."""
    if not _FIRST_LINE.search(head):
        return False
    return bool(
        re.search(r"(?im)^[ \t]*+(position|player):|[/#]", head) or not re.search("(?i)([a-h][1-8] ?){4}", head)
    )


def write_notation(record: Record) -> str:
    lines = [f"{key}: {value}".rstrip() for key, value in _write_header(record)]
    lines += ["", *_write_rounds(record.game, record.start.to_move, record.moves)]
    # Lines of play are numbered in the order written, the main one 0.
    queue: list[tuple[int, Sequence[RecordedMove]]] = [(0, record.moves)]
    for study in record.studies:
        lines += ["", f"Study: {len(queue)} {study.start}"]
        lines += [f"Comment: {_escaped(study.comment)}"] * bool(study.comment)
        lines += _write_rounds(record.game, study.start.to_move, study.moves)
        queue.append((len(queue), study.moves))
    for parent, line in queue:
        for at, each in enumerate(line, 1):
            for variation in each.variations:
                lines += ["", f"Variation: {len(queue)} from {parent} at {at}"]
                lines += _write_rounds(record.game, each.seat, variation)
                queue.append((len(queue), variation))
    return "\n".join(lines) + "\n"


def _write_header(record: Record) -> Iterator[tuple[str, str]]:
    yield "Game", record.game.name
    if record.game.definition:
        yield "Definition", definition_to_word(record.game.definition)
    yield from (("Player", _escaped(name)) for name in record.players if any(record.players))
    yield from (("Rating", _escaped(rating)) for rating in record.ratings)
    if date := date_text(record):
        yield "Date", _escaped(date)
    for key, value in record.info.items():
        if key != "Date":
            is_free = re.fullmatch("[A-Za-z_]{2,}", key) and key.lower() not in _KEYS
            yield key if is_free else f"Info-{quote(key, safe='')}", _escaped(value)
    yield from (("Clock", str(clock)) for clock in record.clocks[: 1 if len(set(record.clocks)) == 1 else None])
    yield "Position", str(record.start)
    yield from (("Bid", f"{bid.seat + 1} {_seconds(bid.spent)} {bid.move}") for bid in record.bids)
    if record.komi is not None:
        yield "Komi", plain(record.komi)
    if result := record.result:
        winner = [] if result.winner is None else [f"winner={result.winner + 1}"]
        margin = [] if result.margin is None else [f"margin={plain(result.margin)}"]
        yield "Result", " ".join([*winner, *margin, f"reason={quote(result.reason)}"])
    if any(each.spent is not None for each in record.moves):
        yield "Times", " ".join(_seconds(each.spent) for each in record.moves)
    yield from (("Solution", f"{score} {move}") for move, score in record.solutions)
    if record.comment:
        yield "Comment", _escaped(record.comment)


def _acts_first(move: Move) -> bool:
    return bool(move.parts) and len(move.parts[0].steps) < 2


def _write_rounds(game: Game, seat: int, line: Sequence[RecordedMove]) -> list[str]:
    seats, extra_turns = len(game.seats), game.joins_extra_moves
    turns: list[str] = []
    previous: RecordedMove | None = None
    for each in line:
        move = each.move
        if each.seat == seat and not (move.messages or each.comment or each.properties or extra_turns):
            turns.append(str(move))  # nearly every move of an archive
            seat = (seat + 1) % seats
            continue
        joins = extra_turns and previous and previous.seat == each.seat and all(map(_acts_first, (previous.move, move)))
        if move.messages:
            parts = tuple(Part(part.steps, _wrapped(part.messages)) for part in move.parts)
            move = Move(parts, _wrapped(move.remarks))
        notes = [f"Seat+{each.seat + 1}"] if each.seat != seat and not joins else []
        notes += (f"SGF-{name}-{_in_message(value)}" for name, value in each.properties)
        if each.comment:
            notes.append(f"Note-{_in_message(each.comment)}")
        text = str(move.with_messages(*notes) if notes else move)
        turns.append(f"{turns.pop()}&{text}" if joins else text)
        seat, previous = (each.seat + 1) % seats, each
    rounds = (turns[at : at + seats] for at in range(0, len(turns), seats))
    return ["/".join(each) + "#" * (len(each) == seats) for each in rounds]


def _wrapped(messages: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(
        f"Said-{message}" if _OURS.match(message) or Move((), (message,)).is_refused else message
        for message in messages
    )


class _Moves(NamedTuple):
    text: str
    first_line: int


def _sections(text: str, first_line: int) -> Iterator[tuple[list[tuple[str, str]], _Moves]]:
    """The fields and the moves of the main line, and of each study or variation."""
    fields: list[tuple[str, str]] = []
    moves: list[str] = []
    has_moves = False
    for line in text.split("\n"):
        field = _FIELD.fullmatch(line)
        if field and field[1].lower() in ("variation", "study"):
            yield fields, _Moves("\n".join(moves), first_line)
            first_line += len(moves)
            fields, moves, has_moves = [], [], False
        if field and not has_moves:
            fields.append((field[1].lower() if field[1].lower() in _KEYS else field[1], (field[2] or "").strip()))
            line = ""  # kept, so that an error names the right line
        has_moves = has_moves or bool(line.strip())
        moves.append(line)
    yield fields, _Moves("\n".join(moves), first_line)


def read_notation(text: str, first_line: int = 1) -> Iterator[Record]:
    (fields, moves), *others = _sections(text, first_line)
    record = _read_header(fields)
    game = record.game
    record.moves = _read_rounds(game, record.start.to_move, moves, record)
    if times := dict(fields).get("times", "").split():
        if len(times) == len(record.moves):
            record.moves = [each._replace(spent=_spent(time)) for each, time in zip(record.moves, times, strict=True)]
        else:
            record.warn(
                phrase(
                    "Times is left out, as it has {count} figures for {moves} moves",
                    count=len(times),
                    moves=len(record.moves),
                )
            )
    lines, depths = [record.moves], [0]
    places: dict[tuple[int, int], list[int]] = {}
    for fields, moves in others:
        key, heading = fields[0]
        if key == "study" and len(record.studies) < MAX_STUDIES:
            start = game.position(heading.rpartition(" ")[2])
            lines.append(_read_rounds(game, start.to_move, moves, record))
            depths.append(1)
            record.studies += (Record(start, lines[-1], ("", ""), comment=unquote(dict(fields).get("comment", ""))),)
            continue
        found = re.fullmatch(rf"{len(lines)} +from +([0-9]{{1,9}}) +at +([0-9]{{1,9}})", heading.lower())
        parent, at = (int(found[1]), int(found[2]) - 1) if found else (len(lines), 0)
        if parent >= len(lines) or not 0 <= at < len(lines[parent]) or not moves.text.strip():
            raise RecordError(
                "expected Variation: {count} from LINE at MOVE and its moves, not {heading}",
                count=len(lines),
                heading=quoted(heading),
            )
        check_depth(depths[parent] + 1)
        places.setdefault((parent, at), []).append(len(lines))
        depths.append(depths[parent] + 1)
        lines.append(_read_rounds(game, lines[parent][at].seat, moves, record))
    # A variation comes after its parent, so working backwards finds each one complete.
    for (parent, at), numbers in sorted(places.items(), reverse=True):
        variations: tuple[MoveLine, ...] = tuple(tuple(lines[number]) for number in numbers)
        lines[parent][at] = lines[parent][at]._replace(variations=variations)
    yield record


def _spent(text: str) -> int | None:
    return None if text == "-" else int(1000 * parse_number(text, "a move's time"))


def _seat(game: Game, text: str) -> int:
    if text not in map(str, range(1, len(game.seats) + 1)):
        raise RecordError("a seat is a number from 1 to {count}, not {text}", count=len(game.seats), text=quoted(text))
    return int(text) - 1


@lru_cache(maxsize=64)
def _fixed_start(game: Game) -> Position | None:
    first, *others = (game.start(Random(seed)) for seed in range(20))
    return first if all(other == first for other in others) else None


def _read_header(fields: list[tuple[str, str]]) -> Record:
    header = dict(fields)
    game = parse_game(header.get("game", ""), definition_from_word(header.get("definition", "")))
    seats = len(game.seats)

    def each(wanted: str) -> list[str]:
        values = [value for key, value in fields if key == wanted]
        if len(values) > seats and wanted != "solution":
            raise RecordError("there are more {wanted} lines than the game has seats", wanted=wanted.title())
        return values

    def by_seat(key: str) -> tuple[str, ...]:
        return tuple(map(unquote, [*each(key), *[""] * seats][:seats]))

    start = game.position(header["position"]) if "position" in header else _fixed_start(game)
    if start is None:
        raise RecordError("a game with a random start needs a Position line")
    record = Record(start, players=by_seat("player"), ratings=by_seat("rating") if "rating" in header else ())
    record.info = {unquote(key.removeprefix("Info-")): unquote(value) for key, value in fields if key not in _KEYS}
    set_date(record, unquote(header.get("date", "")))
    record.clocks = tuple(map(parse_clock, (each("clock") * seats)[:seats]))
    record.komi = parse_number(header["komi"], "Komi") if "komi" in header else None
    record.result = _read_result(game, header["result"]) if "result" in header else None
    record.comment = unquote(header.get("comment", ""))
    for seat, time, move, *_ in ([*value.split(" ", 2), "", ""] for value in each("bid")):
        record.bids += (RecordedMove(_seat(game, seat), parse_move(move), _spent(time)),)
    pairs = (value.partition(" ") for value in each("solution"))
    record.solutions = tuple((parse_move(move), int(parse_number(score, "a score"))) for score, _, move in pairs)
    return record


def _read_result(game: Game, text: str) -> Outcome:
    fields = dict(word.partition("=")[::2] for word in text.lower().split())
    if not fields or fields.keys() - {"winner", "margin", "reason"}:
        raise RecordError("a result is such as winner=1 margin=16 reason=played, not {text}", text=quoted(text))
    winner = _seat(game, fields["winner"]) if "winner" in fields else None
    margin = parse_number(fields["margin"], "the margin") if "margin" in fields else None
    if margin and winner is None and len(game.seats) == 2:
        winner = int(margin < 0)
    return Outcome(winner, margin, unquote(fields.get("reason", "played")))


def _rounds(written: _Moves) -> Iterator[tuple[int, Round]]:
    """Each with its line's number. Only one that `#` ends is `ended`."""
    for number, line in enumerate(written.text.split("\n"), written.first_line):
        try:
            yield from ((number, each) for each in parse_rounds(line))
        except NotationError as error:
            raise error.on_line(number) from None


def _read_rounds(game: Game, seat: int, written: _Moves, record: Record) -> list[RecordedMove]:
    moves: list[RecordedMove] = []
    rounds, extra_turns, seats = list(_rounds(written)), game.joins_extra_moves, len(game.seats)
    # Without rules, nothing else would show that a move has gone to the wrong player.
    lines_are_rounds = not game.has_rules and any(len(each.turns) > 1 for _, each in rounds)
    made, refused = 0, list[str]()
    for place, (number, each) in enumerate(rounds, 1):
        for turn in each.turns:
            if turn.messages and turn.is_refused:
                refused.append(f"Refused: {turn}")
                continue
            for move in _plies(turn) if extra_turns else [turn]:
                read = _read_notes(game, seat, move) if move.messages else RecordedMove(seat, move)
                if refused:
                    read, refused = read._replace(comment="\n".join([*refused, read.comment]).strip()), []
                moves.append(read)
                seat = read.seat
            seat, made = (seat + 1) % seats, made + 1
        if seat and made % seats and place < len(rounds) and not refused and (each.ended or lines_are_rounds):
            raise RecordError(
                "line {number}: a round ends before {seat} has moved: write () for a pass",
                number=number,
                seat=game.seats[seat],
            )
    if refused:
        record.comment = "\n".join([record.comment, *refused]).strip()
    return moves


def _plies(turn: Move) -> list[Move]:
    """Each dot, pass or stop after the turn's first begins another move."""
    plies: list[list[Part]] = [[]]
    has_acted = False
    for part in turn.parts:
        if len(part.steps) < 2:
            if has_acted:
                plies.append([])
            has_acted = True
        plies[-1].append(part)
    return [Move(tuple(parts)) for parts in plies] if turn.parts else [turn]


def _read_notes(game: Game, seat: int, move: Move) -> RecordedMove:
    comments, properties, seats = [], [], [seat]

    def players_own(messages: tuple[str, ...]) -> Iterator[str]:
        for message in messages:
            found = _OURS.fullmatch(message)
            kind, rest = (found[1].lower(), found[2]) if found else ("said-", message)
            if kind == "said-":
                yield rest
            elif kind == "note-":
                comments.append(unquote(rest))
            elif kind == "seat+":
                seats.append(_seat(game, rest))
            else:
                name, _, value = rest.partition("-")
                properties.append((name, unquote(value)))

    parts = tuple(Part(part.steps, tuple(players_own(part.messages))) for part in move.parts)
    move = Move(parts, tuple(players_own(move.remarks)))
    if not move.parts and not move.remarks:
        raise RecordError("a note stands where a move should: write it after the move that it is about")
    return RecordedMove(seats[-1], move, None, "\n".join(comments), (), tuple(properties))
