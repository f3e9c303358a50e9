"""What every game must do, shown by seeded random matches through the referee."""

import itertools
import pickle
from random import Random

import pytest

from plyhall import IllegalMove, Move, parse_game, parse_move
from plyhall._games.kropki import Rules
from plyhall._records.checking import check_record
from plyhall._records.formats import WRITERS, read_records
from plyhall._records.model import records_of
from plyhall._referee import Match, Setup, parse_clock

OTHELLO = ["4", "6a", "8", "10w", "12r10", "14kr54a", "88kr20", "s8", "s6k", "s4kr7a", "4kr15"]
OTHERS = ["kropki:12x9:russian:four-crosses:komi=0.5", "kropki:9:szkrab:handicap=3", "kropki:8:zagram:random-crosses"]
OTHERS += ["free:3x3", "free:2x2x2:players=3"]
# Each is played from its start, or from a position that is nearer an end: a move takes milliseconds to judge.
CHESS = {
    "chess": "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 1",
    "chess:crazyhouse": "6rk/6pp/8/8/8/8/PP6/KR6[QNNqnn] w - - 0 1",
    "chess:capablanca": "r4k3r/1P8/10/10/10/10/8p1/R4K3R w KQkq - 0 1",
    "chess:shogi": "8k/9/7GP/9/9/9/pg7/9/K8[RGrg] w - - 0 1",
    "chess:xiangqi": "3k5/4a4/9/9/2p6/6P2/9/1C7/4A4/R3K4 w - - 60 40",
    "chess:amazons": "3q*5/2**6/*3*5/q4*4/******4/******4/Q3*5/1*2*5/4*5/3Q*5 w - - 0 1",
    "chess:ataxx": None,
}
FORMATS = {"othello": ["ggf", "txt"], "kropki": ["sgf", "txt"], "chess": ["pgn", "txt"]}


def choose(position, rng):
    """Mostly a random placement; at times what a search would try, which is how chains get drawn."""
    moves = position._candidates() if rng.random() < 0.3 else position.legal_moves()
    placements = [move for move in moves if move.parts[0].steps]
    return rng.choice(placements if placements and rng.random() < 0.97 else moves)


def check_legality(position):
    legal = position.legal_moves()
    assert len({str(move) for move in legal}) == len(legal) > 0
    assert position.game.position(str(position)) == position == pickle.loads(pickle.dumps(position))
    assert " " not in str(position)
    for move in legal[:: len(legal) // 5 + 1] if position.game.slow else legal:
        position.play(str(move))
    if position.game.has_rules:
        columns, rows = position.diagram().axes
        tries = [Move.at(x, y) for x in range(len(columns) + 2) for y in range(len(rows) + 2)]
        for move in {*tries, parse_move("()"), parse_move("A1:A1")} - set(legal):
            if [each for each in legal if str(each).startswith(f"{move}(")]:
                continue  # short for a drop
            with pytest.raises(IllegalMove):
                position.play(move)


def conform(name, seed, start=None):
    rng, game = Random(seed), parse_game(name)
    players = [f"p{seat}" for seat in range(len(game.seats))]
    match = Match(Setup.draw(game, players, [parse_clock("1h")] * len(players), rng, start and game.position(start)))
    for now in range(0, 600_000, 500):
        match.start_clocks(now)
        board, player = rng.choice(match.due())
        if rng.random() < 0.08:
            check_legality(board.position)
        move = choose(board.position, rng)
        if match.bidding:
            move = move.with_messages(f"Bid{rng.randint(-40, 40) / 4:+}")
        if (not game.has_rules and now > 10_000) or (game.slow and now > 30_000):
            match.forfeit(player, now)
        else:
            match.move(player, board.number, len(board.plies), move, now + 250)
        if match.result:
            break
    assert match.result, "the game did not end"
    again = Match.replay(Setup.from_json(match.setup.to_json()), match.log)
    assert (again.result, again.log, records_of(again)) == (match.result, match.log, records_of(match))
    for extension in FORMATS.get(game.family, ["txt"]):
        text = WRITERS[extension](records_of(match))
        for board, record in zip(match.boards, read_records(text.encode()), strict=True):
            verdict = check_record(record)
            assert (verdict.status, str(verdict.position)) == ("ok", str(board.position)), text
            assert (record.result.winner, record.result.margin) == board.outcome[:2]
            if board.position.outcome:
                assert verdict.computed == board.outcome
                # A position's text does not say how often it has stood.
                assert game.position(str(board.position)).outcome or board.position.ending == "repetition"
                with pytest.raises(IllegalMove, match="over"):
                    board.position.play("A1")
            else:
                assert board.outcome.reason == "resigned"
    return match.boards[0].position


@pytest.mark.parametrize("name", OTHELLO + OTHERS)
def test_games_conform(name):
    for seed in range(3):
        conform(name, seed)


@pytest.mark.parametrize("name", CHESS)
def test_chess_variants_conform(name):
    conform(name, 0, CHESS[name])


@pytest.mark.parametrize("first_tags", list(itertools.product((False, True), repeat=3)), ids=str)
def test_kropki_conforms_under_all_512_rule_sets(first_tags):
    captures = 0
    for number, tags in enumerate(itertools.product((False, True), repeat=6)):
        rules = Rules(*first_tags, *tags, instant_win=(0, 0, 3)[number % 3])
        captures += sum(conform(f"kropki:7x6:{rules}:cross", f"{rules}").scores)
    assert captures > 64
