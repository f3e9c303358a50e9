"""Reviews games, a move at a time, in the background. The review of a match is stored."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from sqlalchemy import Connection, select

from plyhall._engines.analysis import Analyst, Judgement, check_analysable
from plyhall._hall import archive
from plyhall._hall.errors import HallError
from plyhall._hall.limits import Limits
from plyhall._hall.positions.index import seating_of, upsert
from plyhall._hall.scheduler import BACKGROUND, RULES, Scheduler
from plyhall._hall.store import Store
from plyhall._hall.store.schema.study import reviews
from plyhall._hall.study.help import Help, StillInPlay
from plyhall._hall.tables import Tables
from plyhall._notation import parse_move
from plyhall._records.model import Record, RecordedMove
from plyhall._rules import Game, parse_game
from plyhall._study.lines import Address, bid_komi, read_line
from plyhall._study.trails import bare

_log = logging.getLogger(__name__)

MAX_WAITING = 16
MAX_PER_ADDRESS = 2
UNWATCHED_SECONDS = 5.0
"""A page's review is given up when the page has not asked after it for so long."""
_REMEMBERED = 200
_SECONDS_A_GAME, _SECONDS_A_SEARCH = 40.0, 0.15

_Opened = tuple[Analyst, list[int], list[tuple[int, str]]]  # the players by seat, and each move with its seat


@dataclass
class Analysis:
    """Scores are the first seat's."""

    state: Literal["none", "waiting", "running", "done", "failed"] = "none"
    seating: list[int] = field(default_factory=list)  # of a match: its players' places in the setup
    total: int = 0
    start: float | None = None
    moves: list[dict[str, Any]] = field(default_factory=list)
    address: str = ""  # of whoever asked
    watched: float | None = None  # when a page last asked after it; None if it is to go on regardless


def _opened(record: Record, seating: list[int]) -> _Opened:
    seconds = min(_SECONDS_A_SEARCH, _SECONDS_A_GAME / (2 * len(record.moves) + 1))
    return Analyst(record, seconds), seating, [(each.seat, str(bare(each.move))) for each in record.moves]


def _open_match(stored: archive.StoredMatch, board: int) -> _Opened:
    record = stored.records()[board]
    return _opened(record, seating_of(record, stored.setup, board))


def _open_line(line: Address, komi: Decimal | None) -> _Opened:
    record = read_line(line).record()
    return _opened(replace(record, komi=bid_komi(record.game, komi)), [])


def _judge(analyst: Analyst, seat: int, move: str) -> tuple[Analyst, Judgement]:
    return analyst, analyst.judge(RecordedMove(seat, parse_move(move)))


def _read(connection: Connection, match: int, board: int) -> Analysis:
    found = connection.scalar(select(reviews.c.judged).filter_by(match=match, board=board))
    return Analysis("done", total=len(found["moves"]), **found) if found else Analysis()


def _write(connection: Connection, match: int, board: int, analysis: Analysis) -> None:
    judged = {"seating": analysis.seating, "start": analysis.start, "moves": analysis.moves}
    row = {"match": match, "board": board, "judged": judged}
    connection.execute(upsert(connection, reviews).on_conflict_do_nothing(), row)


class Analyses:
    def __init__(self, store: Store, tables: Tables, help: Help, limits: Limits, scheduler: Scheduler) -> None:
        self._store = store
        self._tables = tables
        self._help = help
        self._limits = limits
        self._scheduler = scheduler
        self._known: OrderedDict[Hashable, Analysis] = OrderedDict()  # all but those that are stored
        self._pending: dict[asyncio.Task[None], Analysis] = {}

    def stop(self) -> None:
        for task in self._pending:
            task.cancel()

    async def _game(self, name: str, definition: str, viewer: str | None) -> Game:
        game = await self._scheduler.run(RULES, parse_game, name, definition)
        check_analysable(game)
        await self._help.check(viewer, name, definition)
        return game

    def _recall(self, key: Hashable) -> Analysis | None:
        if analysis := self._known.get(key):
            self._known.move_to_end(key)
            analysis.watched = analysis.watched and time.monotonic()
        return analysis

    async def of_match(
        self, id: int, board: int, viewer: str | None, asker: str | None = None, is_watched: bool = False
    ) -> tuple[Analysis, list[str]]:
        """What is known so far, and the players. An `asker`'s address begins it. Raises PlyhallError if nobody may."""
        if self._tables.in_progress(id, viewer):
            raise StillInPlay("match {id} is still being played", id=id)
        stored = await self._tables.finished(id, viewer)
        game = await self._game(stored.setup["game"], stored.setup.get("definition", ""), viewer)
        if self._help.may_be_a_copy(stored):
            raise StillInPlay("one of its players is still in a rated game that they were playing at the time")
        if not 0 <= board <= game.synchro:
            raise HallError("no-such-board", "match {id} has no board {board}", id=id, board=board)
        key = id, board
        analysis = self._recall(key) or await self._store.read(partial(_read, match=id, board=board))
        if asker is not None and analysis.state != "done":
            analysis = self._begin(key, asker, partial(_open_match, stored, board), is_watched, key)
        return analysis, [stored.setup["players"][each].removesuffix(" (imported)") for each in analysis.seating]

    async def of_line(self, line: Address, komi: Decimal | None, viewer: str | None, asker: str | None) -> Analysis:
        """The same for any legal moves. Their review is only remembered for a while."""
        await self._game(line.game, line.definition, viewer)
        if asker is None:
            return self._recall((line, komi)) or Analysis()
        return self._begin((line, komi), asker, partial(_open_line, line, komi), True, None)

    def _begin(
        self, key: Hashable, asker: str, open: Callable[[], _Opened], is_watched: bool, board: tuple[int, int] | None
    ) -> Analysis:
        if (known := self._recall(key)) and known.state != "failed":
            known.watched = known.watched if is_watched else None
            return known
        if len(self._pending) >= MAX_WAITING:
            raise HallError("limit", "too many games are waiting for analysis; try again in a minute")
        if self._limits.rationed and sum(a.address == asker for a in self._pending.values()) >= MAX_PER_ADDRESS:
            raise HallError("limit", "the limit is {limit} analyses at once from one address", limit=MAX_PER_ADDRESS)
        analysis = Analysis("waiting", address=asker, watched=time.monotonic() if is_watched else None)
        self._known[key] = analysis
        if len(self._known) > _REMEMBERED:
            del self._known[next(key for key, each in self._known.items() if each.state in ("done", "failed"))]
        task = asyncio.create_task(self._run(key, analysis, open, board))
        self._pending[task] = analysis
        task.add_done_callback(self._pending.pop)
        return analysis

    async def _run(
        self, key: Hashable, analysis: Analysis, open: Callable[[], _Opened], board: tuple[int, int] | None
    ) -> None:
        run = partial(self._scheduler.run, BACKGROUND)
        try:
            analyst, analysis.seating, moves = await run(open)
            analysis.state, analysis.total = "running", len(moves)
            for seat, move in moves:
                if analysis.watched and time.monotonic() - analysis.watched > UNWATCHED_SECONDS:
                    del self._known[key]
                    return
                analyst, (before, after, loss, better, *_) = await run(_judge, analyst, seat, move)
                analysis.start = analysis.start if analysis.moves else before
                analysis.moves.append(
                    {"seat": seat, "move": move, "score": after, "loss": loss, "better": better and str(better)}
                )
            if board:
                await self._store.commit(lambda connection: _write(connection, *board, analysis))
                del self._known[key]
            analysis.state = "done"
        except Exception:
            _log.exception("an analysis failed")
            analysis.state = "failed"
