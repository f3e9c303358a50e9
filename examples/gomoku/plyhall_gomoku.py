"""Gomoku: five or more in a row on a board of 15x15."""

import re
from collections.abc import Iterator
from random import Random

from plyhall.kit import Diagram, Family, Game, GameError, IllegalMove, Move, Outcome, Piece, Position, Preset

SIDE = 15
STONES = "XO"
SPACES = [(x, y) for y in range(1, SIDE + 1) for x in range(1, SIDE + 1)]
INDEX = {space: index for index, space in enumerate(SPACES)}
MOVES = [Move.at(*space) for space in SPACES]

# The cells are one string, row by row. Each slice of it here is a row, a column or a diagonal.
LINES = [slice(y * SIDE, (y + 1) * SIDE) for y in range(SIDE)] + [slice(x, None, SIDE) for x in range(SIDE)]
for shift in range(SIDE - 4):
    for step, starts in ((SIDE + 1, {shift, shift * SIDE}), (SIDE - 1, {SIDE - 1 - shift, (shift + 1) * SIDE - 1})):
        LINES += (slice(start, start + step * (SIDE - shift - 1) + 1, step) for start in starts)

# What each shape is worth to X: one that is open at both ends cannot be stopped by a single stone.
SHAPES = {"-XXXX-": 30, "XXXX-": 6, "-XXXX": 6, "XX-XX": 6, "X-XXX": 6, "XXX-X": 6, "-XXX-": 6}
SHAPES |= {"-XX-X-": 5, "-X-XX-": 5, "XXX--": 1, "--XXX": 1, "-XX-": 1}


class GomokuFamily(Family):
    title = "Gomoku"
    presets = (Preset("gomoku", "5m+5s", "Five in a row", "H8 I9 I7 G9 H9 H7 J8 K9"),)
    typing_help = "Type a point, such as h8."

    def game(self, options: str) -> Game:
        if options:
            raise GameError("gomoku has no options")
        return Gomoku()


class Gomoku(Game):
    name = "gomoku"
    entry = "placement"
    actions = MOVES

    def start(self, rng: Random | None = None) -> Position:
        return Stones(self, "-" * SIDE**2)

    def position(self, text: str) -> Position:
        fits = re.fullmatch("/".join([f"[-XO]{{{SIDE}}}"] * SIDE), text)
        if not fits or text.count("X") - text.count("O") not in (0, 1):
            raise GameError("a position is 15 rows of -, X and O, joined by /, with as many X as O or one more")
        return Stones(self, text.replace("/", ""))

    def explain(self) -> list[str]:
        return [
            "Black and White take turns to put a stone on an empty point, Black first.",
            "Five or more in a row, across, down or diagonally, win. A full board without that is a draw.",
        ]


class Stones(Position):
    def __init__(self, game: Game, cells: str) -> None:
        self.game = game
        self.cells = cells
        self.to_move = cells.count("X") - cells.count("O")
        self.lines = " ".join([cells[line] for line in LINES])

    def __str__(self) -> str:
        return "/".join(self.cells[line] for line in LINES[:SIDE])

    @property
    def outcome(self) -> Outcome | None:
        for seat, stone in enumerate(STONES):
            if stone * 5 in self.lines:
                return Outcome(seat, None)
        return None if "-" in self.cells else Outcome(None, None)

    def legal_moves(self) -> list[Move]:
        return [] if self.outcome else [move for move, cell in zip(MOVES, self.cells, strict=True) if cell == "-"]

    def after(self, move: Move) -> Position:
        if len(move.path) != 1:
            raise IllegalMove("Move", "a move is one point, such as H8")
        index = INDEX.get(move.path[0])
        if index is None:
            raise IllegalMove("OffBoard", "that is not on the board")
        if self.cells[index] != "-":
            raise IllegalMove("Occupied", "that point is taken")
        return Stones(self.game, self.cells[:index] + STONES[self.to_move] + self.cells[index + 1 :])

    def stones(self) -> Iterator[tuple[tuple[int, int], int]]:
        return ((space, STONES.index(cell)) for space, cell in zip(SPACES, self.cells, strict=True) if cell != "-")

    def diagram(self) -> Diagram:
        return Diagram((range(1, SIDE + 1),) * 2, "crossings", tuple(Piece(*stone) for stone in self.stones()))

    # The rest only makes the computer play better.

    def candidates(self) -> list[Move]:
        """The empty points next to a stone, or else the centre."""
        near = {(x + dx, y + dy) for (x, y), _ in self.stones() for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        indexes = sorted(INDEX[space] for space in near & INDEX.keys())
        return [MOVES[index] for index in indexes if self.cells[index] == "-"] or [MOVES[SIDE**2 // 2]]

    def estimate(self) -> float:
        views = self.lines, self.lines.translate(str.maketrans("XO", "OX"))
        worth = [float(sum(value * lines.count(shape) for shape, value in SHAPES.items())) for lines in views]
        worth[self.to_move] *= 1.5  # the side to move gets to use its shapes first
        return max(-90.0, min(worth[0] - worth[1], 90.0))
