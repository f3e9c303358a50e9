"""The built-in players on standard streams, for other programs. Each protocol's `serve` turns lines into answers."""

import importlib
import sys
from collections.abc import Iterator

from plyhall._engines.serving.mind import Mind
from plyhall._protocol import LineSplitter

PROTOCOLS = ("line", "gtp", "nboard")


def _lines() -> Iterator[str]:
    splitter = LineSplitter()
    with open(sys.stdin.fileno(), "rb", 0, closefd=False) as stream:
        while data := stream.read(65536):
            yield from (line for line in splitter.feed(data) if isinstance(line, str) and line.strip())
    yield from (line for line in splitter.feed(b"\n") if isinstance(line, str) and line.strip())


def serve(protocol: str, mind: Mind) -> None:
    for answer in importlib.import_module(f"{__name__}.{protocol}").serve(_lines(), mind):
        sys.stdout.write(answer + "\n")
        sys.stdout.flush()
