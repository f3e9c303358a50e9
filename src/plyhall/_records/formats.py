"""From a file's bytes to records, whatever its format, and from records to text."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import IO, TypeVar
from urllib.parse import unquote_to_bytes

from plyhall._decoding import check_encoding
from plyhall._errors import PlyhallError, quoted
from plyhall._records import ggs_log, notation_file, othello_pgn, pointsxt, transcripts, wthor
from plyhall._records.chess_pgn import is_chess_pgn, read_chess_pgn, write_chess_pgn
from plyhall._records.containers import MAX_FILE, Budget, members, too_large
from plyhall._records.ggf import is_ggf, read_ggf, write_ggf
from plyhall._records.kropki_sgf import read_kropki, write_kropki
from plyhall._records.model import Hints, Record, RecordError, are_one_match
from plyhall._records.othello_sgf import read_othello, write_othello
from plyhall._records.sgf import header_of
from plyhall._records.sgf_grammar import ROOT, read_trees
from plyhall._records.source import MAX_GAME, Source, too_long

_T = TypeVar("_T")


def _write_sgf(record: Record) -> str:
    return write_othello(record) if record.game.family == "othello" else write_kropki(record)


def _write_pgn(record: Record) -> str:
    family = record.game.family
    if family not in ("chess", "othello"):
        raise RecordError(f"PGN holds only Othello and chess, not {family}")
    return write_chess_pgn(record).rstrip("\n") + "\n\n" if family == "chess" else othello_pgn.write_pgn(record)


FORMATS: dict[str, Callable[[Sequence[Record]], str]] = {
    "ggf": write_ggf,
    "sgf": lambda records: "".join(map(_write_sgf, records)),
    "pgn": lambda records: "".join(map(_write_pgn, records)),
    "transcript": lambda records: "".join(map(transcripts.write_transcript, records)),
    "notation": lambda records: "\n".join(map(notation_file.write_notation, records)),
}
"""By name; each writes the boards of one match."""

WRITERS = {"ggf": FORMATS["ggf"], "sgf": FORMATS["sgf"], "pgn": FORMATS["pgn"], "txt": FORMATS["notation"]}
"""The same by file extension."""

_EXTENSIONS = re.compile(r"\.(ggf|sgfs?|sgftochki|pgn|wtb|obf|sav)(\.(gz|bz2|xz))?$", re.IGNORECASE)
_URL_ENCODED = re.compile(rb"\s*(?:type=paste&sgf=|(?:sgf=)?(?=%28%3[Bb]))")
_TREE_OR_TAG = re.compile(r'^[0-9 \t]*+(\(\s*+;)|^[ \t]*+\[[ \t]*+\w++[ \t]*+["“]', re.MULTILINE)


class NoGames(RecordError):
    """A file is in none of the formats, which is no fault in a folder or an archive."""


class NameList(NoGames):
    """WTHOR's names, which are read with the games that they lie beside."""


_SURELY_NO_GAMES = re.compile(r"(^|[/\\])(readme|licen[cs]e|copying)[^/\\]*$|\.(md|png|jpe?g|gif|svg)$", re.IGNORECASE)


def is_skipped(name: str, error: RecordError, only_if_sure: bool = False) -> bool:
    """Whether a file that was not asked for by name may be passed over."""
    if only_if_sure and not _SURELY_NO_GAMES.search(name):
        return False
    return isinstance(error, NoGames) and not _EXTENSIONS.search(name)


def read_records(
    data: bytes, *, encoding: str | None = None, rules: str | None = None, limit: int = MAX_FILE
) -> Iterator[Record | RecordError]:
    """The games in a file, with an error in the place of each that cannot be read. `limit` is on unpacked bytes."""
    found = False
    for name, record in read_stream(io.BytesIO(data), lambda _: None, Hints(encoding, rules), limit, len(data)):
        if not (name and isinstance(record, RecordError) and is_skipped(name, record)):
            found = True
            yield record
    if not found:
        yield NoGames("there is no game in this archive")


def read_stream(
    stream: IO[bytes], beside: wthor.Beside, hints: Hints, limit: int = MAX_FILE, size: int = 0
) -> Iterator[tuple[str, Record | RecordError]]:
    """The same for a stream, with each game's file name inside the archive, if it is one."""
    if hints.encoding:
        check_encoding(hints.encoding)
    budget = Budget(limit)
    try:
        if size > limit:
            raise too_large(limit)
        for member in members(stream, beside, budget):
            try:
                if isinstance(member.stream, RecordError):
                    raise member.stream
                found = False
                for record in _read_plain(member.stream, member.beside, hints):
                    found = True
                    yield member.name, record
                if not found:
                    raise NoGames("there is no game in this file")
            except RecordError as error:
                if min(budget.left) < 0:
                    raise
                yield member.name, error
    except RecordError as error:
        yield "", error


def _read_plain(stream: io.BufferedReader, beside: wthor.Beside, hints: Hints) -> Iterator[Record | RecordError]:
    head, encoding = stream.peek(512), hints.encoding
    if wthor.is_name_list(head):
        raise NameList("this is a list of WTHOR's names: its games are in the .wtb files")
    if wthor.is_wthor(head):
        return wthor.read_wthor(stream, beside, encoding)
    if pointsxt.is_pointsxt(head):
        return iter([pointsxt.read_pointsxt(stream, encoding)])
    if prefix := _URL_ENCODED.match(head):
        if len(data := stream.read(MAX_GAME + 1)) > MAX_GAME:
            raise too_long()
        return _read_trees(
            Source(io.BytesIO(unquote_to_bytes(data[prefix.end() :].replace(b"+", b" "))), b"", encoding), hints.rules
        )
    return _read_text(Source(stream, head, encoding), hints.rules)


def _read_text(source: Source, rules: str | None) -> Iterator[Record | RecordError]:
    text = source.head
    first = _TREE_OR_TAG.search(text)
    if first and not first[1]:
        return _read_pgn(source)
    if not first and notation_file.FIRST_LINE.search(text) and not _is_title_only(text):
        return _read_notation(source)
    if not first and ggs_log.SIGN.search(text):
        return ggs_log.read_log(source)
    if first or ROOT.search(text):
        return _read_trees(source, rules)
    if "\0" in text[:100]:
        raise NoGames("this is no known binary format; if it is UTF-16 with no byte order mark, use --encoding")
    if transcripts.has_transcripts(text):
        return transcripts.read_transcripts(source)
    if is_chess_pgn(text):
        return _read_untagged_chess(source)
    if source.look_further():
        return _read_text(source, rules)
    raise NoGames("there is no game here in GGF, SGF, PGN, WTHOR, OBF, a transcript or the notation")


def _is_title_only(text: str) -> bool:
    """`Game: 3` may be a title above a transcript."""
    return not re.search(r"(?im)^[ \t]*+(position|player):|[/#]", text) and bool(
        re.search("(?i)([a-h][1-8] ?){4}", text)
    )


def _read_trees(source: Source, rules: str | None) -> Iterator[Record | RecordError]:
    for piece in source.pieces(ROOT):
        if "(" in piece:
            declared = None if piece.isascii() else re.search(r"(?<![A-Za-z])(?i:CA)\s*\[([^\]\\]{1,40})\]", piece)
            yield from source.read(
                piece,
                read_ggf if is_ggf(piece) else partial(_read_sgf, rules=rules),
                declared[1].strip() if declared else "",
            )


def _read_sgf(text: str, rules: str | None) -> Iterator[Record | RecordError]:
    for tree in read_trees(text):
        try:
            if isinstance(tree, RecordError):
                raise tree
            number = header_of(tree).get("GM", "40")
            if number not in ("2", "40"):
                raise RecordError(f"the game is GM[{quoted(number)[1:-1]}]: Kropki is GM[40], and Othello GM[2]")
            yield read_othello(tree, rules) if number == "2" else read_kropki(tree, rules)
        except PlyhallError as error:
            yield RecordError(str(error))


def _read_pgn(source: Source) -> Iterator[Record | RecordError]:
    for line, text in source.games(othello_pgn.GameStarts()):
        reader = (
            read_chess_pgn if not othello_pgn.is_surely_othello(text) and is_chess_pgn(text) else othello_pgn.read_pgn
        )
        yield from _located(line, source.read(text, reader))


def _read_untagged_chess(source: Source) -> Iterator[Record | RecordError]:
    return chain.from_iterable(source.read(text, read_chess_pgn) for text in source.pieces(re.compile("(?!)")))


def _read_notation(source: Source) -> Iterator[Record | RecordError]:
    for line, text in source.games(lambda line: line.lstrip()[:5].lower() == "game:"):
        yield from _located(line, source.read(text, partial(notation_file.read_notation, first_line=line)))


def _located(line: int, records: Iterable[Record | RecordError]) -> Iterator[Record | RecordError]:
    for record in records:
        yield RecordError(f"in the game at line {line}: {record}") if isinstance(record, RecordError) else record


def in_matches(items: Iterable[_T], record_of: Callable[[_T], object]) -> Iterator[list[_T]]:
    """The items one by one, but the two boards of a synchro match together."""
    held: tuple[_T, Record] | None = None
    for item in items:
        record = record_of(item)
        if held and isinstance(record, Record) and are_one_match(held[1], record):
            yield [held[0], item]
            held = None
            continue
        if held:
            yield [held[0]]
        held = (item, record) if isinstance(record, Record) and record.game.synchro else None
        if not held:
            yield [item]
    if held:
        yield [held[0]]
