"""What a family of games hands over about its files. Each game claims the records that are its own."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from pathlib import Path

from plyhall._records.containers import Beside
from plyhall._records.model import Record, RecordError
from plyhall._records.sgf_grammar import Tree
from plyhall._records.source import Source
from plyhall._rules import Game, Position, family_of

Games = Iterator[Record | RecordError]
MatchWriter = Callable[[Sequence[Record]], str]


class Claim(IntEnum):
    """How sure a family is that a text is its own. The surest gets it."""

    NO = 0
    POSSIBLY = 1
    LIKELY = 2
    SURELY = 3


def each_board(write: Callable[[Record], str]) -> MatchWriter:
    return lambda boards: "".join(map(write, boards))


class Formats:
    """As it stands, for a game that has only the notation. A `read_` method is called only for what was claimed."""

    writers: Mapping[str, MatchWriter] = {}
    """By the format's name, which is also its extension. The first is the game's standard one."""
    names: Sequence[str] = ()
    """Of the formats that it only reads."""
    extensions: Sequence[str] = ()
    """Of those. A file that has one is never passed over as holding no games."""
    sgf_numbers: Sequence[str] = ()
    """Its values of SGF's `GM`."""

    def downloads(self, name: str) -> list[str]:
        """The formats to offer for a game's name, or for the family's."""
        return list(self.writers)

    def claims_sgf(self, tree: Tree, rules: str | None) -> bool:
        """For a tree without `GM`, which by the standard is Go."""
        return False

    def read_sgf(self, tree: Tree, rules: str | None) -> Record:
        """`rules` are the user's, for a record that names none."""
        raise NotImplementedError

    def claims_tree(self, text: str) -> bool:
        """For a format that only looks like SGF."""
        return False

    def read_tree(self, text: str) -> Games:
        raise NotImplementedError

    def claims_pgn(self, text: str) -> Claim:
        return Claim.NO

    def read_pgn(self, text: str) -> Games:
        raise NotImplementedError

    def claims_text(self, head: str) -> Claim:
        """For a whole file that does not begin as SGF or PGN does."""
        return Claim.NO

    def read_text(self, source: Source) -> Games:
        raise NotImplementedError

    def read_binary(self, head: bytes, stream: io.BufferedReader, beside: Beside, encoding: str | None) -> Games | None:
        """None, with nothing read, if the file is not its own."""
        return None

    def book_positions(self, path: Path) -> Iterator[str] | None:
        """A file of openings, unchecked: each is a position's text, and after tabs any moves but forced passes."""
        return None

    def set_up(self, start: Position) -> object:
        """What of a start must survive in any format."""
        return str(start)

    def report(self, position: Position) -> dict[str, object]:
        """Further fields of `check --json`."""
        return {}


def formats_of(game: Game | str) -> Formats:
    return family_of(game).part(Formats)
