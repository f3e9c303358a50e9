"""Othello in PGN. There is no standard, so the mover comes from the position and never from the numbering."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from plyhall._errors import quoted
from plyhall._games import IllegalMove, Outcome
from plyhall._games.othello import Othello, OthelloPosition
from plyhall._numbers import parse_number, plain
from plyhall._records.dates import date_text, set_date
from plyhall._records.model import Record, RecordedMove, RecordError, alternatives, check_depth
from plyhall._records.othello_moves import (
    EITHER,
    cell_of,
    othello,
    othello_by_rules,
    read_cells,
    read_move,
    record_of,
    seated,
    start_of,
    without_passes,
)
from plyhall._referee import ClockError, parse_clock

TAG = re.compile(
    r'\s*+\[[ \t]*+([A-Za-z0-9_]++)[ \t]*+["“]((?:[^\\\n]|\\.)*?)["”][ \t]*+\](?=[ \t]*+(?:$|\[|1|\*))', re.M
)
_TOKEN = re.compile(
    r"([A-Za-z][0-9]{1,2}(?![0-9.])|--|@@|(?i:pass|pa|ps)\b)[!?]*+"
    r"|(1/2-1/2|½-½|[0-9]{1,3}-[0-9]{1,3}|\*)|[0-9]{1,3}[.)]?+\.*+(?![0-9])|\$[0-9]++|[,.]"
    r"|(\{[^}]*+\}|;[^\n]*+|\{.*|\S{1,20}?(?<=[()])|\S++)",
    re.DOTALL,
)
_ONLY_OTHELLO = re.compile(
    r'^\[(?:Result "[0-9]*(?:[0-9]{2}-|-[0-9]{2})|FEN "[pP0-9/]+ |GameType "s?[0-9]|Variant "(?:xot|anti|reverse)")',
    re.I | re.M,
)
_OTHELLO_OPENING = re.compile(r"^[ \t]*+1\. *(?:d3|c4|f5|e6|pass)\b", re.I | re.M)
_WINNERS = {"1-0": 0, "0-1": 1, "1/2-1/2": None, "½-½": None}
_REASONS = ("resigned", "timeout", "agreed", "aborted")
_RESERVED = {"black", "white", "result", "date", "time", "fen", "setup", "gametype", "komi", "margin"}
_RESERVED |= {"blackelo", "whiteelo", "blackclock", "whiteclock"}
_USUAL = {name.lower(): name for name in ("Event", "Site", "Round", "Annotator", "TimeControl", "Termination")}


class GameStarts:
    """Tells, line by line, where a PGN game begins: at a tag after moves, or at a tag met before."""

    def __init__(self) -> None:
        self._seen: set[str] | None = None

    def __call__(self, line: str) -> bool:
        tag = re.match(r'\s*+\[[ \t]*+(\w++)[ \t]*+["“]', line) if "[" in line else None
        if not tag:
            if self._seen is not None and line.strip():
                self._seen = None
            return False
        name = tag[1].lower()
        begins = self._seen is None or (name in self._seen and name != "date")  # Edax gives the date twice
        self._seen = {name} if begins or self._seen is None else self._seen
        self._seen.add(name)
        return begins


def read_pgn(text: str) -> Iterator[Record]:
    written, at = {}, 0
    while tag := TAG.match(text, at):
        written[_USUAL.get(tag[1].lower(), tag[1])], at = re.sub(r'\\(["\\])', r"\1", tag[2]).strip(), tag.end()
    tags = {name.lower(): value for name, value in written.items()}
    game = othello(tags["gametype"]) if tags.get("gametype") else othello_by_rules(tags.get("variant", ""), "8")
    if game is None:
        raise RecordError(f"Variant is {quoted(tags['variant'])}, which is no known kind of Othello")
    if game.random_discs and not tags.get("fen"):
        raise RecordError("a random type needs its starting position in FEN")
    record, closing = _read_moves(_read_fen(game, tags["fen"]) if tags.get("fen") else game.start(), text[at:])
    record._rules_are_read_in = "gametype" not in tags
    record.players = (_known(tags.get("black", "")), _known(tags.get("white", "")))
    ratings = tuple(_known(tags.get(f"{side}elo", "")) for side in ("black", "white"))
    record.ratings = ratings if any(ratings) else ()
    record.komi = parse_number(tags["komi"], "Komi") if tags.get("komi") else None
    record.info = {name: value for name, value in written.items() if name.lower() not in _RESERVED and _known(value)}
    set_date(record, tags.get("date", ""))
    if record.date and tags.get("time"):
        day = record.date
        set_date(record, f"{day:%Y.%m.%d} {tags['time']}")
        if not record.date:
            record.date, record.info["Time"] = day, tags["time"]
            del record.info["Date"]
    try:
        record.clocks = tuple(parse_clock(tags.get(f"{side}clock", "")) for side in ("black", "white"))
    except ClockError:
        record.clocks = ()
    claimed = _known(tags.get("result", "").strip("*").replace(" ", ""))
    record.result = _read_result(record, claimed or closing, tags)
    if claimed and closing not in ("", "*", claimed):
        # Some sites give the discs in one place, and only the winner in the other.
        other, is_short = _read_result(record, closing, tags), bool(_WINNERS.keys() & {claimed, closing})
        if (
            record.result
            and other
            and (other.winner != record.result.winner or not (is_short or other == record.result))
        ):
            raise RecordError(f"the Result tag says {quoted(claimed)}, but the moves end in {closing}")
    yield record


def _known(value: str) -> str:
    return "" if value in ("?", "-") else value


def _read_fen(game: Othello, text: str) -> OthelloPosition:
    """Edax's: the last row first, `p` for Black and `P` for White."""
    rows, side, *_ = [*text.split(), ""]
    cells = re.sub(r"[0-9]{1,2}", lambda run: "-" * int(run[0]), "/".join(reversed(rows.split("/"))))
    return read_cells(game, cells.replace("/", "").replace("p", "*").replace("P", "O"), side[:1] or "-")


def _read_moves(start: OthelloPosition, text: str) -> tuple[Record, str]:
    tokens = [token for token in _TOKEN.findall(text) if any(token)]
    end = next((number for number, token in enumerate(tokens) if token[1]), len(tokens))
    closing = tokens[end][1] if end < len(tokens) else ""
    if sum(bool(word) for word, _, _ in tokens[end : end + 3]) > 1:
        raise RecordError(f"moves go on after the result {closing}")
    tokens = tokens[:end]
    if not any(other for _, _, other in tokens):
        return record_of(start, [word.lower() for word, _, _ in tokens]), closing
    record = Record(start)
    lines: list[list[RecordedMove]] = [[]]
    notes: list[list[str]] = [[]]  # comments that wait for their line's next move, or its end
    forks: list[list[tuple[RecordedMove, ...]]] = [[]]

    def close_move() -> None:
        line, comment = lines[-1], " ".join(notes[-1])
        if line:
            line[-1] = line[-1]._replace(comment=comment, variations=tuple(forks[-1]))
        elif len(lines) == 1:
            record.comment = comment
        else:
            return
        notes[-1], forks[-1] = [], []

    for word, _, other in tokens:
        if word:
            close_move()
            lines[-1].append(RecordedMove(EITHER, read_move(word)))
        elif other == "(" and lines[-1]:
            check_depth(len(lines))
            for stack in (lines, notes, forks):
                stack.append([])
        elif other == ")" and len(lines) > 1:
            close_move()
            del notes[-1], forks[-1]
            forks[-1] += filter(None, [tuple(lines.pop())])
        elif other[0] == ";" or (other[0] == "{" and other[-1] == "}"):
            notes[-1] += (other[1:-1] if other[0] == "{" else other[1:]).split()
        else:
            raise RecordError(f"expected a move such as f5 after move {len(lines[0])}, but found {quoted(other, 30)}")
    if len(lines) > 1:
        raise RecordError("a variation lacks its closing )")
    close_move()
    record.moves = seated(record, start, lines[0])
    return record, closing


def result_of_count(record: Record, black: int, white: int) -> Outcome:
    """A result given in discs. Some sites do not give the empty cells to the winner."""
    game = record.game
    assert isinstance(game, Othello)
    if black + white < game.board.cells:
        try:
            *_, end = record.positions()
        except IllegalMove:
            end = record.start
        if end.outcome and end.scores == (black, white):
            return end.outcome
    return Outcome.by_margin(white - black if game.anti else black - white)


def _read_result(record: Record, text: str, tags: dict[str, str]) -> Outcome | None:
    reason = tags.get("termination", "").lower()
    if reason in _REASONS:
        record.info.pop("Termination", None)
    else:
        reason = "played"
    if text in ("", "*"):
        return Outcome(None, None, reason) if reason == "aborted" else None
    if text in _WINNERS:
        winner = _WINNERS[text]
        margin = parse_number(tags["margin"], "Margin") if tags.get("margin") else None
        return Outcome(winner, Decimal(0) if winner is None else margin, reason)
    if not (found := re.fullmatch(r"([0-9]{1,3})[-:–]([0-9]{1,3})", text)):
        raise RecordError(f"the result {quoted(text)} is not one such as 33-31, 1-0 or *")
    return result_of_count(record, int(found[1]), int(found[2]))._replace(reason=reason)


def write_pgn(record: Record) -> str:
    start = start_of(record, "PGN")
    game, info = start.game, record.info
    result, about_result = _write_result(record, game)
    day, _, time = date_text(record, "%Y.%m.%d", "\n%H:%M:%S", "").partition("\n")
    tags = {"Event": info.get("Event", "?"), "Site": info.get("Site", "?"), "Date": day or "????.??.??"}
    tags |= {"Round": info.get("Round", "?"), "Black": "?", "White": "?", "Result": result}
    for pattern, values in (("{}", record.players), ("{}Elo", record.ratings), ("{}Clock", record.clocks)):
        tags |= {pattern.format(side): str(value) for side, value in zip(game.seats, values, strict=False) if value}
    if time:
        tags["Time"] = time
    if game.ggs_type != "8" or result in ("*", *_WINNERS):  # or a short game could pass for chess
        tags["GameType"] = game.ggs_type
    if game.random_discs or start != game.start():
        tags["FEN"] = _write_fen(start)
    if record.komi is not None:
        tags["Komi"] = plain(record.komi)
    tags |= about_result
    taken = _RESERVED | {name.lower() for name in tags}
    tags |= {
        name: value for name, value in info.items() if name.lower() not in taken and re.fullmatch(r"(?a)\w+", name)
    }
    lines = [f'[{name} "{_escaped(value)}"]' for name, value in tags.items()] + ["", ""]
    for word in [*_comment(record.comment), *_write_line(record.moves, 0), result]:
        if lines[-1] and len(lines[-1]) + len(word) >= 79:
            lines.append("")
        lines[-1] += " " * bool(lines[-1]) + word
    return "\n".join(lines) + "\n\n"


def _escaped(value: str) -> str:
    return " ".join(value.split()).replace("\\", "\\\\").replace('"', '\\"').replace("”]", "” ]")


def _comment(text: str) -> list[str]:
    return ["{" + " ".join(text.split()).replace("}", ")") + "}"] if text.strip() else []


def _write_line(line: Sequence[RecordedMove], before: int) -> Iterator[str]:
    for count, each in enumerate(without_passes(line), before):
        number = f"{count // 2 + 1}. " if count % 2 == 0 else f"{count // 2 + 1}... " if count == before else ""
        yield number + (cell_of(each.move) or "--")
        yield from _comment(each.comment)
        for other in alternatives(each):
            yield from ("(", *_write_line(other, count), ")")


def _write_fen(start: OthelloPosition) -> str:
    rows = str(start)[:-2].replace("*", "p").replace("O", "P").split("/")
    return re.sub("-+", lambda run: str(len(run[0])), "/".join(reversed(rows))) + f" {'bw'[start.to_move]} - - 0 1"


def _write_result(record: Record, game: Othello) -> tuple[str, dict[str, str]]:
    """In discs where the margin is a count of discs, and otherwise as the winner with tags for the rest."""
    result, cells = record.result, game.board.cells
    if result is None:
        return "*", {}
    tags = {} if result.reason == "played" else {"Termination": result.reason}
    margin = result.margin
    if result.reason == "aborted":
        return "*", tags
    if margin is not None and not (tags or game.anti or record.komi or margin % 2 or abs(margin) > cells):
        return f"{int(cells + margin) // 2}-{int(cells - margin) // 2}", tags
    if margin:
        tags["Margin"] = plain(margin)
    return next(text for text, winner in _WINNERS.items() if winner == result.winner), tags


def is_surely_othello(text: str) -> bool:
    """By what chess never has: a count of discs, or one of Othello's types or variants."""
    if _ONLY_OTHELLO.search(text):
        return True
    # A few bare squares could be either game, but only Othello's programs name Black first.
    opening = _OTHELLO_OPENING.search(text)
    if not opening or not 0 <= text.find('[Black "') < text.find('[White "'):
        return False
    return not re.search(r"\b[KQRBN][a-h1-8]?[a-h][1-8]|O-O|x[a-h][1-8]", text[opening.end() :])
