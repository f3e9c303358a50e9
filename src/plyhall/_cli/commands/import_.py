from collections.abc import Iterator
from contextlib import closing
from typing import Annotated

import typer

from plyhall._cli.options import Data, Db
from plyhall._cli.reading import Encoding, Files, Rules, entries, place, tell


def command(
    files: Files,
    data: Data = None,
    db: Db = None,
    keep_mismatches: Annotated[
        bool, typer.Option("--keep-mismatches", help="Also take legal games whose result does not fit their moves.")
    ] = False,
    encoding: Encoding = None,
    rules: Rules = None,
) -> None:
    """Add old games to a server's archive, unrated and marked as imported. The server may be running."""
    from plyhall._hall.import_pipeline import store_all
    from plyhall._hall.imports import Prepared, screen
    from plyhall._hall.store import default_folder
    from plyhall._records.formats import in_matches

    refused = 0

    def prepared() -> Iterator[Prepared]:
        nonlocal refused
        for match in in_matches(games, lambda entry: entry.record):
            found = screen([entry.record for entry in match], keep_mismatches)
            if isinstance(found, str):
                refused += 1
                tell(f"{place(match[0])}: left out: {found}")
            else:
                yield found

    with closing(entries(files, encoding, rules, every_file=True)) as games:
        counts = store_all(prepared(), data or default_folder(), db)
    ids = f" as {counts.first_id}" + f" to {counts.last_id}" * (counts.added > 1) if counts.added else ""
    completed = f" ({counts.completed:,} of them given more names or notes)" * bool(counts.completed)
    print(f"{counts.added:,} imported{ids}, {counts.known:,} already there{completed}, {refused:,} left out")
    raise typer.Exit(int(refused > 0))
