"""Where verbs, options and the lines for the hall's notices are registered."""

from __future__ import annotations

import re
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from plyhall._errors import quoted
from plyhall._hall.visitor import Notice
from plyhall._protocol import Line, ProtocolError

if TYPE_CHECKING:
    from plyhall._gateways.line.session import LineSession

Pending = Coroutine[Any, Any, None] | None
"""What a handler returns. The connection's next line waits for a coroutine."""

_Handler = TypeVar("_Handler", bound=Callable[["LineSession", Line], Pending])
_Writer = TypeVar("_Writer", bound=Callable[["LineSession", Any], str | None])


class Verb(NamedTuple):
    handle: Callable[[LineSession, Line], Pending]
    usage: str
    needs_login: bool


VERBS: dict[str, Verb] = {}
NOTICES: dict[type[Notice], Callable[[LineSession, Any], str | None]] = {}
OPTIONS = {"legal", "state"}


def verb(*usages: str, needs_login: bool = True) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        for name, _, usage in (each.partition(" ") for each in usages):
            VERBS[name] = Verb(handler, usage, needs_login)
        return handler

    return register


def notice(kind: type[Notice]) -> Callable[[_Writer], _Writer]:
    """Register the function that gives a notice's line for a session, or None for no line."""

    def register(writer: _Writer) -> _Writer:
        NOTICES[kind] = writer
        return writer

    return register


_WHOLE_NUMBER = re.compile("[0-9]{1,18}")


def whole_number(word: str, what: str) -> int:
    if not _WHOLE_NUMBER.fullmatch(word):
        raise ProtocolError("syntax", f"{what} must be a whole number, not {quoted(word)}")
    return int(word)


def switch(word: str, what: str) -> bool:
    if word.lower() not in ("0", "1", "off", "on"):
        raise ProtocolError("syntax", f"{what} must be on, off, 1 or 0, not {quoted(word)}")
    return word.lower() in ("1", "on")
