"""Runs one tournament: starts its rounds, takes its results and deals with those who do not come.

Each step changes the tournament and the hall's tables without awaiting, so both go into one commit.
"""

from __future__ import annotations

import asyncio
import contextvars
import logging
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from plyhall._hall.errors import HallError
from plyhall._hall.table import Table
from plyhall._hall.tables import GRACE_SECONDS
from plyhall._hall.tournaments import rounds, storage
from plyhall._hall.tournaments.context import Context
from plyhall._hall.tournaments.model import LADDER, LADDER_MEMORY, ROUND_ROBIN, Entrant, Pairing, Tournament
from plyhall._referee import Setup

_log = logging.getLogger(__name__)

Happening = Literal["created", "invited", "changed", "round", "result", "finished", "cancelled"]

_PAUSED, _ABSENT = "the tournament is paused", "a player has not come"


@dataclass
class _Wait:
    names: set[str]
    alarm: asyncio.TimerHandle | None = None


def _check_no_transcript(pairing: Pairing) -> None:
    if pairing.transcript:
        raise HallError("not-now", "that does not fit the game's transcript: take the transcript away first")


class Director:
    def __init__(
        self,
        hall: Context,
        tournament: Tournament,
        announce: Callable[[Tournament, Happening, list[Pairing]], None],
        open_table: Callable[[Tournament, Pairing, Setup, bool], Table],
        reload: Callable[[int], None],
        must_wait: Callable[[Tournament], bool],
    ) -> None:
        self._hall = hall
        self.tournament = tournament
        self._announce = announce
        self._open_table = open_table
        self._reload = reload
        self._must_wait = must_wait
        self.not_before = 0.0
        """No round starts sooner, whatever the organiser says."""
        self._waits: dict[Pairing, _Wait] = {}
        self._alarm: asyncio.TimerHandle | None = None
        self._pairing: asyncio.Task[None] | None = None
        self._lenient_until = 0.0

    def restore(self) -> None:
        """After a restart, a player who had not yet moved is waited for afresh, and all get time to come back."""
        tournament = self.tournament
        self._lenient_until = self._hall.timekeeper.wall() + GRACE_SECONDS
        if tournament.due and tournament.plan.format != LADDER and tournament.plan.patience < GRACE_SECONDS:
            tournament.due = max(tournament.due, self._lenient_until)
        for pairing, table in self._tables():
            moved = {ply.player for board in table.match.boards for ply in board.plies} | table.match.bids.keys()
            self._hold(pairing, table, (name for player, name in enumerate(table.players) if player not in moved))
        self.go_on()

    def stop(self) -> None:
        for timer in (self._alarm, self._pairing, *(wait.alarm for wait in self._waits.values())):
            if timer:
                timer.cancel()

    def rename(self, old: str, new: str) -> None:
        tournament = self.tournament
        tournament.revision += 1
        if tournament.organiser == old:
            tournament.organiser = new
        if old not in tournament.entrants:
            return
        tournament.entrants[new] = replace(tournament.entrants.pop(old), name=new)
        for entrant in tournament.entrants.values():
            if old in entrant.versus:
                entrant.versus[new] = entrant.versus.pop(old)
        for pairing in tournament.pairings.values():
            pairing.first = new if pairing.first == old else pairing.first
            pairing.second = new if pairing.second == old else pairing.second
        for wait in self._waits.values():
            wait.names = {new if name == old else name for name in wait.names}

    def _tables(self) -> list[tuple[Pairing, Table]]:
        undecided = self.tournament.undecided()
        return [(each, table) for each in undecided if each.match and (table := self._hall.tables.get(each.match))]

    def commit(
        self, happening: Happening = "changed", entrants: Iterable[Entrant] = (), pairings: Iterable[Pairing] = ()
    ) -> None:
        """Store the tournament with these of its parts, tell its followers, and do whatever is next."""
        tournament, store, pairings = self.tournament, self._hall.store, list(pairings)
        tournament.revision += 1
        is_resting = tournament.state == "running" and not tournament.undecided()
        if is_resting and tournament.due is None and not tournament.plan.otb:
            tournament.due = self._hall.timekeeper.wall() + tournament.plan.rest
        with store.together():
            storage.save(store, tournament, lambda: self._reload(tournament.id))
            storage.save_entrants(store, tournament, entrants)
            storage.save_pairings(store, tournament, pairings)
        self._announce(tournament, happening, pairings)
        self.go_on()

    # Rounds

    def go_on(self) -> None:
        """Finish, pair, or set the alarm for it. Calling this too often does no harm."""
        tournament = self.tournament
        if self._alarm:
            self._alarm.cancel()
            self._alarm = None
        if tournament.is_over or tournament.undecided():
            return
        if self._hall.accounts.is_banned(tournament.organiser):
            self.end("finished" if tournament.round else "cancelled")
            return
        if tournament.paused or (tournament.due is None and not tournament.plan.otb):
            return
        if tournament.state == "running" and not rounds.has_more(tournament):
            self._forfeit_unplayed()
            self.end("finished")
        elif tournament.due is None:
            return
        elif (seconds := max(tournament.due, self.not_before) - self._hall.timekeeper.wall()) > 0:
            self._alarm = asyncio.get_running_loop().call_later(min(seconds, 60), self.go_on)
        elif tournament.state == "waiting":
            if len(tournament.active) > 1 or tournament.plan.format == LADDER:
                self.begin()
        elif self._must_wait(tournament):
            self._alarm = asyncio.get_running_loop().call_later(1, self.go_on)
        elif not self._pairing:
            self._pairing = asyncio.create_task(self._pair(), context=contextvars.Context())  # on nobody's budget

    async def paired(self) -> None:
        """Wait for a round that is being paired."""
        while self._pairing and not self._pairing.done():
            await asyncio.wait([self._pairing])

    def begin(self) -> None:
        tournament, ratings = self.tournament, self._hall.ratings
        players = tournament.players
        for entrant in players:
            entrant.rating = ratings.rating(entrant.name, tournament.plan.game.pool).value
        for seed, entrant in enumerate(sorted(players, key=lambda each: -each.rating), 1):
            entrant.number = seed
        tournament.state, tournament.due = "running", self._hall.timekeeper.wall()
        self.commit(entrants=players)

    async def _pair(self) -> None:
        tournament = self.tournament
        if banned := [tournament.entrants[name] for name in tournament.active if self._hall.accounts.is_banned(name)]:
            for entrant in banned:
                entrant.status = "withdrawn"
            self._pairing = None
            self.commit(entrants=banned)
            return
        # Anything may have happened since this task was made, and may while it waits.
        revision = tournament.revision
        is_due = tournament.due is not None and tournament.due <= self._hall.timekeeper.wall() and not tournament.paused
        try:
            pairs = await rounds.next_round(self._hall, tournament) if is_due and rounds.has_more(tournament) else None
        except Exception:
            _log.exception("tournament %d cannot be paired, and is paused", tournament.id)
            self._pairing = None
            self.pause(True)
            return
        self._pairing = None
        if pairs is None or revision != tournament.revision or self._must_wait(tournament):
            self.go_on()
        elif pairs:
            debt = self._hall.limits.borrow("tournament-games", tournament.organiser, len(pairs))
            self.not_before = self._hall.timekeeper.wall() + debt
            with self._hall.store.together():
                self._start_round(pairs)

    def add_pairing(self, first: str, second: str | None, result: str | None = None) -> Pairing:
        tournament = self.tournament
        number = next(reversed(tournament.pairings), 0) + 1
        tournament.pairings[number] = Pairing(number, tournament.round, first, second, result=result)
        if tournament.plan.format == LADDER:
            tournament.pairings.pop(number - LADDER_MEMORY, None)
        return tournament.pairings[number]

    def _start_round(self, pairs: rounds.Pairs) -> None:
        self.tournament.round += 1
        self.tournament.due = None
        pairings = [self.add_pairing(first, second, None if second else "bye") for first, second in pairs]
        for pairing in pairings:
            self._play(pairing, self.tournament.plan.rated)
        self.commit("round", pairings=pairings)

    def _play(self, pairing: Pairing, rated: bool) -> None:
        if pairing.second and not self.tournament.plan.otb:
            plan, names = self.tournament.plan, (pairing.first, pairing.second)
            setup = replace(Setup.draw(plan.game, names, [plan.clock] * 2, self._hall.rng), seating=(0, 1))
            self._hold(pairing, self._open_table(self.tournament, pairing, setup, rated), names)

    def _forfeit_unplayed(self) -> None:
        """In a round robin, everyone gets the same from a player who has left."""
        tournament = self.tournament
        if tournament.plan.format == ROUND_ROBIN:
            pairs = [pair for pair in rounds.unplayed(tournament) if any(map(tournament.has, pair))]
            forfeits = [self.add_pairing(a, b, "1F-0F" if tournament.has(a) else "0F-1F") for a, b in pairs]
            storage.save_pairings(self._hall.store, tournament, forfeits)

    def end(self, state: Literal["finished", "cancelled"]) -> None:
        """Games that are still being played are called off, and count for nothing."""
        tournament = self.tournament
        undecided = tournament.undecided()
        for pairing in undecided:
            self._set_result(pairing, "0F-0F")
        tournament.state, tournament.paused, tournament.due = state, False, None
        self.commit(state, pairings=undecided)

    # Clocks

    def _hold(self, pairing: Pairing, table: Table, expected: Iterable[str]) -> None:
        if self.tournament.paused:
            table.hold(_PAUSED)
        absent = {name for name in expected if not self._hall.presence.visitors(name)}
        if absent and self.tournament.plan.patience:
            table.hold(_ABSENT)
            self._waits[pairing] = _Wait(absent)
            self._time_wait(pairing)

    def _time_wait(self, pairing: Pairing) -> None:
        wait, tournament = self._waits[pairing], self.tournament
        if wait.alarm:
            wait.alarm.cancel()
        if not tournament.paused:
            seconds = max(tournament.plan.patience, self._lenient_until - self._hall.timekeeper.wall())
            wait.alarm = asyncio.get_running_loop().call_later(seconds, self._give_up, pairing)

    def _end_wait(self, pairing: Pairing) -> None:
        if (wait := self._waits.pop(pairing, None)) and wait.alarm:
            wait.alarm.cancel()

    def _give_up(self, pairing: Pairing) -> None:
        absent = self._waits[pairing].names
        came = [int(name not in absent) for name in (pairing.first, pairing.second)]
        changed = self._set_result(pairing, "{}F-{}F".format(*came), absent=[n for n in (0, 1) if not came[n]])
        for entrant in (self.tournament.entrants[name] for name in absent):
            if entrant.status == "in" and self.tournament.plan.format != LADDER:
                entrant.status = "withdrawn"
                changed.append(entrant)
        self.commit("result", changed, [pairing])

    def arrived(self, name: str) -> None:
        for pairing, wait in list(self._waits.items()):
            wait.names.discard(name)
            if not wait.names:
                self._end_wait(pairing)
                if pairing.match and (table := self._hall.tables.get(pairing.match)):
                    table.release(_ABSENT)
        self.freed()

    def freed(self) -> None:
        """An entrant has logged in, or has finished a game elsewhere."""
        if self.tournament.plan.format == LADDER:
            self.go_on()

    def pause(self, paused: bool) -> None:
        self.tournament.paused = paused
        for _, table in self._tables():
            (table.hold if paused else table.release)(_PAUSED)
        for pairing in self._waits:
            self._time_wait(pairing)
        self.commit()

    # Results

    def _tally(self, pairing: Pairing, sign: int) -> list[Entrant]:
        """Add a ladder's game to its players' totals, or take it away."""
        changed = []
        for side in pairing.sides() if self.tournament.plan.format == LADDER else ():
            if side.played and side.opponent:
                changed.append(self.tournament.entrants[side.name])
                totals = changed[-1].versus.setdefault(side.opponent, [0, 0, 0, 0])
                totals[(1, 0.5, 0).index(side.points)] += sign
                totals[3] += sign * side.margin
        return changed

    def _set_result(
        self, pairing: Pairing, result: str | None, margin: float = 0.0, absent: Collection[int] = ()
    ) -> list[Entrant]:
        """Calls its match off if that is still being played. Returns the entrants that this changes."""
        self._end_wait(pairing)
        if pairing.match and (table := self._hall.tables.get(pairing.match)):
            pairing.match = None  # so that `finished` passes it over
            table.abort(absent)
        changed = self._tally(pairing, -1)
        pairing.result, pairing.margin = result, margin
        return self._tally(pairing, 1) or changed

    def finished(self, pairing: Pairing, table: Table) -> None:
        result = table.match.result
        if pairing.match != table.id or result is None:
            return
        # Players who agree to abort have both declined to play.
        word = "0F-0F" if result.aborted else "draw" if result.winner is None else ("1-0", "0-1")[result.winner]
        # Where resigning has no price, a sum of margins would reward it.
        margin = float(result.margins[0]) if result.margins and table.match.game.stake else 0.0
        self.commit("result", self._set_result(pairing, word, margin), [pairing])

    def correct(self, pairing: Pairing, result: str, margin: float | None = None) -> None:
        if margin is None:
            margin = pairing.margin if result == pairing.result else 0.0
        if (result, margin) != (pairing.result, pairing.margin):
            _check_no_transcript(pairing)
            pairing.corrected = bool(pairing.result) or not self.tournament.plan.otb
        self.commit("result", self._set_result(pairing, result, margin), [pairing])

    def replay(self, pairing: Pairing) -> None:
        _check_no_transcript(pairing)
        changed = self._set_result(pairing, None)
        pairing.corrected = False
        self.tournament.state, self.tournament.due = "running", None
        self._play(pairing, rated=False)  # the players did not ask for this game
        self.commit("changed", changed, [pairing])
