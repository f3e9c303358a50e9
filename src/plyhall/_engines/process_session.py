"""An engine as a host sees it: one process, kept alive between games and started again after a fault."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from plyhall._engines.driver import Driver
from plyhall._engines.drivers import driver_for
from plyhall._engines.drivers.line import LineDriver
from plyhall._engines.faults import Fault
from plyhall._engines.logs import Transcript
from plyhall._engines.part import engines_of
from plyhall._engines.process import Process
from plyhall._engines.session import Report, Request, Session, Terms, Thought
from plyhall._engines.spec import EngineSpec
from plyhall._notation import Move
from plyhall._rules import Outcome, Position

# An answer this much after the flag is a loss on time; with none by then the engine has hung.
GRACE = 2.0


class Patience(NamedTuple):
    """In seconds."""

    start: float = 15
    hang: float = 60  # for a move without a clock, and for anything that is not a move


class ProcessSession(Session):
    def __init__(self, spec: EngineSpec, patience: Patience, transcript: Transcript) -> None:
        self.spec = spec
        self.follows_match = self._follows_match()
        """It is relayed the match's lines, and plays both boards. The others are told one board's moves."""
        self._patience = patience
        self._transcript = transcript
        self._driver: Driver | None = None
        self.spent = 0
        """The milliseconds that its last move took."""
        self._is_thinking = False
        self._told = 0
        self._cpu_taken = self._cpu_of_dead = 0.0
        self._killed = False

    def _follows_match(self) -> bool:
        return issubclass(driver_for(self.spec.protocol), LineDriver)

    @property
    def is_running(self) -> bool:
        return self._driver is not None

    @property
    def driver(self) -> Driver:
        assert self._driver is not None
        return self._driver

    @property
    def line(self) -> LineDriver:
        assert isinstance(self._driver, LineDriver)
        return self._driver

    def blame(self, fault: Fault) -> Fault:
        """Give a fault its last lines. Unless the engine was only late, it is beyond trust and is ended."""
        if self._driver:
            fault.last_lines = self._driver.process.last_lines()
            fault.text = self._driver.process.without_secrets(fault.text.encode()).decode()
            if fault.kind != "timeout":
                self.close(politely=False)
        return fault

    @contextmanager
    def _watched(self, seconds: float) -> Iterator[Driver]:
        self.driver.process.allow(seconds)
        try:
            yield self.driver
        except Fault as fault:
            raise self.blame(fault) from None

    def start(self) -> None:
        """Unless it is running. Raises Fault or Unsupported."""
        if self._driver and self._driver.process.has_ended():  # between games, which harms nobody
            self.close(politely=False)
        if self._driver:
            return
        if self._killed:
            raise Fault("exit", "was stopped")
        kind = driver_for(self.spec.protocol)
        process = Process(self.spec, kind.command(self.spec), kind.tidy, self._transcript, kind.needs)
        self._driver = kind(process, self.spec)
        if self._killed:
            process.kill()
        try:
            with self._watched(self._patience.start) as driver:
                driver.greet()
        except Fault as fault:
            if fault.kind == "hang":
                fault.kind, fault.text = "slow-start", f"did not start within {self._patience.start:g} s"
            raise
        except BaseException:
            self.close(politely=False)
            raise
        self._cpu_taken = process.cpu_time() or 0.0

    def change(self, spec: EngineSpec) -> None:
        """Settings are sent in the greeting. Only our own players can be greeted twice; others get a new process."""
        if spec == self.spec:
            return
        self.spec = spec
        if spec.protocol == "builtin" and self._driver:
            with suppress(Fault), self._watched(self._patience.hang) as driver:
                driver.spec = spec
                driver.greet()
        else:
            self.close()

    def check(self, terms: Terms) -> None:
        """Once it has started. Raises Unsupported."""
        self.driver.check(terms)

    def begin(self, terms: Terms) -> None:
        self.start()
        with self._watched(self._patience.hang) as driver:
            driver.check(terms)
            driver.terms = terms
            driver.new_game()
        self._told = 0

    def think(self, request: Request, report: Report | None = None) -> Thought:
        driver, allowance = self.driver, request.allowance
        process = driver.process
        process.allow(self._patience.hang)
        process.allowance = self._patience.hang if allowance is None else allowance / 1000 + GRACE
        process.went, driver.report, self._is_thinking = False, report, True
        try:
            if not self.follows_match:
                for ply in range(self._told, len(request.moves)):
                    driver.tell(request.befores[ply], request.moves[ply])
            thought = driver.think(request)
        except Fault as fault:
            raise self.blame(fault) from None
        finally:
            self._is_thinking = False
        self._told = len(request.moves) + 1
        self.spent = process.spent if process.went else 0
        return thought

    def stop(self) -> None:
        if (driver := self._driver) and driver.move_now and self._is_thinking and driver.process.went:
            driver.process.interject(driver.move_now)

    def end(self, outcome: Outcome) -> None:
        """A fault after the last move costs nothing but a new start."""
        if self._driver:
            with suppress(Fault), self._watched(self._patience.hang) as driver:
                driver.end_game(outcome)
        if self._driver and not self._driver.can_play_again:
            self.close()

    def take_cpu_time(self) -> float:
        """Seconds used since the last call, without its start."""
        now = (self._driver and self._driver.process.cpu_time()) or self._cpu_taken
        used = self._cpu_of_dead + now - self._cpu_taken
        self._cpu_taken, self._cpu_of_dead = now, 0.0
        return used

    @property
    def is_killed(self) -> bool:
        return self._killed

    def kill(self) -> None:
        """For good, and from any thread. `close` must still follow."""
        self._killed = True
        if driver := self._driver:
            driver.process.kill()

    def close(self, politely: bool = True) -> None:
        self._cpu_of_dead, self._cpu_taken = self.take_cpu_time(), 0.0
        driver, self._driver = self._driver, None
        if driver:
            driver.process.close(driver.farewell if politely else None)


def as_played(thought: Thought, position: Position, bidding: bool) -> Move:
    """The move with the engine's evaluation: as its bid in a komi game, and as a note where scores are margins."""
    if bidding:
        return thought.move if thought.move.number("Bid") is not None else thought.as_bid()
    if thought.score is None or not engines_of(position.game).notes_evaluations:
        return thought.move
    return thought.move.with_messages(f"Eval{thought.score:+.2f}")
