"""The built-in opponents, as visitors who never leave and accept every game."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from decimal import Decimal
from functools import lru_cache, partial
from random import Random

from plyhall._engines.builtin import BASIC, PLAYERS, RANDOM, STRONG, BuiltinSession, Player
from plyhall._engines.session import Request, Terms, Thought
from plyhall._engines.timing import time_for_move
from plyhall._errors import PlyhallError
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.fair_play import rated_live_games
from plyhall._hall.lobby import Lobby, Offered
from plyhall._hall.scheduler import MOVES, SLOW_MOVES, Lane, Scheduler
from plyhall._hall.slow_games import SlowGames
from plyhall._hall.table import Table
from plyhall._hall.tables import Tables
from plyhall._hall.visitor import Notice, Visitor
from plyhall._native import KernelMissing
from plyhall._notation import Move
from plyhall._referee.events import Event, Finished, Proposed, Turn
from plyhall._rules import Game, GameFault, Position, families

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


@lru_cache(maxsize=16)
def _session(name: str, game: Game, board: tuple[int, int]) -> BuiltinSession:
    return BuiltinSession(Player(name, seed="hall"), Terms(game.start(Random(0))))


def _think(
    name: str, board: tuple[int, int], position: Position, komi: Decimal | None, seconds: float, salt: str
) -> Thought:
    """In a worker, which keeps the sessions of the boards that it has lately thought about."""
    session = _session(name, position.game, board)
    session.begin(Terms(position, komi=komi))
    return session.think(Request(position, seconds=seconds, salt=salt))


def _advise(board: tuple[int, int], position: Position, komi: Decimal | None) -> Thought:
    try:
        return _think(STRONG, board, position, komi, _LONGEST_BASIC, "")
    except KernelMissing:
        return _think(BASIC, board, position, komi, _LONGEST_BASIC, "")


def _at_random(position: Position, salt: str) -> Thought:
    return BuiltinSession(Player(RANDOM, seed="hall"), Terms(position)).think(Request(position, salt=salt))


def _load_games() -> None:
    families()


async def hint(scheduler: Scheduler, tables: Tables, table: Table, name: str, number: int) -> tuple[int, Move]:
    """The ply at which a player must move on this board, and the strongest built-in player's move there."""
    match, me = table.match, table.player(name)
    if not gives_hints(table, name):
        raise HallError("not-allowed", "hints are only for casual games against the computer")
    if rated_live_games(tables, name, match.game.family):
        raise HallError("not-now", "finish your rated game before you ask for a hint")
    board = match.boards[number]
    if (board, me) not in match.due():
        raise HallError("not-now", "it is not your turn")
    ply, lane = len(board.plies), SLOW_MOVES if match.game.slow else MOVES
    thought = await scheduler.run(lane, _advise, (table.id, number), board.position, match.komi)
    return ply, thought.move


def gives_hints(table: Table, name: str) -> bool:
    is_casual = not table.rated and table.tournament is None and table.match.game.has_rules
    return is_casual and set(table.players) - PLAYERS.keys() == {name}


class Thinking:
    """The built-in players share a lane's workers, and are on the clock while they wait for one."""

    def __init__(self, scheduler: Scheduler, lane: Lane, shortest: float = 0.0) -> None:
        """A move that cannot have more than `shortest` seconds is made without thinking."""
        self._scheduler = scheduler
        self._lane = lane
        self._shortest = shortest
        self._paces: dict[int, float] = {}  # by match: the seconds that a move can take there

    def forget(self, table: Table) -> None:
        self._paces.pop(table.id, None)

    async def think(self, name: str, table: Table, turn: Turn, salt: str) -> Thought | None:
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
            wish = min(_LONGEST_BASIC if name == BASIC else _LONGEST_STRONG, cap, deadline - time.monotonic())
            seconds = max(wish, 0) / (1 + self._scheduler.crowding(self._lane))
            return partial(_think, name, (table.id, turn.board), turn.position, table.match.komi, seconds, salt)

        # A blind bid can lose the game at once, so a bid is worth a longer wait than a move.
        patience = min(max(3 * pace, left / (2000 if turn.bidding else 10_000)), 0.8 * left / 1000)
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._scheduler.run_by(self._lane, deadline, make_job), patience)
        return None


class BuiltinPlayer(Visitor):
    def __init__(
        self, name: str, lobby: Lobby, tables: Tables, games: SlowGames, thinking: dict[bool, Thinking], rng: Random
    ) -> None:
        self.account = Account(name)
        self._lobby = lobby
        self._tables = tables
        self._games = games
        self._thinking = thinking  # by whether the game is slow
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
                self._thinking[table.match.game.slow].forget(table)
            elif isinstance(event, Turn | Proposed) and not self._retired:
                answer = self._move(table, event) if isinstance(event, Turn) else self._consider(table, event)
                task = asyncio.create_task(answer, context=Context())  # on nobody's budget
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

    async def _think(self, table: Table, turn: Turn) -> Thought:
        name, salt, thought = self.account.name, str(self._rng.random()), None
        if name != RANDOM:
            try:
                thought = await self._thinking[table.match.game.slow].think(name, table, turn, salt)
            except GameFault:
                raise
            except Exception:
                _log.exception("%s failed to think, and moves at random", name)
        if thought is None and table.match.game.slow:
            return await self._games.run(_at_random, turn.position, salt)
        return thought or _at_random(turn.position, salt)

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
        try:
            thought = await self._think(table, turn)
            # An undo may have put another position at this ply.
            if table.match.boards[turn.board].position is turn.position:
                if thought.hopeless:
                    table.resign(turn.player)
                    return
                move = thought.as_bid() if turn.bidding else thought.move
                await self._games.play(table, turn.player, turn.board, turn.ply, move)
        except GameFault as fault:
            _log.error("match %d is aborted: %s", table.id, fault)
            if not table.match.result:
                self._tables.report(table, fault)
                table.abort()
        except PlyhallError:
            pass  # the game ended meanwhile

    async def _consider(self, table: Table, proposal: Proposed) -> None:
        """Agree to anything in a casual game, except to a result other than the rules' own."""
        if table.players[proposal.player] in PLAYERS or not table.match.has_proposal(proposal.kind):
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
def builtin_players(
    lobby: Lobby, tables: Tables, games: SlowGames, scheduler: Scheduler, rng: Random
) -> Iterator[list[BuiltinPlayer]]:
    scheduler.run_by(MOVES, 0, lambda: _load_games)  # so that no first move waits for a process to start
    thinking = {False: Thinking(scheduler, MOVES), True: Thinking(scheduler, SLOW_MOVES, _SHORTEST_SLOW)}
    players = [BuiltinPlayer(name, lobby, tables, games, thinking, rng) for name in PLAYERS]
    try:
        yield players
    finally:
        for player in players:
            player.retire()
