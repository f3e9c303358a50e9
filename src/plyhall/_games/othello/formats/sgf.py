"""Othello in SGF, GM[2]. Points are a letter and a digit, as Edax and Cassio write them."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from plyhall._errors import PlyhallError, quoted
from plyhall._games.othello import Othello
from plyhall._games.othello.formats.moves import (
    PASS_WORDS,
    cell_of,
    othello,
    othello_by_rules,
    read_move,
    result_of_count,
    seated,
    start_of,
    without_passes,
)
from plyhall._notation import PASS, Move
from plyhall._numbers import parse_number, plain
from plyhall._records import sgf
from plyhall._records.checking import check_record
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._records.sgf_grammar import Node, Tree
from plyhall._records.sgf_writer import Writer
from plyhall._rules import IllegalMove, Outcome, Position
from plyhall._rules.grid import bits_of, indexes

_SURE_MOVES = 6


def is_othello(tree: Tree, given_rules: str | None) -> bool:
    """For a tree without GM: few moves of any other game are legal here."""
    try:
        verdict = check_record(read_sgf(tree, given_rules))
    except PlyhallError:
        return False
    return verdict.moves >= (_SURE_MOVES if verdict.status == "illegal" else 2)


def read_sgf(tree: Tree, given_rules: str | None) -> Record:
    header = sgf.header_of(tree)
    size, rules = header.get("SZ", "8"), header.get("RU", "")
    game = othello_by_rules(rules, size) if rules else None
    if given_rules:
        game = game or othello_by_rules(given_rules, size)
    if rules and not game:
        raise RecordError(
            "RU is {rules}, which are no known rules: give --rules standard, anti or a type", rules=quoted(rules)
        )
    game = game or othello(size)
    record = sgf.read_game(tree, header, _Dialect(game))
    record._rules_are_read_in = not rules.lower().startswith("othello:")
    komi = parse_number(header.get("KM") or "0", "KM")
    record.komi = komi if komi or (game.bidding and "KM" in header) else None
    if "cassio" in header.get("AP", "").lower():
        _mend_winner(record)
    return record


def _mend_winner(record: Record) -> None:
    """Cassio writes B+ whoever won."""
    try:
        *_, end = record.positions()
    except IllegalMove:
        return
    claimed, outcome = record.result, end.outcome
    if not claimed or not outcome or outcome.margin is None or claimed == outcome:
        return
    if claimed.margin in (abs(outcome.margin), abs(end.scores[0] - end.scores[1])):
        record.result = outcome
        record.depart("Cassio's result is replaced by the one that the moves give")


class _Dialect(sgf.Dialect):
    def __init__(self, game: Othello) -> None:
        self._game = game

    def _cell(self, value: str) -> Move:
        word = value.strip().lower()
        if not word or word == "tt" or word in PASS_WORDS:
            return PASS
        if re.fullmatch("[a-n]{2}", word):  # Go's way, which the SGF standard asks for
            return Move.at(*(ascii_lowercase.index(letter) + 1 for letter in word))
        return read_move(word)

    def start(self, setup: Node, first_seat: int) -> Position:
        discs = [0, 0]
        if not setup:
            if self._game.random_discs:
                raise RecordError("a random type needs its starting discs in AB and AW")
            discs = list(self._game.start().discs)
        for name, value in setup:
            disc = self._area(name, value)
            discs = [
                bits | disc if name == own else bits & ~disc for bits, own in zip(discs, ("AB", "AW"), strict=True)
            ]
        return self._game.from_discs(discs[0], discs[1], first_seat)

    def _area(self, name: str, value: str) -> int:
        """A cell, or the rectangle `aa:cc`."""
        corners = [self._cell(word).path for word in value.split(":", 1)]
        if not all(corners):
            raise RecordError("{name} holds {value}, which is not a cell", name=name, value=quoted(value))
        board = self._game.board
        places = [divmod(board.locate(corner[0]), board.stride) for corner in corners]
        rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*places, strict=True))
        return board.all & bits_of(y * board.stride + x for y in rows for x in columns)

    def count(self, record: Record, black: int, white: int) -> Outcome:
        return result_of_count(record, black, white)

    def move(self, seat: int, value: str, record: Record) -> RecordedMove:
        return RecordedMove(seat, self._cell(value))

    def finish(self, record: Record) -> None:
        record.moves = seated(record, record.start, record.moves)


class _Writer(Writer):
    def setup(self, record: Record) -> Node:
        start = start_of(record)
        name = start.game.board.name
        discs = [("A" + "BW"[seat], name(i).lower()) for seat, bits in enumerate(start.discs) for i in indexes(bits)]
        return [*discs, ("PL", "BW"[start.to_move])]

    def value(self, move: Move) -> str:
        return cell_of(move) or "pa"

    def kept(self, line: Sequence[RecordedMove]) -> Sequence[RecordedMove]:
        return without_passes(line)


def write_sgf(record: Record) -> str:
    game = start_of(record).game
    rules = [("SZ", str(game.board.width))]
    if game.ggs_type != str(game.board.width):
        rules.append(("RU", game.name))
    if record.komi is not None:
        rules.append(("KM", plain(record.komi)))
    return _Writer().write(record, 2, rules)
