"""Notices an opponent who does not make a first move."""

from plyhall._errors import PlyhallError
from plyhall._protocol.messages import Finished, Held, Moved, OfMatch, Start, YourTurn

# With more time than this on the clock, nobody is expected to be at the board.
_CORRESPONDENCE = 3 * 3_600_000


class NoShows:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadlines: dict[str, float | None] = {}  # by match; None while we are to move
        self._first_boards: dict[str, int | None] = {}  # the board on which we have the first move

    def follow(self, message: OfMatch, name: str, now: float) -> None:
        id = message.match
        if isinstance(message, Start):
            self._start(message, name, now)
        elif id not in self._deadlines:
            pass
        elif isinstance(message, YourTurn):
            self._deadlines[id] = None
        elif isinstance(message, Held) or (
            isinstance(message, Moved) and (message.ply, message.number) == (0, self._first_boards[id])
        ):
            self._deadlines[id] = now + self._seconds
        elif isinstance(message, Moved | Finished):
            self.forget(id)

    def _start(self, message: Start, name: str, now: float) -> None:
        id, terms = message.match, message.terms
        self._first_boards.setdefault(id, None)
        try:
            start, longest = terms.position, max(clock.main for clock in terms.clocks)
        except PlyhallError:  # such a match is resigned
            start = None
        if not start or longest > _CORRESPONDENCE or (start.game.bidding and not message.bidding):
            self.forget(id)
            return
        self._deadlines[id] = now + self._seconds
        if message.players[start.to_move] == name:
            self._first_boards[id] = message.number

    def forget(self, id: str) -> None:
        self._deadlines.pop(id, None)
        self._first_boards.pop(id, None)

    def take_overdue(self, now: float) -> list[str]:
        overdue = [id for id, deadline in self._deadlines.items() if deadline is not None and deadline <= now]
        for id in overdue:
            self.forget(id)
        return overdue
