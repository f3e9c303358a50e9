"""Othello in PGN. There is no standard, so the mover comes from the position and never from the numbering."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from plyhall._errors import quoted
from plyhall._games.othello import Othello, OthelloPosition
from plyhall._games.othello.formats.moves import (
    EITHER,
    cell_of,
    othello,
    othello_by_rules,
    read_cells,
    read_move,
    record_of,
    result_of_count,
    seated,
    start_of,
    without_passes,
)
from plyhall._numbers import parse_number, plain
from plyhall._records.dates import date_text, set_date
from plyhall._records.model import Record, RecordedMove, RecordError, alternatives
from plyhall._records.pgn_grammar import WINNERS, PgnGame, Word, braced, read_games, write_game
from plyhall._referee import ClockError, parse_clock
from plyhall._rules import Outcome

# Moves may stand side by side, with or without numbers and commas between them.
_CELL = re.compile(r"([a-z][0-9]{1,2}(?![0-9.])|--|@@|(?:pass|pa|ps)\b)|[0-9]{1,3}\.*+(?![0-9])|[,.]|(.+)")
_ONLY_OTHELLO = re.compile(
    r'^\[(?:Result "[0-9]*(?:[0-9]{2}-|-[0-9]{2})|FEN "[pP0-9/]+ |GameType "s?[0-9]|Variant "(?:xot|anti|reverse)")',
    re.I | re.M,
)
_OTHELLO_OPENING = re.compile(r"^[ \t]*+1\. *(?:d3|c4|f5|e6|pass)\b", re.I | re.M)
_REASONS = ("resigned", "timeout", "agreed", "aborted")
_RESERVED = {"black", "white", "result", "date", "time", "fen", "setup", "gametype", "komi", "margin"}
_RESERVED |= {"blackelo", "whiteelo", "blackclock", "whiteclock"}
_USUAL = {name.lower(): name for name in ("Event", "Site", "Round", "Annotator", "TimeControl", "Termination")}


def read_pgn(text: str) -> Iterator[Record]:
    games = read_games(text, with_counts=True)
    pgn, rest = next(games, PgnGame()), next(games, PgnGame())
    if len(cells := _CELL.findall(",".join(rest.words[:2]).lower())) > 1 and sum(bool(cell) for cell, _ in cells) > 1:
        raise RecordError("moves go on after the result {result}", result=pgn.result)
    written, closing = {_USUAL.get(name.lower(), name): value for name, value in pgn.tags.items()}, pgn.result
    tags = {name.lower(): value for name, value in written.items()}
    game = othello(tags["gametype"]) if tags.get("gametype") else othello_by_rules(tags.get("variant", ""), "8")
    if game is None:
        raise RecordError("Variant is {tag}, which is no known kind of Othello", tag=quoted(tags["variant"]))
    if game.random_discs and not tags.get("fen"):
        raise RecordError("a random type needs its starting position in FEN")
    record = _read_moves(_read_fen(game, tags["fen"]) if tags.get("fen") else game.start(), pgn)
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
        other, is_short = _read_result(record, closing, tags), bool(WINNERS.keys() & {claimed, closing})
        if (
            record.result
            and other
            and (other.winner != record.result.winner or not (is_short or other == record.result))
        ):
            raise RecordError(
                "the Result tag says {claimed}, but the moves end in {closing}",
                claimed=quoted(claimed),
                closing=closing,
            )
    yield record
    if rest.tags:
        raise RecordError("another game's tags must begin on a line of their own")


def _known(value: str) -> str:
    return "" if value in ("?", "-") else value


def _read_fen(game: Othello, text: str) -> OthelloPosition:
    """Edax's: the last row first, `p` for Black and `P` for White."""
    rows, side, *_ = [*text.split(), ""]
    cells = re.sub(r"[0-9]{1,2}", lambda run: "-" * int(run[0]), "/".join(reversed(rows.split("/"))))
    return read_cells(game, cells.replace("/", "").replace("p", "*").replace("P", "O"), side[:1] or "-")


def _cells(text: str, before: int) -> list[str]:
    cells: list[str] = []
    for cell, junk in _CELL.findall(text.lower()):
        if junk:
            found = quoted(text[-len(junk) :].partition(",")[0], 30)
            raise RecordError(
                "expected a move such as f5 after move {before}, but found {found}",
                before=before + len(cells),
                found=found,
            )
        if cell:
            cells.append(cell)
    return cells


def _read_line(words: Sequence[Word]) -> list[RecordedMove]:
    moves: list[RecordedMove] = []
    for word in words:
        moves += (RecordedMove(EITHER, read_move(cell)) for cell in _cells(word.text, len(moves)))
        if moves and (word.comment or word.variations):
            last, variations = moves[-1], filter(None, (tuple(_read_line(line)) for line in word.variations))
            comment = f"{last.comment} {word.comment}".strip()
            moves[-1] = last._replace(comment=comment, variations=(*last.variations, *variations))
    return moves


def _read_moves(start: OthelloPosition, pgn: PgnGame) -> Record:
    if not pgn.notes:
        return record_of(start, _cells(",".join(pgn.words), 0))
    record = Record(start)
    record.comment, words = pgn.tree()
    record.moves = seated(record, start, _read_line(words))
    return record


def _read_result(record: Record, text: str, tags: dict[str, str]) -> Outcome | None:
    reason = tags.get("termination", "").lower()
    if reason in _REASONS:
        record.info.pop("Termination", None)
    else:
        reason = "played"
    if text in ("", "*"):
        return Outcome(None, None, reason) if reason == "aborted" else None
    if text in WINNERS:
        winner = WINNERS[text]
        margin = parse_number(tags["margin"], "Margin") if tags.get("margin") else None
        return Outcome(winner, Decimal(0) if winner is None else margin, reason)
    if not (found := re.fullmatch(r"([0-9]{1,3})[-:–]([0-9]{1,3})", text)):
        raise RecordError("the result {text} is not one such as 33-31, 1-0 or *", text=quoted(text))
    return result_of_count(record, int(found[1]), int(found[2]))._replace(reason=reason)


def write_pgn(record: Record) -> str:
    start = start_of(record)
    game, info = start.game, record.info
    result, about_result = _write_result(record, game)
    day, _, time = date_text(record, "%Y.%m.%d", "\n%H:%M:%S", "").partition("\n")
    tags = {"Event": info.get("Event", "?"), "Site": info.get("Site", "?"), "Date": day or "????.??.??"}
    tags |= {"Round": info.get("Round", "?"), "Black": "?", "White": "?", "Result": result}
    for pattern, values in (("{}", record.players), ("{}Elo", record.ratings), ("{}Clock", record.clocks)):
        tags |= {pattern.format(side): str(value) for side, value in zip(game.seats, values, strict=False) if value}
    if time:
        tags["Time"] = time
    if game.ggs_type != "8" or result in ("*", *WINNERS):  # or a short game could pass for chess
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
    return write_game(tags, [*braced(record.comment), *_write_line(record.moves, 0), result])


def _write_line(line: Sequence[RecordedMove], before: int) -> Iterator[str]:
    for count, each in enumerate(without_passes(line), before):
        number = f"{count // 2 + 1}. " if count % 2 == 0 else f"{count // 2 + 1}... " if count == before else ""
        yield number + (cell_of(each.move) or "--")
        yield from braced(each.comment)
        for other in alternatives(each):
            yield f"({' '.join(_write_line(other, count))})"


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
    return next(text for text, winner in WINNERS.items() if winner == result.winner), tags


def is_surely_othello(text: str) -> bool:
    """By what chess never has: a count of discs, or one of Othello's types or variants."""
    if _ONLY_OTHELLO.search(text):
        return True
    # A few bare squares could be either game, but only Othello's programs name Black first.
    opening = _OTHELLO_OPENING.search(text)
    if not opening or not 0 <= text.find('[Black "') < text.find('[White "'):
        return False
    return not re.search(r"\b[KQRBN][a-h1-8]?[a-h][1-8]|O-O|x[a-h][1-8]", text[opening.end() :])
