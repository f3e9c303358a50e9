"""Our own judge of chess itself against pyffish, which judged the stored games."""

import os
from random import Random

import pytest

from plyhall import parse_game
from plyhall._games.chess import orthodox

GAMES = int(os.environ.get("PLYHALL_TEST_CHESS_GAMES", 1))
PERFTS = {
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1": 2039,
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1": 191,
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": 264,
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": 1486,
}
ENDINGS = ["8/8/4k3/8/8/2n1K3/3R4/8 w - - 88 70", "k7/8/1K6/8/8/8/8/6Q1 w - - 0 1"]


def agree(position):
    theirs, ours = position.game.ask("after", position._root, position.history), position._facts()._asdict()
    for facts in (theirs, ours):
        facts["moves"] = dict(zip(facts["moves"].split(), facts.pop("uci").split(), strict=True))
    assert ours == theirs, position.history


@pytest.mark.parametrize(("fen", "count"), PERFTS.items())
def test_the_published_counts_at_depth_two(fen, count):
    start = parse_game("chess").position(fen)
    assert orthodox.fits(start.fen)
    assert sum(len(start.play(move).legal_moves()) for move in start.legal_moves()) == count


@pytest.mark.parametrize("fen", [*PERFTS, *ENDINGS])
def test_random_play_gives_the_same_facts(fen):
    for seed in range(GAMES):
        rng, position = Random(seed), parse_game("chess").position(fen)
        for ply in range(14 if GAMES == 1 else 200):
            position = position.play(rng.choice(position.legal_moves()))
            if position.outcome or ply % 3 == 0:
                agree(position)
            if position.outcome:
                break


@pytest.mark.parametrize(
    ("fen", "moves", "ending"),
    [
        ("4k3/2p5/8/KP5r/8/8/8/8 b - - 0 1", "c7c5 a5a4 h5h4 a4a5 h4h5 a5a4 h5h4 a4a5 h4h5 a5a4", "repetition"),
        ("r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1", "h1h2 a8a7 h2h1 a7a8 h1h2 a8a7 h2h1 a7a8 h1h2 a8a7", "repetition"),
        ("k7/8/1K6/8/8/8/8/6Q1 w - - 99 80", "g1g8", "checkmate"),
    ],
)
def test_rights_count_in_a_repetition_and_mate_beats_the_count(fen, moves, ending):
    position = parse_game("chess").position(fen)
    for move in moves.split():
        position = position.play(position.typed(move))
        agree(position)
    assert position.ending == ending
