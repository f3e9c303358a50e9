"""Logging in and out, passwords and tokens, and the verbs about the connection itself."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from plyhall._errors import quoted
from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.vocabulary import Vocabulary, switch
from plyhall._hall.moderation import Expelled
from plyhall._hall.visitor import Visitor
from plyhall._protocol import Line, ProtocolError, error_line
from plyhall._protocol.lines import as_text

words = Vocabulary()


class _Key(NamedTuple):
    """What a connection came in with."""

    token: str
    label: str | None = None
    knew_password: bool = False


OPTIONS = frozenset(("diagram", "legal", "state"))
_RATES = {"register": "registrations", "login": "logins", "guest": "guests"}
_keys: WeakKeyDictionary[Visitor, _Key] = WeakKeyDictionary()


def came_in_with(visitor: Visitor, label: str | None) -> bool:
    """Whether a connection logged in with this bot token or, with no label, by no line at all."""
    key = _keys.get(visitor)
    return key is not None and key.label == label if label else key is None


def check_owner(session: LineSession) -> None:
    """Refuse guests and bot tokens: a token that leaks from a bot's machine must not give away the account."""
    if session.account.is_guest:
        raise ProtocolError("not-allowed", "guests cannot do that: register first")
    if session in _keys and _keys[session].label:
        raise ProtocolError("not-allowed", "a bot token cannot do that: log in with the password")


@words.verb("register NAME PASSWORD…", "login NAME PASSWORD…", "guest", "resume TOKEN", needs_login=False)
async def log_in(session: LineSession, line: Line) -> None:
    if session.logged_in and not (line.verb == "register" and session.account.is_guest):
        raise ProtocolError("logged-in", "this connection is already logged in as {name}", name=session.account.name)
    accounts = session.hall.accounts
    if rate := _RATES.get(line.verb):
        session.hall.limits.spend(rate, session.address)
    if line.verb == "resume":
        (token,) = line.arguments("TOKEN")
        account, label = await accounts.resume_labelled(token)
        key = _Key(token, label)
    elif line.verb == "guest":
        account = await accounts.new_guest()
        key = _Key(accounts.issue_token(account))
    else:
        name, password = line.arguments("NAME PASSWORD…")
        if line.verb == "login":
            account = await accounts.log_in(name, password)
        else:
            account = await session.hall.accounts.register(name, password)
            if session.logged_in:
                session.hall.adopt_guest(session.account.name, account, session)
        key = _Key(accounts.issue_token(account), knew_password=True)
    _keys[session] = key
    session.log_in(account, key.token)


@words.notice(Expelled)
def expelled(session: LineSession, news: Expelled) -> None:
    session.wire.send(error_line(news.code, session.translate(news.text)) + "\n")
    session.disconnected()  # lines that have already arrived are dropped
    session.wire.close()


def _expel_others(session: LineSession, text: str, *, token: str | None = None, label: str | None = None) -> None:
    """Close the account's other connections: all, or those that came in with this token or label."""
    for other in list(session.hall.presence.visitors(session.account.name)):
        key = _keys.get(other, _Key(""))
        if other is not session and token in (None, key.token) and label in (None, key.label):
            session.hall.presence.notify_visitors([other], Expelled("logged-out", text))


@words.verb("logout")
def log_out(session: LineSession, line: Line) -> None:
    key = _keys.get(session)
    if key is None:
        raise ProtocolError("not-allowed", "this connection came in with a cookie: log out on the page")
    if not key.label:  # a bot token lasts until its owner revokes it
        session.hall.accounts.tokens.revoke(key.token)
        _expel_others(session, "you have logged out", token=key.token)
    session.answer("ok logout")
    session.hang_up()


@words.verb("password NEW…")
async def change_password(session: LineSession, line: Line) -> None:
    check_owner(session)
    accounts, key = session.hall.accounts, _keys.get(session)
    if not (key and key.knew_password):
        raise ProtocolError("not-allowed", "to change the password, log in with the old one")
    session.hall.limits.spend("logins", session.address)
    accounts.set_password(session.account.name, await accounts.hashed(*line.arguments("NEW…")), keep_token=key.token)
    _expel_others(session, "your password has been changed")
    session.answer("ok password")


@words.verb("token new|revoke LABEL")
async def bot_token(session: LineSession, line: Line) -> None:
    check_owner(session)
    tokens, name = session.hall.accounts.tokens, session.account.name
    action, label = line.arguments("new|revoke LABEL")
    if action == "new":
        session.answer(f"token {label} token={await tokens.issue_for_bot(name, label)}")
    elif action != "revoke":
        raise ProtocolError("syntax", "expected: token new|revoke LABEL")
    elif label not in await tokens.labels(name):
        raise ProtocolError("bad-label", "you have no token labelled {label}", label=quoted(label))
    else:
        tokens.revoke_label(name, label)
        _expel_others(session, "this token has been revoked", label=label)
        session.answer("ok token")


@words.verb("tokens")
async def bot_tokens(session: LineSession, line: Line) -> None:
    check_owner(session)
    labels = await session.hall.accounts.tokens.labels(session.account.name)
    session.answer("\n".join([*(f"token {label} created={made:.0f}" for label, made in labels.items()), "ok tokens"]))


@words.verb("bot on|off")
def bot(session: LineSession, line: Line) -> None:
    session.hall.accounts.mark(session.account.name, "bot", switch(line.arguments("on|off")[0], "bot"))
    session.answer("ok bot")


@words.verb("option NAME=on|off…", needs_login=False)
def option(session: LineSession, line: Line) -> None:
    line.arguments("NAME=on")
    settings = {name: switch(value, f"the option {quoted(name)}") for name, value in line.fields(0).items()}
    if unknown := settings.keys() - OPTIONS:
        known = ", ".join(sorted(OPTIONS))
        raise ProtocolError(
            "unknown-option", "there is no option {unknown}: use {known}", unknown=quoted(min(unknown)), known=known
        )
    session.options = (session.options - settings.keys()) | {name for name, on in settings.items() if on}
    session.answer("ok option")


@words.verb("ping [WORD]…", needs_login=False)
def ping(session: LineSession, line: Line) -> None:
    session.answer(f"pong {as_text(line.text[:200])}".rstrip())


@words.verb("quit", needs_login=False)
def leave(session: LineSession, line: Line) -> None:
    session.answer("ok quit")
    session.hang_up()
