"""Child processes on Windows, whose pipes cannot be polled: a thread serves each one."""

import queue
import shlex
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

from plyhall._errors import PlyhallError


def split_command(command: str) -> list[str]:
    return shlex.split(command.replace("\\", "\\\\"))


class Child:
    def __init__(self, command: Sequence[str], folder: str, env: Mapping[str, str], megabytes: int | None) -> None:
        if megabytes:
            raise PlyhallError("an engine's memory cannot be capped on Windows: use a wrapper command")
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, 0, None, pipe, pipe, pipe, cwd=folder, env=env)
        self._heard: queue.Queue[tuple[bytes | None, bytes]] = queue.Queue(16)
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._closed = False
        for stream in (self._process.stdout, self._process.stderr):
            threading.Thread(target=self._listen, args=(stream,), daemon=True).start()
        threading.Thread(target=self._speak, args=(self._process.stdin,), daemon=True).start()

    def _listen(self, stream: IO[bytes]) -> None:
        is_output = stream is self._process.stdout
        with stream:
            while data := stream.read(65536):
                self._put((data, b"") if is_output else (b"", data))
        if is_output:
            self._put((None, b""))

    def _put(self, item: tuple[bytes | None, bytes]) -> None:
        while not self._closed:
            with suppress(queue.Full):
                return self._heard.put(item, timeout=0.25)
        return None

    def _speak(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            for data in iter(self._unsent.get, b""):
                stream.write(data)

    def write(self, data: bytes) -> int:
        self._unsent.put(data)
        return len(data)

    def unread(self) -> bool:
        return False

    def read(self, seconds: float) -> tuple[bytes | None, bytes]:
        try:
            return self._heard.get(timeout=min(seconds, 0.25))
        except queue.Empty:
            return b"", b""

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def how_it_ended(self) -> str:
        try:
            return f"exited with status {self._process.wait(0.5)}"
        except subprocess.TimeoutExpired:
            return "closed its output"

    def cpu_time(self) -> float | None:
        return None

    def kill(self) -> None:
        if self._process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True, check=False)

    def close(self, patience: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self.kill()
        self._closed = True
        self._unsent.put(b"")
