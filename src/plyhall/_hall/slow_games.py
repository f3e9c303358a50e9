"""Keeps games whose rules take milliseconds a move (`Game.slow`) from stalling the event loop."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from plyhall._hall.limits import Limits
from plyhall._hall.scheduler import RULES, Scheduler
from plyhall._hall.table import Table
from plyhall._notation import Move
from plyhall._rules import IllegalMove, Position

_T = TypeVar("_T")


def _judge(position: Position, move: Move) -> None:
    """Do all that the move and its announcement will need, so that the position remembers it."""
    for reply in position.play(move).legal_moves():
        str(reply)


class SlowGames:
    def __init__(self, scheduler: Scheduler, limits: Limits) -> None:
        self._scheduler = scheduler
        self._limits = limits
        self._judging: dict[int, asyncio.Event] = {}  # by match
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True

    async def run(self, function: Callable[..., _T], *arguments: object) -> _T:
        """Call something that may wait for a slow game's rules, such as `parse_game` or `Game.position`."""
        return await self._scheduler.run(RULES, function, *arguments)

    async def play(self, table: Table, player: int, board: int, ply: int, move: Move) -> None:
        """`Table.move`, for any game. The player is charged up to this call, and no flag falls during it."""
        # One move at a time, or a player with many connections could keep the clock stopped.
        while under_way := self._judging.get(table.id):
            await under_way.wait()
        if self._stopped:
            return None
        on = table.match.boards[board]
        if not table.match.game.slow or (on, player) not in table.match.due() or ply != len(on.plies):
            return table.move(player, board, ply, move)
        position, spent = on.position, table.spent(player, board)
        try:
            move = position.canonical(move)
        except IllegalMove:
            return table.move(player, board, ply, move)  # which refuses it at once, with the clock running
        done = self._judging[table.id] = asyncio.Event()
        table.hold("judging")
        try:
            try:
                await self.run(_judge, position, move)
            except IllegalMove:
                # It could not be judged. Trying it for ever would keep the clock stopped.
                self._limits.spend("refused-moves", table.players[player])
                raise
            if self._stopped:
                return None
            # An undo may have put another position at this ply.
            if table.match.boards[board].position is not position:
                raise IllegalMove("NotYourTurn", "that move is not yours to make now")
            return table.move(player, board, ply, move, spent)
        finally:
            del self._judging[table.id]
            done.set()
            if not self._stopped:
                table.release("judging")
