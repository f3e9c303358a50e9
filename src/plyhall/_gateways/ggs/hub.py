"""The hub's commands: tells, channels, variables and aliases."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from plyhall._errors import PlyhallError
from plyhall._gateways.ggs.commands import SERVICES, Commands, cited, first_word
from plyhall._gateways.ggs.profile import MAX_ENTRIES, MAX_WORD, edit_list
from plyhall._gateways.pacing import Pending
from plyhall._hall.chat import channel_name

if TYPE_CHECKING:
    from plyhall._gateways.ggs.session import GgsSession

hub_command = Commands()

_MAX_TEXT = 8192  # of a command, after aliases and variables
_MAX_VALUE = 1024
_MAX_EXPANSIONS = 32
_MAX_RECIPIENTS = 16
_VARIABLE = re.compile(r"\$([A-Za-z_][A-Za-z0-9_]*)")
_ARGUMENTS = re.compile(r"\$(?![A-Za-z_])")

_ALIASES = {
    "t": "tell $",
    "ms": "var _service $",
    "mso": "ms /os",
    "ts": "tell $_service $",
    "ve": "verbose $",
    "ta": "ts ask $",
    "tac": "ts accept $",
    "td": "ts decline $",
    "tp": "ts play $",
    "tm": "ts match $",
    "tmo": "ts moves $",
    "tw": "ts who $",
    "tr": "ts rank $",
    "tt": "ts top $",
    "th": "ts help $",
    "tfa": "ts aform $",
    "tfd": "ts dform $",
    "v": "var $",
    "q": "quit",
    "f": "finger $",
    "n": "notify $",
    "c": "chann $",
}


def _substituted(pattern: re.Pattern[str], value: Callable[[re.Match[str]], str], text: str) -> str:
    if len(text) + sum(len(value(found)) - len(found[0]) for found in pattern.finditer(text)) > _MAX_TEXT:
        raise PlyhallError("a command can grow to at most {limit} characters.", limit=_MAX_TEXT)
    return pattern.sub(value, text)


def _expanded(session: GgsSession, line: str) -> Iterator[str]:
    """The commands that a line stands for."""
    waiting = [line]
    for _ in range(_MAX_EXPANSIONS):
        if not waiting:
            return
        command = waiting.pop()
        name, text = first_word(command)
        if name == ":":
            waiting.append(text)
        elif name in hub_command or not (alias := session.profile.aliases.get(name) or _ALIASES.get(name)):
            yield command
        else:
            parts = [part if "$" in alias else f"{part} $" for part in alias.split(";")]
            waiting += (_substituted(_ARGUMENTS, partial(_constant, text), part) for part in reversed(parts))
    raise PlyhallError("aliases are nested too deeply.")


def _constant(text: str, _: re.Match[str]) -> str:
    return text


def steps_of(session: GgsSession, line: str) -> list[Callable[[], Pending]]:
    return [partial(_carry_out, session, command.strip()) for command in _expanded(session, line) if command.strip()]


def _carry_out(session: GgsSession, command: str) -> Pending:
    name, text = first_word(command)
    if name not in hub_command:
        raise PlyhallError("command {name} not recognized.", name=cited(name))
    if name != "alias" and "$" in text:
        variables = {"_service": "/os", **session.profile.variables}
        text = _substituted(_VARIABLE, lambda found: variables.get(found[1], found[0]), text)
    pending = hub_command[name](session, name, text)
    if session.profile.ack and name != "quit":
        session.reply("", "".join(filter(str.isprintable, f"+ack:  {command} => {name} {text}")))
    return pending


@hub_command("tell")
def tell(session: GgsSession, _: str, text: str) -> None:
    recipients, text = first_word(text)
    names = list(dict.fromkeys(recipients.split(",")))
    if not text or len(names) > _MAX_RECIPIENTS:
        raise PlyhallError("tell <login|.channel>[,...] <text>.")
    for name in names:
        try:
            if name in SERVICES:
                session.tell_service(name, text)
            else:
                _talk(session, name, text.replace("\\", "\n"))
        except PlyhallError as error:
            session.reply("", f"ERR {error}")


def _talk(session: GgsSession, name: str, text: str) -> None:
    chat = session.hall.chat
    if name.startswith("."):
        if channel_name(name) not in chat.channels(session):
            raise PlyhallError("you must listen to {name} if you want to talk on it.", name=cited(name))
        chat.post(session, name, text)
    elif account := session.server.find(name, session):
        chat.tell(session.account, account.name, text)
    else:
        raise PlyhallError("user {name} not found.", name=cited(name))


@hub_command("chann")
def chann(session: GgsSession, _: str, text: str) -> None:
    chat = session.hall.chat
    sign, *names = text.split() or [""]
    if not sign:
        session.reply("", "chann " + " ".join(f".{name}" for name in chat.channels(session)))
        return
    if sign not in ("+", "-", "%"):
        raise PlyhallError("chann [%] | [+|-] <.channel> .. <.channel>.")
    try:
        for name in chat.channels(session) if sign == "%" else names:
            (chat.join if sign == "+" else chat.leave)(session, name)
    finally:
        session.profile.channels = chat.channels(session)
        session.save()


def present(session: GgsSession, entries: list[str]) -> list[str]:
    """The presence lines of those in a `notify` list who are logged in."""
    server = session.server
    names = session.hall.presence.names() if "*" in entries else entries
    accounts = filter(None, (server.find(name, session) for name in names))
    return [f"+ {server.login_of(account.name, session)} {server.level(account)}" for account in accounts]


@hub_command("notify")
def notify(session: GgsSession, _: str, text: str) -> None:
    arrivals = session.profile.arrivals
    sign, *names = text.split() or [""]
    if not sign:
        session.reply("", f"notify {' '.join(arrivals)}")
        return
    if sign not in ("+", "-", "%"):
        raise PlyhallError("notify [%] | [+|-] <login> .. <login>.")
    # NTest asks after /os at each login, and waits for the answer.
    new = [name for name in dict.fromkeys(names) if name.lower() not in arrivals or name in SERVICES]
    edit_list(arrivals, sign, names)
    session.save()
    for name in new if sign == "+" else ():
        if name == "*":
            for line in [*(f"+ {service} 1" for service in SERVICES), *present(session, [name])]:
                session.reply("", line)
        else:
            session.reply(
                "", f"{'+' if name in SERVICES or session.server.find(name, session) else '-'} {cited(name)[1:-1]}"
            )


@hub_command("verbose")
def verbose(session: GgsSession, _: str, text: str) -> None:
    words = text.split()
    if not all(re.fullmatch("[+-](news|ack|help|faq)", word) for word in words):
        raise PlyhallError("verbose (+|-)(news|ack|help|faq).")
    for word in words:
        if word[1:] == "ack":
            session.profile.ack = word[0] == "+"
    session.save()


@hub_command("vt100", "bell")
def ignore(session: GgsSession, name: str, text: str) -> None:
    """Colour codes and bells are never sent."""


@hub_command("var", "alias")
def define(session: GgsSession, command: str, text: str) -> None:
    entries = session.profile.variables if command == "var" else session.profile.aliases
    name, value = first_word(text)
    if not name:
        rows = [f" {key} {each}" for key, each in sorted(entries.items())]
        session.reply("", "\n".join([f"{command} {len(rows)}/{len(rows)}", *rows]))
    elif command == "alias" and name in hub_command:
        raise PlyhallError("you can not use {name} as a name for an alias.", name=cited(name))
    elif not value:
        entries.pop(name, None)
    elif len({*entries, name}) > MAX_ENTRIES or len(name) > MAX_WORD or len(value) > _MAX_VALUE:
        raise PlyhallError(
            "at most {limit} can be defined, of up to {limit2} characters.", limit=MAX_ENTRIES, limit2=_MAX_VALUE
        )
    elif not (name + value).isprintable():
        raise PlyhallError("{command} cannot hold a control character.", command=command)
    else:
        entries[name] = value
    session.save()


@hub_command("who")
def who(session: GgsSession, _: str, text: str) -> None:
    rows = [" " + line.removeprefix("+ ") for line in present(session, ["*"])]
    session.reply("", "\n".join([f"users {len(rows)}", *rows]))


@hub_command("finger")
def finger(session: GgsSession, _: str, text: str) -> None:
    account = session.server.find(text, session) if text else session.account
    if account is None:
        raise PlyhallError("user {text} not found.", text=cited(text))
    login = session.server.login_of(account.name, session)
    session.reply("", f"finger\nlogin  : {login}\nlevel  : {session.server.level(account)}")


@hub_command("help")
def show_help(session: GgsSession, _: str, text: str) -> None:
    lines = [f"commands {' '.join(sorted(hub_command))}", f"aliases  {' '.join(sorted(_ALIASES))}"]
    session.reply("", "\n".join(["help", *lines, "For games: tell /os help. For tournaments: tell /td help."]))


@hub_command("quit")
def leave(session: GgsSession, _: str, text: str) -> None:
    session.close()
