"""Asks something of the server that holds a store, from another process."""

import secrets
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import URL, delete, insert, select
from sqlalchemy.exc import DBAPIError

from plyhall._errors import PlyhallError
from plyhall._hall.store.database import describe, engine_for, unopenable
from plyhall._hall.store.schema.accounts import orders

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
