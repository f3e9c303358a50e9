"""The contract between a game and everything above it. Seats count from 0."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from random import Random
from typing import Literal, NamedTuple

from plyhall._errors import PlyhallError, quoted
from plyhall._notation import PASS, Move, Space, parse_move
from plyhall._numbers import plain
from plyhall._rules.diagram import Diagram, Piece
from plyhall._rules.symmetry import CanonicalForm, Symmetry, least_of


class GameError(PlyhallError):
    """A game's name or a position's text is wrong."""

    code = "bad-game"


class GameFault(GameError):
    """A game's own code has failed, which is no player's doing."""

    code = "game-fault"

    def __init__(self, family: str, error: Exception) -> None:
        cause = f"{type(error).__name__}: {error}"
        super().__init__("the game {family} has a fault in its code: {cause}", family=family, cause=cause)


@contextmanager
def blamed_on(family: str) -> Iterator[None]:
    """Around calls to a game's code."""
    try:
        yield
    except PlyhallError:
        raise
    except Exception as error:
        raise GameFault(family, error) from error


class IllegalMove(PlyhallError):
    """A move that the rules refuse. `name` is its message in the notation, such as `Illegal-Occupied`."""

    code = "illegal"

    def __init__(self, detail: str, why: str, /, **values: object) -> None:
        super().__init__(why, **values)
        self.name = f"Illegal-{detail}"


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
    """The canonical name: the family's, and after a colon any options."""
    seats: tuple[str, ...] = ("Black", "White")
    """What each seat is called. A game with more than two must always allow a pass."""
    entry: Literal["placement", "path", "chains", "free"] = "path"
    """How a move is made by pointer: one click on an empty space; a piece and then where it goes; a dot, and any
    chains round other dots; or anything at all."""
    default_clock: str = "10m+10s"
    """The clock of an offer that names none."""
    win_score: float = 100
    """What a win is worth to a search, in the units of `Position.estimate`, where outcomes have no margin."""
    actions: Sequence[Move] = ()
    """For `plyhall.learn`: every move that can ever be legal. An action is an index of this."""
    kinds: Sequence[str] = ("",)
    """For `plyhall.learn`: the kinds of its pieces."""

    definition: str = ""
    """A designer's own rules, where the name alone does not give them. Whatever keeps the name must keep this too."""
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
    is_counted: bool = False
    """Over the board, a result is written as each side's share of the `stake`."""
    has_rules: bool = True
    """False if `legal_moves` is only a sample, because anything goes."""
    slow: bool = False
    """Setting up a position or playing a move waits milliseconds for another process, so a server does it in a
    thread first. Playing the same move on that position again is then instant."""
    chooses_chains: bool = False
    """With the entry `chains`: the players have a say in what is enclosed."""
    joins_extra_moves: bool = False
    """A player's moves in a row are written as one turn."""
    perft_counts_endings: bool = False
    """By its programmers' custom, a line of play that ends early still counts."""

    @property
    def family(self) -> str:
        """The part of the name before the first colon."""
        return self.name.partition(":")[0]

    @property
    def pool(self) -> str:
        """The rating pool."""
        return self.name

    @property
    def is_even(self) -> bool:
        """False if the name gives one side a head start, so that the game cannot be rated."""
        return True

    @property
    def rules_key(self) -> str:
        """Equal for two games in which the same moves from the same position have the same result. It is stored."""
        return f"{self.pool} {plain(self.komi)}"

    @property
    def name_in_any_seat(self) -> str:
        """The name without the asker's choice of seat."""
        return self.name

    def takes_openings_of(self, other: Game) -> bool:
        """Whether the other's openings mean the same here, if they fit the board."""
        return self.name == other.name

    def worth(self, outcome: Outcome) -> float:
        """Seat 0's margin, or for lack of one the `win_score`."""
        if outcome.margin is not None:
            return float(outcome.margin)
        return 0.0 if outcome.winner is None else -self.win_score if outcome.winner else self.win_score

    @abstractmethod
    def start(self, rng: Random | None = None) -> Position:
        """The starting position. `rng` draws a random start."""

    @abstractmethod
    def position(self, text: str) -> Position:
        """Read what `str(position)` wrote. Raises GameError."""

    @abstractmethod
    def explain(self) -> list[str]:
        """The rules in plain words, a paragraph an item."""

    def margin_of_count(self, first: int, second: int) -> int:
        """With `is_counted`: seat 0's margin if a game ends with these counts. Raises GameError if none can."""
        raise NotImplementedError

    def count_of_margin(self, margin: int) -> tuple[int, int]:
        """With `is_counted`: the counts that are written down for this margin."""
        raise NotImplementedError

    def after_overtime(self, outcome: Outcome, seat: int, komi: Decimal) -> Outcome:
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
    def scores(self) -> tuple[int, ...]:
        """Each seat's discs, captures or pieces."""
        pieces = Counter(piece.seat for piece in self.diagram().pieces)
        return tuple(pieces[seat] for seat in range(len(self.game.seats)))

    @property
    def free_spaces(self) -> int | None:
        """How many are left, in a game that fills its board."""
        return None

    @abstractmethod
    def legal_moves(self) -> list[Move]:
        """The moves that can be played as they stand; none once the game is over."""

    @abstractmethod
    def after(self, move: Move) -> Position:
        """The position after any move at all, in a game that is not over. Raises IllegalMove."""

    @abstractmethod
    def diagram(self) -> Diagram:
        """What there is to draw."""

    @abstractmethod
    def __str__(self) -> str: ...

    def play(self, move: Move | str) -> Position:
        """The position after `move`, whose text is read by `typed`. Raises IllegalMove or NotationError."""
        if isinstance(move, str):
            move = self.typed(move)
        try:  # not `blamed_on`, which would cost more than most moves do
            if self.outcome is not None:
                raise IllegalMove("GameOver", "the game is over")
            after = self.after(move)
            # A fault in the outcome must show before the move is stored.
            if (outcome := after.outcome) and outcome.winner not in (None, *range(len(self.game.seats))):
                raise ValueError(f"the winner is a seat or None, not {outcome.winner!r}")
        except PlyhallError:
            raise
        except Exception as error:
            raise GameFault(self.game.family, error) from error
        return after

    def piece_at(self, space: Space | str) -> Piece | None:
        """The top piece on a space such as `(4, 5)` or `"d5"`."""
        if isinstance(space, str):
            if len(path := parse_move(space).path) != 1:
                raise GameError("{text} is not one space", text=quoted(space))
            space = path[0]
        return next((piece for piece in self.diagram().pieces if piece.space == space), None)

    def enclosures(self, move: Move | str) -> list[tuple[Space, ...]]:
        """The smallest chain round each thing that the mover could enclose along with this move."""
        return []

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """Those under which the rules stay the same, the identity first. All of a game's positions have the same."""
        return (Symmetry(),)

    def transformed(self, symmetry: Symmetry) -> Position:
        """The position under one of its `symmetries`."""
        if symmetry not in self.symmetries:
            raise GameError("that is not a symmetry of {game}", game=self.game)
        return self.image(symmetry) if symmetry.number else self

    def image(self, symmetry: Symmetry) -> Position:
        """`transformed`, for a game that has more symmetries than the identity."""
        raise NotImplementedError

    def canonical_form(self) -> CanonicalForm:
        """A key that symmetric positions share, whatever the order of the moves that led to them."""
        text, symmetries = least_of([str(self.transformed(each)) for each in self.symmetries], self.symmetries)
        return CanonicalForm(text.encode(), symmetries)

    def canonical(self, move: Move) -> Move:
        """The one spelling of a legal move, where a game accepts several."""
        return move

    def replay(self, move: Move, seat: int) -> Position:
        """Play a move of an old record, with whatever leniency this game's records need."""
        if seat != self.to_move and self.outcome is None:
            raise IllegalMove("NotYourTurn", "{seat} is to move", seat=self.game.seats[self.to_move])
        return self.play(move)

    def replay_quickly(self, moves: Sequence[Move], seats: Sequence[int]) -> tuple[int, Position]:
        """How many of a record's first moves a kernel can vouch for, and the position after them."""
        return 0, self

    def typed(self, text: str) -> Move:
        """Read a move as players type it at a terminal."""
        return PASS if text.lower() == "pass" else parse_move(text)

    def warning(self) -> str:
        """What a person who is to move should be told, besides the board."""
        return ""

    def as_start(self) -> Position:
        """The position as its text gives it, in a game whose positions remember more."""
        return self

    def open_chains(self, move: Move) -> list[str]:
        """The smallest chain round each thing that the mover could choose to enclose along with this move."""
        return []

    def can_win(self, seat: int) -> bool:
        """False if no play at all could win for this seat, so that the other's fallen flag is a draw."""
        return True

    def count(self) -> Outcome | None:
        """The result if the players agree to stop and count, in games that can be counted early."""
        return None

    def early_results(self, claimed: Outcome) -> list[Outcome]:
        """What a record that stops here with this claim could rightly say, the likeliest first."""
        return []

    def candidates(self) -> Sequence[Move]:
        """The moves worth searching."""
        return self.legal_moves()

    def estimate(self) -> float:
        """A cheap guess at seat 0's final margin."""
        return self.scores[0] - self.scores[1]

    def playouts(self, count: int, seed: int) -> list[float] | None:
        """`random_playouts`, where there is a quicker or better way. Raises KernelMissing."""
        return None

    def perft(self, depth: int, threads: int) -> int | None:
        """`perft`, where there is a quicker way. Raises KernelMissing."""
        return None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.game == other.game and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __repr__(self) -> str:
        return f"<Position {self}>"

    def _repr_svg_(self) -> str:
        """What Jupyter shows."""
        from plyhall import draw

        return draw(self).decode()
