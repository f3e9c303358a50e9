from pathlib import Path
from typing import Annotated

import typer

from plyhall._cli.options import Data, Db


def command(file: Annotated[Path, typer.Argument(help="A backup.")], data: Data = None, db: Db = None) -> None:
    """Fill a new, empty store from a backup."""
    from plyhall._hall.store.backup import restore
    from plyhall._hall.store.database import default_folder, locate

    restore(file, locate(data or default_folder(), db))
