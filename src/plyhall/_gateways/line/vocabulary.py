"""Tables of verbs and of the lines for the hall's notices, and the reading of their words."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from plyhall._errors import quoted
from plyhall._gateways.pacing import Pending
from plyhall._hall.visitor import Notice
from plyhall._protocol import Line, ProtocolError

Handler = Callable[[Any, Line], Pending]
Writer = Callable[[Any, Any], str | None]
"""Gives a notice's line for a session, or None for no line."""
_Handler = TypeVar("_Handler", bound=Handler)
_Writer = TypeVar("_Writer", bound=Writer)


class Verb(NamedTuple):
    handle: Handler
    usage: str
    needs_login: bool


class Vocabulary:
    def __init__(self, *parts: Vocabulary) -> None:
        self.verbs: dict[str, Verb] = {name: verb for part in parts for name, verb in part.verbs.items()}
        self.notices: dict[type[Notice], Writer] = {k: write for part in parts for k, write in part.notices.items()}

    def verb(self, *usages: str, needs_login: bool = True) -> Callable[[_Handler], _Handler]:
        def add(handler: _Handler) -> _Handler:
            for name, _, usage in (each.partition(" ") for each in usages):
                self.verbs[name] = Verb(handler, usage, needs_login)
            return handler

        return add

    def notice(self, kind: type[Notice]) -> Callable[[_Writer], _Writer]:
        def add(writer: _Writer) -> _Writer:
            self.notices[kind] = writer
            return writer

        return add


_WHOLE_NUMBER = re.compile("[0-9]{1,18}")


def whole_number(word: str, what: str) -> int:
    if not _WHOLE_NUMBER.fullmatch(word):
        raise ProtocolError("syntax", "{what} must be a whole number, not {word}", what=what, word=quoted(word))
    return int(word)


def switch(word: str, what: str) -> bool:
    if word.lower() not in ("0", "1", "off", "on"):
        raise ProtocolError("syntax", "{what} must be on, off, 1 or 0, not {word}", what=what, word=quoted(word))
    return word.lower() in ("1", "on")
