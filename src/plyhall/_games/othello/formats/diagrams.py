"""Finds the boards among a file's lines: cells in a row, or a diagram, with the side to move anywhere near."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plyhall._games.othello.pasted import SIDE_IN_WORDS, is_frame, row_of

_WIDTHS = (6, 8, 10)
_FLAT = re.compile(r"[-xo*.]{56,72}")
_HAS_DISCS = re.compile("[xo*●○]")
_COLUMNS = re.compile(r"[\s|]*+(?:a[\s|]*+b[\s|]*+c[\s|]*+d|h[\s|]*+g[\s|]*+f[\s|]*+e)[a-j\s|]*+")
_MOVE = re.compile(r"[a-h][1-8][\s,]*+(?:[a-h][1-8]|$)")
_MOST_LINES, _LONGEST_LINE = 60, 200


class Drawn(NamedTuple):
    width: int
    text: str


class _Board:
    def __init__(self, number: int, width: int, above: list[str]) -> None:
        self.number, self.width, self.lines, self.rows = number, width, above, 0
        self.is_numbered = False
        self.is_closed = False  # to further rows

    @property
    def has_side(self) -> bool:
        return any(map(SIDE_IN_WORDS.search, self.lines))


def with_boards(lines: Iterable[str]) -> Iterator[tuple[int, str | Drawn]]:
    """Each line with its number, but a board's lines as one."""
    board: _Board | None = None
    side = columns = ""  # that stand above the next board
    for number, written in enumerate(lines, 1):
        line = written.strip().lower()
        if not board and (len(line) < 6 or len(line) > _LONGEST_LINE or _MOVE.match(line)):
            yield number, written
            continue
        label, cells = row_of(line)
        is_row = len(cells) in _WIDTHS
        is_flat = bool(_FLAT.fullmatch(line)) and len(set(line)) > 1
        # Rows come all with numbers or all without, and only numbers tell where the next board begins.
        goes_on = board and bool(label) == board.is_numbered and not (label and board.rows >= board.width)
        if board and is_row and goes_on and not board.is_closed:
            board.lines.append(line)
            board.rows += 1
        elif board and _belongs(board, line, is_row or is_flat):
            board.is_closed |= board.rows >= board.width and not is_frame(line)
            board.lines.append(line)
        else:
            if board and _is_meant(board):
                yield board.number, Drawn(board.width, "\n".join(board.lines))
                side = ""
            board = None
            if is_flat or is_row:
                board = _Board(number, 8 if is_flat else len(cells), [line, side] if is_flat else [side, columns, line])
                board.is_numbered = bool(label)
                board.rows, board.is_closed, columns = 8 if is_flat else 1, is_flat, ""
            else:
                side = line if SIDE_IN_WORDS.search(line) else side
                columns = line if _COLUMNS.fullmatch(line) else columns
                yield number, written
        if board and len(board.lines) > _MOST_LINES:
            if _is_meant(board):
                yield board.number, Drawn(board.width, "\n".join(board.lines))
            board = None
    if board and _is_meant(board):
        yield board.number, Drawn(board.width, "\n".join(board.lines))


def _belongs(board: _Board, line: str, begins_another: bool) -> bool:
    if len(line) > _LONGEST_LINE:
        return False
    if board.rows < board.width:
        return not line or is_frame(line)
    return not (begins_another or board.has_side or _MOVE.search(line) or ";" in line[2:])


def _is_meant(board: _Board) -> bool:
    """A rule of dashes or stars is no board."""
    return board.rows > 2 and any(map(_HAS_DISCS.search, board.lines))
