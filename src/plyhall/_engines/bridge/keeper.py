"""The folder of `connect --out`: the games as the server told them, and a log for each engine process."""

import re
import time
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from plyhall._engines.logs import TimedTranscript, Transcript
from plyhall._engines.recording import written
from plyhall._errors import PlyhallError
from plyhall._protocol.messages import Ended, Finished, Moved, OfMatch, Start, YourTurn
from plyhall._records.formats import extension_of
from plyhall._records.model import Record, RecordedMove
from plyhall._rules import Outcome, Position


class _Board:
    def __init__(self, message: Start, start: Position, before: "_Board | None") -> None:
        """After an undo or a new connection, the board is told again from its start."""
        date = before.record.date if before else datetime.now(UTC)
        self.record: Record = Record(start, [], message.players, clocks=message.terms.clocks, date=date)
        if start.game.bidding:
            self.record.komi = message.komi
        self._known: list[RecordedMove] = before.record.moves if before else []
        self._position = start
        self._since: float | None = None

    def follow(self, message: OfMatch) -> None:
        moves, now = self.record.moves, time.perf_counter()
        if isinstance(message, YourTurn):
            self._since = now
        elif isinstance(message, Moved) and message.ply == len(moves):
            spent = None if self._since is None else round((now - self._since) * 1000)
            if spent is None and message.ply < len(self._known) and self._known[message.ply].move == message.move:
                spent = self._known[message.ply].spent
            # In synchro the opponent's move is told only once the other board has moved.
            self._since = None if self._since is None or self.record.game.synchro else now
            moves.append(RecordedMove(self._position.to_move, message.move, spent))
            self._position = self._position.play(message.move)
        elif isinstance(message, Ended):
            winner = self.record.players.index(message.winner) if message.winner else None
            margin = message.line.fields().get("result")
            self.record.result = Outcome(winner, None if margin is None else Decimal(margin), message.reason)


class Keeper:
    def __init__(self, path: Path, log_bytes: int) -> None:
        if (path / "journal.jsonl").exists():
            raise PlyhallError("{path} holds a match's run: give another folder for --out", path=path)
        path.mkdir(parents=True, exist_ok=True)
        self._path, self._log_bytes = path, log_bytes
        self._logs: list[TimedTranscript] = []
        self._matches: dict[str, dict[int, _Board]] = {}

    def transcript(self, name: str) -> Transcript:
        if not self._log_bytes:
            return Transcript()
        file = self._path / "logs" / f"{len(self._logs) + 1}-{re.sub(r'[^A-Za-z0-9_.+-]', '_', name)}.log"
        self._logs.append(TimedTranscript(file, self._log_bytes))
        return self._logs[-1]

    def follow(self, message: OfMatch) -> None:
        """Raises OSError, or PlyhallError for a game that cannot be followed."""
        boards = self._matches.setdefault(message.match, {})
        if isinstance(message, Start) and (start := message.terms.position):
            boards[message.number] = _Board(message, start, boards.get(message.number))
        elif isinstance(message, Finished):
            self.forget(message.match)
            if boards:
                format, text = written([board.record for _, board in sorted(boards.items())])
                with (self._path / f"games.{extension_of(format)}").open("ab") as file:
                    file.write(text.encode())
        elif message.number in boards:
            boards[message.number].follow(message)

    def forget(self, match: str) -> None:
        self._matches.pop(match, None)

    def close(self) -> None:
        for log in self._logs:
            log.close()
