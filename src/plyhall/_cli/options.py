"""The flags that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

Data = Annotated[
    Path | None, typer.Option(envvar="PLYHALL_DATA", help="The data folder.  [default: your user data folder]")
]
Db = Annotated[
    str | None,
    typer.Option(envvar="PLYHALL_DB", metavar="URL", help="Use this database, as in postgresql://HOST/NAME."),
]
GAME_HELP = "A game's name: `plyhall explain` lists some."
Insecure = Annotated[bool, typer.Option("--insecure", help="Log in to another machine without TLS.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if there is one.")]
