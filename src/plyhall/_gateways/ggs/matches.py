"""Turns a match's events into what `/os` tells one viewer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from plyhall._games.othello import Othello
from plyhall._gateways.ggs.boards import BoardView, Player
from plyhall._hall.ratings import Change
from plyhall._hall.table import Table
from plyhall._referee import events as ev

_PROPOSALS = {"undo": "is asking", "abort": "is asking", "score": "is offering"}


@dataclass
class Notes:
    """What GGS tells of a match, and the referee does not keep."""

    spellings: dict[tuple[int, int], str] = field(default_factory=dict)  # by board and ply
    left: int | None = None  # the player whose leaving aborted it


def signed(margin: float) -> str:
    return f"{margin + 0.0:+.2f}"


def own_move_first(events: list[ev.Event], player: int) -> list[ev.Event]:
    """Who completes a synchro round hears of their own move before the withheld one."""
    own = next((event.board for event in events if isinstance(event, ev.Moved) and event.player == player), None)
    if own is None or isinstance(events[0], ev.Started):
        return events
    return sorted(events, key=lambda event: (isinstance(event, ev.Finished), event.board != own))


class MatchView:
    def __init__(self, table: Table, players: Sequence[Player], mode: str, notes: Notes) -> None:
        assert isinstance(table.match.game, Othello)
        self.table = table
        self.game = table.match.game
        self.id = f".{table.id}"
        self.players = players
        self.mode = mode  # R, U or T
        self.boards: dict[int, BoardView] = {}
        self.notes = notes
        self._overtimes: set[tuple[int, int]] = set()

    def _summary(self, ratings: Sequence[float]) -> str:
        players = (f"{rating:.0f} {each.login}" for rating, each in zip(ratings, self.players, strict=True))
        return f"match {self.id} {' '.join(players)} {self.game.ggs_type} {self.mode}"

    def opening(self) -> str:
        return "+ " + self._summary([player.rating for player in self.players])

    def closing(self, changes: Sequence[Change] = ()) -> str:
        result, left = self.table.match.result, self.notes.left
        if result and result.margins:
            tail = signed(float(result.margins[0])) + f"  {self.id}" * self.table.rated
        else:
            tail = "aborted" if left is None else f"{self.players[left].login} left"
        return f"- {self._summary([each.rating for each in changes] or [each.rating for each in self.players])} {tail}"

    def rating_update(self, changes: Sequence[Change]) -> str:
        rows = (
            f"{player.login:<8} {each.old_rating:7.2f} @ {each.old_deviation:6.2f}  "
            f"{each.rating - each.old_rating:+7.2f} -> {each.rating:7.2f} @ {each.deviation:6.2f}"
            for player, each in zip(self.players, changes, strict=True)
        )
        return "\n".join([f"rating_update {self.id}", *rows])

    def adjournment(self, by: int) -> Iterator[str]:
        login = self.players[by].login
        for board in self.boards.values():
            if self.game.synchro and not board.outcome:
                yield self._end(board, f"player {login} left")
        yield f"- {self._summary([each.rating for each in self.players])} {login} left {self.id}"

    def hear(self, events: list[ev.Event], compact: bool) -> Iterator[str]:
        joining: BoardView | None = None  # its `join` waits for all its moves
        for event, following in pairwise([*events, None]):
            assert event is not None
            if joining and not isinstance(event, ev.Moved | ev.Shown):
                yield joining.join(compact)
                joining = None
            if isinstance(event, ev.Started):
                id = f"{self.id}.{event.board}" if self.game.synchro else self.id
                joining = self.boards[event.board] = BoardView(
                    id, self.game, self.players, event, self.table.match.bids
                )
                continue
            board = self.boards[event.board]
            match event:
                case ev.Moved() if event.ply == len(board.moves):
                    board.add(event, self.notes.spellings.get((event.board, event.ply), ""))
                case ev.Shown():
                    board.show(event)
                    if not joining:
                        yield board.update(compact)
                case ev.Overtime():
                    yield from self._overtime(event.board, event.player)
                case ev.Proposed(kind="pause" | "unpause"):
                    pass  # GGS has no such thing
                case ev.Proposed() if not isinstance(following, ev.Started | ev.Ended):  # else it was agreed
                    yield self._proposal(event)
                case ev.Ended() if event.outcome != board.outcome:
                    yield from self._ended(board, event)
        if joining:
            yield joining.join(compact)
        for number, board in self.boards.items():
            # The referee withholds a synchro board's end along with its last move, but GGS tells the mover at once.
            if not board.outcome and (outcome := board.played_out()):
                yield from self._ended(board, ev.Ended(number, outcome, board.seating))

    def about(self, number: int, player: int) -> str:
        board = self.boards[number]
        return f"{board.id} {self.players[player].login} ({board.colour(player)})"

    def _overtime(self, number: int, player: int) -> Iterator[str]:
        if (number, player) not in self._overtimes:
            self._overtimes.add((number, player))
            yield f"timeout {self.about(number, player)}"

    def _proposal(self, event: ev.Proposed) -> str:
        login, rating, _ = self.players[event.player]
        if event.kind in _PROPOSALS:
            return f"{event.kind} {self.id} {login} {_PROPOSALS[event.kind]}"
        # GGS has no draw offers, so this one is passed on as talk.
        return f"{self.id} P {rating:4.0f} {login}: I offer a draw. To agree: tell /os draw {self.id}"

    def _ended(self, board: BoardView, event: ev.Ended) -> Iterator[str]:
        board.outcome = outcome = event.outcome
        is_fatal = outcome.reason == "timeout" and (board.is_flagged or not board.position.outcome)
        if is_fatal and outcome.winner is not None:
            loser = event.seating[1 - outcome.winner]
            clock = self.players[loser].clock
            if clock.extension and not clock.main_moves and not clock.overrun_is_free:
                yield from self._overtime(event.board, loser)
            yield f"fatal-timeout {self.about(event.board, loser)}"
        if self.game.synchro and outcome.margin is not None:
            yield self._end(board, signed(float(-outcome.margin if event.seating[0] else outcome.margin)))
        elif self.game.synchro:
            left = self.notes.left
            yield self._end(board, "aborted" if left is None else f"player {self.players[left].login} left")

    def _end(self, board: BoardView, tail: str) -> str:
        return f"end {board.id} ( {self.players[0].login} vs. {self.players[1].login} ) {tail}"
