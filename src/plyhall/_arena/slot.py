"""A process that plays games one at a time, and does nothing else while an engine thinks.

Jobs and answers are pickled on its standard streams. It ends, with its engines, when its input does.
"""

import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress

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


def _serve() -> None:
    from plyhall._arena.slot_engines import SlotEngines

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
