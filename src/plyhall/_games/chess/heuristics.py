"""Guesses for the built-in player. Judging a move takes milliseconds, so it can try only a few.

The pieces' moves here are rough and go by their usual letters. They rank moves, and never decide what is legal.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from plyhall._games.chess.judge import UCI, Board, Square, square
from plyhall._games.chess.spelling import is_castling

if TYPE_CHECKING:
    from plyhall._games.chess.position import ChessPosition

SHORTLIST = 10
_MOST_RANKED = 150
_GIVEAWAYS = ("antichess", "giveaway", "suicide", "losers", "codrus", "misere")

Steps = tuple[Square, ...]
_STRAIGHT: Steps = ((0, 1), (0, -1), (1, 0), (-1, 0))
_DIAGONAL: Steps = ((1, 1), (-1, 1), (1, -1), (-1, -1))
_KNIGHT: Steps = tuple((x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y))


class _Kind(NamedTuple):
    worth: float  # in pawns
    leaps: Steps = ()  # as White attacks
    slides: Steps = ()
    hops: Steps = ()


_UNKNOWN = _Kind(3, _STRAIGHT + _DIAGONAL)
_GOLD = _Kind(5.5, _STRAIGHT + _DIAGONAL[:2])
_CHESS = {
    "P": _Kind(1, _DIAGONAL[:2]),
    "N": _Kind(3, _KNIGHT),
    "B": _Kind(3.2, (), _DIAGONAL),
    "R": _Kind(5, (), _STRAIGHT),
    "Q": _Kind(9, (), _STRAIGHT + _DIAGONAL),
    "A": _Kind(8, _KNIGHT, _DIAGONAL),
    "C": _Kind(8.5, _KNIGHT, _STRAIGHT),
    "K": _Kind(20, _STRAIGHT + _DIAGONAL),
}
_SHOGI = {
    **_CHESS,
    **dict.fromkeys(("G", "+P", "+L", "+N", "+S"), _GOLD),
    "P": _Kind(1, ((0, 1),)),
    "L": _Kind(3, (), ((0, 1),)),
    "N": _Kind(3.5, ((1, 2), (-1, 2))),
    "S": _Kind(5, (*_DIAGONAL, (0, 1))),
    "B": _Kind(8, (), _DIAGONAL),
    "R": _Kind(10, (), _STRAIGHT),
    "+B": _Kind(10, _STRAIGHT, _DIAGONAL),
    "+R": _Kind(12, _DIAGONAL, _STRAIGHT),
}
_XIANGQI = {
    "P": _Kind(1, ((0, 1),)),
    "A": _Kind(2, _DIAGONAL),
    "B": _Kind(2, tuple((2 * x, 2 * y) for x, y in _DIAGONAL)),
    "N": _Kind(4, _KNIGHT),
    "C": _Kind(4.5, hops=_STRAIGHT),
    "R": _Kind(9, (), _STRAIGHT),
    "K": _Kind(20, _STRAIGHT),
}


class _View:
    def __init__(self, position: ChessPosition) -> None:
        base = position.game.base
        is_xiangqi = "xiangqi" in base or "janggi" in base
        self.kinds = _SHOGI if "shogi" in base else _XIANGQI if is_xiangqi else _CHESS
        self.greed = -1 if base in _GIVEAWAYS else 1
        self.files, self.ranks = position.game.size
        self.board: Board = position.board
        self.is_black = bool(position.to_move)
        self.kings = {piece == "k": at for at, piece in self.board.items() if piece in "Kk"}
        self.is_late = len(self.board) <= 12
        # The pieces of the side that is not to move which bear on each square.
        self.guards: dict[Square, list[str]] = {}
        for at, piece in self.board.items():
            if self.is_theirs(piece):
                for target in self.reach(piece, at):
                    self.guards.setdefault(target, []).append(piece)

    def is_theirs(self, piece: str) -> bool:
        return piece.isupper() if self.is_black else piece.islower()

    def worth(self, piece: str) -> float:
        return self.kinds.get(piece.upper(), _UNKNOWN).worth

    def reach(self, piece: str, at: Square) -> Iterator[Square]:
        kind, up = self.kinds.get(piece.upper(), _UNKNOWN), -1 if piece.islower() else 1
        yield from ((at[0] + x, at[1] + y * up) for x, y in kind.leaps)
        for x, y in kind.slides + kind.hops:
            screens = int(bool(kind.hops))
            for distance in range(1, max(self.files, self.ranks)):
                target = (at[0] + x * distance, at[1] + y * up * distance)
                if not screens:
                    yield target
                if target in self.board and (screens := screens - 1) < 0:
                    break

    def placing(self, piece: str, at: Square) -> float:
        """A little for standing well: pawns forward, pieces central, the king at home until late."""
        off_centre = abs(at[0] - (self.files + 1) / 2) + abs(at[1] - (self.ranks + 1) / 2)
        advance = self.ranks - at[1] if piece.islower() else at[1] - 1
        foe = self.kings.get(piece.isupper(), at)
        nearness = -0.03 * self.is_late * (abs(at[0] - foe[0]) + abs(at[1] - foe[1]))
        match piece.upper():
            case "P":
                return (0.15 if self.is_late else 0.02) * advance - 0.03 * off_centre
            case "K":
                return nearness - 0.1 * off_centre if self.is_late else 0.05 * off_centre - 0.2 * advance
            case "Q" | "R":
                return nearness - 0.01 * off_centre
        return nearness - 0.05 * off_centre

    def gain(self, piece: str, target: Square) -> float:
        """What going to `target` wins, less the piece itself if it can be taken there."""
        victim = self.board.get(target, "*")
        won = self.worth(victim) if self.is_theirs(victim) else 0
        return won - (self.worth(piece) if target in self.guards and piece not in "Kk" else 0)

    def appeal(self, text: str, uci: str) -> float:
        found = UCI.fullmatch(uci)
        assert found
        dropped, source, to, letter, _, wall = found.groups()
        target = square(to)
        piece = self.board[square(source)] if source else dropped.lower() if self.is_black else dropped
        gain = self.gain(piece, target)
        # A square that is attacked may be defended too, which only trying the move shows.
        score = self.greed * (gain if gain > 0 else gain / 4) + self.placing(piece, target) + is_castling(text)
        if source:
            score -= self.placing(piece, square(source))
            if threats := self.guards.get(square(source)):
                score += max(0.2, self.worth(piece) - min(map(self.worth, threats))) * (target not in self.guards)
        if letter:
            score += 2 if letter == "+" else self.worth(letter) / 2
        if self.kings.get(not self.is_black, target) in self.reach(piece, target):
            score += 1.5
        if wall:
            x, y = square(wall)
            score += sum(self.is_theirs(self.board.get((x + a, y + b), "*")) for a, b in _STRAIGHT + _DIAGONAL)
        return score


def shortlist(position: ChessPosition) -> list[str]:
    """The most promising legal moves, the best first."""
    legal, view = position.spellings(), _View(position)
    # The same position must give the same list, but ties should not always fall the same way.
    luck = {text: crc32(f"{text}{position.fen}".encode()) / 2**32 for text in legal}
    ranked = sorted(legal, key=lambda text: (":" not in text, luck[text]))[:_MOST_RANKED]
    return sorted(ranked, key=lambda text: -view.appeal(text, legal[text]) - luck[text] / 10)[:SHORTLIST]


def estimate(position: ChessPosition) -> float:
    """White's lead in pawns, after the best capture of the side to move."""
    view, legal = _View(position), position.spellings()
    lead = sum(
        view.greed * sign * sum(map(view.worth, hand)) for sign, hand in zip((1, -1), position.hands, strict=True)
    )
    for at, piece in view.board.items():
        if piece != "*":
            lead += (-1 if piece.islower() else 1) * (view.greed * view.worth(piece) + view.placing(piece, at))
    gains = [0.0]
    for path in {uci.partition(",")[0] for uci in legal.values()}:
        found = UCI.fullmatch(path)
        if found and found[2] and view.is_theirs(view.board.get(square(found[3]), "*")):
            gains.append(view.gain(view.board[square(found[2])], square(found[3])))
    freedom = math.log(len(legal) or 1) * (0.05 if view.kings else 2)
    return lead + (-1 if position.to_move else 1) * (view.greed * max(gains) + freedom)
