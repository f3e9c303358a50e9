"""Cuts a stream of bytes into lines, holding no more than one line's worth."""

from typing import Any

from plyhall._protocol.lines import ProtocolError

MAX_LINE = 65_536


class LineSplitter:
    def __init__(self, limit: int = MAX_LINE) -> None:
        self._limit = limit
        self._partial = bytearray()
        self._skipping = False  # the rest of a line that was already refused

    def feed(self, data: bytes) -> list[str | ProtocolError]:
        """The lines that `data` completes. A bad line comes as an error in its place."""
        if len(data) <= self._limit and not (self._partial or self._skipping) and data.isascii():
            text = data.decode()
            whole: list[Any] = (text.replace("\r\n", "\n") if "\r" in text else text).split("\n")
            if not whole.pop():  # as nearly always
                return whole
        *ended, rest = data.split(b"\n")
        if ended:
            if self._skipping:
                self._skipping = False
                del ended[0]
            elif self._partial:
                ended[0] = bytes(self._partial) + ended[0]
                self._partial.clear()
        lines = [self._decode(line.removesuffix(b"\r")) for line in ended]
        if rest and not self._skipping:
            self._partial += rest
            if len(self._partial) > self._limit + 1:
                lines.append(self._too_long())
                self._partial.clear()
                self._skipping = True
        return lines

    def _too_long(self) -> ProtocolError:
        return ProtocolError("too-long", "a line is too long: the limit is {limit} bytes", limit=self._limit)

    def _decode(self, line: bytes) -> str | ProtocolError:
        if len(line) > self._limit:
            return self._too_long()
        try:
            return line.decode()
        except UnicodeDecodeError as error:
            return ProtocolError("encoding", "byte {start} of the line is not UTF-8", start=error.start + 1)
