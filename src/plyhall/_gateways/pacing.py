"""Carries out a connection's commands one at a time, without letting it take the event loop."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Coroutine
from time import perf_counter
from typing import Any, Generic, Protocol, TypeVar

from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.receipts import Receipt, current_receipt

Pending = Coroutine[Any, Any, None] | None
"""What a command returns. The connection's next one waits for a coroutine."""

_Step = TypeVar("_Step")

# After this long, a connection's remaining commands let the others go first.
_TURN_SECONDS = 0.002
_SHARE = 0.1
_BURST_SECONDS = 0.1
# A stall of the whole process is not one client's doing, and waiting for a thread costs less than it takes.
_MOST_FOR_WORK = 0.05
_MOST_FOR_WAITING = 0.005


class Wire(Protocol):
    """The transport under a session."""

    address: str
    """The client's `address_key`."""
    is_behind: bool
    """The client has much left to read. The wire calls the session's `work` once that is over."""

    def send(self, text: str) -> None:
        """Whole lines. Never blocks; a client that falls too far behind is dropped."""

    def hold(self, held: bool) -> None:
        """Stop reading, or go on."""

    def close(self) -> None: ...


class PacedSession(ABC, Generic[_Step]):
    """All that it says goes through the outbox, so nothing overtakes or gives away what is on its way to disk."""

    def __init__(self, hall: Hall, wire: Wire) -> None:
        self.hall = hall
        self.wire = wire
        self._outbox = hall.store.outbox
        self.receipt = Receipt(wire.address, self._tell_of_failure)
        """Of the command in hand. It serves for the next one too, unless something was written on it."""
        self.receipt.is_open = False
        self._backlog: deque[_Step] = deque()
        self._task: asyncio.Task[None] | None = None
        self._is_closed = False
        self._paid_until = 0.0

    @abstractmethod
    def receive(self, data: bytes) -> None: ...

    @abstractmethod
    def _carry_out(self, step: _Step) -> Pending: ...

    @abstractmethod
    def _complain(self, step: _Step, error: Exception) -> None: ...

    @abstractmethod
    def _leave(self) -> None:
        """The connection has gone, and no command of its is under way."""

    @abstractmethod
    def _tell_of_failure(self, error: HallError) -> None:
        """At once: a command's write could not be stored."""

    def _in_turn(self, send: Callable[..., object], *arguments: object) -> None:
        """If this is part of an answer to a command, it is dropped should that command's write fail."""
        if (receipt := self.receipt).has_written:
            self._outbox.put(lambda: receipt.has_failed or send(*arguments))
        else:
            self._outbox.put(send, *arguments)

    def hang_up(self) -> None:
        """Once all that has been said has gone out."""
        self._outbox.put(self.wire.close)

    def _done(self) -> None:
        self.receipt.is_open = False
        if self.receipt.has_written:
            self.receipt = Receipt(self.receipt.user, self._tell_of_failure)
            self.receipt.is_open = False

    def work(self) -> None:
        """Carry out what waits, as far as this connection's turn goes."""
        if not self._backlog or self._task or self._is_closed or self.wire.is_behind:
            return
        backlog, began, pending = self._backlog, perf_counter(), None
        while pending is None:
            step = backlog.popleft()
            (receipt := self.receipt).is_open = True
            if current_receipt.get() is not receipt:
                current_receipt.set(receipt)
            try:
                pending = self._carry_out(step)
            except Exception as error:
                self._complain(step, error)
            if pending is None:
                receipt.is_open = False
                if receipt.has_written:
                    self._done()
            if not backlog or self._is_closed or self.wire.is_behind:
                break
            if perf_counter() - began > _TURN_SECONDS:
                pending = pending or asyncio.sleep(0)
        rest = self._rest_after(began, _MOST_FOR_WORK)
        if pending or rest or self.hall.store.is_congested:
            self.wire.hold(True)
            self._task = asyncio.create_task(self._wait_for(step, pending, rest))

    async def _wait_for(self, step: _Step, pending: Pending, rest: float) -> None:
        if pending:
            began = perf_counter()
            try:
                await pending
            except Exception as error:
                self._complain(step, error)
            self._done()
            rest = max(rest, self._rest_after(began, _MOST_FOR_WAITING))
        if rest:
            await asyncio.sleep(rest)
        if self.hall.store.is_congested:
            await self.hall.store.settled(patiently=True)
        self._task = None
        if self._is_closed:
            self._leave()
        else:
            self.wire.hold(False)
            self.work()

    def _rest_after(self, began: float, at_most: float) -> float:
        """How long to rest after work that began then, to keep to this connection's share of the time."""
        if not self.hall.limits.rationed:
            return 0.0
        now = perf_counter()
        self._paid_until = max(self._paid_until, began) + min(now - began, at_most) / _SHARE
        return max(0.0, self._paid_until - now - _BURST_SECONDS / _SHARE)

    def disconnected(self) -> None:
        """A command under way is finished first, so that nothing is left half done."""
        self._is_closed = True
        if not self._task:
            self._leave()


class Gateway(Protocol):
    """A protocol's side of the hall."""

    hall: Hall

    def open(self, wire: Wire) -> PacedSession[Any]: ...

    def refusal(self, error: HallError) -> str:
        """What a connection that is not let in is told."""
