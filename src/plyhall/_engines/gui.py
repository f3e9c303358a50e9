"""A GUI as its engine sees it. Whether a built-in player or a distant opponent finds the moves is not its concern."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from plyhall._engines.part import Server
from plyhall._notation import Move
from plyhall._rules import Game, Outcome, Position


class Gui(ABC):
    """The methods that give lines give those to send to it."""

    def __init__(self, start: Position) -> None:
        self.wishes: list[Literal["new", "draw", "resign", "quit"]] = []
        """What its user has asked for, until that is dealt with."""
        self.set_up(start)

    def set_up(self, start: Position) -> None:
        self.positions, self.moves = [start], list[Move]()
        """Its board's game so far."""
        self.wants_move = False
        """Its user has moved in earnest, and is not just looking through a game."""

    def push(self, move: Move) -> None:
        """Raises IllegalMove."""
        self.positions.append(self.positions[-1].play(move))
        self.moves.append(move)

    @abstractmethod
    def shows(self, game: Game) -> bool: ...

    @abstractmethod
    def hear(self, line: str) -> Iterator[str]: ...

    @abstractmethod
    def answer(self, move: Move) -> Iterator[str]:
        """The move that it wants."""

    @abstractmethod
    def notice(self, text: str) -> str:
        """For its user to read. The text is one line."""

    @abstractmethod
    def how_to_play(self, game: Game, seat: int) -> str:
        """What its user must choose there, to take this seat."""

    def draw_offer(self) -> str | None:
        """None if it cannot show one."""
        return None

    def ending(self, outcome: Outcome) -> Iterator[str]:
        yield from ()


@dataclass(frozen=True)
class GuiServer:
    """A `Server` for a protocol in which `plyhall engine --server` works too."""

    serve: Server
    gui: Callable[[], Gui]

    def __call__(self, lines: Iterable[str], player: Any, /) -> Iterator[str]:
        return self.serve(lines, player)


def for_gui(gui: Callable[[], Gui]) -> Callable[[Server], GuiServer]:
    return lambda serve: GuiServer(serve, gui)
