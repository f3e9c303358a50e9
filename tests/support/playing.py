"""Matches for tests that need no server."""

from plyhall._engines.builtin import BuiltinSession, Player
from plyhall._engines.session import Request, Terms
from plyhall._notation import parse_move
from plyhall._referee import Match, Setup, parse_clock
from plyhall._rules import parse_game


def new_match(name, clock="15:00//2:00", position=None, wins_tie=0):
    """Player 0 has the first seat, and the clocks run from time 0."""
    game = parse_game(name)
    start = game.position(position) if position else game.start()
    seats = tuple(range(len(game.seats)))
    match = Match(Setup(start, tuple(f"p{n}" for n in seats), (parse_clock(clock),) * len(seats), seats, wins_tie))
    match.start_clocks(0)
    return match


def play(match, text, now=0, board=0, player=None):
    """Make the next move on a board, by default for whoever is to move there."""
    target = match.boards[board]
    events = match.move(target.mover if player is None else player, board, len(target.plies), parse_move(text), now)
    match.start_clocks(now)
    return events


def think(name, position, seconds, rng, depth=None):
    """One move of the built-in player `builtin:NAME`."""
    player = Player.named(name, depth, seconds, str(rng.random()))
    return BuiltinSession(player, Terms(position)).think(Request(position))
