"""The flags that say where a server's store is."""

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
