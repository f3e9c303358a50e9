"""Has an administrator's request carried out, whether or not a server is running on the store."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from sqlalchemy import URL, delete, insert, select
from sqlalchemy.exc import DBAPIError

from plyhall._errors import PlyhallError
from plyhall._hall.hall import Hall
from plyhall._hall.limits import Limits
from plyhall._hall.store import Store, default_folder
from plyhall._hall.store.database import StoreInUse, describe, engine_for, locate, sqlite_file, unopenable
from plyhall._hall.store.schema.accounts import orders
from plyhall._hall.timekeeping import Timekeeper

_PATIENCE_SECONDS = 30


class Unanswered(PlyhallError):
    """It is not known whether the request was carried out."""


def through_server(place: URL, action: str, arguments: Sequence[Any]) -> list[str]:
    """Leave the request in the store, where the server looks twice a second, and wait for its answer."""
    id, expires = secrets.token_hex(8), time.time() + _PATIENCE_SECONDS
    engine = engine_for(place)
    try:
        with engine.begin() as connection:
            connection.execute(insert(orders).values(id=id, expires=expires, request=[action, arguments]))
        answer = None
        # The server starts nothing that has expired, and gets as long again to finish.
        while not answer and time.time() < expires + _PATIENCE_SECONDS:
            time.sleep(0.1)
            with engine.connect() as connection:
                answer = connection.scalar(select(orders.c.answer).filter_by(id=id))
        with engine.begin() as connection:
            connection.execute(delete(orders).filter_by(id=id))
    except DBAPIError as error:
        raise Unanswered(str(unopenable(place, error))) from None
    finally:
        engine.dispose()
    if not answer:
        raise Unanswered("the store {place} is in use, but no server has answered", place=describe(place))
    if "error" in answer:
        raise PlyhallError(answer["error"])
    return list(answer["lines"])


async def _directly(store: Store, action: str, arguments: Sequence[Any]) -> list[str]:
    # No match is set up, so no clock runs.
    hall = Hall(store, Random(), Limits(), Timekeeper())
    try:
        await hall.accounts.load()
        return await hall.moderation.carry_out_for_shell(action, arguments)
    finally:
        hall.scheduler.close()
        await store.close()


def request(folder: Path | None, url: str | None, action: str, arguments: Sequence[Any]) -> list[str]:
    """What `Moderation.carry_out` answers. No folder is the usual one."""
    is_named = bool(folder or url)
    folder = folder or default_folder()
    place = locate(folder, url)
    # A mistyped folder must not look like a server where the command has worked.
    if (file := sqlite_file(place)) and not file.exists():
        is_meant = not is_named or (file.parent.is_dir() and not any(file.parent.iterdir()))
        if not (is_meant and action in ("add", "class", "close")):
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
