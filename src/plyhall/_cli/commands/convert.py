import sys
from collections import Counter
from contextlib import closing, nullcontext
from typing import Annotated

import typer

from plyhall._cli.options import Force
from plyhall._cli.reading import Encoding, Files, Rules, counted, entries, place, tell


def command(
    files: Files,
    to: Annotated[str, typer.Option(metavar="FORMAT", help="notation, or one that the game has, such as sgf or pgn.")],
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file, an archive or a folder.  [default: stdout]"),
    ] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Write the output file even if some games must be left out.")
    ] = False,
    encoding: Encoding = None,
    rules: Rules = None,
    force: Force = False,
) -> None:
    """Write records in another format, and say what that format cannot hold."""
    from plyhall._records.formats import check_format, extension_of, in_matches
    from plyhall._records.model import Record, RecordError
    from plyhall._records.outputs import output_to
    from plyhall._records.writing import write_match

    to = check_format(to)
    output = None if output == "-" else output
    written = failed = 0
    losses: Counter[str] = Counter()
    with (
        output_to(output, files, extension_of(to), force)
        if output
        else nullcontext(lambda _, data: sys.stdout.buffer.write(data)) as write,
        closing(entries(files, encoding, rules, every_file=True)) as games,
    ):
        for match in in_matches(games, lambda entry: entry.record):
            try:
                if isinstance(match[0].record, RecordError):
                    raise match[0].record
                text, lost = write_match([entry.record for entry in match if isinstance(entry.record, Record)], to)
            except RecordError as error:
                failed += len(match)
                tell(f"{place(match[0])}: left out: {error}")
                continue
            write(match[0].file, text.encode(errors="replace"))
            written += len(match)
            # A file can make up any number of header fields, and memory must not grow with them.
            losses.update({what if what in losses or len(losses) < 100 else "more": len(match) for what in lost})
        for what, count in losses.items():
            tell(f"{to} cannot hold {what}: left out or changed in {counted(count, 'game')}")
        if output and failed and not (skip_bad and written):
            hint = "; --skip-bad writes the rest" if written else ""
            tell(f"{output} was not written, as {counted(failed, 'game')} would be missing{hint}")
            raise typer.Exit(1)
    if failed:
        tell(f"{counted(written, 'game')} written, {failed:,} left out")
    raise typer.Exit(int(failed > 0))
