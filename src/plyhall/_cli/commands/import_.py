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
    from plyhall._hall.import_targets import target_at
    from plyhall._hall.imports import Importer, screen
    from plyhall._hall.store import default_folder
    from plyhall._records.formats import in_matches

    with target_at(data or default_folder(), db) as store:
        importer, refused = Importer(store), 0
        with closing(entries(files, encoding, rules, every_file=True)) as games:
            for match in in_matches(games, lambda entry: entry.record):
                found = screen([entry.record for entry in match], keep_mismatches)
                if isinstance(found, str):
                    refused += 1
                    tell(f"{place(match[0])}: left out: {found}")
                else:
                    importer.add(found)
        importer.flush()
    ids = f" as {importer.first_id}" + f" to {importer.last_id}" * (importer.added > 1) if importer.added else ""
    completed = f" ({importer.completed:,} of them given more names or notes)" * bool(importer.completed)
    print(f"{importer.added:,} imported{ids}, {importer.known:,} already there{completed}, {refused:,} left out")
    raise typer.Exit(int(refused > 0))
