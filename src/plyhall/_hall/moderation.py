"""Putting a visitor out."""

from dataclasses import dataclass

from plyhall._hall.visitor import Notice


@dataclass(frozen=True)
class Expelled(Notice):
    """The gateway must say why, as an error with this code, and close the connection."""

    code: str
    text: str
