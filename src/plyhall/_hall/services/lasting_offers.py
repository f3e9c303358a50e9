"""Keeps challenge links and correspondence offers in the store, so that they outlive a restart."""

from __future__ import annotations

import asyncio
import logging
from typing import TYPE_CHECKING, Any

from sqlalchemy import delete, insert, select, update

from plyhall._errors import PlyhallError
from plyhall._games import parse_game
from plyhall._hall.lobby import Offer
from plyhall._hall.service import Service
from plyhall._hall.store.schema.offers import offers
from plyhall._hall.table import Table
from plyhall._referee import parse_clock

if TYPE_CHECKING:
    from plyhall._hall.hall import Hall

_log = logging.getLogger(__name__)
_SWEEP_SECONDS = 3600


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
    }


def _offer(key: str, terms: dict[str, Any], created: float) -> Offer:
    game = parse_game(terms["game"], terms["definition"])
    clock, their_clock = map(parse_clock, terms["clocks"])
    start = game.position(terms["start"]) if terms["start"] else None
    offer = Offer(0, terms["asker"], game, clock, terms["rated"], tuple(terms["invited"]), start, their_clock)
    offer.by_link, offer.rematch, offer.seats = terms["by_link"], terms["rematch"], tuple(terms["seats"])
    offer.key, offer.created = key, created
    return offer


class LastingOffers(Service):
    def __init__(self, hall: Hall) -> None:
        super().__init__(hall)
        self._sweeper: asyncio.TimerHandle | None = None
        hall.lobby.on_ask.append(self._keep)
        hall.lobby.on_remove.append(self._drop)

    async def start(self) -> None:
        query = select(offers).where(offers.c.match.is_(None)).order_by(offers.c.created)
        for row in await self.hall.store.read(lambda connection: connection.execute(query).all()):
            try:
                self.hall.lobby.restore(_offer(row.key, row.terms, row.created))
            except PlyhallError as error:
                _log.warning("an offer of %s is set aside: %s", row.terms["asker"], error)
        self._sweep()

    def _sweep(self) -> None:
        self.hall.lobby.expire()
        self._sweeper = asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep)

    def stop(self) -> None:
        if self._sweeper:
            self._sweeper.cancel()

    def _keep(self, offer: Offer) -> None:
        if offer.lasts:
            row = {"key": offer.key, "terms": _terms(offer), "created": offer.created}
            self.hall.store.write(lambda connection: connection.execute(insert(offers), row))

    def _drop(self, offer: Offer, table: Table | None) -> None:
        if offer.lasts:
            statement = update(offers).values(match=table.id) if table and offer.by_link else delete(offers)
            self.hall.store.write(lambda connection: connection.execute(statement.where(offers.c.key == offer.key)))

    async def match_of(self, key: str) -> int | None:
        """The match that a challenge link has led to."""
        await self.hall.store.settled()
        query = select(offers.c.match).where(offers.c.key == key)
        id: int | None = await self.hall.store.read(lambda connection: connection.scalar(query))
        return id


SERVICE = LastingOffers
