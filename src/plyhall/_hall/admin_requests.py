"""Has an administrator's request carried out, whether or not a server is running on the store."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from plyhall._errors import PlyhallError
from plyhall._hall.club.orders import carry_out_for_shell
from plyhall._hall.hall import Hall
from plyhall._hall.limits import Limits
from plyhall._hall.running_server import through_server
from plyhall._hall.store import Store, default_folder
from plyhall._hall.store.database import StoreInUse, locate, sqlite_file
from plyhall._hall.timekeeping import Timekeeper


async def _directly(store: Store, action: str, arguments: Sequence[Any]) -> list[str]:
    # No match is set up, so no clock runs.
    hall = Hall(store, Random(), Limits(), Timekeeper())
    try:
        await hall.load()
        return await carry_out_for_shell(hall.club, action, arguments)
    finally:
        hall.scheduler.close()
        await store.close()


def request(folder: Path | None, url: str | None, action: str, arguments: Sequence[Any]) -> list[str]:
    """The lines of the answer. No folder is the usual one."""
    is_named = bool(folder or url)
    folder = folder or default_folder()
    place = locate(folder, url)
    # A mistyped folder must not look like a server where the command has worked.
    if (file := sqlite_file(place)) and not file.exists():
        is_meant = not is_named or (file.parent.is_dir() and not any(file.parent.iterdir()))
        if not (is_meant and action in ("add", "class", "close", "invite")):
            raise PlyhallError(
                "there is no store {file}: give the same --data or --db as to the server, or for a new server "
                "start it once or make its empty folder",
                file=file,
            )
    try:
        store = Store(folder, url)
    except StoreInUse:
        return through_server(place, action, arguments)
    return asyncio.run(_directly(store, action, arguments))
