"""The files that hold Kropki."""

import io

from plyhall._games.kropki.formats import pointsxt, sgf
from plyhall._records.containers import Beside
from plyhall._records.model import Record
from plyhall._records.part import Formats, Games, each_board
from plyhall._records.sgf_grammar import Tree
from plyhall._rules import Position


class KropkiFormats(Formats):
    writers = {"sgf": each_board(sgf.write_sgf)}  # noqa: RUF012
    names = ("PointsXT",)
    extensions = ("sav", "sgftochki")
    sgf_numbers = ("40",)

    def claims_sgf(self, tree: Tree, rules: str | None) -> bool:
        return sgf.is_kropki(tree, rules)

    def read_sgf(self, tree: Tree, rules: str | None) -> Record:
        return sgf.read_sgf(tree, rules)

    def read_binary(self, head: bytes, stream: io.BufferedReader, beside: Beside, encoding: str | None) -> Games | None:
        return iter([pointsxt.read_pointsxt(stream, encoding)]) if pointsxt.is_pointsxt(head) else None

    def set_up(self, start: Position) -> object:
        return start.diagram().pieces  # SGF gives the dots, and the chains follow from them

    def report(self, position: Position) -> dict[str, object]:
        return {"captures": list(position.scores)}
