"""Keeps in the store the offers that outlive a connection, so that they outlive a restart too."""

import logging
from typing import Any

from sqlalchemy import delete, insert, select, update

from plyhall._errors import PlyhallError
from plyhall._hall.lobby import Lobby, Offer
from plyhall._hall.store import Store
from plyhall._hall.store.schema.offers import offers
from plyhall._hall.table import Table
from plyhall._referee import parse_clock
from plyhall._rules import parse_game

_log = logging.getLogger(__name__)


def _terms(offer: Offer) -> dict[str, Any]:
    return {
        "version": 1,
        "asker": offer.asker,
        "game": offer.game.name,
        "definition": offer.game.definition,
        "clocks": [str(offer.clock), str(offer.their_clock)],
        "rated": offer.rated,
        "invited": list(offer.invited),
        "start": offer.start and str(offer.start),
        "by_link": offer.by_link,
        "rematch": offer.rematch,
        "seats": list(offer.seats),
        "seat": offer.seat,
        "kept": offer.is_kept,
    }


def _offer(key: str, terms: dict[str, Any], created: float) -> Offer:
    game = parse_game(terms["game"], terms["definition"])
    clock, their_clock = map(parse_clock, terms["clocks"])
    start = game.position(terms["start"]) if terms["start"] else None
    offer = Offer(0, terms["asker"], game, clock, terms["rated"], tuple(terms["invited"]), start, their_clock)
    offer.by_link, offer.rematch, offer.seats = terms["by_link"], terms["rematch"], tuple(terms["seats"])
    offer.key, offer.created, offer.is_kept = key, created, terms.get("kept", False)
    offer.seat = terms.get("seat")
    return offer


class LastingOffers:
    def __init__(self, store: Store, lobby: Lobby) -> None:
        self._store = store
        self._lobby = lobby

    async def restore(self) -> None:
        query = select(offers).where(offers.c.match.is_(None)).order_by(offers.c.created)
        for row in await self._store.read(lambda connection: connection.execute(query).all()):
            try:
                self._lobby.restore(_offer(row.key, row.terms, row.created))
            except PlyhallError as error:
                _log.warning("an offer of %s is set aside: %s", row.terms["asker"], error)
        self._lobby.expire()

    def keep(self, offer: Offer) -> None:
        if offer.is_stored:
            row = {"key": offer.key, "terms": _terms(offer), "created": offer.created}
            self._store.write(
                lambda connection: connection.execute(insert(offers), row), lambda: self._lobby.drop(offer)
            )

    def drop(self, offer: Offer, table: Table | None) -> None:
        if offer.is_stored:
            statement = update(offers).values(match=table.id) if table and offer.by_link else delete(offers)
            change = statement.where(offers.c.key == offer.key)
            self._store.write(lambda connection: connection.execute(change), lambda: self._lobby.restore(offer))

    async def match_of(self, key: str) -> int | None:
        """The match that a challenge link has led to."""
        query = select(offers.c.match).where(offers.c.key == key)
        id: int | None = await self._store.read(lambda connection: connection.scalar(query))
        return id
