"""What administrators can do. The marks that they set are kept by `Accounts`."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Connection, delete, select, update

from plyhall._errors import PlyhallError, quoted
from plyhall._hall.accounts import Door, Mark
from plyhall._hall.errors import HallError
from plyhall._hall.names import GUEST_PREFIX
from plyhall._hall.service import Service
from plyhall._hall.store.schema.accounts import orders
from plyhall._hall.visitor import Notice, Visitor

_log = logging.getLogger(__name__)

MARKINGS: dict[str, tuple[Mark, bool]] = {
    "grant": ("admin", True),
    "revoke": ("admin", False),
    "ban": ("banned", True),
    "unban": ("banned", False),
    "mute": ("muted", True),
    "unmute": ("muted", False),
}
DOORS: tuple[Door, ...] = ("registration", "guests")
_POLL_SECONDS = 0.5
_WAITING = select(orders).where(orders.c.answer.is_(None)).order_by(orders.c.expires)


@dataclass(frozen=True)
class Expelled(Notice):
    """The gateway must say why, as an error with this code, and close the connection."""

    code: str
    text: str


_BANNED = Expelled("banned", "an administrator has banned this account")
_NO_GUESTS = Expelled("closed", "guests are no longer let in here")


def _answer(connection: Connection, id: str, answer: dict[str, Any]) -> None:
    # The request may hold password hashes.
    connection.execute(update(orders).filter_by(id=id).values(answer=answer, request=[]))
    connection.execute(delete(orders).where(orders.c.expires < time.time() - 3600))


class Moderation(Service):
    _polling: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._polling = asyncio.create_task(self._poll())

    def stop(self) -> None:
        if self._polling:
            self._polling.cancel()

    def entered(self, visitor: Visitor) -> None:
        if self.hall.accounts.is_banned(visitor.account.name):  # while it was logging in
            self.hall.store.after(visitor.notify, _BANNED)

    async def carry_out(self, action: str, arguments: Sequence[Any], by: str | None = None) -> list[str]:
        """Do what an administrator asks, and say what came of it. `by` is None for whoever holds the store itself."""
        accounts = self.hall.accounts
        if by is not None and not accounts.is_admin(by):
            raise HallError("not-allowed", "only an administrator can do that")
        if action == "status":
            doors = [f"{door} {'open' if accounts.is_open(door) else 'closed'}" for door in DOORS]
            marks: tuple[Mark, ...] = ("admin", "banned", "muted")
            return doors + [f"{mark} {name}" for mark in marks for name in accounts.marked(mark)]
        if action in ("open", "close"):
            if arguments[0] not in DOORS:
                raise HallError("syntax", f"you can {action} {' or '.join(DOORS)}, not {quoted(arguments[0])}")
            accounts.set_open(arguments[0], action == "open")
            self.hall.visibility.changed()
            if not accounts.is_open("guests"):
                self.hall.presence.notify(
                    [n for n in self.hall.presence.names() if n.startswith(GUEST_PREFIX)], _NO_GUESTS
                )
            return [f"{arguments[0]} {'open' if action == 'open' else 'closed'}"]
        if action == "add":
            await accounts.add(arguments)
            return []
        if action == "class" and by is None:
            await accounts.add(arguments[1:], class_name=arguments[0])
            return []
        if action != "password" and action not in MARKINGS:
            raise HallError("syntax", f"an administrator has no command {quoted(action)}")
        account = await accounts.find(arguments[0])
        if account is None:
            raise HallError("no-such-player", f"there is no account {quoted(arguments[0])}")
        name = account.name
        if account.is_guest and action in ("grant", "password"):
            raise HallError("not-allowed", f"{name} is a guest, not a registered player")
        if action == "password":
            accounts.set_password(name, arguments[1])
            self.hall.presence.notify([name], Expelled("logged-out", "an administrator has reset your password"))
            return [name]
        if action == "ban" and accounts.is_admin(name):
            raise HallError("not-allowed", f"{name} is an administrator: revoke that first")
        mark, on = MARKINGS[action]
        # Until then they stay known, or a banned player's page would come back as a new guest.
        if action == "unban" and accounts.is_banned(name):
            accounts.tokens.revoke_all(name)
        accounts.mark(name, mark, on)
        self.hall.visibility.changed()
        if action == "ban":
            for offer in self.hall.lobby:
                if offer.asker == name:  # a correspondence offer would outlast the connection
                    self.hall.lobby.cancel(name, offer.id)
            self.hall.presence.notify([name], _BANNED)
        return [f"{mark} {name}" if on else f"not-{mark} {name}"]

    async def _poll(self) -> None:
        """Carry out what `plyhall admin` leaves in the store. So the right to the store is the only key to it."""
        store = self.hall.store
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                for order in await store.read(lambda connection: connection.execute(_WAITING).all()):
                    answer: dict[str, Any]
                    try:
                        if order.expires < time.time():
                            raise PlyhallError("the server did not take this up in time")
                        answer = {"lines": await self.carry_out(*order.request)}
                    except PlyhallError as error:
                        answer = {"error": str(error)}
                    store.write(partial(_answer, id=order.id, answer=answer))
                    await store.settled()
            except HallError:
                continue  # the store is away, which it reports itself
            except Exception:
                _log.exception("cannot carry out the administrator's orders")


SERVICE = Moderation
