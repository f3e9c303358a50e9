"""A Python function as a player. It is called in the run's own process, so it need not be picklable."""

import time
from collections.abc import Callable

from plyhall._engines.faults import Fault
from plyhall._engines.logs import Transcript
from plyhall._engines.process_session import Patience, ProcessSession
from plyhall._engines.session import Report, Request, Terms, Thought
from plyhall._engines.spec import FUNCTION, EngineSpec
from plyhall._errors import PlyhallError, quoted
from plyhall._notation import Move
from plyhall._rules import Position

Function = Callable[[Position], Move | str]


def spec_of(function: Function, name: str = "") -> EngineSpec:
    title = getattr(function, "__name__", type(function).__name__)
    return EngineSpec(FUNCTION, (title.strip("<>"),), name)


class FunctionFailed(Exception):
    """Carries a function's own exception, which must not pass for one of the run's."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class FunctionSession(ProcessSession):
    """As a host sees any engine, but with no process to start or end."""

    def __init__(self, spec: EngineSpec, function: Function) -> None:
        super().__init__(spec, Patience(), Transcript())
        self._function = function
        self._cpu = 0.0

    def _follows_match(self) -> bool:
        return False

    def start(self) -> None:
        pass

    def check(self, terms: Terms) -> None:
        pass

    def begin(self, terms: Terms) -> None:
        pass

    def think(self, request: Request, report: Report | None = None) -> Thought:
        if self.is_killed:
            raise Fault("exit", "was stopped")
        cpu, began = time.thread_time(), time.perf_counter()
        try:
            answer: object = self._function(request.position)
        except Exception as error:
            raise FunctionFailed(error) from None
        self.spent = round((time.perf_counter() - began) * 1000)
        self._cpu += time.thread_time() - cpu
        try:
            move = request.position.typed(answer) if isinstance(answer, str) else answer
        except PlyhallError:
            move = None
        if not isinstance(move, Move):
            raise Fault("illegal", f"returned {quoted(str(answer))}, which is not a move")
        return Thought(move)

    def take_cpu_time(self) -> float:
        used, self._cpu = self._cpu, 0.0
        return used
