"""A process that plays games one at a time, and does nothing else while an engine thinks.

Jobs and answers are pickled on its standard streams. It ends, with its engines, when its input does.
"""

import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress

from plyhall._arena.functions import Function
from plyhall._arena.settings import Conditions
from plyhall._arena.slot_engines import SlotEngines
from plyhall._arena.work import Answer, Job
from plyhall._errors import PlyhallError


class Slot:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        # In a session of its own, Ctrl-C reaches it only through us.
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)

    def work(self, job: Job) -> Iterator[Answer]:
        jobs, answers = self._process.stdin, self._process.stdout
        assert jobs and answers
        try:
            pickle.dump(job, jobs)
            jobs.flush()
            while isinstance(answer := pickle.load(answers), Answer):
                yield answer
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise PlyhallError("a process that was playing games has died") from None
        if answer is not None:
            raise PlyhallError(answer)

    def dismiss(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def wait(self) -> None:
        try:
            self._process.wait(0.7)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class OwnSlot:
    """The same in this process, for a run in which functions play."""

    def __init__(self, conditions: Conditions, functions: Mapping[int, Function]) -> None:
        self._engines = SlotEngines(conditions, functions)
        self._at_work = threading.Lock()
        self._is_dismissed = False

    def work(self, job: Job) -> Iterator[Answer]:
        with self._at_work:
            try:
                yield from self._engines.work(job)
            except BaseException:
                self._engines.kill()
                raise
            finally:
                if self._is_dismissed:
                    self._engines.close()

    def dismiss(self) -> None:
        self._is_dismissed = True
        if self._at_work.locked():
            self._engines.kill()

    def wait(self) -> None:
        """A function cannot be killed. If one is still thinking, its own thread closes the engines."""
        if self._at_work.acquire(timeout=0.7):
            self._engines.close()
            self._at_work.release()


def _serve() -> None:
    jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
    engines: SlotEngines | None = None
    busy, dismissed = threading.Event(), threading.Event()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError), open(0, "rb", closefd=False) as stream:
            while True:
                jobs.put(pickle.load(stream))
        dismissed.set()
        if engines and busy.is_set():
            engines.kill()
        jobs.put(None)

    def answer(news: Answer | str | None) -> None:
        # A game that our own killing cut short is no result.
        if dismissed.is_set():
            raise BrokenPipeError
        pickle.dump(news, output)
        output.flush()

    signal.signal(signal.SIGINT, signal.SIG_IGN if sys.platform == "win32" else signal.SIG_DFL)
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    threading.Thread(target=listen, daemon=True).start()
    try:
        with suppress(BrokenPipeError):
            while job := jobs.get():
                engines = engines or SlotEngines(job.conditions)
                busy.set()
                error = None
                try:
                    for news in () if dismissed.is_set() else engines.work(job):
                        answer(news)
                except PlyhallError as problem:
                    error = str(problem)
                busy.clear()
                answer(error)
    finally:
        if engines:
            engines.close()
        with suppress(BrokenPipeError):
            output.close()


if __name__ == "__main__":
    _serve()
