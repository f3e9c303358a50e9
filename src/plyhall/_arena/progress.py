"""What a run says on standard error while it goes on."""

import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from plyhall._arena.tally import Tally
from plyhall._arena.work import Forfeit

# Each engine's faults of one kind are shown in full only so often.
_SHOWN_IN_FULL = 3
_MAX_SHOWN_TOTAL = 10_000_000


class Progress:
    """One line that is redrawn on a terminal, and a line every few seconds anywhere else."""

    def __init__(self, is_silent: bool = False) -> None:
        self._is_silent = is_silent
        self._is_terminal = sys.stderr.isatty()
        self._tally: Tally | None = None
        self._drawn = 0
        self._shown: Counter[tuple[str, str]] = Counter()

    @contextmanager
    def live(self, tally: Tally, total: int, standing: Callable[[], str]) -> Iterator[None]:
        self._standing = standing
        self._tally, self._total, self._first = tally, total, tally.games
        self._began = self._last = time.monotonic()
        try:
            yield
        finally:
            self._tally = None
            self._draw("")

    def _draw(self, text: str) -> None:
        if self._drawn or text:
            sys.stderr.write(f"\r{text.ljust(self._drawn)}\r{text}")
            sys.stderr.flush()
        self._drawn = len(text)

    def say(self, text: str) -> None:
        if not self._is_silent:
            self._draw("")
            print(text, file=sys.stderr, flush=True)

    def forfeit(self, title: str, name: str, forfeit: Forfeit) -> None:
        self._shown[name, forfeit.kind] += 1
        lines = forfeit.last_lines if self._shown[name, forfeit.kind] <= _SHOWN_IN_FULL else []
        self.say("\n    ".join([f"{title}: {name} forfeits ({forfeit.kind}): it {forfeit.text}", *lines]))

    def tick(self) -> None:
        now = time.monotonic()
        if self._is_silent or self._tally is None or now < self._last + (0.2 if self._is_terminal else 5):
            return
        self._last = now
        line = self._line(self._tally, now - self._began)
        if self._is_terminal:
            self._draw(line[: shutil.get_terminal_size().columns - 1])
        else:
            self.say(line)

    def _line(self, tally: Tally, seconds: float) -> str:
        is_bounded = self._total < _MAX_SHOWN_TOTAL
        parts = [f"{tally.games}{f'/{self._total}' * is_bounded} games"]
        if is_bounded and not tally.sprt and tally.games > self._first:
            minutes, rest = divmod(round(seconds * (self._total - tally.games) / (tally.games - self._first)), 60)
            parts.append(f"{minutes}:{rest:02} to go")
        return "  ".join([*parts, self._standing()])
