"""Talking to a player, on a channel, or at a match."""

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.vocabulary import Vocabulary, whole_number
from plyhall._hall.chat import Posted, Said, Told
from plyhall._protocol import Line
from plyhall._protocol.lines import as_text

words = Vocabulary()


@words.verb("say MATCH TEXT…")
def say(session: LineSession, line: Line) -> None:
    match, text = line.arguments("MATCH TEXT…")
    session.hall.chat.say(session, whole_number(match.removesuffix(".0").removesuffix(".1"), "a match's id"), text)


@words.verb("tell NAME TEXT…")
async def tell(session: LineSession, line: Line) -> None:
    name, text = line.arguments("NAME TEXT…")
    session.hall.chat.tell(session.account, (await session.hall.find_player(name, session.account.name)).name, text)
    session.answer("ok tell")


@words.verb("listen CHANNEL", "unlisten CHANNEL")
def listen(session: LineSession, line: Line) -> None:
    chat = session.hall.chat
    (chat.join if line.verb == "listen" else chat.leave)(session, *line.arguments("CHANNEL"))
    session.answer(f"ok {line.verb}")


@words.verb("post CHANNEL TEXT…")
def post(session: LineSession, line: Line) -> None:
    session.hall.chat.post(session, *line.arguments("CHANNEL TEXT…"))


@words.notice(Said)
def said(session: LineSession, talk: Said) -> str:
    return f"said {talk.match} {talk.sender} {as_text(talk.text)}"


@words.notice(Told)
def told(session: LineSession, talk: Told) -> str:
    return f"told {talk.sender} {as_text(talk.text)}"


@words.notice(Posted)
def posted(session: LineSession, talk: Posted) -> str:
    return f"posted {talk.channel} {talk.sender} {as_text(talk.text)}"
