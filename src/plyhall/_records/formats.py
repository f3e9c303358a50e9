"""From a file's bytes to records, whatever its format, and from records to text."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import IO, TypeVar
from urllib.parse import unquote_to_bytes

from plyhall._decoding import check_encoding
from plyhall._errors import PlyhallError, quoted
from plyhall._records import notation_file
from plyhall._records.containers import MAX_FILE, Beside, Budget, members, too_large
from plyhall._records.model import Hints, NoGames, Record, RecordError, are_one_match
from plyhall._records.part import Claim, Formats, Games, formats_of
from plyhall._records.pgn_grammar import GameStarts
from plyhall._records.sgf_grammar import ROOT, Tree, read_trees
from plyhall._records.source import MAX_GAME, Source, too_long
from plyhall._rules import Game, families

_T = TypeVar("_T")


NOTATION = "notation"
_URL_ENCODED = re.compile(rb"\s*(?:type=paste&sgf=|(?:sgf=)?(?=%28%3[Bb]))")
_CHARSET = re.compile(r"[Cc](?<![A-Za-z].)[Aa]\s*\[([ -\[^-~]{1,40})\]")
_TREE_OR_TAG = re.compile(r'^[0-9 \t]*+(\(\s*+;)|^[ \t]*+\[[ \t]*+\w++[ \t]*+["“]', re.MULTILINE)


_SURELY_NO_GAMES = re.compile(r"(^|[/\\])(readme|licen[cs]e|copying)[^/\\]*$|\.(md|png|jpe?g|gif|svg)$", re.IGNORECASE)


@cache
def _all_formats() -> list[Formats]:
    return [family.part(Formats) for family in families()]


def format_names() -> list[str]:
    """Of all that can be written."""
    return [*dict.fromkeys(name for each in _all_formats() for name in each.writers), NOTATION]


def check_format(name: str) -> str:
    if name.lower() not in format_names():
        raise PlyhallError("unknown format {name}: use {choices}", name=quoted(name), choices=", ".join(format_names()))
    return name.lower()


def extension_of(format: str) -> str:
    return "txt" if format == NOTATION else format


def format_by_extension(extension: str) -> str | None:
    return next((name for name in format_names() if extension_of(name) == extension.lower()), None)


def standard_format(game: Game) -> str:
    return next(iter(formats_of(game).writers), NOTATION)


def write_boards(boards: Sequence[Record], format: str) -> str:
    """The boards of one match, as text that can follow itself in a file. Raises RecordError."""
    if format == NOTATION:
        return "".join(notation_file.write_notation(board) + "\n" for board in boards)
    if not (write := formats_of(boards[0].game).writers.get(format)):
        holders = " and ".join(family.title for family in families() if format in family.part(Formats).writers)
        raise RecordError(
            "{format} holds only {holders}, not {family}",
            format=format.upper(),
            holders=holders,
            family=boards[0].game.family,
        )
    return write(boards)


@cache
def _record_names() -> re.Pattern[str]:
    extensions = ["sgfs", *format_names(), *(extension for each in _all_formats() for extension in each.extensions)]
    return re.compile(rf"\.({'|'.join(extensions)})(\.(gz|bz2|xz))?$", re.IGNORECASE)


def is_skipped(name: str, error: RecordError, only_if_sure: bool = False) -> bool:
    """Whether a file that was not asked for by name may be passed over."""
    if only_if_sure and not _SURELY_NO_GAMES.search(name):
        return False
    return isinstance(error, NoGames) and not _record_names().search(name)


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
    stream: IO[bytes], beside: Beside, hints: Hints, limit: int = MAX_FILE, size: int = 0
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


def _read_plain(stream: io.BufferedReader, beside: Beside, hints: Hints) -> Iterator[Record | RecordError]:
    head, encoding = stream.peek(512), hints.encoding
    for formats in _all_formats():
        if (games := formats.read_binary(head, stream, beside, encoding)) is not None:
            return games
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
    if first:
        return _read_trees(source, rules)
    if notation_file.is_notation(text):
        return _read_notation(source)
    claim, owner = _surest(lambda each: each.claims_text(text))
    if claim < Claim.SURELY and ROOT.search(text):
        return _read_trees(source, rules)
    if claim < Claim.SURELY and "\0" in text[:100]:
        raise NoGames("this is no known binary format; if it is UTF-16 with no byte order mark, use --encoding")
    if claim:
        return owner.read_text(source)
    if source.look_further():
        return _read_text(source, rules)
    known = [*map(str.upper, format_names()[:-1]), *(name for each in _all_formats() for name in each.names)]
    raise NoGames("there is no game here in {choices} or the notation", choices=", ".join(known))


def _surest(claim_of: Callable[[Formats], Claim]) -> tuple[Claim, Formats]:
    best = Claim.NO, Formats()
    for formats in _all_formats():
        if best[0] < Claim.SURELY and (claim := claim_of(formats)) > best[0]:
            best = claim, formats
    return best


def _read_trees(source: Source, rules: str | None) -> Games:
    for piece in source.pieces(ROOT):
        if "(" in piece:
            declared = None if piece.isascii() else _CHARSET.search(piece)
            owner = next((each for each in _all_formats() if each.claims_tree(piece)), None)
            reader = owner.read_tree if owner else partial(_read_sgf, rules=rules)
            yield from source.read(piece, reader, declared[1].strip() if declared else "")


def _read_sgf(text: str, rules: str | None) -> Games:
    for tree in read_trees(text):
        try:
            if isinstance(tree, RecordError):
                raise tree
            yield _sgf_owner(tree, rules).read_sgf(tree, rules)
        except PlyhallError as error:
            yield RecordError.of(error)


def _sgf_owner(tree: Tree, rules: str | None) -> Formats:
    number = dict(tree.nodes[0]).get("GM", "").strip()
    for each in _all_formats():
        if number in each.sgf_numbers if number else each.claims_sgf(tree, rules):
            return each
    known = ", and ".join(f"{each.title} is GM[{n}]" for each in families() for n in each.part(Formats).sgf_numbers)
    if not number:
        raise RecordError("GM is missing, which in SGF means Go: {known}", known=known)
    raise RecordError("the game is GM[{number}]: {known}", number=quoted(number)[1:-1], known=known)


def _read_pgn(source: Source) -> Games:
    def read(text: str) -> Games:
        claim, owner = _surest(lambda each: each.claims_pgn(text))
        if not claim:
            raise RecordError("this PGN is of no game that is installed")
        return owner.read_pgn(text)

    for line, text in source.games(GameStarts()):
        yield from _located(line, source.read(text, read))


def _read_notation(source: Source) -> Iterator[Record | RecordError]:
    for line, text in source.games(lambda line: line.lstrip()[:5].lower() == "game:"):
        yield from _located(line, source.read(text, partial(notation_file.read_notation, first_line=line)))


def _located(line: int, records: Iterable[Record | RecordError]) -> Iterator[Record | RecordError]:
    for record in records:
        yield (
            RecordError("in the game at line {line}: {record}", line=line, record=record)
            if isinstance(record, RecordError)
            else record
        )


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
