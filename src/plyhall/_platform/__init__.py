"""All that differs between POSIX systems and Windows."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

_T = TypeVar("_T")
_PLENTY_OF_FILES = 1 << 20

if sys.platform == "win32":
    from plyhall._platform.accepting import steady_loop
    from plyhall._platform.windows import Child as Child
    from plyhall._platform.windows import split_command as split_command

    def run(main: Coroutine[Any, Any, _T]) -> _T:
        with asyncio.Runner(loop_factory=steady_loop) as runner:
            return runner.run(main)

    def on_shutdown(callback: Callable[[], object]) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))

    def yield_priority() -> None:
        """Windows already favours a process that waits for I/O."""

    def raise_file_limit() -> int:
        return _PLENTY_OF_FILES

else:
    import os
    import resource

    from plyhall._platform.posix import Child as Child
    from plyhall._platform.posix import split_command as split_command

    def run(main: Coroutine[Any, Any, _T]) -> _T:
        import uvloop

        return uvloop.run(main)

    def on_shutdown(callback: Callable[[], object]) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, callback)

    def yield_priority() -> None:
        os.nice(5)

    def raise_file_limit() -> int:
        """Take all the open files and sockets that the system allows, and return how many that is."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _PLENTY_OF_FILES if hard == resource.RLIM_INFINITY else hard
        # macOS names a hard limit that it will not grant, and its own default of 256 would allow few players.
        while wanted > soft:
            try:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return wanted
            except (ValueError, OSError):
                wanted //= 2
        return _PLENTY_OF_FILES if soft == resource.RLIM_INFINITY else soft
