"""`/os`: moving, negotiating, watching and talking at a match."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import TYPE_CHECKING

from plyhall._errors import PlyhallError
from plyhall._gateways.ggs import settings
from plyhall._gateways.ggs.commands import Commands, Rebuff, cited, first_word
from plyhall._gateways.ggs.figures import read_id, read_move
from plyhall._hall.table import Table
from plyhall._numbers import parse_number
from plyhall._referee import Refusal
from plyhall._rules import IllegalMove

if TYPE_CHECKING:
    from plyhall._gateways.ggs.session import GgsSession

os_command = Commands()

TRUST_MS = 4000
"""How far a trusted player's own figure may fall short of the time measured."""


def _live(session: GgsSession, word: str) -> Table | None:
    table = session.hall.tables.in_progress(read_id(word)[0], session.account.name)
    return table if table and session.server.is_live(table) else None


def _match_in(session: GgsSession, command: str, text: str, as_player: bool = True) -> tuple[Table, int | None, str]:
    """The table and board that a command names, or else the player's only match, and the rest of the text."""
    word, rest = first_word(text)
    name = session.account.name
    if not word.startswith(".") and len(own := session.server.playing(name)) == 1:
        return own[0], None, text
    if not word:
        raise PlyhallError("{command} <match>.", command=command)
    table = _live(session, word)
    if table is None or (as_player and name not in table.players):
        raise PlyhallError("match {word} not found.", word=cited(word[0] + word[1:].partition(".")[0]))
    return table, read_id(word)[1], rest


@contextmanager
def _refusals(id: str) -> Iterator[None]:
    try:
        yield
    except IllegalMove:
        raise Rebuff("error {id} illegal move", id=id) from None
    except Refusal as error:
        raise Rebuff("error {id} {error}", id=id, error=error) from None


@os_command("play")
def play(session: GgsSession, command: str, text: str) -> None:
    table, number, text = _match_in(session, command, text)
    match, player = table.match, table.player(session.account.name)
    if (number is not None) != match.game.synchro:
        raise Rebuff("error .{id} game id needed (only) in synchro games", id=table.id)
    with _refusals(f".{table.id}" if number is None else f".{table.id}.{number}"):
        if (number or 0) >= len(match.boards):
            raise Refusal("wrong game!")
        board = match.boards[0 if match.bidding else number or 0]
        is_due = (board, player) in match.due()
        if match.bidding and not is_due:
            raise Refusal("you already sent the first move")
        if match.game.synchro and not is_due:
            raise Refusal("wrong game!")
        if not (sent := read_move(text, match.bidding)):
            raise Refusal("corrupt move")
        if not is_due:
            board.position.play(sent.move)  # GGS tests legality before the turn
            raise Refusal("not your turn")
        spent = measured = table.spent(player, board.number)
        # Only another GGS client has the same allowance for lag, so against others a claim can only add time.
        is_trusted = session.profile.trust and all(name in session.server.sessions for name in table.players)
        shortfall = measured - TRUST_MS - sent.claimed
        if is_trusted and shortfall <= 0:
            spent = sent.claimed
        elif session.profile.trust:
            spent = max(measured, sent.claimed)
        ply, audience = len(board.plies), session.server.audience(table)
        session.server.notes(table).spellings[board.number, ply] = sent.spelling
        views = [(each, each.views.get(table.id)) for each in audience] if is_trusted and shortfall > 0 else []
        table.move(player, board.number, ply, sent.move, spent)
    for each, view in views:
        if view:
            delta = f"delta= {TRUST_MS // 1000} + {shortfall / 1000 + 0.1:.1f} secs"
            each.reply("/os", f"trust-violation {view.about(board.number, player)} {delta}")


@os_command("resign")
def resign(session: GgsSession, command: str, text: str) -> None:
    table, _, rest = _match_in(session, command, text)
    if rest:  # `resign 12` must not give up another match than the one meant
        raise PlyhallError("match {rest} not found.", rest=cited(rest))
    table.resign(table.player(session.account.name))


@os_command("break")
def adjourn(session: GgsSession, command: str, text: str) -> None:
    table, _, _ = _match_in(session, command, text)
    if reason := session.server.why_unbreakable(table):
        raise PlyhallError(reason)
    session.server.break_off(table, session.account.name)


@os_command("abort", "undo", "score", "draw")
def propose(session: GgsSession, kind: str, text: str) -> None:
    table, _, text = _match_in(session, kind, text)
    match, value = table.match, None
    if kind == "abort" and session.server.in_tournament(table):
        raise PlyhallError("you can not abort tournament game.")
    with _refusals(f".{table.id}"):
        if match.game.synchro and kind in ("undo", "score"):
            raise Refusal("no {kind} in synchro games", kind=kind)
        if kind == "undo" and len(match.boards[0].plies) <= match.game.bidding:
            raise Refusal("nothing to undo")
        if kind == "score":
            value = _score(text)
        table.propose(table.player(session.account.name), kind, value)


def _score(text: str) -> Decimal:
    try:
        return parse_number(text, "a score")
    except PlyhallError:
        raise PlyhallError("score <id> <your score>.") from None


@os_command("moves")
def moves(session: GgsSession, command: str, text: str) -> None:
    table, number, _ = _match_in(session, command, text, as_player=False)
    events = [event for event in table.seen_by(session.account.name) if number in (None, event.board)]
    for message in session.server.view(table, session).hear(events, session.profile.client):
        if message.startswith("join"):
            session.reply("/os", message)


@os_command("watch")
def watch(session: GgsSession, command: str, text: str) -> None:
    sign, *words = text.split() or [""]
    if not sign:
        counts = [f".{each.id}({len(each.watchers)})" for each in session.server.live(session) if each.watchers]
        session.reply("/os", f"watch {len(counts)} : {' '.join(counts)}")
        return
    if sign not in ("+", "-", "%"):
        raise PlyhallError("watch [%] | [+|-] <match> .. <match>.")
    if sign == "%":
        sign, words = "-", [f".{id}" for id in session.watching]
    elif not words:
        settings.switch(session, command, sign)
    unknown = []
    for word in dict.fromkeys(words):
        table = _live(session, word)
        if table is None or (sign == "-" and table.id not in session.watching):
            unknown.append(cited(word)[1:-1])
        elif sign == "-":
            session.unwatch(table.id)
            _tell_of_watcher(session, sign, table)
        elif table.id not in session.watching and session.account.name not in table.players:
            _tell_of_watcher(session, sign, table)
            session.watch(table)
    if unknown:
        raise Rebuff("watch {sign} ERR not found: {choices}", sign=sign, choices=" ".join(unknown))


def _tell_of_watcher(session: GgsSession, sign: str, table: Table) -> None:
    for each in session.server.audience(table):
        if each.profile.watch and session.hall.visibility.sees(each.account.name, session.account.name):
            login = session.server.login_of(session.account.name, each)
            # Engines would read `+ match watch` as the start of a match.
            each.reply("/os", f" {sign} {'~' * (login == 'match')}{login} watch .{table.id}")


@os_command("tell")
def tell(session: GgsSession, command: str, text: str) -> None:
    to, rest = first_word(text)
    to, text = (to, rest) if to in ("a", "o", "p") else ("a", text)
    word, rest = first_word(text)
    if not (id := read_id(word)[0]):  # with an id, it may have just ended
        table, _, rest = _match_in(session, command, text)
        id = table.id
    session.hall.chat.say(session, id, rest.replace("\\", "\n"), to_players=to != "o", to_watchers=to != "p")
