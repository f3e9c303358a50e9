"""Joining, following and organising tournaments."""

import re
from difflib import get_close_matches

from plyhall._errors import quoted
from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.vocabulary import Vocabulary, switch, whole_number
from plyhall._hall.tournaments.model import LADDER, ROUND_ROBIN, SWISS, Pairing, Plan, Tournament, as_word
from plyhall._hall.tournaments.organiser import CONTROLS, Organiser
from plyhall._hall.tournaments.over_the_board import OverTheBoard
from plyhall._hall.tournaments.service import TournamentNews
from plyhall._hall.tournaments.standings import Row
from plyhall._protocol import Line, ProtocolError, format_line
from plyhall._referee import parse_clock

words = Vocabulary()

_FIELDS = ("clock", "rated", "private", "in", "rest", "wait", "otb", "brightwell")
_COUNTS = {SWISS: "rounds", ROUND_ROBIN: "cycles"}
_TITLE = re.compile(r"\stitle=", re.IGNORECASE)
_COMMANDS = {
    "new": "FORMAT GAME…",
    "show": "ID [key=]",
    **dict.fromkeys(("follow", "unfollow", *CONTROLS), "ID"),
    "delay": "ID SECONDS",
    **dict.fromkeys(("invite", "add"), "ID NAME"),
    "remove": "ID NAME…",
    "correct": "ID PAIRING RESULT",
    "replay": "ID PAIRING",
    "enter": "ID NAME…",
    "result": "ID PAIRING RESULT",
}


def _figure(number: float) -> str:
    return f"{round(number, 3) + 0.0:.12g}"


def _summary(tournament: Tournament, key: str | None = None) -> str:
    plan = tournament.plan
    line = format_line(
        "tournament",
        tournament.id,
        state="paused" if tournament.paused else tournament.state,
        format=plan.format,
        game=plan.game,
        clock=plan.clock,
        rated=int(plan.rated),
        organiser=tournament.organiser,
        players=len(tournament.active),
        round=tournament.round,
        rounds=tournament.rounds,
        next=tournament.due and round(tournament.due),
        private=1 if tournament.private else None,
        closed=1 if tournament.closed else None,
        otb=1 if plan.otb else None,
        brightwell=tournament.brightwell if plan.is_counted else None,
        key=key,
    )
    # A field is one word, so the title has a line of its own.
    return f"{line}\ntitle {tournament.id} {plan.title}" if plan.title else line


def _pairing_line(tournament: Tournament, pairing: Pairing) -> str:
    count = tournament.count_of(pairing)
    return format_line(
        "pairing",
        tournament.id,
        pairing.number,
        round=pairing.round,
        players=",".join(map(as_word, filter(None, (pairing.first, pairing.second)))),
        match=pairing.match,
        result=pairing.result,
        margin=_figure(pairing.margin) if pairing.margin else None,
        discs=count and "{}-{}".format(*count),
        corrected=1 if pairing.corrected else None,
    )


def _standing_line(tournament: Tournament, row: Row) -> str:
    format = tournament.plan.format
    return format_line(
        "standing",
        tournament.id,
        as_word(row.name),
        rank=row.rank,
        points=_figure(row.points),
        wins=row.wins,
        draws=row.draws,
        losses=row.losses,
        buchholz=_figure(row.buchholz) if format == SWISS else None,
        direct=_figure(row.direct) if format == ROUND_ROBIN else None,
        berger=None if format == LADDER else _figure(row.berger),
        margin=_figure(row.margin) if tournament.plan.game.stake else None,
        discs=_figure(row.discs) if tournament.plan.is_counted else None,
        brightwell=_figure(row.brightwell) if tournament.plan.is_counted else None,
        rating=f"{row.rating:.2f}",
        status=row.entrant.status,
        versus=",".join(f"{as_word(name)}/{_figure(points)}/{games}" for name, (points, games) in row.versus.items())
        or None,
    )


async def _find(session: LineSession, word: str, key: str = "") -> Tournament:
    return await session.hall.tournaments.find(whole_number(word, "a tournament's id"), session.account.name, key)


@words.verb("join ID [key=]", "withdraw ID [key=]")
async def join(session: LineSession, line: Line) -> None:
    tournament = await _find(session, line.arguments("ID")[0], line.fields().get("key", ""))
    if line.verb == "join":
        session.hall.tournaments.join(tournament, session.account)
    else:
        session.hall.tournaments.withdraw(tournament, session.account.name)
    session.answer(f"{_summary(tournament)}\nok {line.verb}")


@words.verb("tournaments [before=]")
async def tournaments(session: LineSession, line: Line) -> None:
    service, name = session.hall.tournaments, session.account.name
    if before := line.fields(0).get("before"):
        found = await service.past(name, whole_number(before, "before"))
    else:
        past = await service.past(name)
        found = service.live(name) + past
    session.answer("\n".join([*map(_summary, found), "ok tournaments"]))


@words.verb("standings ID [key=]")
async def standings(session: LineSession, line: Line) -> None:
    tournament = await _find(session, line.arguments("ID")[0], line.fields().get("key", ""))
    rows = await session.hall.tournaments.standings(tournament)
    session.answer("\n".join([*(_standing_line(tournament, row) for row in rows), "ok standings"]))


@words.verb("pairings ID [round=] [key=]")
async def pairings(session: LineSession, line: Line) -> None:
    fields = line.fields()
    tournament = await _find(session, line.arguments("ID")[0], fields.get("key", ""))
    found = list(tournament.pairings.values())
    if "round" in fields:
        found = tournament.of_round(whole_number(fields["round"], "round"))
    lines = await session.hall.scheduler.in_slices(_pairing_line(tournament, each) for each in found)
    session.answer("\n".join([*lines, "ok pairings"]))


async def _create(session: LineSession, line: Line) -> Tournament:
    text, *title = _TITLE.split(line.text, 1)
    line = Line(line.verb, text)
    _, format, game_name = line.arguments("new FORMAT GAME")
    format, fields = format.lower(), line.fields(3)
    game = await session.hall.variants.game_named(game_name, session.account.name)
    count = _COUNTS.get(format, "rounds")
    line.check(" ".join(["new FORMAT GAME", *(f"[{key}=]" for key in (*_FIELDS, count, "title"))]))
    for key in re.findall(r"\b([a-z]+)=", "".join(title).lower()):
        if get_close_matches(key, [*_FIELDS, *_COUNTS.values()], cutoff=0.8):
            raise ProtocolError(
                "syntax", "title takes the rest of the line, so {key} must come before it", key=quoted(key)
            )
    numbers = {
        key: whole_number(fields[key], key) for key in (count, "in", "rest", "wait", "brightwell") if key in fields
    }
    plan = Plan(
        format,
        game,
        parse_clock(fields.get("clock", game.default_clock)),
        " ".join("".join(title).split()),
        switch(fields.get("rated", "0"), "rated"),
        numbers.get(count),
        numbers.get("rest", Plan.rest),
        numbers.get("wait"),
        switch(fields.get("otb", "0"), "otb"),
        numbers.get("brightwell"),
    )
    private = switch(fields.get("private", "0"), "private")
    starts = session.hall.timekeeper.wall() + numbers["in"] if "in" in numbers else None
    return Organiser(session.hall.tournaments, session.account).create(plan, private, starts)


async def _organise(session: LineSession, line: Line, action: str) -> Tournament:
    service, organiser = session.hall.tournaments, Organiser(session.hall.tournaments, session.account)
    word = line.arguments(f"{action} ID")[1]
    at_boards = OverTheBoard(service, session.account)
    if action == "enter":
        at_boards.enter(tournament := await _find(session, word), line.arguments("enter ID NAME…")[2:])
        return tournament
    if action == "remove" and (tournament := await _find(session, word)).plan.otb:
        at_boards.withdraw(tournament, line.arguments("remove ID NAME…")[2])
        return tournament
    if action in ("invite", "add", "remove"):
        account = await session.hall.find_player(line.arguments(f"{action} ID NAME…")[2], session.account.name)
        tournament = await _find(session, word)
        {"invite": organiser.invite, "add": organiser.add, "remove": organiser.remove}[action](tournament, account)
        return tournament
    tournament = await _find(session, word, line.fields(2).get("key", "") if action == "show" else "")
    if action in ("correct", "result"):
        *_, number, result = line.arguments(f"{action} ID PAIRING RESULT")
        enter = at_boards.enter_result if action == "result" or tournament.plan.otb else organiser.correct
        enter(tournament, whole_number(number, "a pairing's number"), result)
    elif action == "replay":
        organiser.replay(tournament, whole_number(line.arguments("replay ID PAIRING")[2], "a pairing's number"))
    elif action == "delay":
        organiser.schedule(
            tournament, session.hall.timekeeper.wall() + whole_number(line.arguments("delay ID SECONDS")[2], "seconds")
        )
    elif action == "follow":
        service.follow(session, tournament)
    elif action == "unfollow":
        service.unfollow(session, tournament.id)
    elif action != "show":
        organiser.control(tournament, action)
        if tournament.plan.otb:
            await service.director(tournament).paired()
    return tournament


@words.verb("tournament COMMAND…")
async def tournament(session: LineSession, line: Line) -> None:
    action = line.arguments("COMMAND")[0].lower()
    if action not in _COMMANDS:
        raise ProtocolError(
            "syntax",
            "tournament has no command {action}: use {choices}",
            action=quoted(action),
            choices=", ".join(_COMMANDS),
        )
    line.check(f"{action} {_COMMANDS[action]}")
    found = await (_create(session, line) if action == "new" else _organise(session, line, action))
    may_share = found.private and session.hall.tournaments.may_run(found, session.account.name)
    session.answer(f"{_summary(found, found.key if may_share else None)}\nok tournament")


@words.notice(TournamentNews)
def news(session: LineSession, news: TournamentNews) -> str:
    tournament, name = news.summary, session.account.name
    # An entrant of a large field is told of its own game alone.
    everything = news.happening != "round" or not tournament.has(name)
    lines = [
        _pairing_line(tournament, each) for each in news.pairings if everything or name in (each.first, each.second)
    ]
    return "\n".join([format_line("news", tournament.id, news.happening, round=tournament.round), *lines])
