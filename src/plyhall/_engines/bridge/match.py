"""One match on a server, played on a thread of its own, since engines block."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress

from plyhall._engines.faults import Fault, Resigned
from plyhall._engines.process_session import ProcessSession, as_played
from plyhall._engines.session import Request, Terms
from plyhall._errors import PlyhallError
from plyhall._protocol.boards import BoardCopy, Boards, Result, Turn
from plyhall._protocol.messages import Ended, OfMatch, Proposed, Refused, Rejected, Start, YourTurn
from plyhall._rules import IllegalMove, Outcome

# A server's game can go on after a crash, so the engine is started again and told the moves.
_ATTEMPTS = 3

Team = tuple[ProcessSession, ProcessSession]
"""For each board. The second starts only when synchro needs it, and an engine that follows the match is both."""


class RemoteMatch:
    def __init__(self, id: str, name: str, team: Team, send: Callable[[str], None], say: Callable[[str], None]) -> None:
        self.id, self.team = id, team
        self.messages: queue.SimpleQueue[OfMatch | None] = queue.SimpleQueue()
        """None ends it."""
        self._name, self._send, self._say = name, send, say
        self._boards = Boards()
        self._turns: dict[str, tuple[Turn, YourTurn]] = {}
        self._set_up: dict[ProcessSession, BoardCopy] = {}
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
                if self.team[0].is_killed or self.team[1].is_killed:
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
                self._follow(self.messages.get(wait))
                wait = False

    def _follow(self, message: OfMatch | None) -> None:
        if message is None:
            self._is_over = True
            return
        board = message.board
        if isinstance(message, Start):
            self._turns.pop(board, None)
            self._has_resigned = False  # the resignation may have been lost with the connection
            if not message.number:
                self._story, self._relayed = [], 0
        elif isinstance(message, Ended) and board in self._boards:
            self._turns.pop(board, None)
            winner = self._boards[board].players.index(message.winner) if message.winner else None
            self._outcomes[message.number] = Outcome(winner, None, message.reason)
        elif isinstance(message, Proposed) and message.by != self._name:
            self._send(f"reject {board}")
        elif isinstance(message, Refused) and not message.came_too_late:
            raise PlyhallError("the server answered: {line}", line=message.line)
        news = self._boards.follow(message, self._name)
        if isinstance(news, Turn) and isinstance(message, YourTurn):
            self._turns[board] = (news, message)
        elif not isinstance(message, Proposed | Rejected):
            self._story.append(f"{message.line}\n")
        self._is_over = isinstance(news, Result)

    def _relay(self, engine: ProcessSession) -> None:
        if engine.follows_match:
            engine.line.relay("".join(self._story[self._relayed :]))
            self._relayed = len(self._story)

    def _move(self, turn: Turn, message: YourTurn) -> None:
        board, engine = self._boards[turn.board], self.team[message.number]
        seat, clock = board.players.index(self._name), board.clock_of(self._name)
        if not engine.is_running or engine.driver.process.has_ended():
            self._relayed = 0
            self._set_up.pop(engine, None)
        if self._set_up.get(engine) is not board:
            engine.begin(Terms(board.start, clock, engine.spec.depth, board.komi, engine.spec.nodes))
            self._set_up[engine] = board
        self._relay(engine)
        if engine.follows_match:
            engine.line.relay(f"{message.line}\n")
            engine.line.awaited = [turn.board, str(turn.ply)]
        left, other = message.clocks[seat], message.clocks[seat - 1]
        allowance = left + clock.extension if clock else None
        thought = engine.think(Request(turn.position, board.moves, board.befores, left, other, allowance))
        try:
            turn.position.play(thought.move)
        except IllegalMove as error:
            raise engine.blame(Fault("illegal", f"played {str(thought.move)[:80]}, but {error}")) from None
        del self._turns[turn.board]
        self._catch_up(wait=False)
        # An undo or a new connection sets the board up afresh, and asks again.
        if self._boards.get(turn.board) is board:
            self._send(f"move {turn.board} {turn.ply} {as_played(thought, turn.position, turn.bidding)}")
