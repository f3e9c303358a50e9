"""Analyses finished matches, one at a time, in one process that yields to everything else."""

from __future__ import annotations

import asyncio
import hashlib
import logging
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Literal, NamedTuple

from plyhall._engines.analysis import Analyst, Effort, Judgement, check_analysable
from plyhall._engines.builtin import PLAYERS
from plyhall._engines.workers import Workers
from plyhall._errors import PlyhallError
from plyhall._games import Position, parse_game
from plyhall._hall import archive
from plyhall._hall.errors import HallError
from plyhall._hall.service import Service
from plyhall._notation import parse_move
from plyhall._records.model import RecordedMove

if TYPE_CHECKING:
    from plyhall._hall.hall import Hall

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
    positions: frozenset[bytes] = frozenset()


def _fingerprint(position: Position) -> bytes:
    return hashlib.sha256(str(position).encode()).digest()[:8]


def _open(stored: archive.StoredMatch, board: int) -> tuple[Analyst, tuple[str, ...], list[Played], frozenset[bytes]]:
    record = stored.records()[board]
    effort = Effort(min(_SECONDS_A_SEARCH, _SECONDS_A_GAME / (2 * len(record.moves) + 1)))
    # Every game begins at the usual start, so that one gives nothing away.
    positions = frozenset(map(_fingerprint, record.positions())) - {_fingerprint(record.game.start(Random(0)))}
    moves = [Played(each.seat, str(each.move)) for each in record.moves]
    return Analyst(record, effort), record.players, moves, positions


def _judge(analyst: Analyst, played: Played) -> tuple[Analyst, Judgement]:
    return analyst, analyst.judge(RecordedMove(played.seat, parse_move(played.move)))


class Analyses(Service):
    def __init__(self, hall: Hall) -> None:
        super().__init__(hall)
        self._known: OrderedDict[tuple[int, int], Analysis] = OrderedDict()
        self._pending: dict[asyncio.Task[None], Analysis] = {}
        self._one_at_a_time = asyncio.Lock()
        self._workers: Workers | None = None

    def stop(self) -> None:
        for task in self._pending:
            task.cancel()
        if self._workers:
            self._workers.close()

    async def _finished(self, id: int, board: int) -> archive.StoredMatch:
        if self.hall.tables.get(id):
            raise StillInPlay(f"match {id} is still being played")
        await self.hall.store.settled()
        stored = await self.hall.store.read(partial(archive.finished, id=id))
        if stored is None:
            raise HallError("no-such-match", f"there is no match {id}")
        check_analysable(stored.setup["game"].partition(":")[0])
        if not 0 <= board <= parse_game(stored.setup["game"]).synchro:
            raise HallError("no-such-board", f"match {id} has no board {board}")
        return stored

    async def find(self, id: int, board: int, viewer: str | None) -> Analysis | None:
        """What is known so far; None if nobody has asked. Raises PlyhallError if nobody may."""
        analysis = self._known.get((id, board))
        if analysis is None:
            await self._finished(id, board)
            return None
        self._known.move_to_end((id, board))
        # Otherwise a player could copy a rated game into a casual one, resign that, and read the hint.
        for name in {*analysis.players, viewer or ""} - PLAYERS.keys():
            for table in self.hall.tables.of(name):
                boards = table.match.boards if table.rated and not table.match.game.slow else []
                if any(_fingerprint(each.position) in analysis.positions for each in boards):
                    raise StillInPlay("a position of this game is on the board in a rated game")
        return analysis

    async def ask(self, id: int, board: int, address: str) -> None:
        stored = await self._finished(id, board)
        if (known := self._known.get((id, board))) and known.state != "failed":
            return
        if len(self._pending) >= MAX_WAITING:
            raise HallError("limit", "too many games are waiting for analysis; try again in a minute")
        if self.hall.limits.rationed and sum(a.address == address for a in self._pending.values()) >= MAX_PER_ADDRESS:
            raise HallError("limit", f"the limit is {MAX_PER_ADDRESS} analyses at once from one address")
        analysis = self._known[id, board] = Analysis(address)
        if len(self._known) > _REMEMBERED:
            del self._known[next(key for key, each in self._known.items() if each.state in ("done", "failed"))]
        task = asyncio.create_task(self._run(analysis, stored, board))
        self._pending[task] = analysis
        task.add_done_callback(self._pending.pop)

    async def _run(self, analysis: Analysis, stored: archive.StoredMatch, board: int) -> None:
        async with self._one_at_a_time:
            workers = self._workers = self._workers or Workers(1, in_background=True)
            try:
                analyst, analysis.players, analysis.moves, analysis.positions = await workers.run(_open, stored, board)
                analysis.state = "running"
                for played in analysis.moves:
                    analyst, judgement = await workers.run(_judge, analyst, played)
                    analysis.judged.append(judgement)
                analysis.state = "done"
            except Exception:
                _log.exception("the analysis of match %d failed", stored.id)
                analysis.state = "failed"


SERVICE = Analyses
