"""Starts the command by forking a process that has its modules loaded, which saves a second each time.

The manual's examples, and any test that changes what is loaded, still start it afresh.
"""

import multiprocessing
import os
import subprocess
import sys
from multiprocessing.connection import Connection
from types import ModuleType

_LOADED = ["plyhall._cli.main", "plyhall._server.serving", "plyhall._arena.run", "alembic.ddl"]


def _environment():
    """What is read as the interpreter starts or the modules load."""
    return {name: value for name, value in os.environ.items() if name.startswith(("PYTHONPATH", "PLYHALL", "LD_"))}


_AT_FIRST = _environment()


def can_fork(options):
    return sys.platform == "linux" and options.keys() <= {"cwd"} and _environment() == _AT_FIRST


def _run(arguments, folder, environment, streams):
    from plyhall._cli.main import main

    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
        stream.close()
    sys.stdin, sys.stdout, sys.stderr = (open(n, mode, closefd=False) for n, mode in enumerate("rww"))  # noqa: SIM115
    sys.stderr.reconfigure(errors="backslashreplace", line_buffering=True)
    sys.modules["__main__"] = ModuleType("__main__")  # or the command's own workers would each load pytest
    sys.stdin.buffer.raw.name = "<stdin>"
    sys.argv[:] = ["plyhall", *arguments]
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    main()


class Forked:
    """As much of `Popen` as the tests use. Each of the three streams is an open file."""

    def __init__(self, arguments, streams, cwd=None):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_LOADED)
        streams = [Connection(os.dup(each.fileno())) for each in streams]
        self._process = context.Process(
            target=_run, args=(list(map(str, arguments)), cwd or os.getcwd(), dict(os.environ), streams)
        )
        self._process.start()
        for stream in streams:
            stream.close()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate

    def send_signal(self, signal):
        os.kill(self.pid, signal)

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("plyhall", timeout)
        return self.poll()
