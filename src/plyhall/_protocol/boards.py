"""A client's copy of its boards, kept from the server's lines."""

from dataclasses import dataclass, field
from decimal import Decimal

from plyhall._notation import Move
from plyhall._protocol.messages import Finished, Message, Moved, Start, YourTurn
from plyhall._referee import UNTIMED, Clock
from plyhall._rules import Position


@dataclass(frozen=True)
class Turn:
    """The server waits for your move."""

    board: str
    ply: int
    position: Position
    seconds_left: float
    bidding: bool
    """The move must carry a komi bid."""


@dataclass(frozen=True)
class Result:
    """A match has ended."""

    match: int
    players: tuple[str, ...]
    winner: str | None
    margins: tuple[Decimal, ...] | None
    """In the order of `players`, where the game has a count."""


@dataclass
class BoardCopy:
    players: tuple[str, ...]  # by seat
    position: Position
    komi: Decimal | None
    clocks: tuple[Clock, ...]  # by seat
    befores: list[Position] = field(default_factory=list)  # where each move was made
    moves: list[Move] = field(default_factory=list)

    @property
    def start(self) -> Position:
        return self.befores[0] if self.befores else self.position

    def clock_of(self, name: str) -> Clock | None:
        clock = self.clocks[self.players.index(name)]
        return None if clock == UNTIMED else clock


class Boards(dict[str, BoardCopy]):
    def follow(self, message: Message, name: str) -> Turn | Result | None:
        """Take in what the server has sent to the player `name`."""
        if isinstance(message, Moved):
            # The answer to a repeated move is not a new one.
            if (board := self.get(message.board)) and message.ply == len(board.moves):
                board.befores.append(board.position)
                board.moves.append(message.move)
                board.position = board.position.play(message.move)
        elif isinstance(message, YourTurn) and (board := self.get(message.board)):
            left = message.clocks[board.players.index(name)]
            return Turn(message.board, message.ply, board.position, left / 1000, message.bidding)
        elif isinstance(message, Start) and (start := message.terms.position):
            self[message.board] = BoardCopy(message.players, start, message.komi, message.terms.clocks)
        elif isinstance(message, Finished):
            for number in (0, 1):
                self.pop(f"{message.match}.{number}", None)
            return Result(int(message.match), message.players, message.winner, message.margins)
        return None
