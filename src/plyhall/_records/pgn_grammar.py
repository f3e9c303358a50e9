"""PGN's syntax, with nothing of any game."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from plyhall._errors import quoted
from plyhall._records.model import RecordError, check_depth

MAX_NOTES = 500
"""On one move."""
WINNERS = {"1-0": 0, "0-1": 1, "1/2-1/2": None, "½-½": None}
"""The side that a result names first is 0."""

_GLYPHS = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}
# Annotators' verdicts on a position, which SAN should give as numbers.
VERDICTS = {"=": "$10", "∞": "$13", "~": "$13", "+=": "$14", "+/=": "$14", "⩲": "$14", "=+": "$15", "=/+": "$15"}
VERDICTS |= {"⩱": "$15", "+/-": "$16", "±": "$16", "-/+": "$17", "∓": "$17", "+-": "$18", "+−": "$18", "-+": "$19"}
VERDICTS |= {"−+": "$19", "+--": "$20", "--+": "$21", "□": "$7", "⨀": "$22", "↑": "$36", "→": "$40", "=∞": "$44"}
VERDICTS |= {"=/∞": "$44", "⇆": "$132", "∆": "$140", "Δ": "$140", "N": "$146", "TN": "$146"}
_GLYPHS |= VERDICTS
_TAG_START = re.compile(r'\s*+\[[ \t]*+(\w++)[ \t]*+["“]')


@cache
def _token(with_counts: bool) -> re.Pattern[str]:
    """Its groups: a tag and its value, a result, a note, a word. Move numbers and `%` lines fill none."""
    verdict = "|".join(map(re.escape, VERDICTS))
    return re.compile(
        r'\[[ \t]*+([A-Za-z0-9_]++)[ \t]*+["“]((?:[^"”\\\n]|\\.|["”](?![ \t]*+\]))*+)["”][ \t]*+\]'
        rf"|(1-0|0-1|1/2-1/2|½-½|\*{'|[0-9]{1,3}-[0-9]{1,3}' * with_counts})(?![^\s)\[{{.,;])"
        r"|^%.*|[0-9]++(?: ?[.…]++|\)|(?!\S))|[.…]++|e\.p\."
        rf"|(\{{[^}}]*+\}}?|;.*|[()]|\$[0-9]++|[!?]++|(?:{verdict})(?![^\s{{}}();$]))"
        r"|(\[.*|[^\s{}();$!?]++|\S)",
        re.MULTILINE,
    )


class GameStarts:
    """Tells, line by line, where a game begins: at a tag after moves, or at a tag met before."""

    def __init__(self) -> None:
        self._seen: set[str] | None = None

    def __call__(self, line: str) -> bool:
        if not (tag := _TAG_START.match(line) if "[" in line else None):
            if line.strip():
                self._seen = None
            return False
        name = tag[1].lower()
        begins = self._seen is None or (name in self._seen and name != "date")  # Edax gives the date twice
        self._seen = {name} if begins or self._seen is None else self._seen | {name}
        return begins


@dataclass
class Word:
    """What stands for a move, with all that is written after it."""

    text: str
    comment: str = ""
    glyphs: list[str] = field(default_factory=list)
    variations: list[list["Word"]] = field(default_factory=list)


@dataclass
class PgnGame:
    tags: dict[str, str] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)  # of the main line and the variations alike
    notes: list[tuple[int, str]] = field(default_factory=list)  # comments, glyphs and brackets, after so many words
    result: str = ""  # that closes the moves

    def tree(self) -> tuple[str, list[Word]]:
        """The comment before the first move, and the main line. Raises RecordError."""
        lines = [[Word("")]]  # each line's first word holds only what comes before its moves
        taken = in_a_row = 0
        for place, note in [*self.notes, (len(self.words), "")]:
            in_a_row = in_a_row + 1 if place == taken else 1
            if in_a_row > MAX_NOTES:
                raise RecordError("a move has more than {limit} comments, glyphs and variations", limit=MAX_NOTES)
            lines[-1] += map(Word, self.words[taken:place])
            taken = place
            _add_note(lines, note)
        if len(lines) > 1:
            raise RecordError("a variation is never closed")
        return lines[0][0].comment, lines[0][1:]


def _add_note(lines: list[list[Word]], note: str) -> None:
    last = lines[-1][-1]
    if note == "(":
        if not last.text:
            raise RecordError("a variation comes before any move")
        check_depth(len(lines))
        lines.append([Word("")])
    elif note == ")":
        if len(lines) == 1:
            raise RecordError("a variation is closed that was never opened")
        opening, *line = lines.pop()
        if line:
            line[0].comment = f"{opening.comment} {line[0].comment}".strip()
            lines[-1][-1].variations.append(line)
    elif note.startswith(("{", ";")):
        if note[0] == "{" and not note.endswith("}"):
            raise RecordError("a comment is never closed: {note}", note=quoted(note, 30))
        last.comment = " ".join([last.comment, *(note[1:-1] if note[0] == "{" else note[1:]).split()]).strip()
    elif (glyph := _GLYPHS.get(note, note)).startswith("$"):
        last.glyphs.append(glyph)


def read_games(text: str, with_counts: bool = False) -> Iterator[PgnGame]:
    """`with_counts` takes such as `33-31` for a result. Comments between two games belong to neither."""
    game, depth = PgnGame(), 0
    for tag, value, result, note, word in _token(with_counts).findall(text):
        if word and not game.result:
            game.words.append(word)
            continue
        if not (tag or result or note or word):
            continue
        is_comment = note.startswith(("{", ";"))
        if (game.result and not is_comment) or (tag and (game.words or (tag in game.tags and tag != "Date"))):
            yield game
            game, depth = PgnGame(), 0
        if tag:
            game.tags[tag] = re.sub(r'\\(["”\\])', r"\1", value).strip()
            game.notes.clear()
        elif word:
            game.words.append(word)
        elif result:
            game.result = "" if depth > 0 else result
        elif not game.result or (note[0] == "{" and not note.endswith("}")):
            depth += {"(": 1, ")": -1}.get(note, 0)
            game.notes.append((len(game.words), note))
    if game.tags or game.words or game.notes or game.result:
        yield game


def braced(comment: str) -> list[str]:
    return ["{" + " ".join(comment.split()).replace("}", ")") + "}"] if comment.strip() else []


def write_game(tags: Mapping[str, str], words: Iterable[str]) -> str:
    escaped = {name: re.sub(r'(["\\]|”(?= ?\]))', r"\\\1", " ".join(value.split())) for name, value in tags.items()}
    head = "".join(f'[{name} "{value}"]\n' for name, value in escaped.items())
    # No line may break between a number and its move, inside a command, or before what could pass for a tag.
    text = re.sub(
        r"(?<=[0-9]\.) |(?<=\.\.\.) |(?<=\[%emt) |(?<=\[%msg) | (?=\[(?!%))", "\0", " ".join(words).replace("\0", "")
    )
    moves = textwrap.fill(text, 79, break_long_words=False, break_on_hyphens=False).replace("\0", " ")
    return f"{head}\n{moves}\n\n"
