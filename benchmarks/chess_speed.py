"""Reading and replaying chess, beside python-chess (`pip install chess`). Times are CPU time, children included."""

import io
import time
from random import Random

import chess
import chess.pgn
import psutil

from plyhall import parse_game
from plyhall._records.api import read_records
from plyhall._records.checking import check_record
from plyhall._referee import UNTIMED, Match, Setup


def random_game(rng, plies):
    """It is kept from ending: a capture or a pawn's move comes only when the move count calls for one."""
    board = chess.Board()
    while len(board.move_stack) < plies:
        moves = rng.sample(list(board.legal_moves), board.legal_moves.count())
        is_time = board.halfmove_clock > plies // 30
        for move in sorted(moves, key=lambda move: (board.is_zeroing(move) != is_time, board.is_capture(move))):
            board.push(move)
            if not (board.is_game_over() or board.is_repetition(2)):
                break
            board.pop()
        else:
            return random_game(rng, plies)
    return board


def stored(board):
    match = Match(Setup(parse_game("chess").start(), ("a", "b"), (UNTIMED,) * 2, (0, 1)))
    for ply, move in enumerate(board.move_stack):
        match.move(ply % 2, 0, ply, match.boards[0].position.typed(move.uci()), 0)
    return match.setup.to_json(), match.log


def cpu():
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def row(label, ours, theirs):
    def least(job):
        times = []
        for _ in range(3):
            began = cpu()
            job()
            times.append(cpu() - began)
        return 1000 * min(times)

    a, b = least(ours), least(theirs)
    print(f"| {label} | {a:,.0f} ms | {b:,.0f} ms | {a / b:.1f} |")


def judged(moves):
    """As a referee must: each move is checked, and so is whether it ends the game."""
    board = chess.Board()
    for move in moves:
        board.push_uci(move.uci())
        assert not (board.outcome() or board.is_repetition())


def check(text):
    (record,) = read_records(text.encode())
    assert check_record(record).moves == 1200


def main():
    rng = Random(1)
    text = str(chess.pgn.Game.from_board(random_game(rng, 1200)))
    boards = [random_game(rng, 80) for _ in range(50)]
    matches = [stored(board) for board in boards]
    print("| Work | Plyhall | python-chess | times |\n|---|---|---|---|")
    row(
        "checking a PGN game of 1,200 plies",
        lambda: check(text),
        lambda: judged(chess.pgn.read_game(io.StringIO(text)).mainline_moves()),
    )
    row(
        "setting up 50 games of 80 plies, as at a restart",
        lambda: [Match.replay(Setup.from_json(setup), log) for setup, log in matches],
        lambda: [judged(board.move_stack) for board in boards],
    )


if __name__ == "__main__":
    main()
