"""English draughts. Black starts on rows 1 to 3 and moves first; a jump names every square, as in A3:C5:E7."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from random import Random

from plyhall.kit import Diagram, Family, Game, GameError, IllegalMove, Move, Outcome, Piece, Position, Preset

Square = tuple[int, int]
Path = tuple[Square, ...]
Pieces = dict[Square, str]  # b and w are men, B and W kings

DARK = [(x, y) for y in range(1, 9) for x in range(1, 9) if (x + y) % 2 == 0]
SIDES = ("bB", "wW")
LAST_ROW = {"b": 8, "w": 1}
FORWARD = {"b": (1,), "w": (-1,), "B": (1, -1), "W": (1, -1)}
MOST_IDLE_PLIES = 80


class DraughtsFamily(Family):
    title = "Draughts"
    presets = (Preset("draughts", "10m+5s", "Jump and crown", "C3:D4 F6:G5 B2:C3 G7:F6"),)
    typing_help = "Type a move, such as c3:d4, or every square of a jump, such as a3:c5:e7."

    def game(self, options: str) -> Game:
        if options:
            raise GameError("draughts has no options")
        return Draughts()


class Draughts(Game):
    name = "draughts"
    entry = "path"
    win_score = 20

    def start(self, rng: Random | None = None) -> Position:
        return self.position("b" * 12 + "-" * 8 + "w" * 12 + ":b:0")

    def position(self, text: str) -> Position:
        if not (found := re.fullmatch("([-bBwW]{32}):([bw]):([0-9]{1,2})", text)):
            raise GameError("a position is the 32 dark squares from A1 in -bBwW, then :b or :w, then : and a count")
        pieces = {square: letter for square, letter in zip(DARK, found[1], strict=True) if letter != "-"}
        return Board(self, pieces, "bw".index(found[2]), int(found[3]))

    def explain(self) -> list[str]:
        return [
            "A man moves one square diagonally forward, and a king also backward. Black moves first.",
            "A piece captures by jumping over an enemy piece to the empty square behind it, and goes on jumping "
            "while it can. A player who can capture must, and may choose any of the ways.",
            "A man that reaches the far row becomes a king, which ends its move.",
            "A player who cannot move loses. After 40 moves each with no capture and no man moved, it is a draw.",
        ]


def jumps(pieces: Pieces, letter: str, path: Path) -> Iterator[Path]:
    """Every way to finish a move that has come along `path`. `pieces` lacks the mover, and all that it has taken."""
    (x, y), is_finished = path[-1], True
    for dx in (-1, 1):
        for dy in FORWARD[letter]:
            over, to = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
            if pieces.get(over, letter).lower() != letter.lower() and to in DARK and to not in pieces:
                is_finished = False
                yield from jumps({at: each for at, each in pieces.items() if at != over}, letter, (*path, to))
    if is_finished and len(path) > 1:
        yield path


class Board(Position):
    def __init__(self, game: Game, pieces: Pieces, to_move: int, idle: int) -> None:
        self.game = game
        self.pieces = pieces
        self.to_move = to_move
        self.idle = idle  # plies since a capture or a man's move

    def __str__(self) -> str:
        return f"{''.join(self.pieces.get(square, '-') for square in DARK)}:{'bw'[self.to_move]}:{self.idle}"

    @cached_property
    def paths(self) -> list[Path]:
        own = sorted((at, letter) for at, letter in self.pieces.items() if letter in SIDES[self.to_move])
        captures = [
            path
            for start, letter in own
            for path in jumps({at: each for at, each in self.pieces.items() if at != start}, letter, (start,))
        ]
        steps = (((x, y), (x + dx, y + dy)) for (x, y), letter in own for dx in (-1, 1) for dy in FORWARD[letter])
        return captures or [path for path in steps if path[1] in DARK and path[1] not in self.pieces]

    @property
    def outcome(self) -> Outcome | None:
        if not self.paths:
            return Outcome(1 - self.to_move, None)
        return Outcome(None, None) if self.idle >= MOST_IDLE_PLIES else None

    def legal_moves(self) -> list[Move]:
        return [] if self.outcome else [Move.through(*path) for path in self.paths]

    def after(self, move: Move) -> Position:
        path = next((each for each in self.paths if each == move.path), None)
        if path is None:
            raise IllegalMove("Move", f"the legal moves are {', '.join(map(str, self.legal_moves()))}")
        pieces = dict(self.pieces)
        letter = pieces.pop(path[0])
        for (x, y), (next_x, next_y) in pairwise(path):
            if abs(next_x - x) == 2:
                del pieces[(x + next_x) // 2, (y + next_y) // 2]
        pieces[path[-1]] = letter.upper() if path[-1][1] == LAST_ROW.get(letter) else letter
        is_idle = letter.isupper() and len(pieces) == len(self.pieces)
        return Board(self.game, pieces, 1 - self.to_move, self.idle + 1 if is_idle else 0)

    def diagram(self) -> Diagram:
        pieces = (Piece(at, int(letter in SIDES[1]), "K" * letter.isupper()) for at, letter in self.pieces.items())
        return Diagram((range(1, 9),) * 2, "chequered", tuple(pieces), rows_count_up=True, figures={"K": "crown"})

    def estimate(self) -> float:
        """In men. A king is worth half as much again, and a man a little more for each row that it has gone."""
        lead = 0.0
        for (_, y), letter in self.pieces.items():
            worth = 1.5 if letter.isupper() else 1.16 - abs(LAST_ROW[letter] - y) / 50
            lead += worth if letter in SIDES[0] else -worth
        return round(lead, 2)
