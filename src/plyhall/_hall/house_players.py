"""The built-in opponents, as visitors who never leave and accept every game."""

import asyncio
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random

from plyhall._engines.builtin import PLAYERS, Thought, play_basic, play_random, time_for_move
from plyhall._engines.workers import Workers
from plyhall._errors import PlyhallError
from plyhall._hall.accounts import Account
from plyhall._hall.lobby import Lobby, Offered
from plyhall._hall.table import Table
from plyhall._hall.visitor import Notice, Visitor
from plyhall._referee.events import Event, Proposed, Turn

_log = logging.getLogger(__name__)

# With less time than this, the trip to a worker could cost the game.
_HURRY_MS = 50


class HousePlayer(Visitor):
    def __init__(self, name: str, lobby: Lobby, workers: Workers, rng: Random) -> None:
        self.account = Account(name)
        self._play = PLAYERS[name]
        self._lobby = lobby
        self._workers = workers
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
            self._lobby.accept(self.account, offer)

    def tell(self, table: Table, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Turn | Proposed) and not self._retired:
                answer = self._move(table, event) if isinstance(event, Turn) else self._consider(table, event)
                task = asyncio.create_task(answer)
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

    async def _think(self, table: Table, turn: Turn) -> Thought:
        left, rng = turn.clocks[turn.seat], Random(self._rng.random())
        if self._play is not play_random and left > _HURRY_MS:
            # Those who wait for a worker are on the clock too, so a queue shortens every thought.
            timer = table.match.boards[turn.board].timers[turn.player]
            seconds = time_for_move(
                turn.position, timer.clock, left, timer.moves, 0.25 if self._play is play_basic else 1.0
            )
            seconds /= 1 + self._workers.jobs // self._workers.count
            try:
                job = self._workers.run(self._play, turn.position, seconds, rng)
                return await asyncio.wait_for(job, left / 2000)
            except TimeoutError:
                pass
            except Exception:
                _log.exception("%s failed to think, and moves at random", self.account.name)
        return play_random(turn.position, 0, rng)

    async def _move(self, table: Table, turn: Turn) -> None:
        thought = await self._think(table, turn)
        # An undo may have put another position at this ply.
        if table.match.boards[turn.board].position is turn.position:
            with suppress(PlyhallError):  # the game ended meanwhile
                table.move(turn.player, turn.board, turn.ply, thought.as_bid() if turn.bidding else thought.move)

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
def house_players(lobby: Lobby, rng: Random) -> Iterator[list[HousePlayer]]:
    workers = Workers(max(1, min(4, (os.cpu_count() or 1) - 1)))
    workers.warm_up()
    players = [HousePlayer(name, lobby, workers, rng) for name in PLAYERS]
    try:
        yield players
    finally:
        for player in players:
            player.retire()
        workers.close()
