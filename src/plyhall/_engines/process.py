"""An engine's process: lines go in, and every read ends in a line or a Fault.

Calls block, and whoever waits here does nothing else. So the stopwatch runs from the moment that the request was
written to the moment that the answer arrived, and none of the host's own work is in it.
"""

import os
import shutil
import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter  # on Windows, `monotonic` ticks in 15.6 ms

from plyhall._engines.faults import Fault
from plyhall._engines.logs import Transcript, marked
from plyhall._engines.secrets import HIDDEN, OUR_SECRETS, secrets_in_text
from plyhall._engines.spec import EngineSpec
from plyhall._platform import Child

# More output than this for one answer is a flood.
FLOOD_BYTES = 4 << 20
FLOOD_BYTES_PER_SECOND = 256 << 10
_LAST_LINES = 10
_LONGEST_SCRAP = 4096


def _link(entry: Path, link: Path) -> None:
    try:
        link.symlink_to(entry)
    except OSError:  # Windows lets few users make links
        if entry.is_dir():
            shutil.copytree(entry, link)
        elif entry.exists():
            shutil.copy2(entry, link)


def command_of(spec: EngineSpec, command: Sequence[str]) -> list[str]:
    """The command with the program and any file that it names as absolute paths, so that it runs from any folder."""
    base = spec.dir or spec.home

    def absolute(word: str) -> str:
        flag, equals, path = word.rpartition("=") if word.startswith("-") else ("", "", word)
        full = os.path.join(base, os.path.expanduser(path))
        # A bare word may be a subcommand that happens to share a file's name.
        is_path = os.path.exists(full) and ("." in path or "/" in path or os.sep in path)
        return flag + equals + os.path.abspath(full) if is_path else word

    program = os.path.expanduser(command[0])
    # Debian keeps game engines off root's PATH.
    search = os.pathsep.join([spec.env.get("PATH") or os.environ.get("PATH", os.defpath), base, "/usr/games"])
    found = shutil.which(os.path.join(base, program) if os.path.dirname(program) else program, path=search)
    return [os.path.abspath(found) if found else program, *map(absolute, command[1:])]


class Process:
    """Drivers use `send`, `go` and `read`. The host sets the deadlines."""

    def __init__(
        self, spec: EngineSpec, command: Sequence[str], tidy: bool, transcript: Transcript, needs: Sequence[str] = ()
    ) -> None:
        """A `tidy` engine has no scratch folder. Another's has links to what it `needs` from beside its program."""
        self.allowance = 0.0  # seconds that the next `go` may take
        self.went = False  # set by `go`
        self._transcript = transcript
        self._secrets = secrets_in_text(spec)
        self._recent: deque[tuple[bytes, bytes]] = deque(maxlen=2 * _LAST_LINES)
        self._lines: deque[str] = deque()
        self._partial = bytearray()
        self._scrap = b""
        self._scratch = None
        self._asked = self._answered = self._deadline = 0.0
        self._heard = 0
        try:
            if spec.private_dir or not (spec.dir or tidy):
                self._scratch = tempfile.mkdtemp(prefix="plyhall-engine-")
                beside = Path(command_of(spec, command)[0]).absolute().parent
                for entry in Path(spec.dir).iterdir() if spec.dir else (beside / name for name in needs):
                    _link(entry, Path(self._scratch, entry.name))
            words = (command_of(spec, spec.wrapper) if spec.wrapper else []) + command_of(spec, command)
            env = {name: value for name, value in os.environ.items() if name not in OUR_SECRETS} | spec.env
            self._child = Child(words, self._scratch or spec.dir or spec.home, env, spec.memory)
        except OSError as error:
            self._remove_scratch()
            raise Fault("exit", f"could not be started: {error.strerror}: {error.filename}") from None

    def allow(self, seconds: float) -> None:
        """Reads and writes from now on must be done within this time."""
        self._asked = self._answered = perf_counter()
        self._deadline = self._asked + seconds
        self._heard = 0

    def send(self, text: str) -> None:
        """Send one line, or several joined by line feeds."""
        data = text.encode() + b"\n"
        self._note(b"> ", data)
        while data := data[self._child.write(data) :]:
            # It may be stuck writing to us, so listen while it does not read.
            self._listen(min(0.02, self._deadline - perf_counter()))

    def interject(self, line: str) -> None:
        """Send a short line from another thread."""
        self._child.write(line.encode() + b"\n")

    def go(self, text: str) -> None:
        """Send the request for a move, and start the engine's clock."""
        self.send(text)
        self.allow(self.allowance)
        self.went = True

    def wait_until_read(self) -> None:
        """Until the engine has taken in all that was sent, where the system tells."""
        while self._child.unread():
            self._listen(min(0.005, self._deadline - perf_counter()))

    def read(self) -> str:
        """The next line of standard output that is not blank, stripped."""
        while True:
            while not self._lines:
                self._listen(self._deadline - perf_counter())
            if line := self._lines.popleft().strip():
                return line

    def read_within(self, seconds: float) -> str | None:
        """Like `read`, for an answer that an engine may rightly never give: None after `seconds`."""
        deadline, self._deadline = self._deadline, min(self._deadline, perf_counter() + seconds)
        try:
            return self.read()
        except Fault as fault:
            if fault.kind != "hang" or self._deadline == deadline:
                raise
            return None
        finally:
            self._deadline = deadline

    @property
    def spent(self) -> int:
        """Milliseconds from `go` to the latest output."""
        return round((self._answered - self._asked) * 1000)

    def _listen(self, seconds: float) -> None:
        output, errors = self._child.read(max(seconds, 0))
        now = perf_counter()
        if errors:
            self._take_errors(errors)
        if output:
            self._answered = now
            self._heard += len(output)
            ended, newline, rest = output.rpartition(b"\n")
            if newline:
                if self._partial:
                    ended = bytes(self._partial) + ended
                    self._partial.clear()
                self._note(b"< ", ended)
                self._lines.extend(ended.decode(errors="replace").split("\n"))
            self._partial += rest
        elif output is None:
            how = self._child.how_it_ended()
            self._take_errors(self._child.read(0)[1])
            raise Fault("exit", how)
        # What had arrived by the deadline is still read, in case the delay was the host's.
        late = seconds <= 0 and (not output or now > self._deadline + 0.25)
        if self._heard > (FLOOD_BYTES // 4 if late else FLOOD_BYTES + FLOOD_BYTES_PER_SECOND * (now - self._asked)):
            raise Fault("flood", f"wrote {self._heard / 1e6:.0f} MB without answering")
        if late:
            raise Fault("hang", f"gave no answer in {self._deadline - self._asked:.3g} s")
        if len(self._partial) > FLOOD_BYTES:
            raise Fault("flood", f"wrote a line of more than {FLOOD_BYTES >> 20} MB")

    def _take_errors(self, data: bytes) -> None:
        """Standard error is unbuffered, so it comes in scraps."""
        self._heard += len(data)
        ended, _, self._scrap = (self._scrap + data).rpartition(b"\n")
        if len(self._scrap) > _LONGEST_SCRAP:
            ended, self._scrap = b"\n".join(filter(None, (ended, self._scrap))), b""
        if ended:
            self._note(b"! ", ended)

    def without_secrets(self, data: bytes) -> bytes:
        return self._secrets.sub(HIDDEN.encode(), data) if self._secrets else data

    def _note(self, mark: bytes, data: bytes) -> None:
        if self._secrets:
            data = self.without_secrets(data)
        self._recent.append((mark, data))
        self._transcript.add(mark, data)

    def last_lines(self) -> list[str]:
        """The end of the dialogue, fit for a terminal."""
        chunks = [*self._recent, (b"! ", self._scrap), (b"< ", bytes(self._partial[:200]))]
        lines = self.without_secrets(marked(chunks)).decode(errors="replace").split("\n")
        lines = [line[:200].rstrip() for line in lines if line[2:].strip()][-_LAST_LINES:]
        return ["".join(each if each.isprintable() else " " for each in line) for line in lines]

    def has_ended(self) -> bool:
        return self._child.has_ended()

    def cpu_time(self) -> float | None:
        """Seconds used so far, where the system tells."""
        return self._child.cpu_time()

    def kill(self) -> None:
        """End it and whatever it started. Safe from any thread; a read in progress then fails."""
        self._child.kill()

    def close(self, farewell: str | None = None) -> None:
        """With a farewell, it has a moment to save its files."""
        if farewell:
            self._child.write(farewell.encode() + b"\n")
        self._child.close(0.5 if farewell else 0)
        self._remove_scratch()

    def _remove_scratch(self) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
