"""Analyses finished matches, a move at a time, in the background."""

import asyncio
import logging
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from plyhall._engines.analysis import Analyst, Judgement, check_analysable
from plyhall._errors import PlyhallError
from plyhall._hall import archive
from plyhall._hall.errors import HallError
from plyhall._hall.fair_play import rated_live_games
from plyhall._hall.limits import Limits
from plyhall._hall.scheduler import BACKGROUND, RULES, Scheduler
from plyhall._hall.tables import Tables
from plyhall._notation import parse_move
from plyhall._records.model import RecordedMove
from plyhall._rules import parse_game

_log = logging.getLogger(__name__)

MAX_WAITING = 16
MAX_PER_ADDRESS = 2
_REMEMBERED = 200
_SECONDS_A_GAME, _SECONDS_A_SEARCH = 40.0, 0.15


class StillInPlay(PlyhallError):
    """An analysis now would be a hint."""


class Played(NamedTuple):
    seat: int
    move: str


@dataclass
class Analysis:
    address: str  # of whoever asked
    players: tuple[str, ...] = ()  # by seat
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    moves: list[Played] = field(default_factory=list)
    judged: list[Judgement] = field(default_factory=list)


def _open(stored: archive.StoredMatch, board: int) -> tuple[Analyst, tuple[str, ...], list[Played]]:
    record = stored.records()[board]
    seconds = min(_SECONDS_A_SEARCH, _SECONDS_A_GAME / (2 * len(record.moves) + 1))
    moves = [Played(each.seat, str(each.move)) for each in record.moves]
    return Analyst(record, seconds), record.players, moves


def _judge(analyst: Analyst, played: Played) -> tuple[Analyst, Judgement]:
    return analyst, analyst.judge(RecordedMove(played.seat, parse_move(played.move)))


class Analyses:
    def __init__(self, tables: Tables, limits: Limits, scheduler: Scheduler) -> None:
        self._tables = tables
        self._limits = limits
        self._scheduler = scheduler
        self._known: OrderedDict[tuple[int, int], Analysis] = OrderedDict()
        self._pending: dict[asyncio.Task[None], Analysis] = {}

    def stop(self) -> None:
        for task in self._pending:
            task.cancel()

    async def _finished(self, id: int, board: int, viewer: str | None) -> archive.StoredMatch:
        tables = self._tables
        if tables.in_progress(id, viewer):
            raise StillInPlay("match {id} is still being played", id=id)
        stored = await tables.finished(id, viewer)
        game = await self._scheduler.run(RULES, parse_game, stored.setup["game"], stored.setup.get("definition", ""))
        check_analysable(game)
        family = game.family
        if viewer and rated_live_games(tables, viewer, family):
            raise StillInPlay("there is no analysis while you are playing a rated game")
        # Otherwise a player could copy a rated game into a casual one, resign that, and read the hint logged out.
        for name in stored.setup["players"]:
            if any(table.started <= (stored.ended or 0) for table in rated_live_games(tables, name, family)):
                raise StillInPlay("one of its players is still in a rated game that they were playing at the time")
        if not 0 <= board <= game.synchro:
            raise HallError("no-such-board", "match {id} has no board {board}", id=id, board=board)
        return stored

    async def find(self, id: int, board: int, viewer: str | None) -> Analysis | None:
        """What is known so far; None if nobody has asked. Raises PlyhallError if nobody may."""
        await self._finished(id, board, viewer)
        if analysis := self._known.get((id, board)):
            self._known.move_to_end((id, board))
        return analysis

    async def ask(self, id: int, board: int, viewer: str | None, address: str) -> None:
        stored = await self._finished(id, board, viewer)
        if (known := self._known.get((id, board))) and known.state != "failed":
            return
        if len(self._pending) >= MAX_WAITING:
            raise HallError("limit", "too many games are waiting for analysis; try again in a minute")
        if self._limits.rationed and sum(a.address == address for a in self._pending.values()) >= MAX_PER_ADDRESS:
            raise HallError("limit", "the limit is {limit} analyses at once from one address", limit=MAX_PER_ADDRESS)
        analysis = self._known[id, board] = Analysis(address)
        if len(self._known) > _REMEMBERED:
            del self._known[next(key for key, each in self._known.items() if each.state in ("done", "failed"))]
        task = asyncio.create_task(self._run(analysis, stored, board))
        self._pending[task] = analysis
        task.add_done_callback(self._pending.pop)

    async def _run(self, analysis: Analysis, stored: archive.StoredMatch, board: int) -> None:
        run = partial(self._scheduler.run, BACKGROUND)
        try:
            analyst, analysis.players, analysis.moves = await run(_open, stored, board)
            analysis.state = "running"
            for played in analysis.moves:
                analyst, judgement = await run(_judge, analyst, played)
                analysis.judged.append(judgement)
            analysis.state = "done"
        except Exception:
            _log.exception("the analysis of match %d failed", stored.id)
            analysis.state = "failed"
