"""On Windows asyncio closes a listener for good when one accept fails, as it does if a client resets too soon."""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

_T = TypeVar("_T")
_REST_SECONDS = 0.01


async def accept_steadily(accept: Callable[[socket.socket], Awaitable[_T]], listener: socket.socket) -> _T:
    """The next connection that can be accepted. Fails only once the listener is closed."""
    while True:
        try:
            return await accept(listener)
        except OSError:
            if listener.fileno() == -1:
                raise
        await asyncio.sleep(_REST_SECONDS)


if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[tuple[socket.socket, object]]:
            return self._loop.create_task(accept_steadily(super().accept, listener))

    def steady_loop() -> asyncio.AbstractEventLoop:
        loop = asyncio.ProactorEventLoop(_Proactor())
        loop.set_exception_handler(_report)
        return loop

    def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """Asyncio would also log a traceback for each such client, from a task of its own."""
        task = context.get("future")
        if not (isinstance(task, asyncio.Task) and getattr(task.get_coro(), "__name__", "") == "accept_coro"):
            loop.default_exception_handler(context)
