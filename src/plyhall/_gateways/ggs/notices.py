"""What one GGS connection's doings bring to the others, once they are on disk."""

from dataclasses import dataclass

from plyhall._hall.table import Table
from plyhall._hall.visitor import Notice


@dataclass(frozen=True)
class Arrival(Notice):
    """A line such as `+ ann 1`, or with `-` a departure."""

    line: str


@dataclass(frozen=True)
class Opened(Notice):
    """For those who follow one of its players."""

    table: Table


@dataclass(frozen=True)
class Adjourned(Notice):
    table: Table
    by: int
