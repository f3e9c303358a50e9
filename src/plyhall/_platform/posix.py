"""Child processes that cannot outlive this one, with pipes that never block."""

import atexit
import fcntl
import os
import select
import shlex
import signal
import subprocess
import termios
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

split_command = shlex.split

# Each line that it reads lists the process groups alive. Its input ends when we do, even by SIGKILL.
_GUARD = 'while read -r line; do groups=$line; done; for group in $groups; do kill -9 "-$group"; done'


class _Guard:
    def __init__(self) -> None:
        self._groups: set[int] = set()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def watch(self, group: int, alive: bool) -> None:
        with self._lock:
            (self._groups.add if alive else self._groups.discard)(group)
            if self._process is None or self._process.poll() is not None:
                quiet = subprocess.DEVNULL
                self._process = subprocess.Popen(
                    ["/bin/sh", "-c", _GUARD], 0, None, subprocess.PIPE, quiet, quiet, start_new_session=True
                )
            assert self._process.stdin is not None
            self._process.stdin.write(" ".join(map(str, self._groups)).encode() + b"\n")

    def dismiss(self) -> None:
        if self._process:
            self._process.communicate()


_guard = _Guard()
atexit.register(_guard.dismiss)


class Child:
    def __init__(self, command: Sequence[str], folder: str, env: Mapping[str, str], megabytes: int | None) -> None:
        if megabytes:
            command = ["/bin/sh", "-c", f'ulimit -d {megabytes * 1024} && exec "$@"', "sh", *command]
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            command, 0, None, pipe, pipe, pipe, cwd=folder, env=env, start_new_session=True
        )
        _guard.watch(process.pid, True)
        assert process.stdin and process.stdout and process.stderr
        self._pipes = (process.stdin, process.stdout, process.stderr)
        self._in, self._out, self._err = (each.fileno() for each in self._pipes)
        os.set_blocking(self._in, False)
        self._poll = select.poll()
        self._poll.register(self._out, select.POLLIN)
        self._poll.register(self._err, select.POLLIN)
        self._closed = False

    def write(self, data: bytes) -> int:
        """How much of it was taken. That the child is gone shows in `read`."""
        try:
            return os.write(self._in, data)
        except BlockingIOError:
            return 0
        except BrokenPipeError:
            return len(data)

    def unread(self) -> bool:
        """Whether some of what was written is still in the pipe."""
        return any(fcntl.ioctl(self._in, termios.FIONREAD, bytes(4)))

    def read(self, seconds: float) -> tuple[bytes | None, bytes]:
        """What has come on standard output, or None at its end, and on standard error. It may return early."""
        output: bytes | None = b""
        errors = b""
        ready = self._poll.poll(min(seconds, 0.25) * 1000)
        for pipe, _ in ready:
            if pipe == self._out:
                output = os.read(pipe, 65536) or None
            elif not (errors := os.read(pipe, 65536)):
                self._poll.unregister(pipe)
        # Something that it started may hold the pipe open.
        if not ready and self._process.poll() is not None and not self._poll.poll(0):
            return None, b""
        return output, errors

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def how_it_ended(self) -> str:
        try:
            status = self._process.wait(0.5)
        except subprocess.TimeoutExpired:
            return "closed its output"
        if status >= 0:
            return f"exited with status {status}"
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"

    def cpu_time(self) -> float | None:
        try:
            with open(f"/proc/{self._process.pid}/stat", "rb", 0) as file:
                ticks = file.read(2048).rpartition(b")")[2].split()[11:15]
        except OSError:
            return None
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def kill(self) -> None:
        if not self._closed:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self, patience: float) -> None:
        if self._closed:
            return
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
        finally:
            self.kill()
            self._closed = True
            self._process.wait()
            _guard.watch(self._process.pid, False)
            for pipe in self._pipes:
                pipe.close()
