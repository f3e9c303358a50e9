"""An administrator's commands as words, answered in lines: those of `plyhall admin`, and some of the line protocol."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

from sqlalchemy import Connection, delete, select, update

from plyhall._errors import PlyhallError, quoted
from plyhall._hall.accounts import Mark
from plyhall._hall.admin_log import Act
from plyhall._hall.club.administrator import DOORS, MARKINGS, Administrator
from plyhall._hall.club.club import Club
from plyhall._hall.club.invitations import Invitation
from plyhall._hall.errors import HallError
from plyhall._hall.receipts import Receipt, current_receipt, not_stored
from plyhall._hall.store.schema.accounts import orders

_WAITING = select(orders).where(orders.c.answer.is_(None)).order_by(orders.c.expires)
_ANNULLING_SECONDS = 20  # the shell waits no longer for an answer


def _moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _invitation(each: Invitation) -> str:
    return f"invitation /invitation/{each.key} expires={_moment(each.expires)} uses={each.uses}"


def _act(act: Act) -> str:
    tournament = f"tournament={act.tournament}" if act.tournament else None
    return " ".join(
        filter(None, (_moment(act.time), act.actor or "(shell)", act.action, tournament, act.subject, act.detail))
    )


async def carry_out(admin: Administrator, action: str, arguments: Sequence[Any]) -> list[str]:
    """What the line protocol offers too."""
    accounts = admin.club.accounts
    if action == "status":
        doors = [f"{door} {'open' if accounts.is_open(door) else 'closed'}" for door in DOORS]
        marks: tuple[Mark, ...] = ("admin", "banned", "muted")
        return doors + [f"{mark} {name}" for mark in marks for name in accounts.marked(mark)]
    if action in ("open", "close"):
        admin.set_open(arguments[0], action == "open")
        return [f"{arguments[0]} {'open' if action == 'open' else 'closed'}"]
    if action == "add":
        await admin.add(arguments)
        return []
    if action == "password":
        return [await admin.set_password(*arguments)]
    if action not in MARKINGS:
        raise HallError("syntax", "an administrator has no command {action}", action=quoted(action))
    mark, on = MARKINGS[action]
    return [f"{'' if on else 'not-'}{mark} {await admin.mark(action, arguments[0])}"]


async def _annul(admin: Administrator, match: int | None, player: str, patience: float | None) -> list[str]:
    count = await (admin.annul_all(player) if match is None else admin.annul(match))
    await asyncio.wait([admin.club.carry_on()], timeout=patience)
    is_done = not await admin.club.annulments.is_under_way()
    return [f"{count:,} annulled" + ("" if is_done else "; the server is still working the ratings out")]


async def _carry_out_more(club: Club, action: str, arguments: Sequence[Any], patience: float | None) -> list[str]:
    admin = Administrator(club, None)
    match action, arguments:
        case "reserve", [count]:  # match ids, for an import
            return [str(club.tables.reserve_ids(count))]
        case "class", [class_name, *hashes]:
            await admin.add(hashes, class_name)
            return []
        case "list", [text]:
            _, found = await admin.search(text)
            return ["\t".join((e.name, _moment(e.created), e.class_name or "", ",".join(e.marks))) for e in found]
        case "rename", [old, new]:
            return [await admin.rename(old, new)]
        case "delete", [name]:
            return [f"deleted; its games are now those of {await admin.delete(name)}"]
        case "export", [name]:
            return [await admin.export(name)]
        case "annul", [match, player]:
            return await _annul(admin, match, player, patience)
        case "attach", [player, name]:
            return [f"{await admin.attach(player, name):,} {'attached' if name else 'detached'}"]
        case "invite", [days, uses]:
            return [_invitation(admin.invite(days, uses))]
        case "uninvite", [key]:
            admin.uninvite(key)
            return ["withdrawn"]
        case "invitations", []:
            return list(map(_invitation, club.invitations.good_ones()))
        case "reports", []:
            return [
                "\t".join((str(e.id), _moment(e.time), e.reporter, e.subject, str(e.match or ""), e.reason))
                + (f"\t{e.quote!r}" if e.quote else "")
                for e in await club.reports.open_ones()
            ]
        case "close-report", [id]:
            await admin.close_report(id)
            return ["closed"]
        case "log", [name, count]:
            return list(map(_act, reversed(await club.log.read(count, name and (await admin.find(name)).name))))
    return await carry_out(admin, action, arguments)


async def carry_out_for_shell(
    club: Club, action: str, arguments: Sequence[Any], patience: float | None = None
) -> list[str]:
    """It is answered only once it is known whether that was stored."""
    receipt = Receipt("")
    token = current_receipt.set(receipt)
    try:
        lines = await _carry_out_more(club, action, arguments, patience)
    finally:
        receipt.is_open = False
        current_receipt.reset(token)
    await club.store.settled(patiently=True)
    if receipt.has_failed:
        raise not_stored()
    return lines


def _answer(connection: Connection, id: str, answer: dict[str, Any], now: float) -> None:
    # The request may hold password hashes.
    connection.execute(update(orders).filter_by(id=id).values(answer=answer, request=[]))
    connection.execute(delete(orders).where(orders.c.expires < now - 3600))


async def carry_out_orders(club: Club) -> None:
    """Those that `plyhall admin` leaves in the store. So the right to the store is the only key to them."""
    for order in await club.store.read(lambda connection: connection.execute(_WAITING).all()):
        answer: dict[str, Any]
        try:
            if order.expires < club.timekeeper.wall():
                raise PlyhallError("the server did not take this up in time")
            action, arguments = order.request
            answer = {"lines": await carry_out_for_shell(club, action, arguments, _ANNULLING_SECONDS)}
        except PlyhallError as error:
            answer = {"error": str(error)}
        club.store.write(partial(_answer, id=order.id, answer=answer, now=club.timekeeper.wall()))
