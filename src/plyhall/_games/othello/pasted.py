"""A board as other programs print it: its cells in a row, or a diagram."""

import re

from plyhall._games.othello.board import Board
from plyhall._rules.interface import GameError

# A dot, a plus or a question mark is an empty cell, which some programs mark as a legal move.
_MARKS = dict.fromkeys("x*b●", "*") | dict.fromkeys("ow○", "O") | dict.fromkeys("-._+?·", "-")
_CELL = f"[{re.escape(''.join(_MARKS))}]"
_SIDE = r"black|white|[xo*bw●○]"
SIDE_IN_WORDS = re.compile(
    rf"(?<![^\s|(])({_SIDE})(?: is)?(?: to (?:move|play)|'s (?:turn|move))"
    rf"|\b(?:to move|to play|turn)\s*+[:=]\s*+({_SIDE})(?!\w)|^[ \t]*+({_SIDE})[ \t]*+;?[ \t]*+$",
    re.MULTILINE,
)
_ROW = re.compile(rf"[\s|]*+([0-9]{{1,2}})?[\s|]*+((?:{_CELL}[ \t|]*+)+)([0-9]{{1,2}}(?!\S))?(?<![a-z](?=[a-z]))")
_FRAME = re.compile(r"\s*+\+-[-+]*+\s*+")
_MOVES = re.compile(r"(?:^|;|[a-h][1-8])[ \t]*+(?:1\. ?)?[a-h][1-8](?!\s*+:)", re.MULTILINE)
_BACKWARDS = re.compile(r"d ?c ?b ?a")


def read_board(board: Board, text: str) -> tuple[str, str] | None:
    """The cells and the side to move, in `*`, `O` and `-`. None if the text shows no such board."""
    text = text.strip().lower().replace("\r\n", "\n")
    cells, side = _in_a_row(board, text) or _in_rows(board, text)
    if not cells:
        return None
    if _MOVES.search(text):
        raise GameError("moves go with this board: give the position after them, or the game as a file")
    sides = {_MARKS[word[0]] for found in SIDE_IN_WORDS.findall(side) for word in found if word}
    if len(sides) != 1:
        raise GameError("the board does not say who is to move: add X or O, or a line such as 'White to move'")
    return cells, sides.pop()


def _cells(text: str) -> str:
    return "".join(_MARKS.get(mark, "") for mark in text)


def _in_a_row(board: Board, text: str) -> tuple[str, str] | None:
    if not (found := re.match(rf"(?:{_CELL}[\s/]*+){{{board.cells}}}", text)):
        return None
    rest = text[found.end() :].removeprefix(":").partition(";")[0]
    # More marks than a side's would be another board's cells.
    return None if re.match(rf"\s*+(?:{_CELL}[\s/:]*+){{2}}(?![a-z])", rest) else (_cells(found[0]), rest)


def is_frame(line: str) -> bool:
    return _FRAME.fullmatch(line) is not None


def row_of(line: str) -> tuple[int | None, str]:
    """The number and the cells of a diagram's line, which is in lower case."""
    found = _ROW.match(line)
    if not found or len(cells := _cells(found[2])) < 2 or is_frame(line):
        return None, ""
    number = found[1] or found[3]
    return int(number) if number else None, cells


def _in_rows(board: Board, text: str) -> tuple[str, str]:
    rows = [row for row in map(row_of, text.split("\n")) if row[1]]
    if numbered := [row for row in rows if row[0]]:
        rows = sorted(numbered)
        if [number for number, _ in rows] != list(range(1, board.height + 1)):
            return "", ""
    if [len(cells) for _, cells in rows] != list(map(len, board.rows)):
        return "", ""
    if _BACKWARDS.search(text):
        raise GameError("the diagram is seen from the other side: its columns must run from A")
    return "".join(cells for _, cells in rows), text
