"""What a text in the notation means. `str()` of each value is its canonical form."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from plyhall._errors import PlyhallError, quoted
from plyhall._notation.spaces import Space, format_space
from plyhall._numbers import parse_number

# A message ends at a quote, and must not be able to end a protocol line or steer a terminal.
NOT_IN_MESSAGE = "'\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff"
_BREAKS_MESSAGE = re.compile(f"[{NOT_IN_MESSAGE}]")


def _format_messages(messages: tuple[str, ...]) -> str:
    return "".join(f"'{message}'" for message in messages)


class Step(NamedTuple):
    """A space, with the pieces written beside it."""

    space: Space
    pieces: tuple[str, ...] = ()

    def __str__(self) -> str:
        return format_space(self.space) + (f"({''.join(self.pieces)})" if self.pieces else "")


class Part(NamedTuple):
    """What one piece does: no steps is a pass, one a drop, more a path."""

    steps: tuple[Step, ...]
    messages: tuple[str, ...] = ()

    def says(self, name: str) -> bool:
        return any(message.lower() == name.lower() for message in self.messages)

    def __str__(self) -> str:
        return (":".join(map(str, self.steps)) or "()") + _format_messages(self.messages)


@dataclass(frozen=True)
class Move:
    """One player's turn: the parts joined by `&`, or `remarks` when it holds only messages."""

    parts: tuple[Part, ...]
    remarks: tuple[str, ...] = ()

    @classmethod
    def at(cls, *space: int) -> Move:
        """The move that is one lone space."""
        return cls((Part((Step(space),)),))

    @classmethod
    def through(cls, *spaces: Space) -> Move:
        """The move of one piece through these spaces."""
        return cls((Part(tuple(map(Step, spaces))),))

    @property
    def path(self) -> tuple[Space, ...]:
        """The spaces of a move such as `C3` or `A3:C5:E7`. A pass has none, nor has a move with `&` or a piece."""
        steps = self.parts[0].steps if len(self.parts) == 1 else ()
        return () if any(step.pieces for step in steps) else tuple(step.space for step in steps)

    @property
    def spaces(self) -> tuple[Space, ...]:
        """Every space that any move names, in the order written."""
        return tuple(step.space for part in self.parts for step in part.steps)

    @cached_property
    def messages(self) -> tuple[str, ...]:
        """Every message of the move, in order."""
        return (*(message for part in self.parts for message in part.messages), *self.remarks)

    def says(self, name: str) -> bool:
        """Whether the move carries this message, in any letter case."""
        return any(message.lower() == name.lower() for message in self.messages)

    @property
    def is_refused(self) -> bool:
        """It carries a message such as `Illegal-Occupied`, so it was not made."""
        return any(message.lower().partition("-")[0] == "illegal" for message in self.messages)

    def number(self, name: str) -> Decimal | None:
        """The figure in a message such as `Bid+4`, or None if there is no well-formed one."""
        for message in self.messages:
            head, figure = message[: len(name)], message[len(name) :]
            if head.lower() == name.lower() and figure[:1] in ("+", "-"):
                try:
                    return parse_number(figure, name)
                except PlyhallError:
                    continue
        return None

    def with_messages(self, *messages: str) -> Move:
        """The same move with these messages after it."""
        for message in messages:
            if _BREAKS_MESSAGE.search(message):
                raise PlyhallError("a message cannot hold ' or a control character: {message}", message=quoted(message))
        if not self.parts:
            return Move((), self.remarks + messages)
        *earlier, last = self.parts
        return Move((*earlier, Part(last.steps, last.messages + messages)))

    @cached_property
    def _text(self) -> str:
        return "&".join(map(str, self.parts)) + _format_messages(self.remarks)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Move {self}>"


PASS = Move((Part(()),))


class Round(NamedTuple):
    """Turns joined by `/`. Only the last round of a text can be unended."""

    turns: tuple[Move, ...]
    ended: bool

    def __str__(self) -> str:
        return "/".join(map(str, self.turns)) + ("#" if self.ended else "")


def format_rounds(rounds: Iterable[Round]) -> str:
    return "".join(map(str, rounds))
