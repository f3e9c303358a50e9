"""Othello as people list it: transcripts (`f5d6c3…`), OBF positions and diagrams, among titles and named values."""

import re
from collections.abc import Iterator

from plyhall._errors import PlyhallError, quoted
from plyhall._games.othello import OthelloPosition
from plyhall._games.othello.formats.diagrams import Drawn, with_boards
from plyhall._games.othello.formats.fields import fill, key_of
from plyhall._games.othello.formats.lines import (
    AROUND_LABEL,
    CELL,
    MOST_MOVES,
    OPENING,
    OPENINGS,
    PAIR,
    RUN,
    WORD,
    Line,
    is_a_game,
    legal_run,
    split,
    words_of,
)
from plyhall._games.othello.formats.moves import (
    PASS_WORDS,
    cell_of,
    othello,
    read_cells,
    read_move,
    record_of,
    regular_start,
    result_of_count,
    result_of_margin,
    seated,
    start_of,
)
from plyhall._records.dates import parse_date
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._records.source import MAX_GAME, Source, too_long
from plyhall._rules import Position
from plyhall._rules.phrases import phrase

_BARE = re.compile("(?:d3|c4|f5|e6)(?:[a-h][1-8]){1,59}")
_MAY_MATTER = re.compile("[0-9:]|pa|ps", re.IGNORECASE)
_POSITION = re.compile(
    r"\s*+((?!-++$|\*++$|\.++$)[-xo*.]{56,72})\s*+([xo*bw]?)(?:(?:lack|hite)?(?: to move)?)\s*+;?(.*)"
)
_SIGNED = re.compile(r"((?:[+-][a-h][1-8])++)\s*+:\s*+([+-]?[0-9]{1,2})(?:\s++[0-9]++)?")
_SOLUTION = re.compile(r"\s*+([a-h][1-8]|pa|ps|pass|--)\s*+:\s*+([+-]?[0-9]{1,3})\s*+")
_COUNT = re.compile(r"[\s,;]\(?([0-9]{1,2})[-:–]([0-9]{1,2})\)?$")
_NO_SCORE = -127
_LONGEST_LINE = 10_000


def has_transcripts(head: str) -> bool:
    """Judged by the first line that could be a game, so that a table or a letter with a cell in it is not taken."""
    for _, written in with_boards(filter(None, head.split("\n"))):
        if isinstance(written, Drawn) or _POSITION.match(line := written.strip().lower()) or _SIGNED.match(line):
            return True
        if re.match("[a-z][0-9]:[a-z][0-9](?![a-z])", line):  # a piece that travels
            return False
        if text := split(written.strip()).moves:
            words = WORD.findall(text)
            opens = next((word for word, _ in words if word), "") in OPENINGS
            return opens or not words[-1][1] or RUN.search(text) is not None
    return False


class _Game:
    """A game that the next line may go on with, since people wrap long transcripts or write a pair on each line."""

    def __init__(self, start: OthelloPosition, words: list[str], line: int, number: int | None = None) -> None:
        self.start, self.words, self.line, self.number = start, words, line, number
        self.fields: dict[str, str] = {}
        self.wrapped = self.is_drawn = False
        self.whole: Record | None = None  # once its moves have ended
        self.warning = ""

    def position(self) -> Position | None:
        """None after an illegal move."""
        played, position = legal_run(self.start, self.words)
        return position if played == len(self.words) else None

    def takes(self, words: list[str], number: int | None) -> bool:
        if self.whole or not words or len(self.words) + len(words) > MOST_MOVES:
            return False
        if number and self.number and 0 < number - self.number <= 2 and len(words) <= 2 and words[0] != self.words[0]:
            return True
        if words[0] not in PASS_WORDS and words[0] in self.words:
            return False
        position = self.position()
        going_on = legal_run(position, words)[0] if position else 0
        afresh = legal_run(regular_start(), words)[0]
        if going_on == afresh:
            return (self.wrapped or self.is_drawn) and not (position and position.outcome)
        return going_on > afresh

    def ends_with(self, word: str) -> bool:
        """Whether a cell that has a line to itself, and a new game below it, is this one's last move."""
        position = None if self.whole else self.position()
        played, end = legal_run(position, [word]) if position else (0, self.start)
        return bool(played and (self.wrapped or end.outcome))

    def end(self) -> Record:
        self.whole = self.whole or record_of(self.start, self.words)
        return self.whole

    def record(self) -> Record | RecordError:
        try:
            record = fill(self.end(), self.fields) if self.fields else self.end()
        except PlyhallError as error:
            return _located(self.line, error)
        if self.wrapped:
            record.depart("the transcript runs over several lines")
        if self.warning:
            record.warn(self.warning)
        return record


def _located(number: int, error: PlyhallError) -> RecordError:
    return RecordError("line {number}: {error}", number=number, error=error)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._done: list[Record | RecordError] = []
        self._game: _Game | None = None
        self._fields: dict[str, str] = {}  # for the next game
        self._warning = ""  # likewise
        self._fields_follow: bool | None = None  # their game, which the first game tells
        self._lone: tuple[int, str] | None = None  # a cell with a line to itself, which may be a title such as G2

    def games(self) -> Iterator[Record | RecordError]:
        skipped = 0
        for number, written in with_boards(self._source.copied_lines()):
            try:
                before = self._game
                self._take(number, written.strip() if isinstance(written, str) else written)
            except PlyhallError as error:
                self._begin(None)
                self._done.append(_located(number, error))
            skipped = 0 if self._game is not before or self._done else skipped + len(written) + 1
            if skipped > MAX_GAME:
                raise too_long()
            yield from self._done
            self._done.clear()
        self._settle_lone(False)
        self._begin(None)
        yield from self._done

    def _begin(self, game: _Game | None) -> None:
        if self._game:
            self._done.append(self._game.record())
        self._game = game
        if game and self._fields_follow is None:
            self._fields_follow = not self._fields.keys() & {"Black", "White"}
        if game and not self._fields_follow:
            game.fields = self._fields
        self._fields = {}
        if game:
            game.warning, self._warning = self._warning, ""

    def _take(self, number: int, written: str | Drawn) -> None:
        if isinstance(written, Drawn):
            self._settle_lone(True)
            game = _Game(othello(str(written.width)).position(self._source.decoded(written.text)), [], number)
            game.is_drawn = True
            self._begin(game)
            return
        if not written:
            return
        if len(written) < 40 and not self._lone and not _MAY_MATTER.search(written):
            self._take_title(number, "")
            return
        if len(written) > _LONGEST_LINE and RUN.search(written.lower()):
            raise RecordError("a line of moves can have at most {limit:,} characters", limit=_LONGEST_LINE)
        written = written[:_LONGEST_LINE]
        if not written.isascii() and (CELL.search(written.lower()) or key_of(written.partition(":")[0])):
            written = self._source.decoded(written)
        line = written.lower()
        if self._lone:
            self._settle_lone(self._begins_anew(written))
        if _BARE.fullmatch(line):
            self._take_moves(number, Line(moves=line))
        elif found := _POSITION.match(line):
            self._take_position(number, read_cells(othello(), found[1], found[2] or "-"), found[3].partition("%")[0])
        elif (found := _SIGNED.fullmatch(line)) and "+" in found[1]:
            self._take_signed(number, found[1], int(found[2]))
        elif re.fullmatch("[a-h][0-9]{1,2}", line) and line not in OPENINGS:
            self._lone = number, written
        elif not self._take_field(written):
            if (parts := split(written, bool(self._game and not self._game.whole))).moves:
                self._take_moves(number, parts)
            else:
                self._take_title(number, line)

    def _take_title(self, number: int, line: str) -> None:
        if self._game:
            self._game.end()
        if line and PAIR.search(line) and not line.startswith("subject"):
            warning = phrase("line {number} is taken for a title, though it may hold moves", number=number)
            if self._game:
                self._game.warning = self._game.warning or warning
            else:
                self._warning = warning

    def _begins_anew(self, written: str) -> bool:
        if _POSITION.match(line := written.lower()) or _SIGNED.fullmatch(line):
            return True
        moves = split(written).moves
        return bool(OPENING.match(moves.lstrip(AROUND_LABEL))) and is_a_game(moves)

    def _settle_lone(self, is_above_a_game: bool) -> None:
        if not self._lone:
            return
        (number, written), game, self._lone = self._lone, self._game, None
        if not is_above_a_game or (game and game.ends_with(written.lower())):
            self._take_moves(number, Line(moves=written.lower()))
        elif game and not game.whole:
            if not ((position := game.position()) and position.outcome):
                game.warning = phrase(
                    "line {number}, {text}, is taken for a title and not for this game's last move",
                    number=number,
                    text=written,
                )
            game.end()

    def _take_field(self, written: str) -> bool:
        name, colon, value = written.partition(":")
        key = key_of(name) if colon else None
        if not key or key == "Moves" or (key != "Notes" and split(value.strip()).moves):
            return False
        if self._game:
            self._game.end()
        fields = self._game.fields if self._game and self._fields_follow else self._fields
        if key in fields and self._fields_follow and self._game:
            raise RecordError("the game above has {name} twice", name=quoted(name))
        fields[key] = value.strip()
        return True

    def _take_position(self, number: int, start: OthelloPosition, rest: str) -> None:
        solutions = _read_solutions(start, rest) if ":" in rest and not _COUNT.search(rest.rstrip()) else None
        self._begin(game := _Game(start, [], number))
        game.whole = solutions
        if not solutions:
            self._game = None  # unless its moves can be read
            count = _COUNT.search(rest := rest.rstrip())
            game.words, self._game = words_of(rest[: count.start()] if count else rest), game
            _close(game, count)

    def _take_signed(self, number: int, moves: str, margin: int) -> None:
        """Logistello's: + is Black's move, and - White's."""
        if len(moves) > 3 * MOST_MOVES:
            raise RecordError("{count} moves are too many for one game", count=len(moves) // 3)
        seats, words = [int(sign == "-") for sign in moves[::3]], CELL.findall(moves)
        self._begin(game := _Game(regular_start(), words, number))
        record = game.end()
        if [each.seat for each in record.moves if cell_of(each.move)] != seats:
            record.moves = seated(record, record.start, map(RecordedMove, seats, map(read_move, words)))
        record.result = result_of_margin(record, margin)

    def _take_moves(self, line: int, parts: Line) -> None:
        text, game = parts.moves, self._game
        count = _COUNT.search(text, max(len(text) - 10, 0))
        words = words_of(text[: count.start()] if count else text)
        number = int(numbered[0]) if (numbered := re.match(r"[0-9]{1,9}", text)) else None
        if game and not (parts.label and words[0] in OPENINGS) and game.takes(words, number):
            game.words, game.number, game.wrapped = game.words + words, number, True
        else:
            self._begin(game := _Game(regular_start(), words, line, number))
        is_dated = parse_date(parts.label) is not None
        if is_dated:
            game.fields["Date"] = parts.label
        if re.search(r"\w", title := f"{'' if is_dated else parts.label} {parts.remark}".strip()):
            game.fields["Title"] = title
        _close(game, count)


def _close(game: _Game, count: re.Match[str] | None) -> None:
    if count:
        record = game.end()
        record.result = result_of_count(record, int(count[1]), int(count[2]))


def read_transcripts(source: Source) -> Iterator[Record | RecordError]:
    return _Reader(source).games()


def _read_solutions(start: OthelloPosition, text: str) -> Record:
    solutions = []
    for item in filter(str.strip, text.split(";")):
        if not (found := _SOLUTION.fullmatch(item)):
            raise RecordError(
                "expected a move and its score, such as A2:+38, but found {item}", item=quoted(item.strip())
            )
        if int(found[2]) != _NO_SCORE:  # Edax's mark for the end of the list
            solutions.append((read_move(found[1]), int(found[2])))
    return Record(start, players=("", ""), solutions=tuple(solutions))


def write_transcript(record: Record) -> str:
    start = start_of(record)
    if start.game.board.number != 8:
        raise RecordError("a transcript holds only the 8x8 board, not board {number}", number=start.game.board.number)
    moves = "".join(cell_of(each.move) for each in record.moves)
    if moves and (start.discs, start.to_move) == (regular_start().discs, 0):
        return moves + "\n"
    position = str(start).replace("/", "").replace("*", "X").replace(":", " ")
    scores = "".join(f" {(cell_of(move) or 'ps').upper()}:{score:+};" for move, score in record.solutions)
    return f"{position};{moves or scores}\n"
