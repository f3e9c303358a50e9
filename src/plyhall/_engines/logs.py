"""What was said to and by an engine: `>` to it, `<` from it, `!` on its standard error.

Whatever is full drops its beginning, since a crash is at the end.
"""

import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

_CUT_NOTE = b"# Earlier lines were dropped: see --log-size.\n"


def marked(chunks: Iterable[tuple[bytes, bytes]]) -> bytes:
    return b"".join([mark + data.removesuffix(b"\n").replace(b"\n", b"\n" + mark) + b"\n" for mark, data in chunks])


class Transcript:
    """Kept in memory until it is taken."""

    def __init__(self, room: int = 0) -> None:
        self.room = room  # in bytes
        self._chunks: deque[tuple[bytes, bytes]] = deque()
        self._size = 0
        self._is_cut = False

    def add(self, mark: bytes, data: bytes) -> None:
        if self.room:
            self._chunks.append((mark, data))
            self._size += len(data) + 2
            while self._size > self.room and len(self._chunks) > 1:
                self._size -= len(self._chunks.popleft()[1]) + 2
                self._is_cut = True

    def take(self) -> bytes:
        text = _CUT_NOTE * self._is_cut + marked(self._chunks)
        self._chunks, self._size, self._is_cut = deque(), 0, False
        return text


class LogFile:
    def __init__(self, path: Path, limit: int) -> None:
        path.parent.mkdir(exist_ok=True)
        self._file = path.open("a+b")
        self._limit = limit
        self._size = self._file.tell()

    def write(self, text: bytes) -> None:
        if self._size + len(text) > self._limit:
            kept = self._limit // 2  # so that it is seldom rewritten
            self._file.seek(max(self._size - kept, 0))
            end = (self._file.read() + text)[-kept - 1 :]
            text = (_CUT_NOTE + (end.partition(b"\n")[2] or end))[-self._limit :]
            self._size = self._file.truncate(0)
        self._size += self._file.write(text)

    def flush(self) -> None:
        self._file.flush()

    def close(self) -> None:
        self._file.close()


class TimedTranscript(Transcript):
    """Goes to its file at once, from any thread, with the time before each line."""

    def __init__(self, path: Path, limit: int) -> None:
        super().__init__()
        self._path, self._limit = path, limit
        self._file: LogFile | None = None  # until there is something to say
        self._lock = threading.Lock()
        self._is_closed = False

    def add(self, mark: bytes, data: bytes) -> None:
        time = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z ")
        with self._lock, suppress(OSError):  # a full disk must not lose the game
            if not self._is_closed:
                self._file = self._file or LogFile(self._path, self._limit)
                self._file.write(marked([(time.encode() + mark, data)]))
                self._file.flush()

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._is_closed = True
            if self._file:
                self._file.close()
