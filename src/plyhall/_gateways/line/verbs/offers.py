"""Asking for a game, and answering others who do."""

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.vocabulary import Vocabulary, switch, whole_number
from plyhall._hall.lobby import Declined, Offered, Seated, Withdrawn
from plyhall._protocol import MAX_LINE, Line, ProtocolError, format_line
from plyhall._records.pasted import read_position
from plyhall._referee import parse_clock
from plyhall._rules import Game, Position, definition_from_word, definition_to_word

words = Vocabulary()

_ROOM_FOR_THE_REST = 4000


def _read_seat(word: str, game: Game) -> int:
    """By its number from 1, or by its name."""
    for number, seat in enumerate(game.seats):
        if word.lower() in (str(number + 1), seat.lower()):
            return number
    raise ProtocolError("bad-offer", "a seat is a number from 1 to {count}, or its name", count=len(game.seats))


def _read_start(game: Game, fields: dict[str, str]) -> Position | None:
    start = read_position(fields["position"], game) if "position" in fields else None
    # Everyone who hears of the offer must be able to read its line, and that of the match's start.
    if len(definition_to_word(game.definition)) + len(str(start or "")) > MAX_LINE - _ROOM_FOR_THE_REST:
        raise ProtocolError("too-long", "the definition and the position are too long for one line")
    return start


@words.verb("ask GAME [clock=] [to=] [rated=] [position=] [definition=] [link=] [keep=] [seat=]")
async def ask(session: LineSession, line: Line) -> None:
    (name,) = line.arguments("GAME")
    fields = line.fields()
    definition = definition_from_word(fields.get("definition", ""))
    game = await session.hall.variants.game_named(name, session.account.name, definition)
    start = await session.hall.slow_games.run(_read_start, game, fields) if definition or "position" in fields else None
    if definition and not game.has_rules:  # its rules are the asker's own words
        session.hall.accounts.check_may_speak(session.account.name)
    seat = _read_seat(fields["seat"], game) if "seat" in fields else None
    clock = parse_clock(fields.get("clock", game.default_clock))
    rated = switch(fields.get("rated", "0"), "rated")
    by_link = switch(fields.get("link", "0"), "link")
    keep = switch(fields.get("keep", "0"), "keep")
    names = fields["to"].split(",")[: len(game.seats)] if "to" in fields else []
    invited = [await session.hall.find_player(name, session.account.name) for name in names]
    session.hall.lobby.ask(session.account, game, clock, invited, rated, start, by_link=by_link, keep=keep, seat=seat)


@words.verb("claim KEY")
def claim(session: LineSession, line: Line) -> None:
    session.hall.lobby.claim(session.account, *line.arguments("KEY"))


@words.verb("rematch MATCH [keep=]")
async def rematch(session: LineSession, line: Line) -> None:
    hall, name = session.hall, session.account.name
    table = await hall.tables.find(whole_number(line.arguments("MATCH")[0], "a match's id"), name)
    table.player(name)
    others = [await hall.find_player(each, name) for each in table.players if each != name]
    hall.lobby.rematch(session.account, table, others, switch(line.fields().get("keep", "0"), "keep"))


@words.verb("accept ID", "decline ID", "cancel ID")
def answer_offer(session: LineSession, line: Line) -> None:
    lobby, id = session.hall.lobby, whole_number(line.arguments("ID")[0], "an offer's id")
    if line.verb == "accept":
        lobby.accept(session.account, id)
    else:
        (lobby.decline if line.verb == "decline" else lobby.cancel)(session.account.name, id)


@words.notice(Offered)
def offered(session: LineSession, news: Offered) -> str:
    offer = news.offer
    variant = session.hall.variants.of(offer.game, offer.people, session.account.name)
    return format_line(
        "offer",
        offer.id,
        from_=offer.asker,
        game=offer.game,
        clock=offer.clock if session.account.name == offer.asker else offer.their_clock,
        rated=int(offer.rated),
        to=",".join(offer.invited) or None,
        position=offer.start,
        definition=definition_to_word(offer.game.definition) or None,
        link=offer.key if offer.by_link else None,
        rematch=offer.rematch,
        settings=f"{offer.clock};{offer.their_clock}" if offer.clock != offer.their_clock else None,
        seats=",".join(offer.seats) or None,
        seat=None if offer.seat is None else offer.seat + 1,
        variant=variant and variant.reference,
    )


@words.notice(Seated)
def seated(session: LineSession, news: Seated) -> str:
    return f"seated {news.offer.id} {news.name}"


@words.notice(Declined)
def declined(session: LineSession, news: Declined) -> str:
    return format_line("declined", news.id, by=news.name, rematch=news.rematch)


@words.notice(Withdrawn)
def withdrawn(session: LineSession, news: Withdrawn) -> str | None:
    # For those who play, `start` says it all.
    if news.table and session.account.name in news.table.players:
        return None
    return format_line("withdrawn", news.offer.id, match=news.table and news.table.id)
