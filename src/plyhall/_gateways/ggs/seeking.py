"""`/os`: asking for a match, and answering those who ask."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from plyhall._errors import PlyhallError
from plyhall._games.othello import Othello
from plyhall._games.othello.board import BOARD_NUMBERS
from plyhall._gateways.ggs import settings
from plyhall._gateways.ggs.commands import Commands, Rebuff, cited, first_word
from plyhall._gateways.ggs.figures import read_id
from plyhall._gateways.ggs.requests import Request
from plyhall._hall.fair_play import why_unrated
from plyhall._hall.table import Table
from plyhall._referee import Clock, ClockError, parse_clock
from plyhall._rules import GameError, parse_game

if TYPE_CHECKING:
    from plyhall._gateways.ggs.session import GgsSession

os_command = Commands()


def read_type(word: str) -> Othello:
    """Raises a Rebuff, in GGS's words where it has any."""
    word = word.lower()
    board = re.match("s?([0-9]*)", word)
    if not board or board[1] not in map(str, BOARD_NUMBERS):
        raise Rebuff("illegal board type")
    try:
        game = parse_game(f"othello:{word}")
    except GameError as error:
        if "b" in word and "w" in word:
            raise Rebuff("only one color preference allowed") from None
        raise Rebuff("missing or illegal rand-type" if "number of discs" in str(error) else str(error)) from None
    assert isinstance(game, Othello)
    return game


@os_command("ask")
def ask(session: GgsSession, _: str, text: str) -> None:
    server, name = session.server, session.account.name
    word, text = first_word(text)
    if not word:
        raise PlyhallError("ask <.stored> | <type> <myclock> [ oppclock [ opponent ] ].")
    server.requests.check_slot(session)
    if word.startswith("."):
        table = session.hall.tables.in_progress(read_id(word)[0], name)
        if table is None or table not in server.stored:
            raise PlyhallError("no archived match {word} found.", word=cited(word))
        _ask_to_resume(session, table)
        return
    game = read_type(word)
    clocks: list[Clock] = []
    with suppress(ClockError):  # then it is taken for the login
        while text and len(clocks) < 2 and not server.find(text, session):
            word, rest = first_word(text)
            clocks.append(parse_clock(word))
            text = rest
    opponent = server.find(text, session) if text else None
    if text and opponent is None:
        raise PlyhallError("user {text} not found.", text=cited(text))
    if opponent == session.account:
        raise PlyhallError("you cannot play against yourself.")
    clocks = clocks or [Clock()]
    rated = session.profile.rated and not why_unrated(game, clocks)
    request = Request(name, opponent.name if opponent else None, game, (clocks[0], clocks[-1]), rated)
    server.requests.ask(session, request, opponent)


def _ask_to_resume(session: GgsSession, table: Table) -> None:
    name, game, clocks = session.account.name, table.match.game, table.match.setup.clocks
    if name not in table.players:
        raise PlyhallError("archived match '.{id}' is not yours.", id=table.id)
    me = table.player(name)
    opponent = session.hall.presence.find(table.players[1 - me])
    if opponent is None:
        raise PlyhallError("no opponent present for archived match '.{id}'.", id=table.id)
    assert isinstance(game, Othello)
    request = Request(name, opponent.name, game, (clocks[me], clocks[1 - me]), table.rated, table)
    session.server.requests.ask(session, request, opponent)


@os_command("continue")
def resume_all(session: GgsSession, _: str, text: str) -> None:
    for table in session.server.stored.of(session.account.name):
        with suppress(PlyhallError):
            session.server.requests.check_slot(session)
            _ask_to_resume(session, table)


def _visible(session: GgsSession) -> list[Request]:
    return session.server.requests.shown_to(session.account.name)


def _named(session: GgsSession, word: str, requests: list[Request]) -> list[Request]:
    """The requests with this id, or between this login and the reader."""
    if word.startswith("."):
        return [request for request in requests if (request.id, None) == read_id(word)]
    account = session.server.find(word, session)
    return [request for request in requests if account and account.name in (request.asker, request.opponent)]


@os_command("accept")
def accept(session: GgsSession, _: str, text: str) -> None:
    if not text.startswith("."):
        raise PlyhallError("accept <id>.")
    if not (found := _named(session, text, _visible(session))):
        raise PlyhallError("request {text} not found.", text=cited(text))
    session.server.requests.accept(session, found[0])


@os_command("decline", "cancel")
def drop(session: GgsSession, command: str, text: str) -> None:
    name = session.account.name
    if not text:
        raise PlyhallError("{command} <id|login> .. <id|login>.", command=command)
    requests = [each for each in _visible(session) if (each.asker == name) == (command == "cancel")]
    for word in text.split()[:64]:
        if not (found := _named(session, word, requests)):
            session.reply("/os", f"ERR request {cited(word)} not found.")
        for request in found:
            requests.remove(request)
            if request.stored and command == "decline":
                session.server.stored.declined(request.stored, name)
            session.server.requests.drop(name, request)


@os_command("request")
def list_requests(session: GgsSession, command: str, text: str) -> None:
    if text in ("+", "-"):
        settings.switch(session, command, text)
        return
    name, visible = session.account.name, _visible(session)
    chosen = {each.id for word in text.split()[:64] for each in _named(session, word, visible)}
    groups = {
        "glob": [each for each in visible if each.opponent is None],
        "recv": [each for each in visible if each.opponent == name],
        "send": [each for each in visible if each.asker == name],
    }
    heading, rows = "request", []
    for title, group in groups.items():
        shown = [
            each for each in group if (each.id in chosen or not text) and (title == "send") == (each.asker == name)
        ]
        heading += f" {title}({len(shown)}/{len(group)})"
        if shown:
            rows.append(f"{'sent' if title == 'send' else title} {len(shown)}")
            rows += (session.server.requests.line(each, session) for each in shown)
    session.reply("/os", "\n".join([heading, *rows]))
