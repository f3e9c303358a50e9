"""A client's copy of its boards, kept from the server's lines."""

from dataclasses import dataclass, field
from decimal import Decimal

from plyhall._games import Position, parse_game
from plyhall._games.registry import definition_from_word
from plyhall._notation import Move, parse_move
from plyhall._protocol import Line
from plyhall._referee import Clock, parse_clock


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


class Boards(dict[str, BoardCopy]):
    def follow(self, line: Line, name: str) -> Turn | Result | None:
        """Take in a line from the server, sent to the player `name`."""
        if line.verb == "start":
            fields = line.fields()
            game = parse_game(fields["game"], definition_from_word(fields.get("definition", "")))
            komi = Decimal(fields["komi"]) if "komi" in fields else None
            players = tuple(fields["players"].split(","))
            clocks = fields["settings"].split(";") if "settings" in fields else [fields["clock"]] * len(players)
            board = BoardCopy(players, game.position(fields["position"]), komi, tuple(map(parse_clock, clocks)))
            self[line.arguments("BOARD")[0]] = board
        elif line.verb == "moved":
            id, ply, text = line.arguments("BOARD PLY NOTATION…")
            # The answer to a repeated move is not a new one.
            if id in self and int(ply) == len((board := self[id]).moves):
                board.befores.append(board.position)
                board.moves.append(parse_move(text))
                board.position = board.position.play(board.moves[-1])
        elif line.verb == "turn" and line.arguments("BOARD")[0] in self:
            (id, ply), fields = line.arguments("BOARD PLY"), line.fields(2)
            left = fields["clocks"].split(",")[self[id].players.index(name)]
            return Turn(id, int(ply), self[id].position, int(left) / 1000, fields.get("bidding") == "1")
        elif line.verb == "result":
            (id,), fields = line.arguments("MATCH"), line.fields()
            for number in (0, 1):
                self.pop(f"{id}.{number}", None)
            margins = tuple(map(Decimal, fields["margins"].split(","))) if "margins" in fields else None
            return Result(int(id), tuple(fields["players"].split(",")), fields.get("winner"), margins)
        return None
