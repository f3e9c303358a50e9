"""The built-in players on standard streams, for other programs."""

import sys
from collections.abc import Iterator, Mapping
from typing import TypeVar

from plyhall._engines.builtin import Player
from plyhall._engines.gui import Gui, GuiServer
from plyhall._engines.part import Server, all_engines
from plyhall._engines.serving import line
from plyhall._errors import PlyhallError, quoted
from plyhall._protocol import LineSplitter

_T = TypeVar("_T")


def read_lines() -> Iterator[str]:
    splitter = LineSplitter()
    with open(sys.stdin.fileno(), "rb", 0, closefd=False) as stream:
        while data := stream.read(65536):
            yield from (text for text in splitter.feed(data) if isinstance(text, str) and text.strip())
    yield from (text for text in splitter.feed(b"\n") if isinstance(text, str) and text.strip())


def _server(protocol: str) -> Server:
    if protocol == "line":  # without loading every game
        return line.serve
    return _one_of(_servers(), protocol)


def _servers() -> dict[str, Server]:
    return {"line": line.serve} | {name: server for each in all_engines() for name, server in each.servers.items()}


def gui_for(protocol: str) -> Gui:
    return _one_of({name: each for name, each in _servers().items() if isinstance(each, GuiServer)}, protocol).gui()


def _one_of(known: Mapping[str, _T], protocol: str) -> _T:
    if protocol not in known:
        raise PlyhallError(
            "the protocol is one of {choices}, not {protocol}", choices=", ".join(known), protocol=quoted(protocol)
        )
    return known[protocol]


def write_line(text: str) -> None:
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def serve(protocol: str, player: Player) -> None:
    for answer in _server(protocol)(read_lines(), player):
        write_line(answer)
