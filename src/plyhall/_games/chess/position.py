"""A position and the moves that led to it, since repetition is judged from those."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from plyhall._games.chess import heuristics, orthodox, spelling
from plyhall._games.chess.judge import Board, read_board, square_name
from plyhall._notation import Move, Part, format_space, parse_move
from plyhall._rules.diagram import Diagram, Piece
from plyhall._rules.interface import GameError, IllegalMove, Outcome, Position

if TYPE_CHECKING:
    from plyhall._games.chess.game import Chess

# A match keeps all its positions, but only so many of them keep their lists of moves, which can be long.
_RECENT = 12
_FIGURES = dict(zip("KQRBNP", ("king", "queen", "rook", "bishop", "knight", "pawn"), strict=True))

# By variant and size: the palaces' centres, and the rank below the river.
_PALACES: dict[tuple[str, int, int], tuple[tuple[tuple[int, int], ...], int | None]] = {
    **{(name, 9, 10): (((5, 2), (5, 9)), 5) for name in ("xiangqi", "manchu", "supply")},
    **{(f"janggi{kind}", 9, 10): (((5, 2), (5, 9)), None) for kind in ("", "traditional", "modern", "casual")},
    ("minixiangqi", 7, 7): (((4, 2), (4, 6)), None),
}


class Link(NamedTuple):
    """The last move of a game so far."""

    earlier: Link | None
    move: str  # as pyffish writes it
    fen: str  # before the move
    plies: int  # with this one


def _back_from(link: Link | None) -> Iterator[Link]:
    while link:
        yield link
        link = link.earlier


class Facts(NamedTuple):
    """What the judge says of a position."""

    fen: str
    ending: str
    value: int  # for the side to move
    can_win: list[bool]  # by seat
    moves: str  # the legal ones in the notation, with spaces between
    uci: str  # the same as pyffish writes them
    is_check: bool


@lru_cache(maxsize=8192)
def _part(text: str) -> Part:
    return parse_move(text).parts[0]


@lru_cache(maxsize=16_384)
def _move(text: str) -> Move:
    return Move(tuple(map(_part, text.split("&"))))


class ChessPosition(Position):
    __slots__ = ("_history", "_legal", "_next", "_recent", "_root", "_summary", "game", "to_move")

    game: Chess

    def __init__(self, game: Chess, facts: Facts, root: str = "", history: Link | None = None) -> None:
        self.game = game
        self.to_move = int(facts.fen.split()[1] == "b")
        self._summary = facts._replace(moves="", uci="")
        self._root = root or facts.fen
        self._history = history
        self._legal = [facts]  # emptied once the position is old
        self._recent: tuple[list[Facts], ...] = (self._legal,)
        # The last move played from here. A move is then judged once, wherever that is done, and an undo is free.
        self._next: tuple[str, ChessPosition] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.game, self._facts(), self._root, [link[1:] for link in _back_from(self._history)])

    @property
    def fen(self) -> str:
        return self._summary.fen

    @property
    def ending(self) -> str:
        return self._summary.ending

    @property
    def can_go_on(self) -> bool:
        """Whether the game ended in a way that players over the board may overlook."""
        return self.ending in ("repetition", "the move count", "insufficient material")

    @property
    def history(self) -> list[str]:
        """The moves since the start, as pyffish writes them."""
        return [link.move for link in _back_from(self._history)][::-1]

    def history_in_san(self) -> list[str]:
        return list(self.game.ask("san", self._root, self.history))

    @property
    def board(self) -> Board:
        return read_board(self.fen)[0]

    @property
    def hands(self) -> tuple[str, str]:
        held = re.search(r"\[(.*)\]", self.fen)
        letters = held[1] if held else ""
        return "".join(filter(str.isupper, letters)), "".join(filter(str.islower, letters)).upper()

    @property
    def outcome(self) -> Outcome | None:
        if not self.ending:
            return None
        return Outcome({1: self.to_move, -1: 1 - self.to_move, 0: None}[self._summary.value], None)

    @property
    def scores(self) -> tuple[int, ...]:
        placement = re.split(r"[\[ ]", self.fen)[0]
        return sum(map(str.isupper, placement)), sum(map(str.islower, placement))

    def _facts(self) -> Facts:
        for facts in self._legal[:1]:
            return facts
        facts = self._judge(self._history)
        self._legal[:] = [facts]
        return facts

    def _judge(self, last: Link | None) -> Facts:
        if self.game.name != "chess" or self.game.definition or not orthodox.fits(self._root):
            return Facts(**self.game.ask("after", self._root, [link.move for link in _back_from(last)][::-1]))
        fen = orthodox.fen_after(last.fen, last.move) if last else self._root
        return Facts(**orthodox.facts_of(fen, (link.fen for link in _back_from(last)), last.plies if last else 0))

    def spellings(self) -> dict[str, str]:
        """Each legal move in the notation, and as pyffish writes it."""
        facts = self._facts()
        return dict(zip(facts.moves.split(), facts.uci.split(), strict=True))

    def legal_moves(self) -> list[Move]:
        return [] if self.ending else list(map(_move, self._facts().moves.split()))

    def _find(self, move: Move) -> str:
        """The canonical text of a legal move, without its messages."""
        text = "&".join(str(Part(part.steps)) for part in move.parts)
        if self._next and text == self._next[0]:
            return text
        legal = self.spellings()
        if text in legal:
            return text
        meant = spelling.completions(text, legal)
        if len(meant) == 1:
            return meant[0]
        raise self._refusal(move, meant or [each for each in legal if each.startswith(text + "&")])

    def _refusal(self, move: Move, meant: list[str]) -> IllegalMove:
        files, ranks = self.game.size
        steps = [step for part in move.parts for step in part.steps]
        for space, _ in steps:
            if len(space) != 2 or space[0] not in range(1, files + 1) or space[1] not in range(1, ranks + 1):
                return IllegalMove("OffBoard", "{space} is not on the board", space=format_space(space))
        if meant:
            return IllegalMove(
                "Move", "the move is not complete: it could be {choices}", choices=" or ".join(meant[:4])
            )
        if not move.parts:
            return IllegalMove("Move", "that is not a legal move")
        if not steps:
            return IllegalMove("Pass", "you cannot pass here")
        first = int(steps[0].space[0]), int(steps[0].space[1])
        name, piece = square_name(first).upper(), self.board.get(first, "")
        if len(move.parts[0].steps) == 1:
            if piece:
                return IllegalMove("Occupied", "{name} is occupied", name=name)
            return IllegalMove("Move", "that cannot be dropped on {name}; a move is written as E2:E4", name=name)
        if not (piece.islower() if self.to_move else piece.isupper()):
            return IllegalMove("Move", "{seat} has no piece on {name}", seat=self.game.seats[self.to_move], name=name)
        return IllegalMove("Move", "the piece on {name} cannot make that move now", name=name)

    def after(self, move: Move) -> ChessPosition:
        text, known = self._find(move), self._next
        if known and known[0] == text:
            return known[1]
        link = Link(self._history, self.spellings()[text], self.fen, self._history.plies + 1 if self._history else 1)
        try:
            facts = self._judge(link)
        except GameError as error:
            raise IllegalMove("Move", "the position after that move cannot be judged: {error}", error=error) from None
        after = ChessPosition(self.game, facts, self._root, link)
        after._recent = (*self._recent[1 - _RECENT :], after._legal)
        if len(self._recent) == _RECENT:
            self._recent[0].clear()
        self._next = (text, after)
        return after

    def replay(self, move: Move, seat: int) -> ChessPosition:
        if seat == self.to_move and not self.ending and move.says("Null") and not move.path:
            return self._after_null_move()
        if self.can_go_on and seat == self.to_move:
            return self.after(move)
        return cast(ChessPosition, super().replay(move, seat))

    def _after_null_move(self) -> ChessPosition:
        """An annotator's way to show a threat. The position that it gives has no past."""
        placement, _, castling, _, *counts, clock, number = self.fen.split()
        if self.warning():
            raise IllegalMove("Pass", "a null move cannot answer a check")
        fields = (placement, "bw"[self.to_move], castling, "-", *counts, clock, str(int(number) + self.to_move))
        return self.game.position(" ".join(fields))

    def canonical(self, move: Move) -> Move:
        canonical = _move(self._find(move))
        return canonical.with_messages(*move.messages) if move.messages else canonical

    def typed(self, text: str) -> Move:
        meant = self.meanings(text)
        # Only case tells Bxc3 from bxc3, so it is overlooked only where the player has used none.
        if not meant and (text.islower() or text.isupper()):
            meant = list(dict.fromkeys(self.meanings(text.lower()) + self.meanings(text.capitalize())))
        if len(meant) > 1:
            raise IllegalMove("Move", "that could be {choices}", choices=" or ".join(map(str, meant[:4])))
        if not meant and spelling.looks_foreign(text):
            raise IllegalMove("Move", "that is not a legal move")
        return meant[0] if meant else super().typed(text)

    def meanings(self, text: str) -> list[Move]:
        """The legal moves that `text` could stand for, in SAN or in coordinates."""
        legal = self.spellings()
        if found := spelling.meanings(text, legal, self.board):
            return list(map(_move, found))
        # Some pieces have other letters in SAN than in FEN, such as xiangqi's horse, and only pyffish knows them.
        target = re.search(r"[a-l][0-9]+(?![-x]?[a-l])", text) if "," not in text else None
        near = {move: uci for move, uci in legal.items() if target and uci.rstrip("+-").endswith(target[0])}
        names = self.game.ask("san_of_each", self.fen, list(near.values())) if near else []
        return [_move(move) for move, san in zip(near, names, strict=True) if san.rstrip("+#") == text.rstrip("+#!?")]

    def uci(self, move: Move) -> str:
        """A legal move as pyffish writes it. Raises IllegalMove."""
        return self.spellings()[self._find(move)]

    def can_win(self, seat: int) -> bool:
        return self._summary.can_win[seat]

    def warning(self) -> str:
        return "You are in check." if self._summary.is_check else ""

    def as_start(self) -> ChessPosition:
        if self._history:
            return self.game.position(self.fen)
        # A copy, so that two matches do not overwrite each other's `_next`.
        return ChessPosition(self.game, self._facts())

    def candidates(self) -> Sequence[Move]:
        return list(map(_move, heuristics.shortlist(self)))

    def estimate(self) -> float:
        return heuristics.estimate(self)

    def diagram(self) -> Diagram:
        board, (files, ranks) = read_board(self.fen)
        kings = self.game.kings if self.to_move else self.game.kings.upper()
        checks = re.search(r" ([0-9]+)\+([0-9]+) ", self.fen)
        palaces, river = _PALACES.get((self.game.base, files, ranks), ((), None))
        return Diagram(
            (range(1, files + 1), range(1, ranks + 1)),
            "lines" if palaces else "chequered",
            tuple(Piece(at, int(kind.islower()), kind.upper()) for at, kind in sorted(board.items()) if kind != "*"),
            missing=frozenset(at for at, kind in board.items() if kind == "*"),
            hands=tuple(map(tuple, self.hands)) if "[" in self.fen else (),
            rows_count_up=True,
            colours=("white", "black"),
            figures={} if palaces else _FIGURES,
            river=river,
            lines=tuple(((x - 1, y - way), (x + 1, y + way)) for x, y in palaces for way in (1, -1)),
            checked=tuple(at for at, kind in board.items() if self._summary.is_check and kind in kings),
            checks=tuple(map(int, checks.groups())) if checks else (),
        )

    def __str__(self) -> str:
        return self.fen.replace(" ", "_")


def _restore(game: Chess, facts: Facts, root: str, links: list[tuple[str, str, int]]) -> ChessPosition:
    history = None
    for link in reversed(links):
        history = Link(history, *link)
    return ChessPosition(game, facts, root, history)
