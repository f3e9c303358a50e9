"""GGF, the format of GGS's Othello games. It looks like SGF, but has no nodes, variations or escapes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from plyhall._errors import PlyhallError, quoted
from plyhall._games.othello import OthelloPosition, format_ggs_move, parse_ggs_move
from plyhall._games.othello.formats.moves import cell_of, othello, read_cells, seated, start_of
from plyhall._notation import Move
from plyhall._numbers import parse_number
from plyhall._records.checking import check_record
from plyhall._records.dates import date_text, set_date
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._referee import Clock, ClockError, parse_clock
from plyhall._rules import Outcome

_START = re.compile(r"\(\s*+;")
_PAIR = re.compile(r"[\s|]*+([A-Za-z]{1,16})\s*+\[([^\]]*+)\]")  # GGS begins each line that it sends with |
_END = re.compile(r"[\s|]*+;\s*+\)")
_SIGN = re.compile(r"GM\s*+\[\s*+(?:([0-9]++\s*+\])|[a-z])|BO\s*+\[\s*+[0-9]++\s", re.IGNORECASE)
_FLAGS = {"": "played", "r": "resigned", "t": "timeout", "s": "agreed"}
_KNOWN = {"GM", "PC", "DT", "PB", "PW", "RB", "RW", "TI", "TB", "TW", "TY", "KB", "KW", "KM", "RE", "BO", "B", "W"}
_INFO = {"PC": "Site", "EV": "Event", "GN": "Title"}


def is_ggf(text: str) -> bool:
    """As against SGF, whose GM is a number."""
    sign = _SIGN.search(text)
    return sign is not None and not sign[1]


def read_ggf(text: str) -> Iterator[Record | RecordError]:
    at = 0
    while start := _START.search(text, at):
        at = start.end()
        pairs = []
        while pair := _PAIR.match(text, at):
            pairs.append((pair[1].upper(), pair[2].strip()))
            at = pair.end()
        if not _END.match(text, at):
            if pairs:
                found = quoted(rest) if (rest := text[at : at + 20].strip()) else "the end of the game"
                yield RecordError(
                    "expected TAG[value] or ;) after {pair}, but found {found}", pair=pairs[-1][0], found=found
                )
            return
        try:
            yield _read_record(pairs)
        except PlyhallError as error:
            yield RecordError.of(error)


def _read_record(pairs: list[tuple[str, str]]) -> Record:
    tags = dict(pairs)
    if tags.get("GM", "othello").lower() not in ("othello", "reversi"):
        raise RecordError("the game is {tag}, not Othello", tag=quoted(tags["GM"]))
    start = _read_board(tags.get("BO", ""), tags.get("TY"))
    bidding = start.game.bidding
    turns = [(int(tag == "W"), value) for tag, value in pairs if tag in ("B", "W")]
    record = Record(
        start,
        [read_move(*turn, is_bid=bidding and number == 0) for number, turn in enumerate(turns)],
        (tags.get("PB", ""), tags.get("PW", "")),
        _read_result(tags.get("RE", "")),
        parse_number(tags["KM"], "KM") if tags.get("KM") else None,
        tuple(read_move(seat, tags[tag], is_bid=True) for seat, tag in enumerate(("KB", "KW")) if tags.get(tag)),
        _read_clocks(tags),
        ratings=(tags.get("RB", ""), tags.get("RW", "")) if tags.get("RB") or tags.get("RW") else (),
        info={key: tags[tag] for tag, key in _INFO.items() if tags.get(tag) not in (None, "", "Plyhall")},
        comment="\n".join(value for tag, value in pairs if tag in ("C", "CO")).strip(),
    )
    set_date(record, tags.get("DT", ""))
    if any(one == other for one, other in pairwise([1 - start.to_move, *(seat for seat, _ in turns)])):
        record.moves = seated(record, start, record.moves)
        record.depart("a forced pass is left out")
    if others := sorted(tags.keys() - _KNOWN):
        record.depart(f"GGS does not write the tags {', '.join(others[:10])}")
        record.info |= {f"GGF_{tag}": tags[tag] for tag in others if tag not in (*_INFO, "C", "CO")}
    if "TY" not in tags:
        record.depart("TY is missing, so the type is taken from BO")
    if not record.clocks and any(tag in tags for tag in ("TI", "TB", "TW")):
        record.depart("the clock is not a GGS clock, so the game is taken to be untimed")
    if re.fullmatch(r"[0-9]{9,}|.*-.*", tags.get("DT", "")):
        record.depart("DT has the form of 1999 or 2000")
    return record


def _read_board(text: str, type_name: str | None) -> OthelloPosition:
    number, *rest = text.replace("|", " ").split() or [""]
    if not rest:
        raise RecordError("there is no starting position in BO")
    game = othello(type_name or number)
    cells = "".join(rest)
    if number != str(game.board.number) or len(cells) != game.board.cells + 1:
        raise RecordError("BO does not hold board {number}'s cells and a side to move", number=game.board.number)
    return read_cells(game, cells[:-1], cells[-1])


@lru_cache(maxsize=4096)
def _move(cell: str, figure: str, is_bid: bool) -> Move:
    return parse_ggs_move(f"{cell}/{figure or (0 if is_bid else '')}", "Bid" if is_bid else "Eval")


def read_move(seat: int, text: str, is_bid: bool) -> RecordedMove:
    cell, figure, seconds, *_ = [*"".join(text.split()).split("/", 2), "", ""]
    spent = int(1000 * parse_number(seconds, "a move's time")) if seconds else None
    return RecordedMove(seat, _move(cell, figure, is_bid), spent)


def _read_result(text: str) -> Outcome | None:
    figure, _, flag = text.lower().partition(":")
    if figure in ("", "?"):
        return None
    if flag not in _FLAGS:
        raise RecordError("unknown flag in the result {text}", text=quoted(text))
    return Outcome.by_margin(parse_number(figure, "RE"), _FLAGS[flag])


def _read_clocks(tags: dict[str, str]) -> tuple[Clock, ...]:
    try:
        return tuple(parse_clock(tags.get(tag) or tags.get("TI", "")) for tag in ("TB", "TW"))
    except ClockError:
        return ()  # untimed: NTest writes TI[0]


def write_ggf(records: Sequence[Record]) -> str:
    """One archive line: a game, or both boards of a synchro match."""
    return f"{len(records)} {''.join(_write_record(_with_margin(record)) for record in records)}\n"


def _with_margin(record: Record) -> Record:
    """GGF's result is a margin. Where a record names only the winner, the moves may give it."""
    if record.result and record.result.margin is None and (verdict := check_record(record)).status == "ok":
        return replace(record, result=verdict.computed or record.result)
    return record


def _write_record(record: Record) -> str:
    return "(;" + "".join(f"{tag}[{value}]" for tag, value in ggf_pairs(record)) + ";)"


def ggf_pairs(record: Record) -> list[tuple[str, str]]:
    """The tags in GGS's order. PC is `info["Site"]`, DT is `info["Date"]` or the date, RB and RW are the ratings."""
    game = start_of(record).game
    pairs = [("GM", "Othello"), ("PC", record.info.get("Site", "Plyhall"))]
    if date := date_text(record, "%Y.%m.%d", "_%H:%M:%S", ".UTC"):
        pairs.append(("DT", date))
    pairs += zip(("PB", "PW"), record.players, strict=False)
    pairs += (pair for pair in zip(("RB", "RW"), record.ratings, strict=False) if pair[1])
    # GGF has no escapes, and an archive has a line for each match.
    pairs = [(tag, re.sub(r"[\r\n]+", " ", value).replace("[", "(").replace("]", ")")) for tag, value in pairs]
    clocks = [clock.ggs() for clock in record.clocks]
    pairs += [("TI", clocks[0])] if len(set(clocks)) == 1 else zip(("TB", "TW"), clocks, strict=False)
    pairs.append(("TY", game.ggs_type))
    pairs += (("K" + "BW"[bid.seat], _write_move(bid, is_bid=True)) for bid in record.bids)
    if record.komi is not None:
        pairs.append(("KM", f"{record.komi + 0:.3f}"))
    pairs.append(("RE", _write_result(record.result)))
    pairs.append(("BO", f"{game.board.number} {re.sub('[/:]', ' ', str(record.start))}"))
    pairs += (("BW"[m.seat], _write_move(m, game.bidding and n == 0)) for n, m in enumerate(record.moves))
    return pairs


def _write_move(each: RecordedMove, is_bid: bool) -> str:
    cell = cell_of(each.move) or "pass"
    if each.spent is None and not each.move.messages:
        return cell
    seconds = None if each.spent is None else Decimal(each.spent) / 1000
    return format_ggs_move(each.move, seconds, "Bid" if is_bid else "Eval")


def _write_result(result: Outcome | None) -> str:
    if result is None or result.margin is None:
        return "?"
    flag = next((flag for flag, reason in _FLAGS.items() if reason == result.reason), "r")
    return f"{result.margin + 0:+.3f}" + (f":{flag}" if flag else "")
