"""Tables of the commands of the hub, `/os` and `/td`, and the reading of their words."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from plyhall._errors import PlyhallError
from plyhall._gateways.pacing import Pending

if TYPE_CHECKING:
    from plyhall._gateways.ggs.session import GgsSession

SERVICES = ("/os", "/td")

Handler = Callable[["GgsSession", str, str], Pending]
"""Takes the session, the command's name and the text after it."""

_Handler = TypeVar("_Handler", bound=Handler)


class Rebuff(PlyhallError):
    """A refusal that is sent as it stands. Any other error gets `ERR` before it."""


class Commands(dict[str, Handler]):
    def __call__(self, *names: str) -> Callable[[_Handler], _Handler]:
        def register(handler: _Handler) -> _Handler:
            self.update(dict.fromkeys(names, handler))
            return handler

        return register


def first_word(text: str) -> tuple[str, str]:
    word, *rest = text.split(None, 1) or [""]
    return word, rest[0].rstrip() if rest else ""


def cited(text: str) -> str:
    """A user's text in an error, in GGS's quotes."""
    return "'" + "".join(character if character.isprintable() else " " for character in text[:60]) + "'"


def whole_number(word: str, usage: str) -> int:
    if not (word.isascii() and word.isdigit() and len(word) <= 9):
        raise PlyhallError(usage)
    return int(word)
