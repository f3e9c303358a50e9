"""A match in the hall: its referee, its log in the store, its flag's alarm and its audience."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Collection
from dataclasses import replace
from decimal import Decimal

from plyhall._hall.errors import HallError
from plyhall._hall.limits import Limits
from plyhall._hall.store import Store
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visitor import Visitor
from plyhall._hall.watchers import CROWD, Watchers
from plyhall._notation import Move
from plyhall._referee import Match
from plyhall._referee.events import Event, Played, seen_by
from plyhall._referee.log import parse_entry
from plyhall._rules import IllegalMove

_log = logging.getLogger(__name__)

# Longer than any move of one or two spaces with its usual messages.
_SHORT_MOVE = 64
PAUSE_NOTICE_SECONDS = 3 * 86_400
"""So long after one player has asked to go on, a pause ends whatever the others say."""


class Table:
    __slots__ = (
        "_absent",
        "_alarm",
        "_alarm_at",
        "_audience",
        "_crowd",
        "_holds",
        "_is_announced",
        "_limits",
        "_most_plies",
        "_now",
        "_on_finish",
        "_outbox",
        "_store",
        "_stored",
        "_wall",
        "_weighed",
        "_weights",
        "id",
        "is_set_aside",
        "match",
        "players",
        "rated",
        "started",
        "tournament",
    )

    def __init__(
        self,
        id: int,
        match: Match,
        rated: bool,
        started: float,
        tournament: int | None,
        store: Store,
        limits: Limits,
        timekeeper: Timekeeper,
        on_finish: Callable[[Table], None],
    ) -> None:
        self.id = id
        self.match = match
        self.players = match.setup.players
        self.rated = rated
        self.started = started
        self.tournament = tournament
        self._store = store
        self._outbox = store.outbox
        self._limits = limits
        self._most_plies = limits["game-plies"]
        self._now, self._wall = timekeeper.now, timekeeper.wall
        self._on_finish = on_finish
        self._crowd: Watchers | None = None
        self._stored = len(match.log)
        self._weighed = 0  # how many of the log's lines are counted in `_weights`
        self._weights: list[int] | None = None
        self.is_set_aside = False
        """The store has refused its log, so nothing more of it may be stored or told."""
        self._is_announced = False  # all that is in the log
        # Replaced, never changed, so that each announcement keeps the audience of its own moment.
        self._audience: dict[Visitor, int | None] = {}
        self._absent: frozenset[str] = frozenset()  # the players that the clocks wait for
        self._holds: frozenset[str] = frozenset()  # any other reasons for them to stand still
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = 0

    def player(self, name: str) -> int:
        try:
            return self.players.index(name)
        except ValueError:
            raise HallError("not-playing", "you are not playing in match {id}", id=self.id) from None

    def rename(self, old: str, new: str) -> None:
        """The other players and the watchers are shown the match afresh."""
        self.players = tuple(new if name == old else name for name in self.players)
        self.match.setup = replace(self.match.setup, players=self.players)
        if old in self._absent:
            self._absent = self._absent - {old} | {new}
        for visitor in self._audience:
            (self.dismiss if visitor.account.name == old else self.admit)(visitor)

    def admit(self, visitor: Visitor) -> None:
        """Show a visitor the match so far, and from now on the rest."""
        self.answer_only(visitor)
        self._absent -= {visitor.account.name}
        self._outbox.put(
            self._deliver, self.match.catch_up(self._now()), {visitor: self._audience[visitor]}, self._stored
        )

    def answer_only(self, visitor: Visitor) -> None:
        """Let a visitor hear what happens from now on, without the match so far."""
        name = visitor.account.name
        self._audience = {**self._audience, visitor: self.players.index(name) if name in self.players else None}

    def dismiss(self, visitor: Visitor) -> None:
        self._audience = self._audience.copy()
        self._audience.pop(visitor, None)

    @property
    def watchers(self) -> list[Visitor]:
        return [visitor for visitor, viewer in self._audience.items() if viewer is None]

    def move(self, player: int, board: int, ply: int, move: Move, spent: int | None = None) -> None:
        """Raises IllegalMove. `spent` replaces the measured time."""
        match, limits = self.match, self._limits
        if (move.messages or not match.game.has_rules) and len(str(move)) > _SHORT_MOVE:
            # Or one player could swell the match until nobody can come back to it.
            limits.check("game-bytes", self._bytes_of(player) + len(str(move)))
        try:
            news = match.take_move(player, board, ply, move, self._now(), spent)
        except IllegalMove:
            limits.spend("refused-moves", self.players[player])
            raise
        if ply + 1 >= self._most_plies and not match.result:
            events = news.events() if isinstance(news, Played) else news
            news = match.end_if_too_long(events, self._most_plies, self._now())
        self.publish(news)

    def _bytes_of(self, player: int) -> int:
        weights = self._weights = self._weights or [0] * len(self.players)
        for line in self.match.log[self._weighed :]:
            weights[parse_entry(line).player] += len(line)
        self._weighed = len(self.match.log)
        return weights[player]

    def resign(self, player: int, reason: str = "resigned") -> None:
        self.publish(self.match.forfeit(player, self._now(), reason))

    def abort(self, absent: Collection[int] = ()) -> None:
        """`absent` are the players who did not come, if that is why."""
        self.publish(self.match.abort(self._now(), absent))

    @property
    def holds(self) -> frozenset[str]:
        """The reasons that were given to `hold`."""
        return self._holds

    @property
    def awaited(self) -> frozenset[str]:
        """The players for whom the clocks wait since a restart."""
        return self._absent

    def spent(self, player: int, board: int) -> int:
        """The milliseconds that a player has been thinking."""
        return self.match.boards[board].timers[player].spent(self._now())

    def seen_by(self, name: str | None) -> list[Event]:
        """The match so far, as this player or anyone else may see it."""
        player = self.players.index(name) if name and name in self.players else None
        return seen_by(player, self.match.catch_up(self._now()))

    def propose(self, player: int, kind: str, value: Decimal | None = None) -> None:
        self._limits.spend("proposals", self.players[player])
        if len(self.match.log) > 2 * self._most_plies:
            raise HallError("limit", "this match has had too many proposals")
        if kind == "pause" and self.tournament is not None:
            raise HallError("not-now", "only its organiser can pause a tournament's game")
        if kind == "unpause":
            value = Decimal(round(self._wall()) + PAUSE_NOTICE_SECONDS)
        if kind == "abort" and self.tournament is None and self.match.is_stood_up(player, self._now()):
            self.abort()
        else:
            self.publish(self.match.propose(player, kind, value, self._now()))

    def reject(self, player: int) -> None:
        self.publish(self.match.reject(player, self._now()))

    def wait_for(self, names: frozenset[str]) -> None:
        """Stop the clocks until these players have been admitted again. With none, run them."""
        self._absent = names
        if names:
            self.match.pause(self._now())
        self.publish([])

    def hold(self, reason: str) -> None:
        """Stop the clocks until every reason has been released."""
        self._holds |= {reason}
        self.match.pause(self._now())
        self.publish([])

    def note_time(self, at_least: int) -> None:
        """Store the time used on a long think, so that a crash does not give it back."""
        if any(board.timers[player].spent(self._now()) >= at_least for board, player in self.match.due()):
            self.match.pause(self._now())
            self.publish([])

    def release(self, reason: str) -> None:
        self._holds -= {reason}
        self.publish([])

    def publish(self, news: Played | list[Event]) -> None:
        """Store what the referee has just logged, and announce it once that is on disk."""
        if self.is_set_aside:
            return
        log, stored = self.match.log, self._stored
        if is_new := stored < (length := len(log)):
            while stored < length:
                self._store.append(self.id, stored, log[stored])
                stored += 1
            self._stored, self._is_announced = stored, False
        self._outbox.put(self._deliver, news, self._audience, stored)
        if is_new and self.match.result:
            if self._alarm:
                self._alarm.cancel()
            self._on_finish(self)

    def _deliver(self, news: Played | list[Event], audience: dict[Visitor, int | None], stored: int) -> None:
        if self.is_set_aside:
            return
        if len(audience) > CROWD or (self._crowd and self._crowd.waiting):
            audience = self._leave_to_crowd(news.events() if isinstance(news, Played) else news, audience)
        for visitor, viewer in audience.items():
            try:
                if isinstance(news, Played):
                    visitor.tell_move(self, news, viewer)
                elif seen := seen_by(viewer, news):
                    visitor.tell(self, seen)
            except Exception:  # the others must still hear, and the clocks run
                _log.exception("a visitor could not be told of match %d", self.id)
        # A clock runs only once its player can have heard that it is their turn.
        self._outbox.once_written(self._run_clocks, stored)

    def _leave_to_crowd(self, events: list[Event], audience: dict[Visitor, int | None]) -> dict[Visitor, int | None]:
        """Returns the players, who are told first."""
        self._crowd = self._crowd or Watchers(lambda watcher, seen: watcher.tell(self, seen))
        if seen := seen_by(None, events):
            self._crowd.add([visitor for visitor, viewer in audience.items() if viewer is None], seen)
        return {visitor: viewer for visitor, viewer in audience.items() if viewer is not None}

    def _run_clocks(self, announced: int) -> None:
        if announced != self._stored:
            return
        self._is_announced = True
        if self._absent or self._holds:
            return
        moment = self._now()
        deadline = self.match.start_clocks(moment)
        # An alarm that is set too early is left alone: it sets the next one when it rings.
        if deadline is not None and (self._alarm is None or deadline < self._alarm_at):
            if self._alarm:
                self._alarm.cancel()
            self._alarm_at = deadline
            self._alarm = asyncio.get_running_loop().call_later((deadline - moment) / 1000, self._ring)

    def _ring(self) -> None:
        self._alarm = None
        if events := self.match.check_flags(self._now()):
            self.publish(events)
        elif self._is_announced:
            self._run_clocks(self._stored)
