"""Talking to a player, on a channel, or at a match."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plyhall._gateways.line.vocabulary import notice, verb, whole_number
from plyhall._hall.services.chat import Chat, Posted, Said, Told
from plyhall._protocol import Line
from plyhall._protocol.lines import as_text

if TYPE_CHECKING:
    from plyhall._gateways.line.session import LineSession


@verb("say MATCH TEXT…")
def say(session: LineSession, line: Line) -> None:
    match, text = line.arguments("MATCH TEXT…")
    session.hall[Chat].say(session, whole_number(match.removesuffix(".0").removesuffix(".1"), "a match's id"), text)


@verb("tell NAME TEXT…")
def tell(session: LineSession, line: Line) -> None:
    session.hall[Chat].tell(session.account, *line.arguments("NAME TEXT…"))
    session.answer("ok tell")


@verb("listen CHANNEL", "unlisten CHANNEL")
def listen(session: LineSession, line: Line) -> None:
    chat = session.hall[Chat]
    (chat.join if line.verb == "listen" else chat.leave)(session, *line.arguments("CHANNEL"))
    session.answer(f"ok {line.verb}")


@verb("post CHANNEL TEXT…")
def post(session: LineSession, line: Line) -> None:
    session.hall[Chat].post(session, *line.arguments("CHANNEL TEXT…"))


@notice(Said)
def said(session: LineSession, talk: Said) -> str:
    return f"said {talk.match} {talk.sender} {as_text(talk.text)}"


@notice(Told)
def told(session: LineSession, talk: Told) -> str:
    return f"told {talk.sender} {as_text(talk.text)}"


@notice(Posted)
def posted(session: LineSession, talk: Posted) -> str:
    return f"posted {talk.channel} {talk.sender} {as_text(talk.text)}"
