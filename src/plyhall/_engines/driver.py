"""What a driver must do. It translates for one engine process on one board, and keeps no rules or clocks.

The host calls `greet` once. For each game it calls `check` and `new_game`, then `tell` for each move that the engine
did not choose and `think` when it must move, and at last `end_game`. After an undo or a round of komi bids it simply
starts a new game and tells the moves so far. Moves are told only when the engine is next to think, so it is never told
a move that ends the game. Every call has a deadline and may raise Fault; the process is then killed, and a new driver
made for the next game.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from plyhall._engines.process import Process
from plyhall._engines.session import Report, Request, Terms, Thought
from plyhall._engines.spec import EngineSpec
from plyhall._notation import Move
from plyhall._rules import Outcome, Position


class Driver(ABC):
    farewell: ClassVar[str] = "quit"
    """The line that asks the engine to exit."""
    tidy: ClassVar[bool] = False
    """Its engines write no files, and so run in the user's folder."""

    needs: ClassVar[tuple[str, ...]] = ()
    """Files that come with the program, and that it looks for in its working folder."""
    can_play_again = True
    """Whether one process can be trusted with another game."""

    terms: Terms
    """Set before `new_game` is called."""
    report: Report | None = None
    """Set before `think` is called, if anyone wants to hear its results as they deepen."""
    move_now = ""
    """The line that hurries the engine, if there is one."""

    def __init__(self, process: Process, spec: EngineSpec) -> None:
        self.process = process
        self.spec = spec

    @classmethod
    def command(cls, spec: EngineSpec) -> Sequence[str]:
        """What to run."""
        return spec.command

    @classmethod
    def takes_depth(cls, command: Sequence[str]) -> bool:
        return True

    @abstractmethod
    def greet(self) -> None:
        """Shake hands and send `spec.options`. Return only once the engine has answered, since this is its start.

        Raises Unsupported for a setting that cannot be passed on.
        """

    @abstractmethod
    def check(self, terms: Terms) -> None:
        """Raise Unsupported if the engine cannot play this. It is called for every opening, so it sends nothing."""

    @abstractmethod
    def new_game(self) -> None:
        """Set up `self.terms` and wait until the engine is idle. Raises Unsupported if the engine refuses."""

    @abstractmethod
    def tell(self, before: Position, move: Move) -> None:
        """A legal move was played in `before`. It may be a pass, be for either side, and carry messages."""

    @abstractmethod
    def think(self, request: Request) -> Thought:
        """Ask with `process.go`, which starts the clock, and read the answer.

        The host checks the move, and does not `tell` it back. Raises Resigned, or Fault("illegal") for an answer that
        is no move at all. The score is for the side to move, in the game's own units, and is the bid in a komi game.
        A driver that answers without `go`, as for a forced pass, is charged no time.
        """

    def end_game(self, outcome: Outcome) -> None:  # noqa: B027
        """The game is over, or given up. `outcome.winner` is a seat."""
