"""Any engine as an object that chooses moves."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self, TypeVar

from plyhall._engines.builtin import BuiltinSession, Player
from plyhall._engines.faults import Fault, Resigned, Unsupported
from plyhall._engines.process_session import Patience
from plyhall._engines.session import Request, Terms
from plyhall._engines.spec import EngineSpec
from plyhall._engines.spec_reading import parse_spec
from plyhall._errors import PlyhallError
from plyhall._library.follower import Follower
from plyhall._library.limits import check_limits, check_position
from plyhall._notation import Move
from plyhall._referee import UNTIMED, Clock, parse_clock
from plyhall._rules import GameError, IllegalMove, Position

_USUAL_SECONDS = 1.0
_T = TypeVar("_T")


class EngineError(PlyhallError):
    """An engine gave no move."""

    code = "engine"

    def __init__(self, name: str, kind: str, text: str, last_lines: list[str] | None = None) -> None:
        super().__init__("{name} {text}", name=name, text="\n    ".join([text, *(last_lines or ())]))
        self.kind = kind
        """A fault as `match` names them, or `unsupported` or `resigned`."""


class Engine:
    """From `open_engine`. After an EngineError, the next call starts a new process."""

    def __init__(self, spec: EngineSpec, patience: Patience) -> None:
        self.name = spec.name or spec.usual_name
        self._spec, self._patience = replace(spec, name=self.name), patience
        self._follower: Follower | None = None
        self._builtin: BuiltinSession | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    @contextmanager
    def _attended(self) -> Iterator[None]:
        with self._lock:
            if self._is_closed:
                raise PlyhallError("{name} has been closed", name=self.name)
            try:
                yield
            except Resigned:
                self._drop(politely=True)
                raise EngineError(self.name, "resigned", "resigned") from None
            except BaseException as error:
                self._drop(politely=False)  # it may still be thinking
                if isinstance(error, Fault):
                    raise EngineError(self.name, error.kind, error.text, error.last_lines) from None
                if isinstance(error, Unsupported):
                    reason = PlyhallError("cannot play this: {error}", error=error)
                    raise EngineError(self.name, "unsupported", str(reason)) from None
                raise

    def _process(self) -> Follower:
        if self._follower and self._follower.session.is_killed:
            self._drop(politely=False)
        self._follower = self._follower or Follower(self._spec, self._patience)
        return self._follower

    def _drop(self, politely: bool) -> None:
        follower, self._follower = self._follower, None
        if follower:
            follower.session.close(politely)

    def _start(self) -> None:
        with self._attended():
            if self._spec.protocol != "builtin":
                self._process().session.start()

    def _hurry(self) -> None:
        """From any thread: end the call in progress."""
        if builtin := self._builtin:
            builtin.stop()
        if follower := self._follower:
            follower.session.kill()

    def choose(
        self, position: Position, *, seconds: float | None = None, depth: int | None = None, nodes: int | None = None
    ) -> Move:
        """A legal move. The limits replace the SPEC's; without any, it has a second."""
        check_position(position)
        check_limits(seconds, depth, nodes)
        if len(position.game.seats) != 2:
            raise GameError("an engine plays only games for two")
        if position.outcome:
            raise IllegalMove("GameOver", "the game is over")
        spec = self._spec
        depth, nodes = depth or spec.depth, nodes or spec.nodes
        with self._attended():
            if spec.protocol != "builtin":
                return self._process().choose(position, self._clock(seconds, bool(depth or nodes)), depth, nodes)
            clock = None if seconds or not spec.clock else self._clock(None, True)
            terms = Terms(position, clock, depth, None, nodes)
            self._builtin = self._builtin or BuiltinSession(Player(spec.usual_name).told(spec.options), terms)
            self._builtin.begin(terms)
            request = Request(position, left=clock.main if clock else 0, seconds=seconds, salt=str(position))
            return self._builtin.think(request).move

    def _clock(self, seconds: float | None, is_limited: bool) -> Clock | None:
        if seconds is None and self._spec.clock:
            return None if (clock := parse_clock(self._spec.clock)) == UNTIMED else clock
        if seconds is None and is_limited:
            return None
        return parse_clock(f"{max(seconds or _USUAL_SECONDS, 0.001):.3f}s/move")

    def close(self) -> None:
        """End its process, and any call that another thread is making."""
        self._is_closed = True
        while not self._lock.acquire(timeout=0.02):
            self._hurry()
        try:
            self._drop(politely=True)
        finally:
            self._lock.release()

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> "AsyncEngine":
        engine = AsyncEngine(self)
        try:
            await engine._call(self._start)
        except BaseException:
            self.close()
            raise
        return engine

    async def __aexit__(self, *_: object) -> None:
        await asyncio.shield(asyncio.to_thread(self.close))


class AsyncEngine:
    """From `async with open_engine(…)`. A call that is cancelled stops the engine's search."""

    def __init__(self, engine: Engine) -> None:
        self.name = engine.name
        self._engine = engine
        self._turn = asyncio.Lock()

    async def _call(self, work: Callable[[], _T]) -> _T:
        async with self._turn:
            future = asyncio.get_running_loop().run_in_executor(None, work)
            try:
                return await asyncio.shield(future)
            except asyncio.CancelledError:
                while not future.done():
                    self._engine._hurry()
                    await asyncio.wait([future], timeout=0.02)
                future.exception()  # which is our own doing
                raise

    async def choose(
        self, position: Position, *, seconds: float | None = None, depth: int | None = None, nodes: int | None = None
    ) -> Move:
        return await self._call(lambda: self._engine.choose(position, seconds=seconds, depth=depth, nodes=nodes))


def open_engine(spec: str, *, start_timeout: float = 15, hang_timeout: float = 60) -> Engine:
    """For `with` or `async with`. The SPEC and the timeouts are as for `plyhall match`."""
    for timeout in (start_timeout, hang_timeout):
        check_limits(timeout, None)
    return Engine(parse_spec(spec), Patience(start_timeout, hang_timeout))
