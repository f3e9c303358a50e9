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
FORMATS = {"othello": ["ggf", "txt"], "kropki": ["sgf", "txt"]}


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
    for move in legal:
        position.play(str(move))
    if position.game.has_rules:
        columns, rows = position.diagram().axes
        tries = [Move.at(x, y) for x in range(len(columns) + 2) for y in range(len(rows) + 2)]
        for move in {*tries, parse_move("()"), parse_move("A1:A1")} - set(legal):
            with pytest.raises(IllegalMove):
                position.play(move)


def conform(name, seed):
    rng, game = Random(seed), parse_game(name)
    players = [f"p{seat}" for seat in range(len(game.seats))]
    match = Match(Setup.draw(game, players, [parse_clock("1h")] * len(players), rng))
    for now in range(0, 600_000, 500):
        match.start_clocks(now)
        board, player = rng.choice(match.due())
        if rng.random() < 0.08:
            check_legality(board.position)
        move = choose(board.position, rng)
        if match.bidding:
            move = move.with_messages(f"Bid{rng.randint(-40, 40) / 4:+}")
        if not game.has_rules and now > 10_000:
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
            if game.has_rules:
                assert verdict.computed == board.outcome
                assert game.position(str(board.position)).outcome is not None
                with pytest.raises(IllegalMove, match="over"):
                    board.position.play("A1")
    return match.boards[0].position


@pytest.mark.parametrize("name", OTHELLO + OTHERS)
def test_games_conform(name):
    for seed in range(3):
        conform(name, seed)


@pytest.mark.parametrize("first_tags", list(itertools.product((False, True), repeat=3)), ids=str)
def test_kropki_conforms_under_all_512_rule_sets(first_tags):
    captures = 0
    for number, tags in enumerate(itertools.product((False, True), repeat=6)):
        rules = Rules(*first_tags, *tags, instant_win=(0, 0, 3)[number % 3])
        captures += sum(conform(f"kropki:7x6:{rules}:cross", f"{rules}").scores)
    assert captures > 64
