"""One match on a server, played on a thread of its own, since engines block."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress

from plyhall._client.boards import BoardCopy, Boards, Result, Turn
from plyhall._engines.driver import Request, Terms
from plyhall._engines.engine import Engine, as_played
from plyhall._engines.faults import Fault, Resigned
from plyhall._errors import PlyhallError
from plyhall._games import IllegalMove, Outcome
from plyhall._protocol import Line
from plyhall._referee import UNTIMED

# A server's game can go on after a crash, so the engine is started again and told the moves.
_ATTEMPTS = 3

Team = tuple[Engine, Engine]
"""For each board. The second starts only when synchro needs it, and an engine that follows the match is both."""


class Sitting:
    def __init__(self, id: str, name: str, team: Team, send: Callable[[str], None], say: Callable[[str], None]) -> None:
        self.id, self.team = id, team
        self.lines: queue.SimpleQueue[Line | None] = queue.SimpleQueue()
        """The server's lines about this match. None ends it."""
        self._name, self._send, self._say = name, send, say
        self._boards = Boards()
        self._turns: dict[str, tuple[Turn, Line]] = {}
        self._set_up: dict[Engine, BoardCopy] = {}
        self._story: list[str] = []  # since the last start, for an engine that follows the match
        self._relayed = 0
        self._outcomes: dict[int, Outcome] = {}
        self._faults = 0
        self._is_over = self._has_resigned = False

    def start(self, then: Callable[[Team], None]) -> None:
        def run() -> None:
            try:
                self._play()
            finally:
                then(self.team)

        threading.Thread(target=run, daemon=True).start()

    def _play(self) -> None:
        while not self._is_over:
            try:
                self._catch_up(wait=not self._turns or self._has_resigned)
                if self._turns and not (self._is_over or self._has_resigned):
                    self._move(*next(iter(self._turns.values())))
            except Fault as fault:
                if self.team[0].is_stopped or self.team[1].is_stopped:
                    return
                self._faults += 1
                self._say(
                    "\n    ".join([f"Match {self.id}: the engine {fault.text} ({fault.kind})", *fault.last_lines])
                )
                if self._faults >= _ATTEMPTS or fault.kind == "illegal":
                    self._resign()
            except Resigned:
                self._resign()
            except PlyhallError as error:
                self._say(f"Match {self.id} cannot be played: {error}")
                self._resign()
        for number, engine in enumerate(dict.fromkeys(self.team)):
            if engine in self._set_up and engine.is_running:
                self._relay(engine)
                engine.end(self._outcomes.get(number, Outcome(None, None, "aborted")))

    def _resign(self) -> None:
        if not self._has_resigned:
            self._has_resigned = True
            self._send(f"resign {self.id}.0")

    def _catch_up(self, wait: bool) -> None:
        with suppress(queue.Empty):
            while not self._is_over:
                self._follow(self.lines.get(wait))
                wait = False

    def _follow(self, line: Line | None) -> None:
        if line is None:
            self._is_over = True
            return
        board = line.text.partition(" ")[0]
        if line.verb == "start":
            self._turns.pop(board, None)
            self._has_resigned = False  # the resignation may have been lost with the connection
            if board.endswith(".0"):
                self._story, self._relayed = [], 0
        elif line.verb == "end" and board in self._boards:
            self._turns.pop(board, None)
            players, fields = self._boards[board].players, line.fields()
            winner = players.index(fields["winner"]) if "winner" in fields else None
            self._outcomes[int(board[-1])] = Outcome(winner, None, fields["reason"])
        elif line.verb == "proposed" and line.fields(2).get("by") != self._name:
            self._send(f"reject {board}")
        elif line.verb == "refused" and not line.text.endswith(("'Illegal-GameOver'", "'Illegal-NotYourTurn'")):
            raise PlyhallError(f"the server answered: {line}")
        news = self._boards.follow(line, self._name)
        if isinstance(news, Turn):
            self._turns[board] = (news, line)
        elif line.verb not in ("proposed", "rejected"):
            self._story.append(f"{line}\n")
        self._is_over = isinstance(news, Result)

    def _relay(self, engine: Engine) -> None:
        if engine.follows_match:
            engine.line.relay("".join(self._story[self._relayed :]))
            self._relayed = len(self._story)

    def _move(self, turn: Turn, line: Line) -> None:
        board, engine = self._boards[turn.board], self.team[int(turn.board[-1])]
        seat = board.players.index(self._name)
        clock = None if board.clocks[seat] == UNTIMED else board.clocks[seat]
        if not engine.is_running or engine.driver.process.has_ended():
            self._relayed = 0
            self._set_up.pop(engine, None)
        if self._set_up.get(engine) is not board:
            start = board.befores[0] if board.befores else board.position
            engine.begin(Terms(start, clock, engine.spec.depth, board.komi))
            self._set_up[engine] = board
        self._relay(engine)
        if engine.follows_match:
            engine.line.relay(f"{line}\n")
            engine.line.awaited = [turn.board, str(turn.ply)]
        clocks = [int(each) for each in line.fields(2)["clocks"].split(",")]
        request = Request(turn.position, board.moves, clocks[seat], clocks[seat - 1])
        thought, _ = engine.choose(request, board.befores, request.left + clock.extension if clock else None)
        try:
            turn.position.play(thought.move)
        except IllegalMove as error:
            raise engine.blame(Fault("illegal", f"played {str(thought.move)[:80]}, but {error}")) from None
        del self._turns[turn.board]
        self._catch_up(wait=False)
        # An undo or a new connection sets the board up afresh, and asks again.
        if self._boards.get(turn.board) is board:
            self._send(f"move {turn.board} {turn.ply} {as_played(thought, turn.position, turn.bidding)}")
