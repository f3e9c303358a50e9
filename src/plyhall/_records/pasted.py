"""What people paste where a position is asked for."""

import re
from collections.abc import Sequence
from contextlib import suppress

from plyhall._errors import PlyhallError, quoted
from plyhall._notation import PASS, Move, NotationError, parse_rounds
from plyhall._records.checking import check_record
from plyhall._records.formats import read_records
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._rules import Game, GameError, IllegalMove, Position

MAX_PASTED = 200_000
_WHOLE_RECORD = re.compile(r'\(\s*+;|\[\s*+\w++\s*+"|^\s*+(?:game:|\{)', re.IGNORECASE | re.MULTILINE)
_CELL = re.compile("[A-Za-z][0-9]{1,2}")
_CELLS = re.compile(f"(?:{_CELL.pattern})+")
_NO_MOVE = re.compile(r"(?<![^\s,;])(?:[0-9]++[.…]++(?![0-9])|(?:1-0|0-1|1/2-1/2|\*)$)")


def read_pasted(text: str, game: Game | None = None) -> Record:
    """A position's text, a list of moves from the start, or a file's first game. Its moves are legal.

    Without `game`, the text must tell which it is. Raises PlyhallError.
    """
    if len(text) > MAX_PASTED:
        raise RecordError("a pasted position or game can have at most {limit:,} characters", limit=MAX_PASTED)
    text = text.replace("\ufeff", "").strip()
    record = _first_game(text) if game is None or _WHOLE_RECORD.search(text) else _in_game(text, game)
    if (verdict := check_record(record)).status == "illegal":
        raise RecordError("{why}", why=verdict.message)
    if game and record.game.rules_key != game.rules_key:
        raise RecordError("that is a game of {found}, not of {game}", found=record.game.name, game=game.name)
    return record


def read_position(text: str, game: Game) -> Position:
    """Where what was pasted ends, as a position of this very game with no past."""
    record = read_pasted(text, game)
    end = check_record(record).position
    return game.position(str(end)) if record.moves or record.game != game else end


def _first_game(text: str) -> Record:
    found = next(read_records(text.encode(errors="replace"), encoding="utf-8"))
    if isinstance(found, RecordError):
        raise found
    return found


def _in_game(text: str, game: Game) -> Record:
    try:
        start = game.position(text)
    except GameError:
        if record := _played(game.start(), text):
            return record
        with suppress(RecordError):  # such as a position and its moves, or moves after a label
            if (record := _first_game(text)).game.rules_key == game.rules_key:
                return record
        raise
    # A game may itself take a list of moves for a position, and then the moves would be lost.
    with suppress(PlyhallError):
        if (record := _played(game.start(), text)) and check_record(record).position == start:
            return record
    return Record(start)


def _moves(text: str, game: Game) -> Sequence[Move | str]:
    if re.search("[/#]", text):
        with suppress(NotationError):  # such as SAN's mate
            return [turn for line in text.splitlines() for each in parse_rounds(line) for turn in each.turns]
    words = _NO_MOVE.sub(" ", text).replace(",", " ").replace(";", " ").split()
    if game.entry == "path":
        return words
    return [cell for word in words for cell in (_CELL.findall(word) if _CELLS.fullmatch(word) else [word])]


def _played(start: Position, text: str) -> Record | None:
    """None unless the text begins with a legal move."""
    record, position = Record(start), start
    for number, word in enumerate(_moves(text, start.game), 1):
        try:
            move = position.typed(word) if isinstance(word, str) else word
            if move != PASS and start.game.has_rules and position.legal_moves() == [PASS]:
                record.moves.append(RecordedMove(position.to_move, PASS))
                position = position.play(PASS)
            after = position.play(move)
        except PlyhallError as error:
            if number == 1:
                break
            name = f"'{error.name}'" if isinstance(error, IllegalMove) else ""
            raise RecordError(
                "move {number}, {move}{name}: {error}",
                number=number,
                move=quoted(str(word))[1:-1],
                name=name,
                error=error,
            ) from None
        record.moves.append(RecordedMove(position.to_move, position.canonical(move)))
        position = after
    return record if record.moves else None
