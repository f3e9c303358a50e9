"""An Othello game type: `[S]<board>[K][R<n>|XOT][A][B|W]`."""

import math
import re
from decimal import Decimal
from random import Random

from plyhall._errors import PlyhallError, quoted
from plyhall._games.othello.board import BOARD_NUMBERS, OCTAGON, board_of
from plyhall._games.othello.pasted import read_board
from plyhall._games.othello.position import OthelloPosition
from plyhall._games.othello.starts import balanced_openings, random_start, regular_start
from plyhall._notation import PASS
from plyhall._rules.interface import Game, GameError, Outcome, Position
from plyhall._rules.phrases import phrase
from plyhall._texts import marked

_TYPE = re.compile(r"(s?)([0-9]+)(.*)", re.DOTALL)
_MOVE = re.compile(r"[a-n][0-9]{1,2}|pass|pa|ps|--|\(\)")
_MOVES = re.compile(rf"(?:(?:[0-9]{{1,3}}[.)]\s*+)?+(?:{_MOVE.pattern})(?:[\s,;/#]|-(?!-))*+)++")
_LONGEST_PASTE = 10_000
_MODIFIER = re.compile(r"r[0-9]*|xot|.", re.DOTALL)


def _read_modifiers(text: str) -> dict[str, str]:
    modifiers: dict[str, str] = {}
    for word in _MODIFIER.findall(text):
        if word[0] not in "krabw" and word != "xot":
            raise GameError("unknown letter {word} in the Othello type: use K, R<n>, XOT, A, B or W", word=quoted(word))
        if word[0] in modifiers:
            raise GameError("the Othello type has {word} twice", word=word[0].upper())
        modifiers[word[0]] = word[1:]
    if "b" in modifiers and "w" in modifiers:
        raise GameError("the Othello type asks for both colours")
    if "r" in modifiers and "x" in modifiers:
        raise GameError("the Othello type asks for both a random start and a balanced opening")
    return modifiers


class Othello(Game):
    entry = "placement"
    default_clock = "15:00//02:00"
    perft_counts_endings = True
    stake: int

    def __init__(self, options: str) -> None:
        found = _TYPE.fullmatch(options.lower() or "8")
        if not found:
            raise GameError(
                "{options} is not an Othello type: [S]<board>[K][R<n>|XOT][A][B|W]", options=quoted(options)
            )
        if found[2] not in map(str, BOARD_NUMBERS):
            raise GameError("Othello has no board {found}: use 4, 6, 8, 10, 12, 14 or 88", found=quoted(found[2]))
        self.board = board_of(int(found[2]))
        self.stake = self.board.cells
        modifiers = _read_modifiers(found[3])
        self.random_discs = int(modifiers.get("r") or 0)
        if "r" in modifiers and not 4 <= self.random_discs < self.board.cells:
            raise GameError("R needs a number of discs from 4 to {cells} on this board", cells=self.board.cells - 1)
        self.anti = "a" in modifiers
        self.balanced = "x" in modifiers
        self.bidding = "k" in modifiers
        self.synchro = bool(found[1]) or (self.random_discs > 0 and not self.bidding)
        self.is_counted = not (self.synchro or self.bidding)
        if not self.bidding and not self.random_discs:
            self.preferred_seat = 0 if "b" in modifiers else 1 if "w" in modifiers else None
        self.ggs_type = "".join(
            (
                "s" * self.synchro,
                str(self.board.number),
                "k" * self.bidding,
                f"r{self.random_discs}" if self.random_discs else "",
                "" if self.preferred_seat is None else "bw"[self.preferred_seat],
                "a" * self.anti,
            )
        )
        # GGS has no XOT: its clients are told the plain type, and get the board at the start as always.
        self.name = "othello:" + re.sub("^s?[0-9]+k?", r"\g<0>" + "xot" * self.balanced, self.ggs_type)

    @property
    def pool(self) -> str:
        return f"othello:{self.board.number}{'r' * bool(self.random_discs or self.balanced)}{'a' * self.anti}"

    @property
    def rules_key(self) -> str:
        return f"othello:{self.board.number}{'a' * self.anti}"

    @property
    def name_in_any_seat(self) -> str:
        return self.name.replace("b", "").replace("w", "")

    def takes_openings_of(self, other: Game) -> bool:
        return isinstance(other, Othello)

    def from_discs(self, black: int, white: int, to_move: int) -> OthelloPosition:
        own, other = (white, black) if to_move else (black, white)
        return OthelloPosition(self, own, other, to_move)

    def start(self, rng: Random | None = None) -> OthelloPosition:
        if self.balanced:
            return self._after((rng or Random()).choice(balanced_openings(self.board.number, self.anti)).split())
        if not self.random_discs:
            return self.from_discs(*regular_start(self.board), 0)
        discs = random_start(self.board, self.random_discs, rng or Random())
        return self.from_discs(*discs, self.random_discs % 2)

    def position(self, text: str) -> OthelloPosition:
        rows, _, side = text.upper().partition(":")
        sets = self.board.read(rows, "*O-")
        if sets and side in ("*", "O"):
            return self.from_discs(sets["*"], sets["O"], "*O".index(side))
        if len(text) <= _LONGEST_PASTE and (shown := read_board(self.board, text)):
            return self.from_cells(*shown)
        if len(text) <= _LONGEST_PASTE and _MOVES.fullmatch(text.strip().lower()):
            return self._after(_MOVE.findall(text.lower()))
        raise GameError(
            "an Othello position is this board's {cells} cells of X, O and - and then the side to move, a diagram, "
            "or a list of moves such as f5d6c3",
            cells=self.board.cells,
        )

    def from_cells(self, cells: str, side: str) -> OthelloPosition:
        """One of `*`, `O` and `-` for each cell, row by row."""
        rest = iter(cells)
        return self.position("/".join("".join(next(rest) for _ in row) for row in self.board.rows) + ":" + side)

    def _after(self, words: list[str]) -> OthelloPosition:
        position: Position = self.from_discs(*regular_start(self.board), 0)
        for number, word in enumerate(words, 1):
            try:
                if (move := position.typed(word)) != PASS and position.legal_moves() == [PASS]:
                    position = position.play(PASS)
                position = position.play(move)
            except PlyhallError as error:
                raise GameError("move {number}, {word}: {error}", number=number, word=word, error=error) from None
        assert isinstance(position, OthelloPosition)
        return position

    def margin_of_count(self, first: int, second: int) -> int:
        total = first + second
        if not 4 < total <= self.stake:
            raise GameError(
                marked("that makes {total} discs, but a game ends with 5 to {cells}"), total=total, cells=self.stake
            )
        lead = 0 if first == second else self.stake - 2 * second if first > second else 2 * first - self.stake
        return -lead if self.anti else lead

    def count_of_margin(self, margin: int) -> tuple[int, int]:
        first = (self.stake + (-margin if self.anti else margin)) // 2
        return first, self.stake - first

    def after_overtime(self, outcome: Outcome, seat: int, komi: Decimal) -> Outcome:
        assert outcome.margin is not None
        # The smallest possible loss: disc margins are even.
        if seat == 0:
            margin = min(outcome.margin, 2 * math.ceil(komi / 2) - 2 - komi)
        else:
            margin = max(outcome.margin, 2 * math.floor(komi / 2) + 2 - komi)
        return Outcome.by_margin(margin, "timeout")

    def explain(self) -> list[str]:
        side = self.board.width
        shape = phrase("the octagon (10x10 less three cells at each corner)")
        text: list[str] = [
            phrase(
                "Othello on {board}. A disc must flip at least one straight run of the other colour. Who cannot "
                "place one passes, and the game ends when neither side can.",
                board=shape if self.board.number == OCTAGON else phrase("a {side}x{side} board", side=side),
            ),
            phrase(
                "{goal} Empty cells count for the side with more discs. Resigning or running out of time loses by "
                "{stake}.",
                goal=phrase("Anti: the side with fewer discs wins.")
                if self.anti
                else phrase("The side with more discs wins."),
                stake=self.stake,
            ),
        ]
        if count := self.random_discs:
            first = phrase(self.seats[count % 2])
            text.append(
                phrase("Random start: {count} discs are drawn, and {seat} moves first.", count=count, seat=first)
            )
        if self.balanced:
            text.append(
                marked("The first moves are drawn from a list of openings that the engine finds even, as in XOT.")
            )
        if self.synchro:
            text.append(
                marked(
                    "Synchro: two boards are played at once from the same start, with the colours swapped. A move "
                    "is hidden until the other board has had its move. The result is the mean of both boards."
                )
            )
        if self.bidding:
            text.append(
                marked(
                    "Komi: each player sends a first move with a sealed bid, the result they expect for the side "
                    "to move. The higher bidder takes that side, and must beat the mean of the bids to win."
                )
            )
        elif self.preferred_seat is None:
            text.append(marked("Colours are drawn by lot."))
        elif self.synchro:
            text.append(
                phrase("The asker plays {seat} on the first board.", seat=phrase(self.seats[self.preferred_seat]))
            )
        else:
            text.append(phrase("The asker plays {seat}.", seat=phrase(self.seats[self.preferred_seat])))
        return [*text, phrase("Rating pool: {pool}.", pool=self.pool)]
