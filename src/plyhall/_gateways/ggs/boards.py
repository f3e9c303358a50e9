"""One board as one viewer has been told of it, and its `join`, `update` and GGF forms.

It is built from events alone, since the table's match may have gone on, or hold a hidden move.
"""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from plyhall._games.othello import Othello
from plyhall._gateways.ggs.figures import clock_reading, clock_setting, write_move
from plyhall._numbers import plain
from plyhall._referee import Clock, scoring
from plyhall._referee.board import Ply
from plyhall._referee.events import Moved, Shown, Started
from plyhall._referee.timer import Timer
from plyhall._rules import Outcome, Position

_FLAGS = {"played": "", "timeout": ":t", "agreed": ":s"}


class Player(NamedTuple):
    login: str
    rating: float
    clock: Clock


def diagram(game: Othello, position: Position) -> list[str]:
    rows, _, side = str(position).partition(":")
    width = game.board.width
    letters = "   " + " ".join("ABCDEFGHIJKLMN"[:width])
    lines = (f"{n:2} {' '.join(row.center(width))} {n:<2}" for n, row in enumerate(rows.split("/"), 1))
    return ["", letters, *lines, letters, "", f"{side} to move"]


class BoardView:
    def __init__(
        self, id: str, game: Othello, players: Sequence[Player], started: Started, bids: Mapping[int, Ply]
    ) -> None:
        self.id = id
        self.game = game
        self.players = players
        self.start = self.position = started.position
        self.bidding = started.bidding
        self.seating = (0, 1) if self.bidding else started.seating
        self.komi = started.komi
        self.moves: list[str] = []
        self.outcome: Outcome | None = None
        self.is_flagged = False  # the last move came too late
        self._overran: int | None = None  # the first to have a soft timeout
        self._timers = [Timer(player.clock) for player in players]
        self._counts = [0, 0]  # of each player's moves before the extension
        self._left = [player.clock.main for player in players]
        self._bids = {} if self.bidding else {player: write_move(bid, True) for player, bid in bids.items()}
        if self._bids and not game.synchro:
            # The lower bidder's move is dropped, but their thinking time is not.
            self._charge(bids[self.seating[1 - self.start.to_move]])

    def _charge(self, ply: Ply) -> None:
        timer = self._timers[ply.player]
        self._counts[ply.player] += not timer.extended
        in_time = ply.spent <= timer.allowance
        self.is_flagged = not (timer.charge(ply.spent) and in_time)
        if timer.overran and self._overran is None:
            self._overran = ply.player

    def played_out(self) -> Outcome | None:
        """The result, if the last move has ended the game in time."""
        if self.is_flagged or not (outcome := self.position.outcome):
            return None
        seat = None if self._overran is None else self.seating.index(self._overran)
        return scoring.played_out(self.game, outcome, self.komi, seat)

    def add(self, moved: Moved, spelling: str) -> None:
        ply = Ply(moved.player, moved.move, moved.spent)
        self.moves.append(write_move(ply, self.game.bidding and not self.moves, spelling))
        self._charge(ply)

    def show(self, shown: Shown) -> None:
        self.position = shown.position
        for player, left in zip(shown.seating, shown.clocks, strict=True):
            self._left[player] = left

    def colour(self, player: int) -> str:
        return "?" if self.bidding else "*O"[self.seating.index(player)]

    def _heading(self, kind: str) -> str:
        return f"{kind} {self.id} {self.game.ggs_type} K{'?' if self.komi is None else plain(self.komi)}"

    def _player_line(self, player: int, clock: str) -> str:
        # GGS pads the rating, which below 1000 gives engines one word too many.
        login, rating, _ = self.players[player]
        return f"{login:<8} ({rating:.1f} {self.colour(player)}) {clock}"

    def _standing(self) -> list[str]:
        clocks = [clock_reading(each.clock, self._left[n], self._counts[n]) for n, each in enumerate(self.players)]
        return [
            f"{len(self.moves):3}: {self.moves[-1] if self.moves else 'PASS'}",
            *(self._player_line(player, clocks[player]) for player in self.seating),
            *diagram(self.game, self.position),
        ]

    def update(self, compact: bool) -> str:
        if compact:
            return f"update {self.id} {self.moves[-1]}"
        return "\n".join([self._heading("update"), *self._standing()])

    def join(self, compact: bool) -> str:
        if compact:
            return f"join {self.id} " + "\n".join(self.ggf(time.time()))
        lines = [self._heading("join"), f"{len(self.moves)} move(s)"]
        if self.moves:
            lines += (self._player_line(player, clock_setting(self.players[player].clock)) for player in self.seating)
            lines += diagram(self.game, self.start)
            lines += (f"{number:3}: {move}" for number, move in enumerate(self.moves[:-1], 1))
        return "\n".join(lines + self._standing())

    def ggf(self, moment: float) -> list[str]:
        """Cut into the lines of a `join`. NTest stops at any tag but these."""
        black, white = (self.players[player] for player in self.seating)
        clocks = clock_setting(black.clock), clock_setting(white.clock)
        bids = "".join(f"K{'BW'[seat]}[{self._bids[each]}]" for seat, each in enumerate(self.seating) if self._bids)
        komi = "" if self.komi is None else f"KM[{self.komi + 0:.3f}]"
        result = "?"
        if self.outcome and self.outcome.margin is not None:
            result = f"{self.outcome.margin + 0:+.3f}{_FLAGS.get(self.outcome.reason, ':r')}"
        moves = [f"{'BW'[n % 2]}[{move}]" for n, move in enumerate(self.moves, self.start.to_move)]
        return [
            time.strftime("(;GM[Othello]PC[GGS/os]DT[%Y.%m.%d_%H:%M:%S.UTC]", time.gmtime(moment)),
            f"PB[{black.login}]PW[{white.login}]",
            f"RB[{black.rating:g}]RW[{white.rating:g}]",
            f"TI[{clocks[0]}]" if clocks[0] == clocks[1] else f"TB[{clocks[0]}]TW[{clocks[1]}]",
            f"TY[{self.game.ggs_type}]{bids}{komi}RE[{result}]",
            f"BO[{self.game.board.number} {str(self.start).replace('/', ' ').replace(':', ' ')}]",
            *("".join(moves[at : at + 4]) for at in range(0, len(moves), 4)),
            ";)",
        ]
