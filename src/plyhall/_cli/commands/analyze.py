import sys
from contextlib import closing, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
Effort = tuple[float, int | None]


def _judged(entry: "Entry", effort: Effort) -> tuple["Record", list["Judgement"]]:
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
    moves = track(
        record.moves, f"game {entry.number}", console=console, transient=True, disable=not console.is_terminal
    )
    judged = list(map(analyst.judge, moves))
    tell(f"{place(entry)}: {_summary(record, judged, 0)}; {_summary(record, judged, 1)}")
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
        for ply, (played, each) in enumerate(zip(record.moves, judged, strict=True), 1)
    )
    return "".join(json.dumps(line) + "\n" for line in lines)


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
    as_json: Annotated[bool, typer.Option("--json", help="Write a line of JSON for each move instead.")] = False,
    encoding: Encoding = None,
    rules: Rules = None,
    force: Force = False,
) -> None:
    """Write each move's loss, and the better move, into records."""
    from plyhall._engines.analysis import annotated, check_analysable
    from plyhall._errors import PlyhallError
    from plyhall._native import KernelMissing
    from plyhall._records.files import STDIN, refuse_to_replace, whole_file
    from plyhall._records.formats import format_by_extension, in_matches
    from plyhall._records.model import Record
    from plyhall._records.part import formats_of
    from plyhall._records.writing import write_match

    if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
        raise typer.BadParameter(f"--seconds must be above 0, and at most {_MOST_SECONDS:g}")
    if to and as_json:
        raise typer.BadParameter("give --to or --json, not both")
    effort = seconds or (_SECONDS_WITH_DEPTH if depth else _SECONDS), depth
    output = None if output == STDIN else output
    ending = output.suffix.lower() if output else ""
    if not (to or as_json or ending in _BY_EXTENSION) and (other := format_by_extension(ending[1:])):
        raise typer.BadParameter(f"{other.upper()} holds no comments or variations: write a .sgf, .pgn or .txt file")
    if output:
        refuse_to_replace(output, files, force)
    to = to or _BY_EXTENSION.get(ending)
    written = failed = 0
    with (
        whole_file(output) if output else nullcontext(sys.stdout.buffer) as file,
        closing(entries(files, encoding, rules, every_file=True)) as games,
    ):
        for match in in_matches(games, lambda entry: entry.record):
            try:
                if as_json:
                    text = "".join(_json_lines(entry, *_judged(entry, effort)) for entry in match)
                else:
                    # Learn that the format is wrong before the long work.
                    if boards := [entry.record for entry in match if isinstance(entry.record, Record)]:
                        check_analysable(boards[0].game)
                        to = to or (Format.sgf if "sgf" in formats_of(boards[0].game).writers else Format.notation)
                        write_match(boards, to)
                    text, lost = write_match([annotated(*_judged(entry, effort)) for entry in match], str(to))
                    if lost:
                        tell(f"{place(match[0])}: {to} cannot hold {', '.join(lost)}")
            except KernelMissing:
                raise
            except PlyhallError as error:
                failed += 1
                tell(f"{place(match[0])}: left out: {error}")
                continue
            written += 1
            file.write(text.encode(errors="replace"))
            file.flush()
        if not written:
            raise typer.Exit(1)  # and an older output file stays as it was
    raise typer.Exit(int(failed > 0))
