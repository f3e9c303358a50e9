import re
from dataclasses import replace

import pytest

from plyhall import Outcome
from plyhall.kit import Piece
from plyhall.testing import check_game
from support.plugins import needs_examples


@pytest.fixture
def draughts():
    needs_examples()
    import plyhall_draughts

    return plyhall_draughts


@pytest.mark.parametrize("name", ["gomoku", "draughts"])
def test_the_examples_pass(name):
    needs_examples()
    check_game(name, games=4)


def _mutating(after):
    def faulty(self, move):
        result = after(self, move)
        self.idle += 1
        return result

    return faulty


FAULTS = {
    "leaves the old one as it was": ("after", _mutating),
    "any other move raises IllegalMove": ("after", lambda after: lambda s, m: after(s, m) if m.path else m.path[0]),
    "listed twice": ("legal_moves", lambda moves: lambda self: moves(self) * 2),
    "text is one word": ("__str__", lambda text: lambda self: text(self).replace("B", "b")),
    "pieces on the board": ("diagram", lambda made: lambda s: replace(made(s), pieces=(Piece((9, 1), 0),))),
    "the winner is a seat": ("outcome", lambda old: property(lambda self: old.fget(self) and Outcome(2, None))),
}


@pytest.mark.parametrize("promise", FAULTS)
def test_a_broken_promise_is_named_with_its_moves(draughts, monkeypatch, promise):
    name, spoil = FAULTS[promise]
    monkeypatch.setattr(draughts.Board, name, spoil(getattr(draughts.Board, name)))
    with pytest.raises(AssertionError, match=re.compile(f"{promise}.*start: .*moves: ", re.DOTALL)):
        check_game("draughts")


def test_an_unknown_game_fails():
    with pytest.raises(AssertionError, match="is installed"):
        check_game("no-such-game")
