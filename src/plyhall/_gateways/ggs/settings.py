"""`/os`: the commands that change a profile."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plyhall._errors import PlyhallError
from plyhall._gateways.ggs.commands import Commands, Rebuff, whole_number
from plyhall._gateways.ggs.formulas import FormulaError, parse_formula
from plyhall._gateways.ggs.profile import edit_list

if TYPE_CHECKING:
    from plyhall._gateways.ggs.session import GgsSession

os_command = Commands()


@os_command("client", "rated", "trust", "hear")
def switch(session: GgsSession, name: str, text: str) -> None:
    if text not in ("+", "-", ""):
        raise PlyhallError("{name} [+|-].", name=name)
    on = text == "+" if text else not getattr(session.profile, name)
    if name == "rated" and on and session.account.is_guest:
        raise PlyhallError("you are not registered.")
    setattr(session.profile, name, on)
    session.save()


@os_command("vt100", "bell")
def ignore(session: GgsSession, name: str, text: str) -> None:
    """Colour codes and bells are never sent."""


@os_command("open")
def open_slots(session: GgsSession, _: str, text: str) -> None:
    session.profile.open = whole_number(text, "open <n>.")
    session.save()
    session.server.requests.clear_if_full(session.account.name)


@os_command("notify", "track", "ignore")
def name_list(session: GgsSession, name: str, text: str) -> None:
    entries: list[str] = getattr(session.profile, name)
    sign, *words = text.split() or [""]
    if sign in ("+", "-", "%") and all(word.isprintable() for word in words):
        edit_list(entries, sign, words)
        session.save()
    elif sign:
        raise PlyhallError("{name} [%] | [+|-] <user> .. <user>.", name=name)
    else:
        session.reply("/os", f"{name} {len(entries)} : {' '.join(entries)}")


@os_command("aform", "dform")
def formula(session: GgsSession, name: str, text: str) -> None:
    try:
        parse_formula(text)
    except FormulaError as error:
        raise Rebuff("{name} ERR {error}", name=name, error=error) from None
    setattr(session.profile, name, " ".join(text.split()))
    session.save()


@os_command("help")
def show_help(session: GgsSession, _: str, text: str) -> None:
    session.reply(
        "/os", f"help\nask <type> [clock [opp-clock]] [login]\ncommands: {' '.join(sorted(session.services['/os']))}"
    )
