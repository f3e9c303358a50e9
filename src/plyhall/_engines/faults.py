"""The ways in which an engine lets a game down."""

from typing import Literal

from plyhall._errors import PlyhallError

Kind = Literal["exit", "hang", "illegal", "timeout", "flood", "slow-start", "protocol"]


class Fault(Exception):
    """It costs the engine a game. `text` goes on from the engine's name: "exited with status 3"."""

    def __init__(self, kind: Kind, text: str) -> None:
        super().__init__(kind, text)
        self.kind = kind
        self.text = text
        self.last_lines: list[str] = []

    def __str__(self) -> str:
        return self.text


class Unsupported(PlyhallError):
    """The engine cannot play this game or start. The message is the reason, without the engine's name."""


class Resigned(Exception):
    """The engine gives the game up, which is no fault."""
