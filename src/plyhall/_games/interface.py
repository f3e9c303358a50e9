"""The contract between a game and everything above it. Seats count from 0, Black first."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from random import Random
from typing import NamedTuple

from plyhall._errors import PlyhallError
from plyhall._games.diagram import Diagram
from plyhall._notation import PASS, Move, parse_move
from plyhall._numbers import plain


class GameError(PlyhallError):
    """A game's name or a position's text is wrong."""


class IllegalMove(PlyhallError):
    """A move that the rules refuse. `name` is its message in the notation, such as `Illegal-Occupied`."""

    def __init__(self, detail: str, why: str) -> None:
        super().__init__(detail, why)
        self.name = f"Illegal-{detail}"

    def __str__(self) -> str:
        return str(self.args[1])


class Outcome(NamedTuple):
    """How a game ended: the winning seat (None in a draw), seat 0's margin if there is a count, and why."""

    winner: int | None
    margin: Decimal | None
    reason: str = "played"

    @classmethod
    def by_margin(cls, margin: Decimal | int, reason: str = "played") -> Outcome:
        """The outcome of a two-seat game that the count decides."""
        return cls(0 if margin > 0 else 1 if margin < 0 else None, Decimal(margin), reason)


class Game(ABC):
    """One set of rules on one board. Games are immutable, and equal when their names and definitions are."""

    name: str
    """The canonical name."""
    definition: str = ""
    """A designer's own rules, where the name alone does not give them. Whatever keeps the name must keep this too."""
    seats: tuple[str, ...] = ("Black", "White")
    """What each seat is called. A game with more than two must always allow a pass."""
    komi: Decimal = Decimal(0)
    """A komi fixed by the name. Outcomes already include it."""
    synchro: bool = False
    """Two boards are played at once with the colours swapped."""
    bidding: bool = False
    """Sealed bids set the komi and the colours."""
    preferred_seat: int | None = None
    """The seat that the asker wants."""
    stake: int | None = None
    """The margin that resigning or running out of time loses by, in games that count it."""
    has_rules: bool = True
    """False if `legal_moves` is only a sample, because anything goes."""
    slow: bool = False
    """Setting up a position or playing a move waits milliseconds for another process, so a server does it in a
    thread first. Playing the same move on that position again is then instant."""
    default_clock: str = "10m+10s"
    """The clock of an offer that names none."""

    @property
    def family(self) -> str:
        """The part of the name before the first colon."""
        return self.name.partition(":")[0]

    @property
    def pool(self) -> str:
        """The rating pool."""
        return self.name

    @property
    def _is_even(self) -> bool:
        """False if the name gives one side a head start, so that the game cannot be rated."""
        return True

    @property
    def _rules(self) -> str:
        """Equal for two games in which the same moves from the same position have the same result. It is stored."""
        return f"{self.pool} {plain(self.komi)}"

    @abstractmethod
    def start(self, rng: Random | None = None) -> Position:
        """The starting position. `rng` draws a random start."""

    @abstractmethod
    def position(self, text: str) -> Position:
        """Read what `str(position)` wrote. Raises GameError."""

    @abstractmethod
    def explain(self) -> list[str]:
        """The rules in plain words, a paragraph an item."""

    @classmethod
    def _designed(cls, options: str, definition: str) -> Game:
        """The game that `definition` describes, in a family that designers can add to. Raises GameError."""
        raise GameError("only chess variants can have a definition")

    def _after_overtime(self, outcome: Outcome, seat: int, komi: Decimal) -> Outcome:
        """What a played-out game is worth when `seat` overran its main time first: a loss at best."""
        return outcome if outcome.winner == 1 - seat else Outcome(1 - seat, None, "timeout")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.name == other.name and self.definition == other.definition

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


class Position(ABC):
    """A state of play. It never changes: a move gives a new one. `str()` is its text, without spaces."""

    __slots__ = ()

    game: Game
    to_move: int
    """The seat whose turn it is."""

    @property
    @abstractmethod
    def outcome(self) -> Outcome | None:
        """None while the game goes on."""

    @property
    def ending(self) -> str:
        """Why the game is over, such as `checkmate`, in a game that can end in several ways."""
        return ""

    @property
    @abstractmethod
    def scores(self) -> tuple[int, ...]:
        """Each seat's discs, captures or pieces."""

    @abstractmethod
    def legal_moves(self) -> list[Move]:
        """The moves that can be played as they stand; none once the game is over."""

    @abstractmethod
    def _play(self, move: Move) -> Position:
        """`play`, in a game that is not over."""

    @abstractmethod
    def diagram(self) -> Diagram:
        """What there is to draw."""

    @abstractmethod
    def __str__(self) -> str: ...

    def play(self, move: Move | str) -> Position:
        """The position after `move`. Raises IllegalMove, or NotationError for text that does not parse."""
        if isinstance(move, str):
            move = parse_move(move)
        if self.outcome is not None:
            raise IllegalMove("GameOver", "the game is over")
        return self._play(move)

    def _canonical(self, move: Move) -> Move:
        """The one spelling of a legal move, where a game accepts several."""
        return move

    def _replay(self, move: Move, seat: int) -> Position:
        """Play a move of an old record, with whatever leniency this game's records need."""
        if seat != self.to_move and self.outcome is None:
            raise IllegalMove("NotYourTurn", f"{self.game.seats[self.to_move]} is to move")
        return self.play(move)

    def _typed(self, text: str) -> Move:
        """Read a move as players type it at a terminal."""
        return PASS if text.lower() == "pass" else parse_move(text)

    def _warning(self) -> str:
        """What a person who is to move should be told, besides the board."""
        return ""

    def _as_start(self) -> Position:
        """The position as its text gives it, in a game whose positions remember more."""
        return self

    def _can_win(self, seat: int) -> bool:
        """False if no play at all could win for this seat, so that the other's fallen flag is a draw."""
        return True

    def _count(self) -> Outcome | None:
        """The result if the players agree to stop and count, in games that can be counted early."""
        return None

    def _candidates(self) -> Sequence[Move]:
        """The moves worth searching."""
        return self.legal_moves()

    def _estimate(self) -> float:
        """A cheap guess at seat 0's final margin."""
        return self.scores[0] - self.scores[1]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.game == other.game and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __repr__(self) -> str:
        return f"<Position {self}>"
