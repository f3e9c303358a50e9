"""No argument crashes the kernel, and a long job neither holds the GIL nor ignores a signal."""

import math
import signal
import threading
from contextlib import suppress
from random import Random

import pytest

from plyhall import parse_game
from plyhall._engines.weights import load
from plyhall._games.othello import kernel
from plyhall._games.othello.engine import search
from plyhall._games.othello.training import OthelloTrainer
from plyhall._rules.grid import bits_of
from plyhall._rules.playouts import perft, random_playouts
from support.othello import BOARDS, ending

JUNK = [None, -1, 0, 2**31, -(2**31), 2**64, -(2**70), math.nan, -math.inf, "8", b"", b"\xff" * 32, b"\0" * 32,
        b"\0" * 33, b"\xff" * 999, [], object(), True]  # fmt: skip


@pytest.mark.filterwarnings("ignore:nanobind")
@pytest.mark.parametrize("board", ["6", "88"])
def test_junk_in_any_place_is_an_error_or_harmless(native, board):
    position = ending(board, 8, 1)
    number, discs = position.game.board.number, kernel.discs_of(position)
    weights = load(OthelloTrainer(position.game).installed())
    engine, state = native.Engine(number, False, weights), native.first_state(number, b"", 1)
    calls = [
        (native.placements, number, *discs),
        (native.perft, number, *discs, 6, 2),
        (native.playouts, number, *discs, 3, 1, False),
        (native.replay, number, *discs, False, b"\1\2", b"\0\1"),
        (native.Engine, number, False, weights),
        (native.Engine.think, engine, *discs, native.Memory(), 1.0, 9, 0, 2, 0.0, False, 1, False, True, None, 1, 1, 3),
        (native.Engine.play_itself, engine, 1, 1, 4, 1),
        (native.first_state, number, weights, 1),
        (native.weights_of, number, state),
        (native.fit, number, state, engine.play_itself(1, 1, 4, 1), 10, 1.0, 1),
    ]
    unmade = [kind.__new__(kind) for kind in (native.Engine, native.Memory)]
    for function, *arguments in calls:
        function(*arguments)
        for place in (place for place, argument in enumerate(arguments) if argument is not None):
            refused = 0
            for junk in JUNK + unmade:
                try:
                    function(*arguments[:place], junk, *arguments[place + 1 :])
                except (TypeError, ValueError):
                    refused += 1
            assert refused > len(JUNK) / 2


@pytest.mark.parametrize("board", BOARDS)
def test_any_scatter_of_discs_and_any_weights_give_a_legal_move(native, board):
    game, rng = parse_game(board), Random(5)
    size = len(load(OthelloTrainer(game).installed()))
    for weights in (rng.randbytes(size), b"\x7f" * size, b"\x80" * size):
        engine = native.Engine(game.board.number, rng.random() < 0.5, weights)
        for _ in range(12):
            odds = [rng.random() ** 3 for _ in range(3)]
            cells = {index: rng.choices("-*O", odds)[0] for index in game.board.spaces}
            position = game.from_discs(*(bits_of(i for i in cells if cells[i] == mark) for mark in "*O"), 0)
            limits = (0.003, 99, 0, 2, rng.uniform(-300, 300), rng.random() < 0.5)
            arguments = (*kernel.discs_of(position), native.Memory(), *limits, 1, False, True, None, 0.1, 1, 3)
            if position.can_place:
                (index, score, *_), *_ = engine.think(*arguments)[0]
                assert game.board.moves[index] in position.legal_moves() and abs(score) <= game.board.cells
            else:
                with pytest.raises(ValueError, match="cannot place"):
                    engine.think(*arguments)


class Woken(Exception):
    pass


@pytest.mark.skipif(not hasattr(signal, "SIGUSR1"), reason="needs POSIX signals")
@pytest.mark.parametrize(
    "endless",
    [
        lambda start: perft(start, 40, threads=2),
        lambda start: search(start, math.inf, max_depth=50, threads=2),
        lambda start: random_playouts(parse_game("14").start(), 100_000_000),
    ],
    ids=["perft", "search", "playouts"],
)
def test_a_signal_from_another_thread_ends_an_endless_job(built, endless):
    def wake(*_):
        raise Woken

    previous = signal.signal(signal.SIGUSR1, wake)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGUSR1])
    try:
        with pytest.raises(Woken):
            timer.start()
            endless(parse_game("8").start())
    finally:
        with suppress(Woken):
            timer.join()
        signal.signal(signal.SIGUSR1, previous)
