"""The processes that run `judge.py`. A caller waits for one without the GIL, so other threads go on."""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from plyhall._games.chess import judge
from plyhall._rules.interface import GameError

MAX_IDLE = 3
MAX_DEFINITIONS = 100
"""pyffish never frees a variant, so a process that has seen this many is replaced."""


class _Judge:
    def __init__(self) -> None:
        self.definitions: set[int] = set()
        self.owner = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-P", judge.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def exchange(self, request: bytes) -> bytes:
        """Nothing, if the process has died."""
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(request)
            self.process.stdin.flush()
        except OSError:
            return b""
        answer = self.process.stdout.readline()
        return answer if answer.endswith(b"\n") else b""

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:
            pass


# Designers' variants never share a process with the built-in ones.
_idle: dict[bool, list[_Judge]] = {False: [], True: []}
_lock = threading.Lock()


def _borrow(designed: bool) -> _Judge:
    with _lock:
        while _idle[designed]:
            if (found := _idle[designed].pop()).owner == os.getpid():  # not so after a fork
                return found
    if find_spec("pyffish") is None:
        raise GameError("chess needs the chess extra: in Plyhall's folder, pip install '.[chess]'")
    return _Judge()


def _give_back(borrowed: _Judge, designed: bool) -> None:
    with _lock:
        if len(_idle[designed]) < MAX_IDLE and len(borrowed.definitions) < MAX_DEFINITIONS:
            _idle[designed].append(borrowed)
            return
    borrowed.close()


@atexit.register
def dismiss() -> None:
    """End the idle processes. They also end by themselves with this one."""
    with _lock:
        for judges in _idle.values():
            while judges:
                if (each := judges.pop()).owner == os.getpid():
                    each.close()


def ask(call: str, variant: tuple[str, str, dict[str, Any]] | None = None, *arguments: object) -> Any:
    """Call a method of `judge.Variant`. Raises GameError."""
    request = json.dumps({"call": call, "variant": variant, "arguments": arguments}).encode() + b"\n"
    definition = variant[1] if variant else ""
    # The first may have died of something else, so only the death of a new one is this request's doing.
    for is_retry in (False, True):
        borrowed = _Judge() if is_retry else _borrow(bool(definition))
        borrowed.definitions.add(hash(definition))
        answer = b""
        try:
            answer = borrowed.exchange(request)
        finally:
            if not answer:
                borrowed.close()
        if answer:
            _give_back(borrowed, bool(definition))
            reply = json.loads(answer)
            if "refused" in reply:
                raise GameError(reply["refused"])
            return reply["answer"]
    raise GameError("pyffish fails on it")
