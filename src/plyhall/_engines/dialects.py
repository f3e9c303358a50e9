"""How a game is written in the protocols that several games share. Making a dialect raises Unsupported."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator
from typing import ClassVar

from plyhall._engines.session import Request, Terms
from plyhall._notation import Move
from plyhall._rules import Outcome, Position

NULL_MOVE = "@@@@"
# At a fixed depth an XBoard engine still needs a clock, or it uses its own default.
PLENTY_OF_TIME = "st 3600"


def result_of(outcome: Outcome) -> str:
    """As XBoard writes it."""
    return "*" if outcome.reason == "aborted" else {0: "1-0", 1: "0-1", None: "1/2-1/2"}[outcome.winner]


class Dialect(ABC):
    def __init__(self, terms: Terms) -> None:
        self.terms = terms

    def unasked(self, position: Position) -> Move | None:
        """The forced move here, if engines must not be asked for it."""
        return None

    @abstractmethod
    def read(self, position: Position, word: str) -> Move | None: ...


class GtpDialect(Dialect):
    extensions: ClassVar[tuple[str, ...]] = ()
    """The commands that an engine is asked whether it knows."""

    def __init__(self, terms: Terms, engine: str, knows: Container[str]) -> None:
        super().__init__(terms)
        self.knows = knows

    @abstractmethod
    def set_up(self) -> Iterator[tuple[str, str]]:
        """A new game's commands, each with what an engine refuses by refusing it; nothing if that does no harm."""

    @abstractmethod
    def colour(self, seat: int) -> str: ...

    @abstractmethod
    def write(self, position: Position, move: Move) -> str | None:
        """None for a move that is never sent."""


class XBoardDialect(Dialect):
    variant: str
    aliases: tuple[str, ...] = ()
    """Other names under which an engine may list it."""

    @abstractmethod
    def set_up(self, has_setboard: bool) -> list[str]:
        """The commands that follow `force` in a new game; a move among them starts with `usermove`."""

    @abstractmethod
    def time_control(self) -> list[str]: ...

    @abstractmethod
    def clocks(self, request: Request) -> list[str]: ...

    def hurry_after(self, request: Request) -> float | None:
        """The seconds after which the engine must be told to move, if it cannot be left to keep time."""
        return None

    @abstractmethod
    def write(self, position: Position, move: Move) -> str: ...
