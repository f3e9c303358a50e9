from pathlib import Path
from typing import Annotated

import typer

from plyhall._cli.options import Data, Db


def command(file: Annotated[Path, typer.Argument(help="A new file.")], data: Data = None, db: Db = None) -> None:
    """Copy a server's store into one file. The server may be running."""
    from plyhall._hall.store.backup import back_up
    from plyhall._hall.store.database import default_folder, locate

    back_up(locate(data or default_folder(), db), file)
