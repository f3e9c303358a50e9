"""What the analysis board asks of the rules. All of it runs in a worker, and most of it ends as text."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from plyhall._errors import PlyhallError, quoted
from plyhall._notation import NotationError, parse_move
from plyhall._protocol.pictures import as_json, outcome_json, picture_of
from plyhall._records.api import read_records
from plyhall._records.formats import NOTATION, format_by_extension
from plyhall._records.model import Record, RecordError
from plyhall._records.part import formats_of
from plyhall._records.pasted import read_pasted
from plyhall._records.writing import write_match
from plyhall._rules import IllegalMove, Piece, parse_game
from plyhall._rules.interface import blamed_on
from plyhall._study.exploring import opening_of
from plyhall._study.lines import Address, bid_komi, read_line
from plyhall._study.part import studying
from plyhall._study.trees import Node, record_of
from plyhall._web.languages import translator_for
from plyhall._web.replays import deadline, frames_of
from plyhall._web.titles import game_title


class Tree(NamedTuple):
    start: Address
    comment: str
    nodes: Sequence[Node]
    players: Sequence[str] = ()
    komi: Decimal | None = None

    def record(self) -> Record:
        record = record_of(read_line(self.start).positions[-1], self.comment, self.nodes)
        players = (*self.players, *record.players)[: len(record.players)]
        komi = bid_komi(record.game, self.komi)  # of which the rules' own result knows nothing
        return replace(record, players=players, komi=komi, result=None if komi else record.result)


def look(address: Address, text: str | None) -> str:
    """The end of a line, or what one more move leads to. An illegal move is an answer like any other."""
    line, answer = read_line(address), dict[str, Any]()
    position = line.positions[-1]
    with blamed_on(position.game.family):
        if text is not None:
            try:
                move = position.typed(text)
                line.positions.append(position.play(move))
            except (NotationError, IllegalMove) as error:
                return as_json({"illegal": getattr(error, "name", "Illegal-Syntax"), "why": str(error)})
            answer = {"move": str(position.canonical(move)), "chains": position.open_chains(move)}
            position = line.positions[-1]
        answer |= {"picture": picture_of(position), "outcome": outcome_json(position.outcome), "text": str(position)}
        legal = list(map(str, position.legal_moves()))
        return as_json(answer | {"legal": legal, "opening": opening_of(line.positions)})


def _opened(record: Record, language: str) -> str:
    _, game = translator_for(language), record.game
    with blamed_on(game.family):
        return as_json(
            {
                "frames": frames_of(record, deadline()),
                "title": game_title(game.name, _),
                "formats": [*(name for name in ("sgf", "pgn") if name in formats_of(game).writers), "txt"],
                "kinds": studying(game).kinds,
                "archives": _(studying(game).archives),
                "explorable": game.has_rules and not game.definition,
                "playable": not game.definition,
            }
        )


def open_line(address: Address, language: str) -> str:
    return _opened(read_line(address).record(), language)


def open_tree(tree: Tree, language: str) -> str:
    return _opened(tree.record(), language)


def open_saved(text: str, language: str) -> str:
    return _opened(next(read_records(text.encode(), encoding="utf-8")), language)


def open_pasted(game: str, text: str, language: str) -> str:
    """A whole record may be of another game than the one chosen."""
    if not text.strip():
        return open_line(Address(game), language)
    try:
        record = read_pasted(text, parse_game(game))
    except PlyhallError as error:
        try:
            record = read_pasted(text)
        except PlyhallError:
            raise error from None
    return _opened(record, language)


def open_arranged(address: Address, pieces: Sequence[tuple[str, int, str]], to_move: int, language: str) -> str:
    game = parse_game(address.game, address.definition)
    part, placed = studying(game), {}
    for name, seat, kind in pieces:
        path = parse_move(name).path
        if len(path) != 1 or seat >= len(game.seats) or not (kind.isascii() and len(kind) < 3):
            raise PlyhallError("no such piece can stand on {space}", space=quoted(name))
        placed[path[0]] = Piece(path[0], seat, kind)
    with blamed_on(game.family):
        position = part.arrange(game, list(placed.values()), min(to_move, len(game.seats) - 1))
    return _opened(Record(position), language)


def _written(record: Record, extension: str) -> str:
    if not (format := format_by_extension(extension)):
        raise RecordError("unknown format {name}: use {choices}", name=quoted(extension), choices="sgf, pgn, txt")
    return write_match([record], format).text


def export_tree(tree: Tree, extension: str) -> str:
    return _written(tree.record(), extension)


def export_saved(text: str, title: str, extension: str) -> str:
    record = next(read_records(text.encode(), encoding="utf-8"))
    return _written(replace(record, info={"Event": title}), extension)


def to_save(tree: Tree) -> tuple[str, str]:
    """The game's name, and the text. It names no players, who may be accounts that are later deleted."""
    record = tree._replace(players=()).record()
    return record.game.name, write_match([record], NOTATION).text
