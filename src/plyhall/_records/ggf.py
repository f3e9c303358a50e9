"""GGF, the format of GGS's Othello games. It looks like SGF, but has no nodes, variations or escapes."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from plyhall._errors import PlyhallError, quoted
from plyhall._games import Outcome, parse_game
from plyhall._games.othello import Othello, OthelloPosition, format_ggs_move, parse_ggs_move
from plyhall._numbers import parse_number
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._referee import Clock, ClockError, parse_clock

_PAIR = re.compile(r"\s*([A-Za-z]{1,16})\s*\[([^\]]*)\]")
_END = re.compile(r"\s*;\s*\)")
_FLAGS = {"": "played", "r": "resigned", "t": "timeout", "s": "agreed"}


def read_ggf(text: str) -> Iterator[Record | RecordError]:
    at = 0
    while (start := text.find("(;", at)) >= 0:
        at = start + 2
        pairs = []
        while pair := _PAIR.match(text, at):
            pairs.append((pair[1].upper(), pair[2].strip()))
            at = pair.end()
        try:
            if not _END.match(text, at):
                raise RecordError(f"expected TAG[value] or ;) but found {quoted(text[at : at + 20])}")
            yield _read_record(pairs)
        except PlyhallError as error:
            yield RecordError(str(error))


def _read_record(pairs: list[tuple[str, str]]) -> Record:
    tags = dict(pairs)
    if tags.get("GM", "othello").lower() != "othello":
        raise RecordError(f"the game is {quoted(tags['GM'])}, not Othello")
    start = _read_board(tags.get("BO", ""), tags.get("TY"))
    bidding = start.game.bidding
    turns = [(int(tag == "W"), value) for tag, value in pairs if tag in ("B", "W")]
    return Record(
        start,
        [_read_move(*turn, is_bid=bidding and number == 0) for number, turn in enumerate(turns)],
        (tags.get("PB", ""), tags.get("PW", "")),
        _read_result(tags.get("RE", "")),
        parse_number(tags["KM"], "KM") if tags.get("KM") else None,
        tuple(_read_move(seat, tags[tag], is_bid=True) for seat, tag in enumerate(("KB", "KW")) if tags.get(tag)),
        _read_clocks(tags),
    )


def _read_board(text: str, type_name: str | None) -> OthelloPosition:
    number, *rest = text.split() or [""]
    if not rest:
        raise RecordError("there is no starting position in BO")
    game = parse_game(f"othello:{type_name or number}")
    assert isinstance(game, Othello)
    cells = "".join(rest)
    if number != str(game.board.number) or len(cells) != game.board.cells + 1:
        raise RecordError(f"BO does not hold board {game.board.number}'s cells and a side to move")
    marks = iter(cells)
    return game.position("/".join("".join(next(marks) for _ in row) for row in game.board.rows) + ":" + cells[-1])


def _read_move(seat: int, text: str, is_bid: bool) -> RecordedMove:
    cell, figure, seconds, *_ = [*text.split("/", 2), "", ""]
    move = parse_ggs_move(f"{cell}/{figure or (0 if is_bid else '')}", "Bid" if is_bid else "Eval")
    return RecordedMove(seat, move, int(1000 * parse_number(seconds, "a move's time")) if seconds else None)


def _read_result(text: str) -> Outcome | None:
    figure, _, flag = text.lower().partition(":")
    if figure in ("", "?"):
        return None
    if flag not in _FLAGS:
        raise RecordError(f"unknown flag in the result {quoted(text)}")
    return Outcome.by_margin(parse_number(figure, "RE"), _FLAGS[flag])


def _read_clocks(tags: dict[str, str]) -> tuple[Clock, ...]:
    try:
        return tuple(parse_clock(tags.get(tag) or tags.get("TI", "")) for tag in ("TB", "TW"))
    except ClockError:
        return ()  # untimed: NTest writes TI[0]


def write_ggf(records: Sequence[Record]) -> str:
    """One archive line: a game, or both boards of a synchro match."""
    return f"{len(records)} {''.join(map(write_ggf_record, records))}\n"


def write_ggf_record(record: Record) -> str:
    return "(;" + "".join(f"{tag}[{value}]" for tag, value in ggf_pairs(record)) + ";)"


def ggf_pairs(record: Record) -> list[tuple[str, str]]:
    """The tags in GGS's order. PC is `info["Site"]`, DT is `info["Date"]` or the date, RB and RW are the ratings."""
    game = record.game
    if not isinstance(game, Othello):
        raise RecordError(f"GGF holds only Othello, not {game.family}")
    pairs = [("GM", "Othello"), ("PC", record.info.get("Site", "Plyhall"))]
    if "Date" in record.info:
        pairs.append(("DT", record.info["Date"]))
    elif record.date:
        pairs.append(("DT", record.date.strftime("%Y.%m.%d_%H:%M:%S.UTC")))
    pairs += zip(("PB", "PW"), record.players, strict=False)
    pairs += (pair for pair in zip(("RB", "RW"), record.ratings, strict=False) if pair[1])
    clocks = [clock.ggs() for clock in record.clocks]
    pairs += [("TI", clocks[0])] if len(set(clocks)) == 1 else zip(("TB", "TW"), clocks, strict=False)
    pairs.append(("TY", game.ggs_type))
    pairs += (("K" + "BW"[bid.seat], _write_move(bid, is_bid=True)) for bid in record.bids)
    if record.komi is not None:
        pairs.append(("KM", f"{record.komi + 0:.3f}"))
    pairs.append(("RE", _write_result(record.result)))
    pairs.append(("BO", f"{game.board.number} {re.sub('[/:]', ' ', str(record.start))}"))
    pairs += (("BW"[m.seat], _write_move(m, game.bidding and n == 0)) for n, m in enumerate(record.moves))
    if unfit := next((value for _, value in pairs if "]" in value), None):
        raise RecordError(f"GGF cannot hold the ] in {quoted(unfit)}")
    return pairs


def _write_move(move: RecordedMove, is_bid: bool) -> str:
    seconds = None if move.spent is None else Decimal(move.spent) / 1000
    return format_ggs_move(move.move, seconds, "Bid" if is_bid else "Eval")


def _write_result(result: Outcome | None) -> str:
    if result is None or result.margin is None:
        return "?"
    flag = next((flag for flag, reason in _FLAGS.items() if reason == result.reason), "r")
    return f"{result.margin + 0:+.3f}" + (f":{flag}" if flag else "")
