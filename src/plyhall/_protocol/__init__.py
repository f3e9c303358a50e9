"""The line protocol's messages, for both its ends. Nothing here does I/O."""

from plyhall._protocol.framing import MAX_LINE, LineSplitter
from plyhall._protocol.lines import HELLO, Line, ProtocolError, error_line, format_line, parse_line
from plyhall._protocol.rendering import refused_line, render

__all__ = [
    "HELLO",
    "MAX_LINE",
    "Line",
    "LineSplitter",
    "ProtocolError",
    "error_line",
    "format_line",
    "parse_line",
    "refused_line",
    "render",
]
