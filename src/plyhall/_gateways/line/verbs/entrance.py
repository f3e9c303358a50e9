"""Logging in, and the verbs about the connection itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plyhall._errors import quoted
from plyhall._gateways.line.vocabulary import OPTIONS, switch, verb
from plyhall._protocol import Line, ProtocolError
from plyhall._protocol.lines import as_text

if TYPE_CHECKING:
    from plyhall._gateways.line.session import LineSession


@verb("register", "login", "guest", "resume", needs_login=False)
async def log_in(session: LineSession, line: Line) -> None:
    if session.logged_in:
        raise ProtocolError("logged-in", f"this connection is already logged in as {session.account.name}")
    accounts = session.hall.accounts
    if line.verb == "resume":
        (token,) = line.arguments("TOKEN")
        session.log_in(await accounts.resume(token), token)
        return
    if line.verb == "guest":
        account = await accounts.new_guest()
    else:
        enter = accounts.register if line.verb == "register" else accounts.log_in
        account = await enter(*line.arguments("NAME PASSWORD…"))
    session.log_in(account, accounts.issue_token(account))


@verb("option", needs_login=False)
def option(session: LineSession, line: Line) -> None:
    line.arguments("NAME=on")
    settings = {name: switch(value, f"the option {quoted(name)}") for name, value in line.fields(0).items()}
    if unknown := settings.keys() - OPTIONS:
        known = ", ".join(sorted(OPTIONS))
        raise ProtocolError("unknown-option", f"there is no option {quoted(min(unknown))}: use {known}")
    session.options = (session.options - settings.keys()) | {name for name, on in settings.items() if on}
    session.answer("ok option")


@verb("ping", needs_login=False)
def ping(session: LineSession, line: Line) -> None:
    session.answer(f"pong {as_text(line.text[:200])}".rstrip())


@verb("quit", needs_login=False)
def leave(session: LineSession, line: Line) -> None:
    session.answer("ok quit")
    session.hall.store.after(session.wire.close)
