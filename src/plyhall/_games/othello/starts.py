"""Starting discs, as (Black's, White's). Random starts follow GGS's two methods."""

from functools import cache
from pathlib import Path
from random import Random

from plyhall._games.othello.board import Board
from plyhall._rules.grid import bits_of, indexes

_PLAY_OUT_FROM = 10
_PLAY_OUT_TRIES = 5


def regular_start(board: Board) -> tuple[int, int]:
    low, high = board.width // 2, board.width // 2 + 1
    black = bits_of(board.index[space] for space in ((high, low), (low, high)))
    return black, bits_of(board.index[space] for space in ((low, low), (high, high)))


def openings_file(board: int, anti: bool) -> Path:
    return Path(__file__).with_name("balanced") / f"{board}{'a' * anti}.txt"


@cache
def balanced_openings(board: int, anti: bool) -> list[str]:
    """Each is its moves, with spaces between. scripts/balanced_openings.py makes the lists."""
    return openings_file(board, anti).read_text("ascii").splitlines()


def random_start(board: Board, count: int, rng: Random) -> tuple[int, int]:
    """`count` discs with a placement for the side to move, which is White if `count` is odd."""
    while True:
        discs = None
        if count >= _PLAY_OUT_FROM and rng.random() < 0.5:
            tries = (_play_out(board, count, rng) for _ in range(_PLAY_OUT_TRIES))
            discs = next(filter(None, tries), None)
        discs = discs or _scatter(board, count, rng)
        if board.placements(discs[count % 2], discs[1 - count % 2]):
            return discs


def _scatter(board: Board, count: int, rng: Random) -> tuple[int, int]:
    barred = board.around(board.corners)

    def order(index: int) -> tuple[int, int, float]:
        ring = max(abs(2 * int(coordinate) - board.width - 1) for coordinate in board.spaces[index])
        return barred >> index & 1, ring, rng.random()

    cells = sorted(board.spaces, key=order)[:count]
    rng.shuffle(cells)
    white = count // 2 + (count % 2 and rng.randrange(2))
    white += rng.randint(-(white // 3), white // 3)
    return bits_of(cells[white:]), bits_of(cells[:white])


def _play_out(board: Board, count: int, rng: Random) -> tuple[int, int] | None:
    barred = board.around(board.corners)
    other, own = _scatter(board, 5, rng)
    for _ in range(count - 5):
        choices = list(indexes(board.placements(own, other) & ~barred))
        if not choices:
            return None
        index = rng.choice(choices)
        flips = board.flips(own, other, index)
        own, other = other ^ flips, own | flips | 1 << index
    if min(own.bit_count(), other.bit_count()) <= max(count // 4, 3):
        return None
    return (other, own) if count % 2 else (own, other)
