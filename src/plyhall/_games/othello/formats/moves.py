"""What Othello's formats share: most leave out forced passes, so only play tells whose a move is."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from plyhall._errors import quoted
from plyhall._games.othello import Othello, OthelloPosition, kernel
from plyhall._games.othello.board import Board
from plyhall._notation import PASS, Move, format_space, parse_move
from plyhall._records.checking import check_record
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._rules import IllegalMove, Outcome, Position, parse_game

PASS_WORDS = ("pa", "pass", "ps", "--", "@@")
EITHER = -1
"""The seat of a move whose file does not say whose it is."""

# Go editors write their own rules into any SGF.
_USUAL_RULES = ("", "standard", "normal", "classic", "xot", "fromposition", "8x8", "japanese", "chinese")
_PASSED = -1
_PASSES = (RecordedMove(0, PASS), RecordedMove(1, PASS))


def othello(type_name: str = "8") -> Othello:
    game = parse_game(f"othello:{type_name.lower().removeprefix('othello:')}")
    assert isinstance(game, Othello)
    return game


def othello_by_rules(name: str, board: str) -> Othello | None:
    """The game that a file's word for its rules names, if that is known."""
    word = re.sub(r"[\W_]|othello|reversi|flipello", "", name.lower())
    if word in _USUAL_RULES:
        return othello(board)
    if word in ("anti", "reverse", "reversed", "misere", "misère", "losing"):
        return othello(f"{board}a")
    return othello(word) if re.fullmatch(r"s?[0-9]{1,2}[krabw0-9]*", word) else None


@cache
def regular_start() -> OthelloPosition:
    return othello().start()


def start_of(record: Record) -> OthelloPosition:
    assert isinstance(record.start, OthelloPosition)
    return record.start


def result_of_count(record: Record, black: int, white: int) -> Outcome:
    """A result given in discs. Some sites do not give the empty cells to the winner."""
    game = start_of(record).game
    if black + white < game.board.cells:
        try:
            *_, end = record.positions()
        except IllegalMove:
            end = record.start
        if end.outcome and end.scores == (black, white):
            return end.outcome
    return Outcome.by_margin(white - black if game.anti else black - white)


def result_of_margin(record: Record, margin: int) -> Outcome:
    """Black's margin, with or without the empty cells."""
    end = check_record(record).position
    return end.outcome if end.outcome and end.scores[0] - end.scores[1] == margin else Outcome.by_margin(margin)


def read_cells(game: Othello, cells: str, side: str) -> OthelloPosition:
    """A position from one character for each cell, in any program's letters."""
    marks = (cells + side).upper().translate(str.maketrans("XBW.", "**O-"))
    if len(cells) != game.board.cells or set(marks) - set("*O-") or marks[-1] == "-":
        raise RecordError("the position is not board {number}'s cells and a side to move", number=game.board.number)
    return game.from_cells(marks[:-1], marks[-1])


def read_move(word: str) -> Move:
    if word.lower() in PASS_WORDS:
        return PASS
    if not re.fullmatch(r"[A-Za-z][0-9]{1,2}", word):
        raise RecordError("{word} is not an Othello move such as d3 or pass", word=quoted(word))
    return parse_move(word)


def cell_of(move: Move) -> str:
    """`f5`, or "" for a pass."""
    if len(move.parts) != 1 or len(move.parts[0].steps) > 1:
        raise RecordError("{move} is not an Othello move", move=quoted(str(move)))
    steps = move.parts[0].steps
    return format_space(steps[0].space).lower() if steps else ""


def without_passes(line: Sequence[RecordedMove]) -> list[RecordedMove]:
    """As other programs like it: a pass stays only if it ends the line, begins it or carries a note."""
    ends = (0, len(line) - 1)
    return [
        each
        for number, each in enumerate(line)
        if cell_of(each.move) or number in ends or each.comment or each.variations or each.properties
    ]


@cache
def _tables(board: Board) -> tuple[dict[str, int], list[dict[int, RecordedMove]]]:
    words = {str(move).lower(): index for index, move in board.moves.items()} | dict.fromkeys(PASS_WORDS, _PASSED)
    return words, [{index: RecordedMove(seat, move) for index, move in board.moves.items()} for seat in (0, 1)]


def record_of(start: OthelloPosition, words: Sequence[str]) -> Record:
    """The game of these moves, which are in lower case."""
    if record := (kernel.find() and _legal_game_by_kernel(start, words)) or _legal_game(start, words):
        return record
    record = Record(start, players=("", ""))
    record.moves = seated(record, start, [RecordedMove(EITHER, read_move(word)) for word in words])
    return record


def _legal_game(start: OthelloPosition, words: Iterable[str]) -> Record | None:
    """`seated` without a Position for each move, for archives; None if anything is amiss."""
    board = start.game.board
    indexes, placements = _tables(board)
    flips_of, own, other, seat = board.flips, start.own, start.other, start.to_move
    moves = []
    for index in map(indexes.get, words):
        if index is None or (index != _PASSED and (own | other) >> index & 1):
            return None
        if index == _PASSED or not (flips := flips_of(own, other, index)):
            if board.placements(own, other, True) or not board.placements(other, own, True):
                return None
            moves.append(_PASSES[seat])
            own, other, seat = other, own, 1 - seat
            if index == _PASSED:
                continue
            if not (flips := flips_of(own, other, index)):
                return None
        moves.append(placements[seat][index])
        own, other, seat = other ^ flips, own | flips | 1 << index, 1 - seat
    return Record(start, moves, ("", ""), _replayed=(start, moves[:], OthelloPosition(start.game, own, other, seat)))


def _legal_game_by_kernel(start: OthelloPosition, words: Sequence[str]) -> Record | None:
    """The same for a game whose passes are left out. Told that the seats alternate, the kernel stops at each."""
    indexes, placements = _tables(start.game.board)
    try:
        cells = bytes([indexes[word] for word in words])
    except (KeyError, ValueError):
        return None
    position, moves = start, list[RecordedMove]()
    while True:
        seats = (b"\1\0" if position.to_move else b"\0\1") * len(cells)
        played, position = position.replay_cells(cells, seats[: len(cells)])
        moves += [placements[seat][cell] for seat, cell in zip(seats, cells[:played], strict=False)]
        if not (cells := cells[played:]):
            return Record(start, moves, ("", ""), _replayed=(start, moves[:], position))
        if position.legal_moves() != [PASS]:
            return None
        moves.append(_PASSES[position.to_move])
        position = OthelloPosition(start.game, position.other, position.own, 1 - position.to_move)


def seated(record: Record, start: Position, line: Iterable[RecordedMove]) -> list[RecordedMove]:
    """`line` with its forced passes put in and each move given its seat. Illegal moves are left to the checker."""
    return _seated(record, start, start.to_move, line)


def _seated(record: Record, position: Position | None, seat: int, line: Iterable[RecordedMove]) -> list[RecordedMove]:
    moves = []
    for each in line:
        if position is not None:
            passes = not cell_of(each.move)
            if passes and position.outcome and not each.comment and not each.variations:
                record.depart("there is a pass after the end of the game")
                continue
            if not passes and each.seat != seat and position.legal_moves() == [PASS]:
                moves.append(_PASSES[seat])
                position, seat = position.play(PASS), 1 - seat
        if each.variations:
            lines = (tuple(_seated(record, position, seat, variation)) for variation in each.variations)
            each = each._replace(variations=tuple(filter(None, lines)))
        moves.append(each._replace(seat=seat) if each.seat == EITHER else each)
        try:
            position = position and position.replay(each.move, moves[-1].seat)
        except IllegalMove:
            position = None
        seat = 1 - moves[-1].seat
    return moves
