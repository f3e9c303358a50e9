"""Tells the moves in a line from a label before them and a remark after."""

import re
from typing import NamedTuple

from plyhall._errors import quoted
from plyhall._games.othello.formats.moves import PASS_WORDS, read_move, regular_start
from plyhall._records.model import RecordError
from plyhall._rules import IllegalMove, Position

_GAP = r"[\s,;/#|\"'–—-]"
_NUMBER = r"[0-9]{1,9}[\s.)]++"
WORD = re.compile(rf"(pass|pa|ps|--(?!-)|[a-z][0-9](?![0-9](?![0-9]?[.)])))|{_NUMBER}|[0-9]+[,;:]|{_GAP}|\.|(.+)")
_BEGINS = re.compile(rf"{_GAP}*+(?:[0-9]{{1,9}}[\s.),;:]++)?(?:([a-h][1-8])|(?:pass|pa|ps)\b)(.*)")
_GOES_ON = re.compile(rf"{_GAP}*+(?:$|(?:{_NUMBER})?[a-z][0-9])")
_THEN = rf"{_GAP}{{0,3}}(?:[0-9]{{1,2}}\. ?)?"
RUN = re.compile(rf"(?<![a-z0-9])(?:[a-h][1-8]{_THEN}){{4}}")
"""So many cells in a row are surely moves."""
OPENING = re.compile(rf"(?<![a-z0-9])(?:1\. ?)?(?:(?:d3|c4){_THEN}(?:c3|c5|e3)|(?:f5|e6){_THEN}(?:d6|f4|f6))")
_GLUED = re.compile("(?:[a-h][1-8]){4,8}")
PAIR = re.compile(rf"(?<![a-z0-9])[a-h][1-8]{_THEN}[a-h][1-8]")
_REMARK = re.compile(r"(?<![^\W\d_])(?!(?:pass|pa|ps)(?![^\W\d_]))[^\W\d_][^\d\s]{2}")
CELL = re.compile(r"(?<![a-z])[a-h][1-8](?![0-9])")
OPENINGS = ("d3", "c4", "f5", "e6")
AROUND_LABEL = " \t,;:|=\"'([–—-"
MOST_MOVES = 200
_ASCII_LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")


class Line(NamedTuple):
    label: str = ""
    moves: str = ""  # in lower case; none in a title
    remark: str = ""


def split(written: str, in_a_game: bool = False) -> Line:
    line = written.translate(_ASCII_LOWER)  # which keeps its length
    begins, opening = _BEGINS.match(line), OPENING.search(line)
    # A label may look like a move, as in `G2 f5d6c3`. A whole game then follows it.
    if begins and opening and opening.start() > begins.start(2) and begins[1] not in OPENINGS:
        between = line[begins.start(2) : opening.start()]
        stands_apart = ":" in between or (between and len(opening[0]) == 4) or RUN.match(line, opening.start())
        if not CELL.search(between) and (stands_apart or not in_a_game):
            begins = None if is_a_game(line[opening.start() :]) else begins
    if begins and (begins[1] in OPENINGS or _GOES_ON.match(begins[2]) or (in_a_game and not _is_title(begins[2]))):
        at = 0
    elif found := not line.startswith("subject") and _first_moves(line, opening):
        at = found.start()
    else:
        return Line()
    line = line.partition("%")[0]
    remark = _REMARK.search(line, at)
    end = remark.start() if remark else len(line)
    # Cells after a word are moves that a slip has cut off, unless the word begins a column of its own.
    if remark and (
        line[end - 1].isalnum()
        or RUN.search(line, end)
        or (CELL.search(line, end) and not re.search(r"\t|  |\(", line[max(end - 3, 0) : end]))
    ):
        end = len(line)
    moves = line[at:end].rstrip(AROUND_LABEL.replace("-", "") if end < len(line) else None)
    if line[at - 1 : at] in ("(", "[") and at:
        moves = moves.rstrip(")]")
    return Line(written[:at].strip(AROUND_LABEL), moves, written[end : len(line)].strip(AROUND_LABEL + ")]"))


def _first_moves(line: str, opening: re.Match[str] | None) -> re.Match[str] | None:
    run = RUN.search(line)
    if run and opening and run.start() < opening.start() and is_a_game(line[opening.start() :]):
        return opening
    # With no gap after its label, a shorter run could be part of an id.
    glued = _GLUED.search(line)
    if glued and len(glued[0]) < 16 and not is_a_game(glued[0]):
        glued = None
    return min(filter(None, (opening, run, glued)), key=re.Match.start, default=None)


def _is_title(rest: str) -> bool:
    """What follows a cell, as in `G2: the final`."""
    return bool(_REMARK.match(rest.lstrip(AROUND_LABEL + ".)"))) and not rest[0].isalnum() and not CELL.search(rest)


def is_a_game(text: str) -> bool:
    words = CELL.findall(text[:100])[:6]
    return legal_run(regular_start(), words)[0] == len(words)


def words_of(text: str) -> list[str]:
    words: list[str] = []
    for word, junk in WORD.findall(text):
        if junk:
            raise RecordError(
                "expected a move such as f5 after move {count}, but found {junk}",
                count=len(words),
                junk=quoted(junk, 20),
            )
        if word:
            words.append(word)
    if len(words) > MOST_MOVES:
        raise RecordError("{count} moves are too many for one game", count=len(words))
    return words


def legal_run(position: Position, words: list[str]) -> tuple[int, Position]:
    """How many of the moves can be played, and the position after those."""
    for count, word in enumerate(words):
        try:
            if word not in PASS_WORDS and position.legal_moves() == [read_move("pass")]:
                position = position.play("()")
            position = position.play(read_move(word))
        except IllegalMove:
            return count, position
    return len(words), position
