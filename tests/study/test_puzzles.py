"""Puzzles against a search that tries every move, and the trainer."""

from functools import cache
from random import Random

import pytest

from plyhall import _native, parse_game
from plyhall._games.kropki.threats import _joints, _threatening_points, capturing_points, forced_capture, put
from plyhall._rules.grid import indexes
from plyhall._study.puzzles import puzzles_of
from support.needs import missing
from support.study import play, random_record


@pytest.fixture(autouse=True)
def kernels():
    (_native.find("othello") and _native.find("kropki")) or missing("the native kernels")


@cache
def perfect(position):
    """Black's margin."""
    if position.outcome:
        return int(position.outcome.margin)
    return (min if position.to_move else max)(perfect(position.play(move)) for move in position.legal_moves())


@pytest.mark.parametrize("name", ["8", "6a", "88"])
def test_an_endgame_has_one_best_move_and_each_other_is_refuted(name):
    rng, part, posed = Random(1), puzzles_of("othello"), 0
    for _ in range(8):
        positions = list(random_record(name, rng).positions())[:-1]
        for position in (positions[ply] for ply in part.likely(positions, 2)):
            sign = -1 if position.to_move else 1
            scores = {move: sign * perfect(position.play(move)) for move in position.legal_moves()}
            best = [move for move, score in scores.items() if score == max(scores.values())]
            puzzle = part.pose(position, 2)
            assert bool(puzzle) == (len(best) == 1 and len(scores) > 2)
            for move, score in scores.items() if puzzle else ():
                trial, end, posed = part.attempt(puzzle, move), position, posed + 1
                for each in trial.line:
                    end = end.play(each)
                assert (trial.is_right, trial.score, sign * end.outcome.margin) == ([move] == best, score, score)
    assert posed > 5


def fights(rules, rng, count):
    for _ in range(count):
        position = parse_game(f"kropki:8:{rules}:cross").start()
        for _ in range(rng.randrange(10, 24)):
            field = position.field
            near = field.free & ~field.paper.edge & field.paper.around(field.live(1 - position.to_move))
            position = put(position, rng.choice(capturing_points(field, position.to_move) or list(indexes(near))))[1]
        yield position


def holds(position, seat, moves, had):
    """Whether the seat captures within so many moves. It tries every legal reply."""
    if position.scores[seat] > had:
        return True
    if position.outcome or not moves:
        return False
    if position.to_move == seat:
        found = forced_capture(position, moves)
        return bool(found) and holds(position.play(found[0]), seat, moves - 1, had)
    return all(holds(position.play(move), seat, moves, had) for move in position.legal_moves())


@pytest.mark.parametrize("rules", ["russian", "zagram"])
def test_a_forced_capture_holds_against_every_reply(rules):
    part, levels = puzzles_of("kropki"), set()
    for position in fights(rules, Random(2), 150):
        if (puzzle := part.pose(position, 3)) and puzzle.level not in levels:
            seat, answer = position.to_move, puzzle.solution.line[0]
            levels.add(puzzle.level)
            assert holds(position, seat, puzzle.level, position.scores[seat])
            assert part.attempt(puzzle, answer).is_right
            wrong = part.attempt(puzzle, position.typed("a1"))
            assert (wrong.is_right, len(wrong.line)) == (False, 1 + (puzzle.level > 1))
    assert levels >= {1, 2, 3}


def test_no_threat_is_overlooked():
    for position in fights("russian", Random(3), 25):
        field, seat = position.field, position.to_move
        paper, wall = field.paper, field.live(seat)
        inner = list(indexes(field.free & ~paper.edge))
        assert [p for p in inner if _joints(paper, wall) >> p & 1] == [
            p for p in inner if paper.may_close_ring(p, wall)
        ]
        free = list(indexes(field.free))
        assert capturing_points(field, seat) == [p for p in free if field.put(seat, p).prey(seat)]
        if not capturing_points(field, seat):
            threats = [p for p in free if capturing_points(field.put(seat, p), seat)]
            assert _threatening_points(field, seat) == threats


async def solve(web, hall, is_right, **wanted):
    puzzle = (await web.post("/puzzles/next", json={"game": "6"} | wanted)).json()
    assert not puzzle["frames"]["steps"]
    posed = hall.study.trainer._sittings[puzzle["token"]].posed.puzzle
    move = str((posed.solution if is_right else posed.trials[0]).line[0])
    for _ in range(2):  # only the first answer counts
        answer = (await web.post("/puzzles/answer", json={"token": puzzle["token"], "move": move})).json()
        assert (answer["right"], answer["frames"]["steps"][0]["move"]) == (is_right, move)
    return puzzle, answer


async def test_a_new_server_has_puzzles_and_the_level_follows_the_answers(site, db):
    async with site(db) as (hall, visit):
        ann, stranger = await visit("ann"), await visit()
        levels = [(await solve(ann, hall, is_right))[1]["level"] for is_right in (True, True, True, False)]
        assert levels == [2.34, 2.68, 3.02, 2.52]
        puzzle, _ = await solve(stranger, hall, True, level=4)
        assert (puzzle["origin"], puzzle["frames"]["origin"]["position"].count("-") in (9, 10)) == (None, True)
        assert (await ann.post("/puzzles/answer", json={"token": puzzle["token"]})).status_code == 404
        assert (await ann.post("/puzzles/next", json={"game": "chess"})).status_code == 400


async def test_puzzles_come_from_own_mistakes_and_only_from_games_that_may_be_opened(site):
    async with site() as (hall, visit):
        stranger, pupil, _ = await visit(), await visit("Ola", "3b"), await visit("Jan", "3b")
        rng = Random(4)
        records = [random_record("6", rng) for _ in range(8)]
        for record in records:
            play(hall, ["Ola", "Jan"], [str(each.move) for each in record.moves], "6b", finish=False)
        assert (await solve(stranger, hall, True))[0]["origin"] is None
        assert (await stranger.post("/puzzles/next", json={"game": "6", "own": True})).status_code == 400
        assert (await solve(pupil, hall, True))[0]["origin"]
        seen = set()
        for _ in range(3):
            match, _, ply = (await solve(pupil, hall, True, own=True))[0]["origin"]
            before, after = list(records[match - 1].positions())[ply : ply + 2]
            assert before.to_move == 0 and perfect(after) < perfect(before)
            seen.add((match, ply))
        assert len(seen) == 3
