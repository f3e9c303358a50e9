"""Reads the notation in one pass, with no recursion."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NoReturn

from plyhall._errors import PlyhallError
from plyhall._notation.model import NOT_IN_MESSAGE, Move, Part, Round, Step
from plyhall._notation.spaces import Coordinate, Space, column_number
from plyhall._texts import marked

MAX_COORDINATE_LENGTH = 100

_BLANKS = re.compile(r"[ \t]*")
_BLANK_LINES = re.compile(r"[ \t\n]*")
_LETTERS = re.compile(r"[A-Za-z]+|0(?![0-9])")
_DIGITS = re.compile(r"[0-9]+")
_DIMENSION_START = re.compile(r"[A-Za-z0-9,-]")
_PIECE = re.compile(r"\+?[A-Za-z]")
_PASS = re.compile(r"\([ \t]*\)")
_MESSAGE = re.compile(f"[^{NOT_IN_MESSAGE}]*")


class NotationError(PlyhallError):
    """Text that is not the notation. `line` and `column` count from 1."""

    def __init__(self, line: int, column: int, expected: object, found: object) -> None:
        template = marked("line {line}, column {column}: expected {expected}, found {found}")
        super().__init__(template, line=line, column=column, expected=expected, found=found)
        self.line = line
        self.column = column

    def on_line(self, line: int) -> "NotationError":
        return NotationError(line, self.column, self.values["expected"], self.values["found"])


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.at = 0

    def expected(self, what: str, **values: object) -> NoReturn:
        end = {"": marked("the end"), "\n": marked("the end of the line")}.get(self.next())
        found = PlyhallError(end) if end else repr(self.next())
        line = self.text.count("\n", 0, self.at) + 1
        column = self.at - self.text.rfind("\n", 0, self.at)
        raise NotationError(line, column, PlyhallError(what, **values), found)

    def next(self) -> str:
        return self.text[self.at : self.at + 1]

    def match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        if not found:
            return ""
        self.at = found.end()
        return found.group()

    def take(self, sign: str) -> bool:
        taken = self.next() == sign
        self.at += taken
        return taken

    def sign(self, sign: str) -> bool:
        """Like `take`, for the signs that may have blanks around them."""
        self.match(_BLANKS)
        return self.take(sign)

    def coordinate(self, lettered: bool) -> Coordinate:
        start = self.at
        minus = "-" if self.take("-") else ""
        whole = self.match(_LETTERS if lettered else _DIGITS)
        if not whole:
            self.expected("a letter (or 0 and a comma)" if lettered else "a number")
        fraction = ""
        if self.take("."):
            fraction = self.match(_DIGITS) or self.expected("digits after the decimal point")
        if self.at - start > MAX_COORDINATE_LENGTH:
            self.at = start
            self.expected("a coordinate of at most {limit} characters", limit=MAX_COORDINATE_LENGTH)
        number = f"{minus}{column_number(whole) if lettered else whole}"
        fraction = fraction.rstrip("0")
        return Decimal(f"{number}.{fraction}") if fraction else int(number)

    def space(self) -> Space:
        if self.next() == "," or not _DIMENSION_START.match(self.next()):
            self.expected("a space such as A1")
        coordinates = [self.coordinate(lettered=True)]
        while _DIMENSION_START.match(self.next()):
            self.take(",")
            coordinates.append(self.coordinate(lettered=len(coordinates) % 2 == 0))
        return tuple(coordinates)

    def pieces(self) -> tuple[str, ...]:
        if not self.sign("("):
            return ()
        pieces: list[str] = []
        while not pieces or not self.sign(")"):
            self.match(_BLANKS)
            piece = self.match(_PIECE) or self.expected("a piece letter or )" if pieces else "a piece letter")
            pieces.append(piece.upper())
        return tuple(pieces)

    def step(self) -> Step:
        before = self.pieces()
        self.match(_BLANKS)
        space = self.space()
        self.match(_BLANKS)
        if before and self.next() == "(":
            self.expected("only one set of pieces on a space")
        return Step(space, before or self.pieces())

    def messages(self) -> tuple[str, ...]:
        messages = []
        while self.sign("'"):
            messages.append(self.match(_MESSAGE))
            if not self.take("'") and self.next() not in ("", "\n"):
                self.expected("text or the message's closing '")
        return tuple(messages)

    def part(self) -> Part:
        self.match(_BLANKS)
        if self.match(_PASS):
            return Part((), self.messages())
        steps = [self.step()]
        while self.sign(":"):
            steps.append(self.step())
        return Part(tuple(steps), self.messages())

    def move(self) -> Move:
        if remarks := self.messages():
            return Move((), remarks)
        parts = [self.part()]
        while self.sign("&"):
            parts.append(self.part())
        return Move(tuple(parts))

    def round(self) -> Round:
        turns = [self.move()]
        while self.sign("/"):
            self.match(_BLANKS)
            if self.next() in ("", "\n", "#"):
                break
            turns.append(self.move())
        if self.next() not in ("", "\n", "#"):
            self.expected("a sign (: & / # or ') or the end of the line")
        closed = self.take("#")
        self.match(_BLANK_LINES)
        return Round(tuple(turns), closed or self.next() != "")


def parse_rounds(text: str) -> list[Round]:
    """Read any text in the notation. Raises NotationError."""
    parser = _Parser(text)
    parser.match(_BLANK_LINES)
    rounds = []
    while parser.next():
        rounds.append(parser.round())
    return rounds


def _parse_move(text: str) -> Move:
    parser = _Parser(text)
    parser.match(_BLANK_LINES)
    move = parser.move()
    parser.sign("/")
    parser.sign("#")
    parser.match(_BLANK_LINES)
    if parser.next():
        parser.expected("the end of a single move")
    return move


_parse_short_move = lru_cache(maxsize=8192)(_parse_move)


def parse_move(text: str) -> Move:
    """Read exactly one turn. Raises NotationError."""
    # Nearly every move is a lone space, so those are parsed once and shared between games.
    return _parse_short_move(text) if len(text) <= 8 else _parse_move(text)


def parse_space(text: str) -> Space:
    parser = _Parser(text)
    space = parser.space()
    if parser.next():
        parser.expected("the end of the space")
    return space
