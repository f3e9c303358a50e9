"""A text file in pieces of one game, so that memory does not grow with the file."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

import webencodings

from plyhall._decoding import decode
from plyhall._errors import PlyhallError, quoted
from plyhall._records.model import Record, RecordError

MAX_GAME = 4_000_000
"""The most characters in one game, or between two."""

_CHUNK = 1 << 16
_LONGEST_HEAD = 1_000_000
_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_COLOUR = re.compile(r"\x1b\[[0-9;]*+[mK]")
_UNDECODED = re.compile("[\ud800-\udfff]")


def too_long() -> RecordError:
    return RecordError("a game, or the text between two, can have at most {limit:,} characters", limit=MAX_GAME)


class Source:
    """Each game may declare its own encoding, so bytes that are not UTF-8 are kept until `read` meets them."""

    def __init__(self, stream: IO[bytes], first_bytes: bytes, encoding: str | None) -> None:
        self._encoding = next((name for mark, name in _MARKS if first_bytes.startswith(mark)), encoding)
        self._text = io.TextIOWrapper(stream, self._encoding or "utf-8", "surrogateescape")
        self.head = self._more(_CHUNK)
        """Enough of the beginning to tell the format by."""

    def _more(self, size: int) -> str:
        try:
            # Files that were joined end to end keep their byte order marks, and DOS's their end marks.
            return self._text.read(size).replace("\ufeff", " ").replace("\x1a", " ")
        except UnicodeError:
            raise RecordError("the file is not text in {encoding}", encoding=self._encoding) from None

    def look_further(self) -> bool:
        """Make `head` longer, within reason. False if it stays as it is."""
        more = self._more(_LONGEST_HEAD - len(self.head))
        self.head += more
        return bool(more)

    def pieces(self, start: re.Pattern[str]) -> Iterator[str]:
        """The text, cut before each match of `start`."""
        text = self.head
        while True:
            cut = 0
            for found in start.finditer(text, 1):
                if found.start() - cut > MAX_GAME:
                    raise too_long()
                yield text[cut : found.start()]
                cut = found.start()
            text = text[cut:]
            if len(text) > MAX_GAME:
                raise too_long()
            # Doubling keeps the rescans of a long game linear.
            if not (more := self._more(max(_CHUNK, len(text)))):
                yield text
                return
            text += more

    def lines(self) -> Iterator[str]:
        rest = self.head
        while more := self._more(max(_CHUNK, len(rest))):
            *lines, rest = (rest + more).split("\n")
            if len(rest) > MAX_GAME:
                raise too_long()
            yield from lines
        yield from rest.split("\n")

    def copied_lines(self) -> Iterator[str]:
        """Without what a terminal, a web page or a word processor has done to them."""
        for line in self.lines():
            if "\x1b" in line:
                line = _COLOUR.sub("", line)
            yield line if line.isascii() else line.replace("\xa0", " ").replace(" – ", " - ").replace("−", "-")

    def games(self, begins: Callable[[str], bool], is_copied: bool = False) -> Iterator[tuple[int, str]]:
        """The number of the first line, and the text, of each run of lines whose first `begins` a game."""
        first = size = 0
        lines: list[str] = []
        for number, line in enumerate(self.copied_lines() if is_copied else self.lines(), 1):
            if begins(line):
                if first:
                    yield first, "\n".join(lines)
                first, size, lines = number, 0, []
            size += len(line) + 1
            if size > MAX_GAME:
                raise too_long()
            lines.append(line)
        if first:
            yield first, "\n".join(lines)

    def read(
        self, text: str, reader: Callable[[str], Iterator[Record | RecordError]], declared: str = ""
    ) -> Iterator[Record | RecordError]:
        """What `reader` finds in a piece, once that is decoded."""
        try:
            yield from reader(self.decoded(text, declared))
        except PlyhallError as error:
            yield RecordError.of(error)

    def decoded(self, text: str, declared: str = "") -> str:
        """Raises PlyhallError."""
        if text.isascii():
            return text
        is_sound = not _UNDECODED.search(text)
        if self._encoding and not is_sound:
            raise RecordError("the game is not text in {encoding}", encoding=self._encoding.removesuffix("-sig"))
        if self._encoding or (is_sound and declared.upper() in ("", "UTF-8")):
            return text
        data = text.encode("utf-8", "surrogateescape")
        if not declared:
            return decode(data)
        # VPoints writes ANSI on Russian Windows.
        label = webencodings.lookup("windows-1251" if declared.upper() == "ANSI" else declared)
        with suppress(UnicodeError):
            decoded: str | None = label and label.codec_info.decode(data)[0]
            # A file that was saved again as UTF-8 still declares what it was.
            if decoded and "(" in decoded and (decoded == text or not is_sound):
                return decoded
        raise RecordError(
            "CA declares {declared}, which the text is not in: name its encoding with --encoding",
            declared=quoted(declared),
        )
