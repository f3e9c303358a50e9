"""The files that hold chess: PGN, moves without tags, and EPD."""

import re
from collections.abc import Iterator
from pathlib import Path

from plyhall._errors import PlyhallError
from plyhall._games.chess import pgn
from plyhall._records.containers import MAX_FILE, Budget, members
from plyhall._records.model import Record, RecordError
from plyhall._records.part import Claim, Formats, Games, each_board
from plyhall._records.source import MAX_GAME, Source, too_long
from plyhall._rules import parse_game

_BOOK = re.compile(r"\.(?:epd|fen)(?:\.(?:gz|bz2|xz|zip))?$", re.IGNORECASE)
_FEN = re.compile(r'(?:\s*+#.*)*+[\s"]*+(?:[1-8pnbrqkPNBRQK]{1,8}/){7}[1-8pnbrqkPNBRQK]{1,8}\s++[wb]\s')
_COUNTERS = re.compile(r"((?:\+?[0-9]++\+[0-9]++ )?)(?:([0-9]++)(?: ([0-9]++))?(?![^ ;]))?")
_FROM_A_LOG = re.compile(r"position startpos moves (.*)")
_FIRST_MOVE = re.compile(r"^(?=[ \t]*+1\.(?!\.| \.))", re.MULTILINE)


class ChessFormats(Formats):
    writers = {"pgn": each_board(pgn.write_pgn)}  # noqa: RUF012
    names = ("EPD",)

    def claims_pgn(self, text: str) -> Claim:
        return Claim.LIKELY if pgn.is_chess(text) else Claim.NO

    def read_pgn(self, text: str) -> Games:
        return pgn.read_pgn(text)

    def claims_text(self, head: str) -> Claim:
        if _FEN.match(head) or _FROM_A_LOG.search(head) or pgn.opening_in(head) is not None:
            return Claim.SURELY
        return Claim.POSSIBLY if pgn.is_chess(head) else Claim.NO

    def read_text(self, source: Source) -> Games:
        if _FEN.match(source.head):
            return _read_positions(source)
        return _read_log(source) if _FROM_A_LOG.search(source.head) else _read_moves(source)

    def book_positions(self, path: Path) -> Iterator[str] | None:
        return _book_positions(path) if _BOOK.search(path.name) else None


def _read_moves(source: Source) -> Games:
    """Titles may stand above the first game, and a line that begins with move 1 begins another."""
    source.head = source.head[pgn.opening_in(source.head) or 0 :]
    held, size, depth = list[str](), 0, 0
    for piece in source.pieces(_FIRST_MOVE):
        held.append(piece)
        if (size := size + len(piece)) > MAX_GAME:
            raise too_long()
        # Inside a comment or a variation, move 1 begins nothing.
        depth += piece.count("{") - piece.count("}") + piece.count("(") - piece.count(")")
        if depth <= 0:
            yield from source.read("".join(held), pgn.read_pgn)
            held, size, depth = [], 0, 0
    yield from source.read("".join(held), pgn.read_pgn)


def _read_log(source: Source) -> Games:
    """A GUI sends a UCI engine the whole game before each move, so only a game's last line counts."""
    moves, skipped = "", 0
    for line in source.copied_lines():
        if not (found := _FROM_A_LOG.search(line)):
            if (skipped := skipped + len(line) + 1) > MAX_GAME:
                raise too_long()
            continue
        if not found[1].startswith(moves):
            yield from source.read(moves, pgn.read_pgn)
        moves, skipped = found[1].strip(), 0
    yield from source.read(moves, pgn.read_pgn)


def _fens(source: Source) -> Iterator[tuple[int, str]]:
    """A FEN on each line, whose move counters may give way to EPD's operations."""
    skipped = 0
    for number, line in enumerate(source.copied_lines(), 1):
        if not (words := line.strip().strip('"').split()) or words[0].startswith("#"):
            if (skipped := skipped + len(line) + 1) > MAX_GAME:
                raise too_long()
            continue
        skipped, rest = 0, " ".join(words[4:])
        counters = _COUNTERS.match(rest)
        assert counters
        given = dict(re.findall(r"\b(hmvc|fmvn) ([^ ;]++)", re.sub(r'"[^"]*+"', "", rest)))
        clock, move = given.get("hmvc") or counters[2] or "0", given.get("fmvn") or counters[3] or "1"
        fen = f"{' '.join(words[:4]).rstrip(';')} {counters[1]}{clock} {move}"
        yield number, fen.encode(errors="replace").decode()


def _read_positions(source: Source) -> Games:
    for number, fen in _fens(source):
        try:
            yield Record(parse_game("chess").position(fen))
        except PlyhallError as error:
            yield RecordError("line {number}: {error}", number=number, error=error)


def _book_positions(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        for member in members(file, lambda _: None, Budget(MAX_FILE)):
            if isinstance(member.stream, RecordError):
                raise member.stream
            yield from (fen for _, fen in _fens(Source(member.stream, member.stream.peek(4), None)))
