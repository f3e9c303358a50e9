"""The NBoard protocol, as an engine speaks it. It has no error reply, so complaints go out as `status`."""

import time
from collections.abc import Iterable, Iterator

from plyhall._engines.builtin import BuiltinSession, Player
from plyhall._engines.gui import Gui, for_gui
from plyhall._engines.session import Request, Terms, Thought
from plyhall._errors import PlyhallError
from plyhall._games.othello import Othello, parse_ggs_move
from plyhall._games.othello.formats.ggf import read_ggf
from plyhall._games.othello.protocols.squares import square_of
from plyhall._notation import PASS, Move
from plyhall._numbers import parse_number
from plyhall._protocol.lines import as_text
from plyhall._records.model import Record, RecordError
from plyhall._referee import UNTIMED, Clock
from plyhall._referee.timer import Timer
from plyhall._rules import Game, Position, parse_game


def _word(move: Move) -> str:
    return (square_of(move) or "pa").upper()


def _read_game(text: str) -> Record:
    record = next(read_ggf(text), RecordError("there is no GGF game in that line"))
    if isinstance(record, RecordError):
        raise record
    return record


class _Session:
    def __init__(self, player: Player) -> None:
        self._depth = player.depth
        self._position = parse_game("8").start()
        self._engine = BuiltinSession(player, Terms(self._position))
        self._moves: list[Move] = []
        self._timers: list[Timer] = []

    def answer(self, line: str) -> Iterator[str]:
        match line.split(None, 2):
            case ["nboard", *_]:
                yield "set myname Plyhall"
            case ["set", "depth", depth]:
                self._depth = max(1, int(parse_number(depth.strip(), "a depth")))
            case ["set", "game", text]:
                self._set_game(text)
            case ["move", text, *_]:
                move = parse_ggs_move(text)
                seat = self._position.to_move
                if move.parts[0].steps and self._position.legal_moves() == [PASS]:
                    seat = 1 - seat
                self._play(seat, move, int(1000 * (move.number("Time") or 0)))
            case ["ping", *number]:
                yield " ".join(["pong", *number])
            case ["go"]:
                yield self._go()
            case ["hint", *count]:
                yield from self._hint(int(parse_number(count[0], "a count")) if count else 1)
                yield "status"
            case ["learn"]:
                yield "learned"

    def _set_game(self, text: str) -> None:
        record = _read_game(text)
        self._position, self._timers = record.start, [Timer(clock) for clock in record.clocks]
        self._moves = []
        for each in record.moves:
            self._play(each.seat, each.move, each.spent or 0)

    def _play(self, seat: int, move: Move, spent: int) -> None:
        self._position = self._position.replay(move, seat)
        self._moves.append(move)
        if self._timers:
            self._timers[seat].charge(spent)

    def _think(self, position: Position, clock: Clock, left: int) -> Thought:
        self._engine.begin(Terms(position, None if clock == UNTIMED else clock, self._depth))
        return self._engine.think(Request(position, self._moves, left=left, salt=str(position)))

    def _go(self) -> str:
        position, began = self._position, time.monotonic()
        if position.outcome:
            return "=== PA"
        timer = self._timers[position.to_move] if self._timers else None
        thought = self._think(position, *((timer.clock, max(timer.left, 0)) if timer else (Clock(), 60_000)))
        score = "" if thought.score is None else f"{thought.score:.2f}"
        return f"=== {_word(thought.move)}/{score}/{time.monotonic() - began:.2f}"

    def _hint(self, count: int) -> Iterator[str]:
        scores = {move: self._value(self._position.play(move)) for move in self._position.legal_moves()}
        for move in sorted(scores, key=lambda move: -scores[move])[: max(count, 0)]:
            yield f"search {_word(move)} {scores[move]:z.2f} 0 {self._depth or 1}"

    def _value(self, after: Position) -> float:
        """For the side that moved. A hint has no clock, so each move gets a short look."""
        if after.outcome:
            return float(after.outcome.margin or 0) * (1 if after.to_move else -1)
        return -(self._think(after, Clock(), 2500).score or 0)


class NBoardGui(Gui):
    """For an engine that stands for someone else, and so has no opinions."""

    def __init__(self) -> None:
        super().__init__(parse_game("8").start())

    def shows(self, game: Game) -> bool:
        return isinstance(game, Othello) and game.rules_key == "othello:8"

    def _play(self, move: Move) -> None:
        move = Move.at(*map(int, move.path[0])) if move.path else PASS  # its evaluations are not the player's
        if move != PASS and self.positions[-1].legal_moves() == [PASS]:
            self.push(PASS)
        self.push(move)

    def hear(self, line: str) -> Iterator[str]:
        try:
            match line.split(None, 2):
                case ["nboard", *_]:
                    yield "set myname Plyhall"
                case ["set", "game", text]:
                    record = _read_game(text)
                    self.set_up(record.start)
                    for each in record.moves:
                        self._play(each.move)
                    if not record.moves:
                        self.wishes.append("new")
                case ["move", text, *_]:
                    self._play(parse_ggs_move(text))
                    self.wants_move = self.positions[-1].outcome is not None  # no `go` follows the last move
                case ["go"]:
                    self.wants_move = True
                case ["ping", *number]:
                    self.wants_move = self.wants_move and self.positions[-1].outcome is not None
                    yield " ".join(["pong", *number])
                case ["learn"]:
                    yield "learned"
                case ["quit"]:
                    self.wishes.append("quit")
        except PlyhallError as error:
            yield self.notice(as_text(str(error)))

    def answer(self, move: Move) -> Iterator[str]:
        self.wants_move = False
        yield f"=== {_word(move)}"

    def notice(self, text: str) -> str:
        return f"status {text}"

    def how_to_play(self, game: Game, seat: int) -> str:
        return f"Let the engine play {game.seats[1 - seat]}."


@for_gui(NBoardGui)
def serve(lines: Iterable[str], player: Player) -> Iterator[str]:
    session = _Session(player)
    for line in lines:
        if line.strip() == "quit":
            return
        try:
            yield from session.answer(line)
        except PlyhallError as error:
            yield f"status {as_text(str(error))}"
