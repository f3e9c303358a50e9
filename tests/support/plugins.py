"""Outside games: the two examples, and faulty ones made from them."""

import os
from importlib.util import find_spec

from support import needs

FAULTY = """
from plyhall.kit import Family
from plyhall_gomoku import Gomoku, Stones


class Brittle(Gomoku):
    name = "brittle"

    def start(self, rng=None):
        return BrittleStones(self, "-" * 225)

    def position(self, text):
        return BrittleStones(self, text.replace("/", ""))


class BrittleStones(Stones):
    def after(self, move):
        if str(move) == "A1" or self.cells.count("-") < 223:
            return 1 / 0
        return BrittleStones(self.game, super().after(move).cells)


class BrittleFamily(Family):
    def game(self, options):
        return Brittle()
"""


def needs_examples():
    for name in ("gomoku", "draughts"):
        find_spec(f"plyhall_{name}") or needs.missing(f"the example game {name}: pip install examples/{name}")


def with_faulty_games(folder):
    """An environment with `brittle`, which raises at A1 and from the third move, and `stillborn`, which won't load."""
    needs_examples()
    (folder / "faulty-1.dist-info").mkdir(parents=True)
    (folder / "faulty.py").write_text(FAULTY)
    (folder / "faulty-1.dist-info" / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty\nVersion: 1\n")
    points = "[plyhall.games]\nbrittle = faulty:BrittleFamily\nstillborn = no_such_module:Family\n"
    (folder / "faulty-1.dist-info" / "entry_points.txt").write_text(points)
    return os.environ | {"PYTHONPATH": str(folder)}
