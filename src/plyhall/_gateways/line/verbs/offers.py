"""Asking for a game, and answering others who do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plyhall._errors import quoted
from plyhall._games import parse_game
from plyhall._gateways.line.vocabulary import notice, switch, verb, whole_number
from plyhall._hall.lobby import Offered, Seated, Withdrawn
from plyhall._protocol import Line, ProtocolError, format_line
from plyhall._referee import parse_clock

if TYPE_CHECKING:
    from plyhall._gateways.line.session import LineSession

_ASK_FIELDS = ("clock", "to", "rated", "position")


@verb("ask")
async def ask(session: LineSession, line: Line) -> None:
    game = parse_game(*line.arguments("GAME"))
    fields = line.fields()
    # A misspelt field would quietly give another game than the one meant.
    if unknown := fields.keys() - _ASK_FIELDS:
        raise ProtocolError("syntax", f"ask has no field {quoted(min(unknown))}: use {', '.join(_ASK_FIELDS)}")
    clock = parse_clock(fields.get("clock", game.default_clock))
    start = game.position(fields["position"]) if "position" in fields else None
    rated = switch(fields.get("rated", "0"), "rated")
    names = fields["to"].split(",")[: len(game.seats)] if "to" in fields else []
    invited = [await session.hall.find_player(name) for name in names]
    session.hall.lobby.ask(session.account, game, clock, invited, rated, start)


@verb("accept", "decline", "cancel")
def answer_offer(session: LineSession, line: Line) -> None:
    lobby, id = session.hall.lobby, whole_number(line.arguments("ID")[0], "an offer's id")
    if line.verb == "accept":
        lobby.accept(session.account, id)
    else:
        (lobby.decline if line.verb == "decline" else lobby.cancel)(session.account.name, id)


@notice(Offered)
def offered(session: LineSession, news: Offered) -> str:
    offer = news.offer
    return format_line(
        "offer",
        offer.id,
        from_=offer.asker,
        game=offer.game,
        clock=offer.clock,
        rated=int(offer.rated),
        to=",".join(offer.invited) or None,
        position=offer.start,
    )


@notice(Seated)
def seated(session: LineSession, news: Seated) -> str:
    return f"seated {news.offer.id} {news.name}"


@notice(Withdrawn)
def withdrawn(session: LineSession, news: Withdrawn) -> str | None:
    # For those who play, `start` says it all.
    if news.table and session.account.name in news.table.players:
        return None
    return format_line("withdrawn", news.offer.id, match=news.table and news.table.id)
