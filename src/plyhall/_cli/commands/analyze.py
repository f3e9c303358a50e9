import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from plyhall._cli.options import Force
from plyhall._cli.reading import Encoding, Files, Rules, entries, place, tell

if TYPE_CHECKING:
    from plyhall._engines.analysis import Judgement
    from plyhall._records.files import Entry
    from plyhall._records.model import Record

_SECONDS, _SECONDS_WITH_DEPTH, _MOST_SECONDS = 0.1, 60.0, 3600.0


class Format(StrEnum):
    """Those that hold comments and variations."""

    sgf = "sgf"
    pgn = "pgn"
    notation = "notation"


_BY_EXTENSION = {".sgf": Format.sgf, ".pgn": Format.pgn, ".txt": Format.notation}
Effort = tuple[float, int | None, int | None]


class _Job(NamedTuple):
    match: list["Entry"]
    to: Format | None  # None is JSON
    effort: Effort


class _Done(NamedTuple):
    text: str | None  # None if the match is left out
    messages: list[str]


def _judged(entry: "Entry", effort: Effort, messages: list[str]) -> tuple["Record", list["Judgement"]]:
    """Raises PlyhallError."""
    from rich.console import Console
    from rich.progress import track

    from plyhall._engines.analysis import Analyst
    from plyhall._records.checking import check_record
    from plyhall._records.model import RecordError

    record = entry.record
    if isinstance(record, RecordError):
        raise record
    analyst = Analyst(record, *effort)
    if (verdict := check_record(record)).status == "illegal":
        raise RecordError(verdict.message)
    console = Console(stderr=True)
    steps, title = analyst.backwards(record.moves), f"game {entry.number}"
    judged = list(
        track(steps, title, len(record.moves), console=console, transient=True, disable=not console.is_terminal)
    )
    judged.reverse()
    messages.append(f"{place(entry)}: {_summary(record, judged, 0)}; {_summary(record, judged, 1)}")
    return record, judged


def _summary(record: "Record", judged: list["Judgement"], seat: int) -> str:
    losses = {n: each.loss for n, each in enumerate(judged) if each.loss and record.moves[n].seat == seat}
    if not losses:
        return f"{record.game.seats[seat]} lost nothing"
    worst = max(losses, key=losses.__getitem__)
    return f"{record.game.seats[seat]} lost {sum(losses.values()):g}, most ({losses[worst]:g}) at move {worst + 1}"


def _json_lines(entry: "Entry", record: "Record", judged: list["Judgement"]) -> str:
    import json

    lines = (
        {"file": entry.file, "index": entry.number, "ply": ply, "seat": played.seat, "move": str(played.move)}
        | {"score": each.after, "loss": each.loss, "better": None if each.better is None else str(each.better)}
        | {"exact": each.exact}
        for ply, (played, each) in enumerate(zip(record.moves, judged, strict=True), 1)
    )
    return "".join(json.dumps(line) + "\n" for line in lines)


def _analysed(job: _Job) -> _Done:
    """It may run on another machine."""
    from plyhall._engines.analysis import annotated, check_analysable
    from plyhall._engines.weights import BadWeights
    from plyhall._errors import PlyhallError
    from plyhall._native import KernelMissing
    from plyhall._records.model import Record
    from plyhall._records.writing import write_match

    match, to, effort = job
    messages: list[str] = []
    try:
        if not to:
            return _Done("".join(_json_lines(entry, *_judged(entry, effort, messages)) for entry in match), messages)
        # Learn that the format is wrong before the long work.
        if boards := [entry.record for entry in match if isinstance(entry.record, Record)]:
            check_analysable(boards[0].game)
            write_match(boards, to)
        text, lost = write_match([annotated(*_judged(entry, effort, messages)) for entry in match], str(to))
    except (KernelMissing, BadWeights):
        raise
    except PlyhallError as error:
        return _Done(None, [*messages, f"{place(match[0])}: left out: {error}"])
    return _Done(text, messages + [f"{place(match[0])}: {to} cannot hold {', '.join(lost)}"] * bool(lost))


def _jobs(games: Iterable["Entry"], to: Format | None, as_json: bool, effort: Effort) -> Iterator[_Job]:
    """Without a format, the first game that can be analysed chooses it."""
    from plyhall._engines.analysis import can_be_analysed
    from plyhall._records.formats import in_matches
    from plyhall._records.model import Record
    from plyhall._records.part import formats_of

    for match in in_matches(games, lambda entry: entry.record):
        if not to and isinstance(first := match[0].record, Record) and can_be_analysed(first.game):
            to = Format.sgf if "sgf" in formats_of(first.game).writers else Format.notation
        yield _Job(match, None if as_json else to or Format.notation, effort)


def command(
    files: Files,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The file to write.  [default: stdout]")] = None,
    to: Annotated[
        Format | None,
        typer.Option(
            case_sensitive=False, help="The format.  [default: by -o's extension; else sgf, if the game has it]"
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(help=f"For each position.  [default: {_SECONDS}; with --depth, {_SECONDS_WITH_DEPTH:g}]"),
    ] = None,
    depth: Annotated[int | None, typer.Option(min=1, max=200, help="Search no deeper than this.")] = None,
    exact: Annotated[
        int | None,
        typer.Option(
            min=0, max=60, help="Solve the last so many empty cells, however long it takes.  [default: 22 on 8x8]"
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Spread the games over this Dask cluster.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write a line of JSON for each move instead.")] = False,
    encoding: Encoding = None,
    rules: Rules = None,
    force: Force = False,
) -> None:
    """Write each move's loss, and the better move, into records."""
    from plyhall._engines.workers import Workers
    from plyhall._records.files import STDIN, refuse_to_replace, whole_file
    from plyhall._records.formats import format_by_extension

    if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
        raise typer.BadParameter(f"--seconds must be above 0, and at most {_MOST_SECONDS:g}")
    if to and as_json:
        raise typer.BadParameter("give --to or --json, not both")
    effort = seconds or (_SECONDS_WITH_DEPTH if depth else _SECONDS), depth, exact
    output = None if output == STDIN else output
    ending = output.suffix.lower() if output else ""
    if not (to or as_json or ending in _BY_EXTENSION) and (other := format_by_extension(ending[1:])):
        raise typer.BadParameter(f"{other.upper()} holds no comments or variations: write a .sgf, .pgn or .txt file")
    if output:
        refuse_to_replace(output, files, force)
    to = to or _BY_EXTENSION.get(ending)
    written = failed = 0
    with (
        Workers(scheduler) as workers,
        whole_file(output) if output else nullcontext(sys.stdout.buffer) as file,
        closing(entries(files, encoding, rules, every_file=True)) as games,
    ):
        for text, messages in workers.map(_analysed, _jobs(games, to, as_json, effort)):
            for message in messages:
                tell(message)
            if text is None:
                failed += 1
                continue
            written += 1
            file.write(text.encode(errors="replace"))
            file.flush()
        if not written:
            raise typer.Exit(1)  # and an older output file stays as it was
    raise typer.Exit(int(failed > 0))
