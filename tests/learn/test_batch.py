"""The kernels' batches against the Python rules, and what they make of bad arguments."""

import copy
import itertools
from random import Random

import numpy as np
import pytest

from plyhall import IllegalMove, PlyhallError, _native, parse_game
from plyhall._games.kropki.rules import Rules
from plyhall._games.othello import kernel
from plyhall.learn import Batch, transformed
from support.needs import missing
from support.plugins import needs_examples


@pytest.fixture(autouse=True)
def kernels():
    _native.find("othello") or missing("the native kernels")


def planes_of(position):
    """Made from the diagram, which the kernels know nothing of."""
    diagram, mover = position.diagram(), position.to_move
    count = {"othello": 2, "kropki": 9}.get(position.game.family, 4)
    planes = np.zeros((count, len(diagram.axes[1]), len(diagram.axes[0])), np.int8)
    for (x, y), seat, _, dead in diagram.pieces:
        planes[2 * dead + (seat != mover), y - 1, x - 1] = 1
    for (x, y), seat in diagram.owned:
        planes[4 + (seat != mover), y - 1, x - 1] = 1
    if count == 9:
        planes[6 + mover], planes[8] = 1, position.passes > 0
    elif count == 4:
        planes[2 + mover] = 1
    return planes


def follow(name, size, endings=0.02):
    """Play random games to their ends, both ways. `endings` is the weight of a stop or a pass beside a dot's 1."""
    game, rng = parse_game(name), Random(name)
    batch, starts = Batch(game, size, seed=3), Random(3)
    positions = [game.start(starts) for _ in range(size)]
    while True:
        legal, planes, done, margins, to_move = (
            batch.legal(),
            batch.observations(),
            batch.done,
            batch.margins,
            batch.to_move,
        )
        actions = [-7] * size
        for n, position in enumerate(positions):
            outcome = position.outcome
            assert (planes[n] == planes_of(position)).all(), position
            assert (done[n], to_move[n]) == (outcome is not None, position.to_move), position
            assert margins[n] == (
                0 if not outcome else float(outcome.margin) if outcome.margin is not None else 1 - 2 * outcome.winner
            )
            allowed = sorted({batch.action_of(move) for move in position.legal_moves()})
            assert np.flatnonzero(legal[n]).tolist() == allowed, position
            if allowed:
                (actions[n],) = rng.choices(allowed, [1 if a < planes[0, 0].size else endings for a in allowed])
                positions[n] = position.play(batch.move_of(actions[n], position))
        if done.all():
            return positions
        batch.step(actions)


@pytest.mark.parametrize("board", [4, 6, 8, 10, 12, 14, 88])
@pytest.mark.parametrize("form", ["{}", "{}a", "s{}r6"])
def test_every_othello_board_agrees_with_the_rules(board, form):
    follow(form.format(board), 12 if board < 8 else 2)


def test_the_portable_build_agrees_too(monkeypatch):
    monkeypatch.setattr(kernel, "find", lambda: _native.find("othello"))
    follow("8", 2)
    follow("88a", 1)


def test_kropki_agrees_with_the_rules_under_all_tags():
    rng, passed = Random(1), 0
    for tags in itertools.product((False, True), repeat=9):
        rules = Rules(*tags, rng.choice((0, 0, 2)))
        ends = follow(f"kropki:{rng.choice(('5x6', '6x5'))}:{rules}:cross:komi=0.25", 1, 0.5 if rules.can_stop else 3)
        passed += ends[0].passes == 2
    assert passed > 100


def test_a_wide_kropki_board_and_a_plug_in():
    follow("kropki:52x3:zagram", 1)
    needs_examples()
    follow("gomoku", 1)


@pytest.mark.parametrize("name", ["88", "kropki:7x5:russian:cross"])
def test_the_symmetries_take_games_to_games(name):
    rng, batch = np.random.default_rng(0), Batch(name, 1)
    images, table = Batch(name, len(batch.symmetries)), batch.symmetries
    start = batch.game.start()
    for number, symmetry in enumerate(start.symmetries):
        images.reset([number], position=start.transformed(symmetry))
    while not batch.done[0]:
        for number in range(len(table)):
            assert (images.observations()[number] == transformed(batch.observations(), number)[0]).all()
            assert (images.legal()[number, table[number]] == batch.legal()[0]).all()
        action = rng.choice(np.flatnonzero(batch.legal()[0, :-2] if batch.legal()[0, :-2].any() else batch.legal()[0]))
        batch.step([action])
        images.step(table[:, action])
    assert (images.margins == batch.margins[0]).all()


def test_games_can_be_copied_and_reset_one_by_one():
    batch = Batch("8", 3)
    batch.step(np.array([19, 0, 26, 0, 37, 0], np.uint8)[::2])
    before = batch.observations()
    copies = batch.take([2, 2, 0])
    assert (copies.observations() == before[[2, 2, 0]]).all()
    copies.reset(np.array([False, True, False]))
    assert copies.to_move.tolist() == [1, 0, 1] and (batch.observations() == before).all()
    for each in (copy.copy(batch), copy.deepcopy(batch)):
        assert (each.observations() == before).all()
        each.reset()
        assert (batch.observations() == before).all()
    assert batch.take([]).legal().shape == (0, 65)


@pytest.mark.parametrize(("name", "good"), [("8", 19), ("88", 34), ("kropki:5:zagram:cross", 0), ("gomoku", 0)])
def test_a_bad_argument_is_named_and_changes_nothing(name, good):
    if name == "gomoku":
        needs_examples()
    batch = Batch(name, 3)
    before, legal = batch.observations(), batch.legal()[0]
    for action in (-1, len(legal), 2**63 - 1, -(2**63), 2**32 + good, *np.flatnonzero(~legal)):
        with pytest.raises(IllegalMove, match=f"game 2 of the batch cannot play action {action} "):
            batch.step([good, good, action])
    for actions in ([good] * 2, [[good]] * 3, good, None, [1.0] * 3, [True] * 3, "abc", [1, [2], 3], [2**70] * 3):
        with pytest.raises(PlyhallError, match="the actions must"):
            batch.step(actions)
    for which in ([3], [-1], [True], [0.5], 1, [[0]], "a", [2**70]):
        for method in (batch.reset, batch.take):
            with pytest.raises(PlyhallError):
                method(which)
    for other in ("4", "8a", "kropki:6:zagram"):
        with pytest.raises(PlyhallError, match="not a position"):
            batch.reset(position=parse_game(other).start())
    assert (batch.observations() == before).all()


@pytest.mark.parametrize(
    ("name", "size"), [("8", 0), ("8", 2**40), ("8", 1.5), ("kropki:9:russian", 2**22), ("free:3x3", 1), (8, 1)]
)
def test_a_batch_that_cannot_be_is_refused(name, size):
    with pytest.raises(PlyhallError):
        Batch(name, size)


@pytest.mark.parametrize("name", ["8", "14", "kropki:5:zagram"])
def test_the_kernel_checks_for_itself(name):
    games = Batch(name, 2)._games
    for method in ("step", "legal", "observe", "to_move", "done", "margins"):
        for kind, size in itertools.product((bool, np.int8, np.int64, np.float64), (0, 1, 3)):
            with pytest.raises((TypeError, ValueError)):
                getattr(games, method)(np.zeros(size, kind))
    for index in (-1, 2):
        with pytest.raises(ValueError, match="no such game"):
            games.take(np.array([index]))
