"""A line of play as an address holds it: a game, perhaps a position, and moves with `/` between."""

import re
from decimal import Decimal
from functools import lru_cache
from random import Random
from typing import NamedTuple

from plyhall._errors import PlyhallError, quoted
from plyhall._notation import PASS, Move
from plyhall._records.model import Record, RecordedMove
from plyhall._records.pasted import read_position
from plyhall._rules import Game, IllegalMove, Position, parse_game
from plyhall._rules.interface import blamed_on

MAX_MOVES = 3000
_WORD = re.compile(r"(?:[^/#\s']|'[^']*'|')+")
_CELL = re.compile("[A-Za-z][0-9]{1,2}")
_CELLS = re.compile(f"(?:{_CELL.pattern})+")
_SEAT = re.compile(r"'Seat\+([1-9])'$")


class Address(NamedTuple):
    game: str
    position: str = ""
    moves: str = ""
    definition: str = ""


class Line(NamedTuple):
    positions: list[Position]  # one more than the moves
    moves: list[RecordedMove]

    def record(self) -> Record:
        return Record(self.positions[0], self.moves, ("",) * len(self.positions[0].game.seats))

    def add(self, move: Move, seat: int) -> None:
        self.positions.append(self.positions[-1].replay(move, seat))
        self.moves.append(RecordedMove(seat, move))


def bid_komi(game: Game, shown: Decimal | None) -> Decimal | None:
    """A page shows either kind of komi, but one that the game's name fixes is in its outcomes already."""
    return None if game.komi else shown


def _follow(line: Line, word: str) -> None:
    position = line.positions[-1]
    if out_of_turn := _SEAT.search(word):  # as the notation marks it in old records
        seat = min(int(out_of_turn[1]), len(position.game.seats)) - 1
        return line.add(position.typed(word[: out_of_turn.start()]), seat)
    move = position.typed(word)
    try:
        return line.add(move, position.to_move)
    except IllegalMove:
        if position.legal_moves() != [PASS]:
            raise
    line.add(PASS, position.to_move)
    return line.add(move, line.positions[-1].to_move)


@lru_cache(maxsize=32)
def _known(game: Game, position: str) -> tuple[list[str], Line, list[int]]:
    """The last line from this start: its words, itself, and its length in moves after each word."""
    with blamed_on(game.family):
        return [], Line([read_position(position, game) if position else game.start(Random(0))], []), [0]


def read_line(address: Address) -> Line:
    """Forced passes may be left out. Raises PlyhallError. It is for one thread of a process, and remembers."""
    game, words = parse_game(address.game, address.definition), _WORD.findall(address.moves)
    if game.entry == "placement" and len(words) == 1 and _CELLS.fullmatch(words[0]):
        words = _CELL.findall(words[0])
    if len(words) > MAX_MOVES:
        raise PlyhallError("a line has at most {limit} moves", limit=MAX_MOVES)
    known, line, lengths = _known(game, address.position)
    same = next((n for n, pair in enumerate(zip(known, words, strict=False)) if len(set(pair)) > 1), None)
    same = min(len(known), len(words)) if same is None else same
    del known[same:], lengths[same + 1 :], line.moves[lengths[same] :], line.positions[lengths[same] + 1 :]
    for number, word in enumerate(words[same:], same + 1):
        try:
            with blamed_on(game.family):
                _follow(line, word)
        except PlyhallError as error:
            raise PlyhallError(
                "move {number}, {move}, cannot be played: {error}", number=number, move=quoted(word), error=error
            ) from None
        known.append(word)
        lengths.append(len(line.moves))
    return Line(line.positions[:], line.moves[:])
