"""Writes records, and finds what the format lost by reading them back."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from plyhall._errors import PlyhallError
from plyhall._notation import Move
from plyhall._records.checking import TOLERANCE, check_record
from plyhall._records.dates import date_text
from plyhall._records.formats import check_format, read_records, write_boards
from plyhall._records.model import Record, RecordedMove, RecordError, all_moves
from plyhall._records.part import formats_of

_WITH_VARIATIONS = ("sgf", "pgn", "notation")


class Written(NamedTuple):
    text: str
    lost: list[str]  # what the text does not hold, or holds only in part


def write_match(boards: Sequence[Record], format: str) -> Written:
    """Raises RecordError where the rules, the moves or the result would not survive."""
    if omission := next((board._omission for board in boards if board._omission), None):
        raise RecordError("it cannot be read whole: {omission}", omission=omission)
    format = check_format(format)
    try:
        texts = [write_boards([board], format) for board in boards]
    except PlyhallError as error:
        raise RecordError.of(error) from None
    lost: dict[str, None] = {}
    for board, text in zip(boards, texts, strict=True):
        copy = next(read_records(text.encode(errors="replace"), encoding="utf-8"))
        if isinstance(copy, RecordError):
            raise RecordError("{format} cannot hold this game: {copy}", format=format, copy=copy)
        if not _same_play(board, copy):
            raise RecordError("{format} cannot hold this game's moves as they stand", format=format)
        if board.game.rules_key != copy.game.rules_key or abs(Decimal(board.komi or 0) - (copy.komi or 0)) > TOLERANCE:
            raise RecordError("{format} cannot hold this game's rules", format=format)
        if not _same_result(board, copy):
            raise RecordError("{format} cannot hold this game's result", format=format)
        losses = dict.fromkeys(_losses(board, copy))
        if "the variations" in losses and format in _WITH_VARIATIONS and _moves_aside(board) != _moves_aside(copy):
            raise RecordError("{format} cannot hold this game's variations as they stand", format=format)
        lost |= losses
    return Written(texts[0] if len(texts) == 1 else write_boards(boards, format), list(lost))


def _steps(move: Move) -> object:
    return [part.steps for part in move.parts]


def _plies(line: Sequence[RecordedMove]) -> list[tuple[int, object]]:
    # Whose a move is shows the passes, which some formats leave out.
    return [(each.seat, _steps(each.move)) for each in line if _steps(each.move) != [()] or each.move.says("Stop")]


def _same_play(record: Record, copy: Record) -> bool:
    if record.moves == copy.moves or _plies(record.moves) == _plies(copy.moves):
        return _drawn(record) == _drawn(copy)
    # A game may have several spellings of one move.
    return len(record.moves) == len(copy.moves) and str(check_record(record).position) == str(
        check_record(copy).position
    )


def _same_result(record: Record, copy: Record) -> bool:
    """A format that has no result still gives the one that the moves do."""
    had = record.result
    if had is None or had.reason == "aborted":
        return True
    kept = copy.result or check_record(copy).computed
    if kept is None or kept.winner != had.winner:
        return False
    return not had.margin or (kept.margin is not None and abs(kept.margin - had.margin) <= TOLERANCE)


def _moves_aside(record: Record) -> int:
    return len(_plies(list(_everywhere(record)))) - len(_plies(record.moves))


def _drawn(record: Record) -> object:
    return formats_of(record.game).set_up(record.start)


def _words(text: str) -> list[str]:
    return text.split()


def _everywhere(record: Record) -> Iterator[RecordedMove]:
    return (each for part in (record, *record.studies) for each in all_moves(part.moves))


def _said(each: RecordedMove) -> list[str]:
    return [text for text in each.move.messages if each.spent is None or not text.startswith("Time+")]


def _times(record: Record) -> list[int]:
    return [each.spent or 0 for each in record.moves]


_ASPECTS: dict[str, Callable[[Record], object]] = {
    "the game type": lambda r: (r.game.pool, r.game.komi, r.game.synchro, r.game.bidding),
    "the players' names": lambda r: any(r.players) and list(map(_words, r.players)),
    "the ratings": lambda r: any(r.ratings) and list(map(_words, r.ratings)),
    "the date": lambda r: _words(date_text(r, zone="").removesuffix(" 00:00:00")),
    "the komi": lambda r: r.komi,
    "the bids": lambda r: [(bid.seat, _steps(bid.move), bid.move.number("Bid")) for bid in r.bids],
    "the clocks": lambda r: [clock.ggs() for clock in r.clocks],
    "the exact scores": lambda r: r.solutions,
    "the other set-ups": lambda r: [_drawn(study) for study in r.studies],
}
_ASPECTS_OF_MOVES: dict[str, Callable[[Record], object]] = {
    "the variations": lambda r: sum(len(line) for each in _everywhere(r) for line in each.variations),
    "the moves' messages (evaluations, bids)": lambda r: [text for each in _everywhere(r) for text in _said(each)],
    "the marks and other SGF properties": lambda r: sorted(pair for each in _everywhere(r) for pair in each.properties),
}


def _comments(record: Record) -> list[str]:
    texts = [record.comment, *(study.comment for study in record.studies), *(m.comment for m in _everywhere(record))]
    return sorted(word for text in texts if text for word in text.split())


def _losses(record: Record, copy: Record) -> Iterator[str]:
    same_moves = record.moves == copy.moves and not record.studies
    for name, aspect in (_ASPECTS if same_moves else _ASPECTS | _ASPECTS_OF_MOVES).items():
        if (had := aspect(record)) and had != aspect(copy):
            yield name
    # A format may add the margin that the moves give.
    if record.result and not (copy.result and record.result in (copy.result, copy.result._replace(margin=None))):
        yield "the result"
    if (not same_moves or record.comment != copy.comment) and _comments(record) != _comments(copy):
        yield "the comments"
    # Some formats count only hundredths of a second.
    if not same_moves and any(abs(had - kept) > 5 for had, kept in zip(_times(record), _times(copy), strict=False)):
        yield "the moves' times"
    for key, value in record.info.items():
        if key != "Date" and _words(value) != _words(copy.info.get(key, "")):
            yield f"the header's {key}"
