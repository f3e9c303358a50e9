"""Othello's formats of a line for each game: transcripts (`f5d6c3…`) and OBF positions."""

import re
from collections.abc import Iterator

from plyhall._errors import PlyhallError, quoted
from plyhall._games.othello import OthelloPosition
from plyhall._games.othello.formats.moves import (
    PASS_WORDS,
    cell_of,
    othello,
    read_cells,
    read_move,
    record_of,
    regular_start,
    result_of_count,
    start_of,
)
from plyhall._records.model import Record, RecordError
from plyhall._records.source import MAX_GAME, Source, too_long
from plyhall._rules import IllegalMove, Position

_GAP = r"[\s,;/#|\"'–—-]"
_NUMBER = r"[0-9]{1,9}[\s.)]++"
_WORD = re.compile(rf"(pass|pa|ps|--(?!-)|[a-z][0-9](?![0-9](?![0-9]?[.)])))|{_NUMBER}|[0-9]+[,;:]|{_GAP}|\.|(.+)")
_BEGINS = re.compile(rf"{_GAP}*+(?:[0-9]{{1,9}}[\s.),;:]++)?(?:([a-h][1-8])|(?:pass|pa|ps)\b)(.*)")
_GOES_ON = re.compile(rf"{_GAP}*+(?:$|(?:{_NUMBER})?[a-z][0-9])")
_HAS_MOVES = re.compile(rf"(?:[a-h][1-8]{_GAP}{{0,3}}){{4}}")
_POSITION = re.compile(r"\s*+([-xo*.]{56,72})\s*+([xo*bw]?)\s*+;?(.*)")
_SOLUTION = re.compile(r"\s*+([a-h][1-8]|pa|ps|pass|--)\s*+:\s*+([+-]?[0-9]{1,3})\s*+")
_COUNT = re.compile(r"[\s,;]\(?([0-9]{1,2})[-:–]([0-9]{1,2})\)?$")
_LABEL = re.compile(r"[^:]{1,200}:\s*+")
_OPENINGS = ("d3", "c4", "f5", "e6")
_MOST_MOVES = 200


def has_transcripts(head: str) -> bool:
    """Judged by the first line that could be a game, so that a table or a letter with a cell in it is not taken."""
    for line in map(str.strip, head.lower().split("\n")):
        if _POSITION.match(line):
            return True
        if re.match("[a-z][0-9]:[a-z][0-9]", line):  # a piece that travels
            return False
        if text := _moves_in(line):
            words = _WORD.findall(text)
            opens = next((word for word, _ in words if word), "") in _OPENINGS
            return opens or not words[-1][1] or _HAS_MOVES.search(text) is not None
    return False


def _moves_in(line: str, in_a_game: bool = False) -> str:
    """The part of a line that should be moves, or "" for a title."""
    begins = _BEGINS.match(line)
    if begins and (in_a_game or begins[1] in _OPENINGS or (begins[1] and _GOES_ON.match(begins[2]))):
        return line
    label = _LABEL.match(line)
    if label and _HAS_MOVES.search(line, label.end()) and not label[0].startswith("subject"):
        return line[label.end() :]
    return line if _HAS_MOVES.search(line[:40].partition(" ")[0]) else ""


def _words(text: str) -> list[str]:
    words: list[str] = []
    for word, junk in _WORD.findall(text):
        if junk:
            raise RecordError(
                "expected a move such as f5 after move {count}, but found {junk}",
                count=len(words),
                junk=quoted(junk, 20),
            )
        if word:
            words.append(word)
    if len(words) > _MOST_MOVES:
        raise RecordError("{count} moves are too many for one game", count=len(words))
    return words


def _legal_run(position: Position, words: list[str]) -> tuple[int, Position]:
    """How many of the moves can be played, and the position after those."""
    for count, word in enumerate(words):
        try:
            if word not in PASS_WORDS and position.legal_moves() == [read_move("pass")]:
                position = position.play("()")
            position = position.play(read_move(word))
        except IllegalMove:
            return count, position
    return len(words), position


class _Game:
    """A game that the next line may go on with, since people wrap long transcripts or write a pair on each line."""

    def __init__(self, start: OthelloPosition, words: list[str], number: int | None) -> None:
        self.start, self.words, self.number = start, words, number
        self.wrapped = False

    def takes(self, words: list[str], number: int | None) -> bool:
        if not words or len(self.words) + len(words) > _MOST_MOVES:
            return False
        if number and self.number and 0 < number - self.number <= 2 and len(words) <= 2 and words[0] != self.words[0]:
            return True
        if words[0] not in PASS_WORDS and words[0] in self.words:
            return False
        played, position = _legal_run(self.start, self.words)
        going_on = _legal_run(position, words)[0] if played == len(self.words) else 0
        afresh = _legal_run(regular_start(), words)[0]
        if going_on == afresh:
            return self.wrapped and position.outcome is None
        return going_on > afresh

    def record(self, count: re.Match[str] | None = None) -> Record:
        record = record_of(self.start, self.words)
        if self.wrapped:
            record.depart("the transcript runs over several lines")
        if count:
            record.result = result_of_count(record, int(count[1]), int(count[2]))
        return record


def read_transcripts(source: Source) -> Iterator[Record | RecordError]:
    game: _Game | None = None
    skipped = 0
    for line_number, written in enumerate(source.lines(), 1):
        line = written.strip().lower()
        position = _POSITION.match(line)
        text = position[3] if position else _moves_in(line, game is not None)
        if not position and not text:
            skipped += len(written) + 1
            if skipped > MAX_GAME:
                raise too_long()
            if game and line:  # a title
                yield game.record()
                game = None
            continue
        skipped = 0
        try:
            start = read_cells(othello(), position[1], position[2] or "-") if position else regular_start()
            text = text.partition("%")[0].rstrip()
            solutions = position and ":" in text and _read_solutions(start, text)
            count = None if solutions else _COUNT.search(text[-10:])
            words = [] if solutions else _words(text.removesuffix(count[0]) if count else text)
        except PlyhallError as error:
            if game:
                yield game.record()
            game = None
            yield RecordError("line {line_number}: {error}", line_number=line_number, error=error)
            continue
        numbered = re.match(r"[0-9]{1,9}", text)
        number = int(numbered[0]) if numbered else None
        if game and not position and game.takes(words, number):
            game.words, game.number, game.wrapped = game.words + words, number, True
        else:
            if game:
                yield game.record()
            game = _Game(start, words, number)
        if solutions or count:
            yield solutions or game.record(count)
            game = None
    if game:
        yield game.record()


def _read_solutions(start: OthelloPosition, text: str) -> Record:
    solutions = []
    for item in filter(str.strip, text.split(";")):
        if not (found := _SOLUTION.fullmatch(item)):
            raise RecordError(
                "expected a move and its score, such as A2:+38, but found {item}", item=quoted(item.strip())
            )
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
