"""What the commands that read records share."""

import re
import sys
import time
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

    from plyhall._records.files import Entry

Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Records, folders or archives of them; - is standard input.")
]
Encoding = Annotated[str | None, typer.Option(help="The files' encoding, such as cp1250, whatever they declare.")]

Rules = Annotated[
    str | None, typer.Option(help="For SGF games that do not name theirs: as RU would, or a preset's name.")
]

_QUIET_SECONDS = 0.7


def printable(text: str) -> str:
    """A file's own text must not steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr)


def place(entry: "Entry") -> str:
    return f"{entry.file}, game {entry.number}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class _Bar:
    """Appears only in a terminal, and only once the work has proved long."""

    def __init__(self, paths: list[Path], resources: ExitStack) -> None:
        self._paths, self._resources = paths, resources
        self._due = time.monotonic() + _QUIET_SECONDS
        self._progress: Progress | None = None
        self._games = 0

    def __call__(self, done: int) -> None:
        self._games += 1
        if (now := time.monotonic()) >= self._due:
            self._due = now + 0.1
            self._progress = self._progress or self._start()
            self._progress.update(self._progress.task_ids[0], completed=done, description=counted(self._games, "game"))

    def _start(self) -> "Progress":
        from rich.console import Console
        from rich.progress import Progress

        from plyhall._records.files import files_in, size_of

        console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False)
        progress = Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty())
        progress.add_task("", total=sum(size_of(file) for path in self._paths for file in files_in(path)) or None)
        return self._resources.enter_context(progress)


def entries(
    paths: list[Path], encoding: str | None, rules: str | None, every_file: bool = False
) -> Generator["Entry", None, None]:
    """The games in the files, with the readers' warnings and a progress bar on standard error."""
    from plyhall._decoding import check_encoding
    from plyhall._records.files import read_paths
    from plyhall._records.model import Record

    with ExitStack() as resources:
        for entry in read_paths(
            paths,
            encoding=encoding and check_encoding(encoding),
            rules=rules,
            every_file=every_file,
            on_skip=lambda file: tell(f"{file}: skipped, as it holds no games"),
            on_progress=_Bar(paths, resources) if sys.stderr.isatty() else None,
        ):
            for warning in entry.record.warnings if isinstance(entry.record, Record) else ():
                tell(f"{place(entry)}: warning: {warning}")
            yield entry
