from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from plyhall._cli.options import Force
from plyhall._cli.reading import Encoding, Rules, counted, entries, place, tell


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record; - is standard input.")],
    move: Annotated[
        int | None, typer.Option(min=0, help="Draw after this move; 0 is the start.  [default: last]")
    ] = None,
    game: Annotated[int, typer.Option(min=1, help="Which game of the file.")] = 1,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .svg, .png, .gif or .txt file.")] = None,
    delay: Annotated[float | None, typer.Option(help="A GIF's seconds between moves.")] = None,
    encoding: Encoding = None,
    rules: Rules = None,
    force: Force = False,
) -> None:
    """Draw a position of a record, or the whole game as a GIF."""
    from rich.console import Console

    from plyhall._drawing.pictures import KINDS, draw, scene_at
    from plyhall._errors import PlyhallError
    from plyhall._records.checking import check_record
    from plyhall._records.files import refuse_to_replace, whole_file
    from plyhall._records.model import Record

    kind = output.suffix[1:].lower() if output else "txt"
    if kind not in KINDS:
        raise PlyhallError("the output's name must end in .{choices}", choices=", .".join(KINDS))
    if output:
        refuse_to_replace(output, [file], force or kind != "txt")  # only text could be a file of games
    if str(file) != "-":
        file.stat()
    entry, count = None, 0
    with closing(entries([file], encoding, rules)) as games:
        for count, entry in enumerate(games, 1):  # noqa: B007
            if count == game:
                break
    if entry is None or count < game:
        raise PlyhallError(
            "there is no game {game}: {file} has {counted}", game=game, file=file, counted=counted(count, "game")
        )
    record = entry.record
    if not isinstance(record, Record):
        tell(f"{place(entry)}: unreadable: {record}")
        raise typer.Exit(1)
    verdict = check_record(record)
    is_cut = verdict.status == "illegal" and (move is None or verdict.moves < move <= len(record.moves))
    if is_cut:
        tell(f"{place(entry)}: illegal, so drawn only as far as it is legal: {verdict.message}")
        move = verdict.moves
    if output:
        picture = draw(record, kind, move=move, delay=delay)
        with whole_file(output) as target:
            target.write(picture)
    else:
        Console(soft_wrap=True).print(scene_at(record, move).text())
    raise typer.Exit(int(is_cut))
