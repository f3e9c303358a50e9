"""The built-in players on standard streams, for other programs."""

import sys
from collections.abc import Iterator

from plyhall._engines.builtin import Player
from plyhall._engines.part import Server, all_engines
from plyhall._engines.serving import line
from plyhall._errors import PlyhallError, quoted
from plyhall._protocol import LineSplitter


def _lines() -> Iterator[str]:
    splitter = LineSplitter()
    with open(sys.stdin.fileno(), "rb", 0, closefd=False) as stream:
        while data := stream.read(65536):
            yield from (text for text in splitter.feed(data) if isinstance(text, str) and text.strip())
    yield from (text for text in splitter.feed(b"\n") if isinstance(text, str) and text.strip())


def _server(protocol: str) -> Server:
    if protocol == "line":  # without loading every game
        return line.serve
    servers = {name: server for each in all_engines() for name, server in each.servers.items()}
    if protocol not in servers:
        raise PlyhallError(
            "the protocol is one of {choices}, not {protocol}",
            choices=", ".join(["line", *servers]),
            protocol=quoted(protocol),
        )
    return servers[protocol]


def serve(protocol: str, player: Player) -> None:
    for answer in _server(protocol)(_lines(), player):
        sys.stdout.write(answer + "\n")
        sys.stdout.flush()
