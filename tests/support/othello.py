"""Othello positions from seeded random games, and perfect play by the Python rules."""

from functools import cache
from random import Random

from plyhall import parse_game

BOARDS = ["4", "6", "8", "10", "12", "14", "88"]


def random_game(name, seed):
    """Each position of a game, and the moves between them."""
    rng = Random(seed)
    positions, moves = [parse_game(name).start(rng)], []
    while choices := positions[-1].legal_moves():
        moves.append(rng.choice(choices))
        positions.append(positions[-1].play(moves[-1]))
    return positions, moves


def ending(name, empties, seed):
    """A position with so many empty cells, in a game that is not over."""
    while True:
        for position in random_game(name, seed)[0][:-1]:
            if position.game.board.cells - sum(position.scores) == empties:
                return position
        seed += 1000


@cache
def perfect_margin(position):
    """For the side to move, by plain minimax."""
    if outcome := position.outcome:
        return -outcome.margin if position.to_move else outcome.margin
    return max(-perfect_margin(position.play(move)) for move in position.legal_moves())
