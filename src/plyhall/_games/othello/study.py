"""Othello for the explorer, the position editor and the trainer."""

from collections.abc import Sequence
from functools import cache

from plyhall._games.othello import Othello, OthelloPosition, kernel
from plyhall._games.othello.board import Board
from plyhall._games.othello.openings import OPENINGS
from plyhall._notation import PASS
from plyhall._records.model import Record
from plyhall._rules import Game, Piece, Position
from plyhall._rules.grid import bits_of
from plyhall._study.part import Steps, Studying
from plyhall._study.puzzles import Puzzles
from plyhall._texts import marked


@cache
def _openings() -> dict[bytes, str]:
    names = {}
    for line, name in OPENINGS.items():
        position: Position = Othello("8").start()
        for at in range(0, len(line), 2):
            position = position.play(line[at : at + 2])
        names[position.canonical_form().key] = name
    return names


@cache
def _texts(board: Board) -> dict[int, bytes]:
    return {index: str(move).encode() for index, move in (board.moves | {kernel.PASS_CODE: PASS}).items()}


class OthelloStudying(Studying):
    archives = marked(
        "WTHOR, the French Othello Federation's database of tournament games on 8×8, is free at ffothello.org. "
        "Download its .wtb files along with WTHOR.JOU and WTHOR.TRN."
    )
    kinds = ("",)

    def steps(self, record: Record) -> Steps | None:
        start, native = record.start, kernel.find()
        assert isinstance(start, OthelloPosition)
        board = start.game.board
        cells = kernel.cells_of(board, [each.move for each in record.moves])
        seats = bytes([each.seat for each in record.moves])
        found = native and native.steps(board.width, *kernel.discs_of(start), start.to_move, cells, seats)
        return Steps(found[0], [*map(_texts(board).__getitem__, found[1]), b""]) if found else None

    def opening(self, position: Position) -> str | None:
        is_early = position.game.rules_key == "othello:8" and sum(position.scores) <= 24
        return _openings().get(position.canonical_form().key) if is_early else None

    def arrange(self, game: Game, pieces: Sequence[Piece], to_move: int) -> Position:
        assert isinstance(game, Othello)
        black, white = (bits_of(game.board.locate(p.space) for p in pieces if p.seat == seat) for seat in (0, 1))
        return game.from_discs(black, white, to_move)


class OthelloPuzzles(Puzzles):
    games = ("8", "6", "10", "88", "12", "14", "8a")
