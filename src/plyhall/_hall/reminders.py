"""Mail for a player's turn in a correspondence game, and before their time there runs out."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Collection, Iterator
from functools import partial
from smtplib import SMTPRecipientsRefused
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from plyhall._hall.errors import HallError
from plyhall._hall.fair_play import is_correspondence
from plyhall._hall.limits import Limits
from plyhall._hall.scheduler import Lane, Scheduler
from plyhall._hall.smtp import Smtp, check_address
from plyhall._hall.store import Store
from plyhall._hall.store.schema.correspondence import mail_addresses
from plyhall._hall.tables import Tables
from plyhall._texts import Translate

_log = logging.getLogger(__name__)

WISHES = ("turn", "time")
_MAIL = Lane("mail", 2)
_HOUR_MS = 3_600_000
# Whoever is at the board answers sooner than this, and needs no mail.
_UNANSWERED_MS = 5 * 60_000


class Subscriber(NamedTuple):
    name: str
    address: str
    key: str
    language: str
    is_confirmed: bool
    wishes: list[str]
    sent: list[str]


def _replace_row(connection: Connection, name: str, subscriber: Subscriber | None) -> None:
    connection.execute(delete(mail_addresses).filter_by(name=name))
    if subscriber:
        connection.execute(insert(mail_addresses), subscriber._asdict())


class Reminders:
    def __init__(self, store: Store, tables: Tables, limits: Limits, scheduler: Scheduler) -> None:
        self._store = store
        self._tables = tables
        self._limits = limits
        self._scheduler = scheduler
        self._subscribers: dict[str, Subscriber] = {}
        self.smtp: Smtp | None = None
        self.translator: Callable[[str], Translate] = lambda language: str

    async def restore(self) -> None:
        rows = await self._store.read(lambda connection: connection.execute(select(mail_addresses)).all())
        self._subscribers = {row.name: Subscriber(*row) for row in rows}

    def of(self, name: str) -> Subscriber | None:
        return self._subscribers.get(name)

    def by_key(self, key: str) -> Subscriber:
        for each in self._subscribers.values():
            if secrets.compare_digest(each.key.encode(), key.encode()):
                return each
        raise HallError("no-such-link", "that link is no longer good")

    def _set(self, name: str, subscriber: Subscriber | None) -> None:
        if subscriber:
            self._subscribers[name] = subscriber
        else:
            self._subscribers.pop(name, None)

    def _save(self, name: str, subscriber: Subscriber | None) -> None:
        undo = partial(self._set, name, self.of(name))
        self._store.write(partial(_replace_row, name=name, subscriber=subscriber), undo)
        self._set(name, subscriber)

    async def subscribe(self, name: str, address: str, wishes: Collection[str], language: str) -> None:
        """A new address gets nothing but the link that confirms it."""
        if not self.smtp:
            raise HallError("not-now", "this server sends no mail")
        known = self.of(name)
        if known and known.is_confirmed and known.address == address:
            self._save(name, known._replace(wishes=list(wishes), language=language))
            return
        for spender in (name, check_address(address).lower()):
            self._limits.spend("mails", spender)
        subscriber = Subscriber(name, address, secrets.token_urlsafe(18), language, False, list(wishes), [])
        self._save(name, subscriber)
        _ = self.translator(language)
        text = _("To get mail about the games of {name}, open this link. If you did not ask for it, do nothing.")
        try:
            await self._send(subscriber, _("Confirm your address"), text.format(name=name))
        except OSError:
            self.forget(name)
            raise HallError("not-sent", "the mail could not be sent: check the address, or try again later") from None

    def confirm(self, key: str) -> None:
        subscriber = self.by_key(key)
        self._save(subscriber.name, subscriber._replace(is_confirmed=True))

    def forget(self, name: str) -> None:
        self._save(name, None)

    def rename(self, old: str, new: str) -> None:
        if subscriber := self._subscribers.pop(old, None):
            self._set(new, subscriber._replace(name=new))

    async def _send(self, subscriber: Subscriber, subject: str, text: str) -> None:
        assert self.smtp
        text += f"\n{self.smtp.link(f'/settings/mail/{subscriber.key}')}\n"
        try:
            await self._scheduler.run(_MAIL, self.smtp.send, subscriber.address, f"Plyhall: {subject}", text)
        except OSError as error:
            # The error's text may hold the address.
            _log.warning("a mail was not sent: %s %s", type(error).__name__, getattr(error, "smtp_code", error.errno))
            raise

    def _due(self, subscriber: Subscriber, smtp: Smtp) -> Iterator[tuple[str, str]]:
        """Each reminder that holds now: what tells it from any other, and its text."""
        _ = self.translator(subscriber.language)
        for table in self._tables.of(subscriber.name):
            me, link = table.player(subscriber.name), smtp.link(f"/matches/{table.id}")
            rivals = ", ".join(name for name in table.players if name != subscriber.name)
            for board, player in table.match.due():
                timer, spent = board.timers[player], table.spent(player, board.number)
                if player != me or not is_correspondence(timer.clock) or spent < _UNANSWERED_MS:
                    continue
                place, left = f"{table.id} {len(board.plies)}", timer.allowance - spent
                if "turn" in subscriber.wishes:
                    yield f"turn {place}", f"{_('It is your turn against {name}.').format(name=rivals)}\n{link}"
                if "time" in subscriber.wishes and left < min(24 * _HOUR_MS, timer.clock.main // 4):
                    text = _("Your time against {name} is running out. Hours left: {hours}.")
                    yield f"time {place}", f"{text.format(name=rivals, hours=max(left, 0) // _HOUR_MS)}\n{link}"

    async def send_the_due(self) -> None:
        """One mail for each player. What cannot be sent now is tried again at the next call."""
        for name in list(self._subscribers):
            await asyncio.sleep(0)
            if not (self.smtp and (subscriber := self.of(name)) and subscriber.is_confirmed):
                continue
            due, _ = dict(self._due(subscriber, self.smtp)), self.translator(subscriber.language)
            if news := [key for key in due if key not in subscriber.sent]:
                is_urgent = any(key.startswith("time") for key in news)
                text = "\n\n".join([*(due[key] for key in news), _("To stop these mails:")])
                try:
                    await self._send(subscriber, _("Your time is running out") if is_urgent else _("Your turn"), text)
                except SMTPRecipientsRefused:
                    pass
                except OSError:
                    return
                if subscriber := self.of(name):
                    self._save(name, subscriber._replace(sent=list(due)))
