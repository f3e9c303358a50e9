"""Games in JSON, as Othello Quest's server gives them and Egaroucid saves them."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from plyhall._errors import PlyhallError, quoted
from plyhall._games.othello import OthelloPosition
from plyhall._games.othello.formats.moves import (
    othello,
    record_of,
    regular_start,
    result_of_count,
    result_of_margin,
)
from plyhall._records.checking import check_record
from plyhall._records.dates import set_date
from plyhall._records.model import Record, RecordError
from plyhall._records.source import Source
from plyhall._rules import Outcome
from plyhall._rules.phrases import phrase

_T = TypeVar("_T")

_SIGN = re.compile(r'\s*+[\[{].*?"(?:board_player|gtype|m)"\s*+:', re.DOTALL)
_NEXT_VALUE = re.compile(r"(?<=\})(?=[ \t]*+\n\s*+\{)")
_REASONS = {"RESIGN": "resigned", "TIMEUP": "timeout"}
_MOST_MOVES = 200
_KINDS = {dict: "an object", list: "a list", str: "a text", int: "a whole number"}


def is_json(head: str) -> bool:
    return _SIGN.match(head) is not None


def read_json(source: Source) -> Iterator[Record | RecordError]:
    for piece in source.pieces(_NEXT_VALUE):
        yield from source.read(piece, _read_value)


def _read_value(text: str) -> Iterator[Record | RecordError]:
    try:
        value = json.loads(text.strip())
    except (ValueError, RecursionError) as error:
        raise RecordError("the JSON is damaged: {error}", error=error) from None
    games = value.get("games", value) if isinstance(value, dict) else value
    for game in games if isinstance(games, list) else [games]:
        try:
            if not isinstance(game, dict):
                raise RecordError("a game in JSON is an object")
            yield _from_quest(game) if game.keys() & {"position", "gtype"} else _from_egaroucid(game)
        except PlyhallError as error:
            yield RecordError.of(error)


def _get(holder: object, key: str, kind: type[_T], default: _T | None = None) -> _T:
    value = holder.get(key) if isinstance(holder, dict) else None
    value = default if value is None else value
    if not isinstance(value, kind):
        raise RecordError("the JSON's {key} is missing, or is not {kind}", key=quoted(key), kind=_KINDS[kind])
    return value


def _text(holder: object, key: str) -> str:
    return _get(holder, key, str, "").encode(errors="replace").decode().strip()  # JSON can spell half a character


def _from_quest(game: dict[str, Any]) -> Record:
    if not re.fullmatch("reversi[1x]?", kind := _text(game, "gtype") or "reversi"):
        raise RecordError("the game is {kind}, and only Othello on 8x8 is read", kind=quoted(kind))
    play = _get(game, "position", dict)
    entries = _get(play, "moves", list)
    if len(entries) > _MOST_MOVES:
        raise RecordError("{count} moves are too many for one game", count=len(entries))
    start = othello().position(text) if (text := _text(play, "startPos")) else regular_start()
    words = [word.lower() for entry in entries if (word := _text(entry, "m"))]
    record = record_of(start, ["pass" if word == "-" else word for word in words])
    players: list[object] = [*_get(game, "players", list, []), {}, {}][:2]
    record.players = tuple(_text(each, "name") or _text(each, "id") for each in players)
    ratings = [each.get("oldR") if isinstance(each, dict) else None for each in players]
    if all(isinstance(rating, int | float) for rating in ratings):
        record.ratings = tuple(map(str, ratings))
    set_date(record, _text(game, "created"))
    if ending := _text(entries[-1], "s") if entries else "":
        record.result = _quest_result(record, ending)
    return record


def _quest_result(record: Record, ending: str) -> Outcome | None:
    word, _, detail = ending.partition(":")
    end = check_record(record).position
    if word == "SCORE" and re.fullmatch("[+-]?[0-9]{1,2}", detail):
        # Whose side the score is seen from is not documented, so the moves tell.
        is_whites = end.outcome and end.outcome.winner == 1
        return result_of_margin(record, -abs(int(detail)) if is_whites else abs(int(detail)))
    if word in ("LOSE", "WIN"):
        return Outcome(end.to_move ^ (word == "LOSE"), None, _REASONS.get(detail, "forfeit"))
    if word == "DRAW":
        return Outcome.by_margin(0, "played" if end.outcome else "agreed")
    record.warn(phrase("the ending {ending} is not known, and is left out", ending=quoted(ending)))
    return None


def _from_egaroucid(game: dict[str, Any]) -> Record:
    """It has a position for each count of discs, with the move that led there."""
    nodes = [game[count] for count in map(str, range(65)) if count in game]
    if not nodes:
        raise RecordError("this JSON is neither Othello Quest's nor Egaroucid's")
    bits = [_get(node, "policy", int) for node in nodes[1:]]
    if not all(0 <= bit < 64 for bit in bits):
        raise RecordError("a position has no move that led to it, as when the board was edited")
    record = record_of(_board(nodes[0]), [f"{'hgfedcba'[bit % 8]}{8 - bit // 8}" for bit in bits])
    verdict = check_record(record)
    if verdict.status != "illegal" and verdict.position.diagram().pieces != _board(nodes[-1]).diagram().pieces:
        raise RecordError("the moves do not lead to the last position")
    record.players = (_text(game, "black_player"), _text(game, "white_player"))
    record.comment = _text(game, "memo")
    set_date(record, re.sub("^([0-9]{4})_([0-9]+)_([0-9]+)", r"\1-\2-\3", _text(game, "date")))
    black, white = (_get(game, key, int, -1) for key in ("black_discs", "white_discs"))
    if 0 <= min(black, white) <= max(black, white) <= 64 and verdict.position.outcome:
        record.result = result_of_count(record, black, white)
    return record


def _board(node: object) -> OthelloPosition:
    own, other, seat = (_get(node, key, int) for key in ("board_player", "board_opponent", "player"))
    if own & other or not 0 <= own | other < 2**64 or seat not in (0, 1):
        raise RecordError("a position is not two sets of 64 bits and a player 0 or 1")
    marks = ("*O"[seat] if own >> bit & 1 else "O*"[seat] if other >> bit & 1 else "-" for bit in range(63, -1, -1))
    return othello().from_cells("".join(marks), "*O"[seat])
