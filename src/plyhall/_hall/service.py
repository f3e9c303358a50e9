"""A part of the hall that is built on its accounts, lobby and tables. Others reach it as `hall[ItsClass]`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plyhall._hall.visitor import Visitor

if TYPE_CHECKING:
    from plyhall._hall.hall import Hall


class Service:
    def __init__(self, hall: Hall) -> None:
        """The other services do not exist yet."""
        self.hall = hall

    async def start(self) -> None:
        """The unfinished matches are set up, and nobody has entered. Services start in order of their names."""

    def stop(self) -> None:
        """The hall is closing. What is written now is still committed."""

    def entered(self, visitor: Visitor) -> None:
        """A connection has logged in."""

    def left(self, visitor: Visitor) -> None:
        """A connection has gone; its account may have others."""

    def rename(self, old: str, new: str) -> None:
        """An account has a new name."""
