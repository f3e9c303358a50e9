"""What administrators can do. The marks that they set are kept by `Accounts`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Connection, delete, select, update

from plyhall._errors import PlyhallError, quoted
from plyhall._hall.accounts import Accounts, Door, Mark
from plyhall._hall.errors import HallError
from plyhall._hall.lobby import Lobby
from plyhall._hall.names import GUEST_PREFIX
from plyhall._hall.presence import Presence
from plyhall._hall.receipts import Receipt, current_receipt, not_stored
from plyhall._hall.store import Store
from plyhall._hall.store.schema.accounts import orders
from plyhall._hall.tables import Tables
from plyhall._hall.timekeeping import Timekeeper
from plyhall._hall.visibility import Visibility
from plyhall._hall.visitor import Notice, Visitor

MARKINGS: dict[str, tuple[Mark, bool]] = {
    "grant": ("admin", True),
    "revoke": ("admin", False),
    "ban": ("banned", True),
    "unban": ("banned", False),
    "mute": ("muted", True),
    "unmute": ("muted", False),
}
DOORS: tuple[Door, ...] = ("registration", "guests")
_WAITING = select(orders).where(orders.c.answer.is_(None)).order_by(orders.c.expires)


@dataclass(frozen=True)
class Expelled(Notice):
    """The gateway must say why, as an error with this code, and close the connection."""

    code: str
    text: str


_BANNED = Expelled("banned", "an administrator has banned this account")
_NO_GUESTS = Expelled("closed", "guests are no longer let in here")


def _answer(connection: Connection, id: str, answer: dict[str, Any], now: float) -> None:
    # The request may hold password hashes.
    connection.execute(update(orders).filter_by(id=id).values(answer=answer, request=[]))
    connection.execute(delete(orders).where(orders.c.expires < now - 3600))


class Moderation:
    def __init__(
        self,
        store: Store,
        accounts: Accounts,
        presence: Presence,
        lobby: Lobby,
        tables: Tables,
        visibility: Visibility,
        timekeeper: Timekeeper,
    ) -> None:
        self._store = store
        self._accounts = accounts
        self._presence = presence
        self._lobby = lobby
        self._tables = tables
        self._visibility = visibility
        self._timekeeper = timekeeper

    def entered(self, visitor: Visitor) -> None:
        if self._accounts.is_banned(visitor.account.name):  # while it was logging in
            self._presence.notify_visitors([visitor], _BANNED)

    async def carry_out(self, action: str, arguments: Sequence[Any], by: str | None = None) -> list[str]:
        """Do what an administrator asks, and say what came of it. `by` is None for whoever holds the store itself."""
        accounts = self._accounts
        if by is not None and not accounts.is_admin(by):
            raise HallError("not-allowed", "only an administrator can do that")
        if action == "status":
            doors = [f"{door} {'open' if accounts.is_open(door) else 'closed'}" for door in DOORS]
            marks: tuple[Mark, ...] = ("admin", "banned", "muted")
            return doors + [f"{mark} {name}" for mark in marks for name in accounts.marked(mark)]
        if action in ("open", "close"):
            if arguments[0] not in DOORS:
                raise HallError(
                    "syntax",
                    "you can {action} {choices}, not {argument}",
                    action=action,
                    choices=" or ".join(DOORS),
                    argument=quoted(arguments[0]),
                )
            accounts.set_open(arguments[0], action == "open")
            self._visibility.changed()
            if not accounts.is_open("guests"):
                self._presence.notify([n for n in self._presence.names() if n.startswith(GUEST_PREFIX)], _NO_GUESTS)
            return [f"{arguments[0]} {'open' if action == 'open' else 'closed'}"]
        if action == "add":
            await accounts.add(arguments)
            return []
        if action == "reserve" and by is None:  # match ids, for an import
            return [str(self._tables.reserve_ids(arguments[0]))]
        if action == "class" and by is None:
            await accounts.add(arguments[1:], class_name=arguments[0])
            return []
        if action != "password" and action not in MARKINGS:
            raise HallError("syntax", "an administrator has no command {action}", action=quoted(action))
        account = await accounts.find(arguments[0])
        if account is None:
            raise HallError("no-such-player", "there is no account {argument}", argument=quoted(arguments[0]))
        name = account.name
        if account.is_guest and action in ("grant", "password"):
            raise HallError("not-allowed", "{name} is a guest, not a registered player", name=name)
        if action == "password":
            accounts.set_password(name, arguments[1])
            self._presence.notify([name], Expelled("logged-out", "an administrator has reset your password"))
            return [name]
        if action == "ban" and accounts.is_admin(name):
            raise HallError("not-allowed", "{name} is an administrator: revoke that first", name=name)
        mark, on = MARKINGS[action]
        # Until then they stay known, or a banned player's page would come back as a new guest.
        if action == "unban" and accounts.is_banned(name):
            accounts.tokens.revoke_all(name)
        accounts.mark(name, mark, on)
        self._visibility.changed()
        if action == "ban":
            for offer in self._lobby:
                if offer.asker == name:  # a correspondence offer would outlast the connection
                    self._lobby.cancel(name, offer.id)
            self._presence.notify([name], _BANNED)
        return [f"{mark} {name}" if on else f"not-{mark} {name}"]

    async def carry_out_for_shell(self, action: str, arguments: Sequence[Any]) -> list[str]:
        """For `plyhall admin`, which is answered only once it is known whether that was stored."""
        receipt = Receipt("")
        token = current_receipt.set(receipt)
        try:
            lines = await self.carry_out(action, arguments)
        finally:
            receipt.is_open = False
            current_receipt.reset(token)
        await self._store.settled(patiently=True)
        if receipt.has_failed:
            raise not_stored()
        return lines

    async def carry_out_orders(self) -> None:
        """Those that `plyhall admin` leaves in the store. So the right to the store is the only key to them."""
        for order in await self._store.read(lambda connection: connection.execute(_WAITING).all()):
            answer: dict[str, Any]
            try:
                if order.expires < self._timekeeper.wall():
                    raise PlyhallError("the server did not take this up in time")
                answer = {"lines": await self.carry_out_for_shell(*order.request)}
            except PlyhallError as error:
                answer = {"error": str(error)}
            self._store.write(partial(_answer, id=order.id, answer=answer, now=self._timekeeper.wall()))
