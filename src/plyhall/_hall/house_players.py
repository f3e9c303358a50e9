"""The built-in opponents, as visitors who never leave and accept every game."""

import asyncio
import logging
import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from random import Random

from plyhall._engines import strong
from plyhall._engines.builtin import PLAYERS, Player, Thought, play_basic, play_random, time_for_move
from plyhall._engines.workers import Queue, Workers
from plyhall._errors import PlyhallError
from plyhall._hall.accounts import Account
from plyhall._hall.fair_play import rated_live_games
from plyhall._hall.lobby import Lobby, Offered
from plyhall._hall.services.slow_games import SlowGames
from plyhall._hall.table import Table
from plyhall._hall.tables import Tables
from plyhall._hall.visitor import Notice, Visitor
from plyhall._referee.events import Event, Finished, Proposed, Turn

_log = logging.getLogger(__name__)

# With less time than this, the trip to a worker could cost the game.
_HURRY_MS = 50
# In seconds. Nobody wants to wait longer for a program, whatever its clock says.
_LONGEST_BASIC, _LONGEST_STRONG = 0.25, 1.0
# One player's desperate clock must not make every other game's opponent a fool.
_SHORTEST_CAP = 0.02
# A slow game's search overruns anything shorter.
_SHORTEST_SLOW = 0.05
_NO_HELP = "a player is in a rated game"


class Study:
    """Where the house players think. They share the workers, and are on the clock while they wait for one."""

    def __init__(self, workers: Workers, shortest: float = 0.0) -> None:
        """A move that cannot have more than `shortest` seconds is made without thinking."""
        self._shortest = shortest
        self._queue = Queue(workers)
        self._paces: dict[int, float] = {}  # by match: the seconds that a move can take there

    def forget(self, table: Table) -> None:
        self._paces.pop(table.id, None)

    async def think(self, play: Player, table: Table, turn: Turn, rng: Random) -> Thought | None:
        """None if there is no time to."""
        left, timer = turn.clocks[turn.seat], table.match.boards[turn.board].timers[turn.player]
        pace = time_for_move(turn.position, timer.clock, left, timer.moves, limit=math.inf)
        if left <= _HURRY_MS or pace <= self._shortest or table.match.result:
            return None
        self._paces[table.id] = pace
        deadline = time.monotonic() + pace

        def make_job() -> Callable[[], Thought]:
            # A thought cannot be interrupted, so it must be short enough for the fastest game to wait for.
            cap = max(_SHORTEST_CAP, min(self._paces.values(), default=pace))
            wish = min(_LONGEST_BASIC if play is play_basic else _LONGEST_STRONG, cap, deadline - time.monotonic())
            seconds = max(wish, 0) / (1 + self._queue.crowding)
            return partial(play, turn.position, seconds, rng, komi=float(table.match.komi or 0))

        # A blind bid can lose the game at once, so a bid is worth a longer wait than a move.
        patience = min(max(3 * pace, left / (2000 if turn.bidding else 10_000)), 0.8 * left / 1000)
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._queue.add(deadline, make_job), patience)
        return None


class HousePlayer(Visitor):
    def __init__(
        self, name: str, lobby: Lobby, tables: Tables, games: SlowGames, studies: dict[bool, Study], rng: Random
    ) -> None:
        self.account = Account(name)
        self._play = PLAYERS[name]
        self._lobby = lobby
        self._tables = tables
        self._games = games
        self._studies = studies  # by whether the game is slow
        self._rng = rng
        self._tasks: set[asyncio.Task[None]] = set()
        self._retired = False

    def retire(self) -> None:
        self._retired = True
        for task in self._tasks:
            task.cancel()

    def notify(self, notice: Notice) -> None:
        if isinstance(notice, Offered) and self.account.name in notice.offer.invited:
            asyncio.get_running_loop().call_soon(self._accept, notice.offer.id)

    def _accept(self, offer: int) -> None:
        with suppress(PlyhallError):  # it was withdrawn meanwhile
            try:
                self._lobby.accept(self.account, offer)
            except PlyhallError:
                self._lobby.decline(self.account.name, offer)

    def tell(self, table: Table, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Finished):
                self._studies[table.match.game.slow].forget(table)
            elif isinstance(event, Turn | Proposed) and not self._retired:
                answer = self._move(table, event) if isinstance(event, Turn) else self._consider(table, event)
                task = asyncio.create_task(answer)
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

    async def _think(self, table: Table, turn: Turn) -> Thought:
        rng, thought = Random(self._rng.random()), None
        if self._play is not play_random:
            try:
                thought = await self._studies[table.match.game.slow].think(self._play, table, turn, rng)
            except Exception:
                _log.exception("%s failed to think, and moves at random", self.account.name)
        if thought is None and table.match.game.slow:
            return await asyncio.to_thread(play_random, turn.position, 0, rng)
        return thought or play_random(turn.position, 0, rng)

    async def _withhold_help(self, table: Table) -> None:
        """A move in a casual game would be a hint to someone who is playing a rated one."""

        def would_help() -> bool:
            family = table.match.game.family
            return not table.match.result and any(
                rated_live_games(self._tables, name, family) for name in table.players
            )

        if not table.rated and would_help():
            table.hold(_NO_HELP)
            while would_help():
                await asyncio.sleep(0.25)
            table.release(_NO_HELP)

    async def _move(self, table: Table, turn: Turn) -> None:
        await self._withhold_help(table)
        thought = await self._think(table, turn)
        # An undo may have put another position at this ply.
        if table.match.boards[turn.board].position is turn.position:
            move = thought.as_bid() if turn.bidding else thought.move
            with suppress(PlyhallError):  # the game ended meanwhile
                await self._games.play(table, turn.player, turn.board, turn.ply, move)

    async def _consider(self, table: Table, proposal: Proposed) -> None:
        """Agree to anything in a casual game, except to a result other than the rules' own."""
        if table.players[proposal.player] in PLAYERS:
            return
        me = table.player(self.account.name)
        is_courtesy = proposal.kind not in ("draw", "score") or not table.match.game.has_rules
        with suppress(PlyhallError):
            if is_courtesy and not table.rated:
                table.propose(
                    me,
                    proposal.kind,
                    -proposal.value if proposal.kind == "score" and proposal.value else proposal.value,
                )
            else:
                table.reject(me)


@contextmanager
def house_players(lobby: Lobby, tables: Tables, games: SlowGames, rng: Random) -> Iterator[list[HousePlayer]]:
    workers = Workers(max(1, min(4, (os.cpu_count() or 1) - 1)))
    workers.warm_up(strong.load)
    # A slow game's shortest thought is too long for the others to wait for. Its process starts when first needed.
    slow_workers = Workers(1)
    studies = {False: Study(workers), True: Study(slow_workers, _SHORTEST_SLOW)}
    players = [HousePlayer(name, lobby, tables, games, studies, rng) for name in PLAYERS]
    try:
        yield players
    finally:
        for player in players:
            player.retire()
        workers.close()
        slow_workers.close()
