"""The moves of chess itself, a hundred times as fast as asking pyffish. It is tested to give the same facts.

Squares are numbered as a FEN lists them, from a8 as 0 to h1 as 63.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from plyhall._games.chess.judge import MAX_PLIES, can_mate

_NAMES = [f"{'abcdefgh'[at % 8]}{8 - at // 8}" for at in range(64)]
_NUMBERS = {name: at for at, name in enumerate(_NAMES)}
_SPREAD = str.maketrans({"/": ""} | {str(count): "." * count for count in range(1, 9)})
_FEN = re.compile(r"[1-8KQRBNPkqrbnp/]+ [wb] (?:-|K?Q?k?q?) (?:-|[a-h][36]) [0-9]+ [0-9]+")

_Rays = list[list[list[int]]]


def _rays(steps: list[tuple[int, int]], reach: int) -> _Rays:
    def ray(at: int, dx: int, dy: int) -> list[int]:
        places = ((at % 8 + n * dx, at // 8 + n * dy) for n in range(1, reach + 1))
        return [8 * y + x for x, y in places if 0 <= x < 8 and 0 <= y < 8]

    return [[found for step in steps if (found := ray(at, *step))] for at in range(64)]


_STRAIGHT, _DIAGONAL = [(0, 1), (0, -1), (1, 0), (-1, 0)], [(1, 1), (-1, 1), (1, -1), (-1, -1)]
_RAYS = {
    "n": _rays([(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y)], 1),
    "b": _rays(_DIAGONAL, 7),
    "r": _rays(_STRAIGHT, 7),
    "q": _rays(_STRAIGHT + _DIAGONAL, 7),
    "k": _rays(_STRAIGHT + _DIAGONAL, 1),
}
# These go by whether White is to move.
_PAWN_TAKES = {True: _rays(_DIAGONAL[2:], 1), False: _rays(_DIAGONAL[:2], 1)}
_THREATS = {
    is_white: [
        (rays, pieces if is_white else pieces.upper())
        for rays, pieces in zip((*map(_RAYS.__getitem__, "rbnk"), takes), ("rq", "bq", "n", "k", "p"), strict=True)
    ]
    for is_white, takes in _PAWN_TAKES.items()
}
_CASTLINGS = {"K": (60, 62, 63, 61), "Q": (60, 58, 56, 59), "k": (4, 6, 7, 5), "q": (4, 2, 0, 3)}
"""Where the king stands and goes, and then the rook."""


@lru_cache(maxsize=256)
def fits(fen: str) -> bool:
    """Whether play from here can be judged. What is odd, such as castling with a displaced rook, is left to pyffish."""
    if not _FEN.fullmatch(fen):
        return False
    placement, turn, rights, passed, *_ = fen.split()
    board = placement.translate(_SPREAD)
    if len(board) != 64 or board.count("K") != 1 or board.count("k") != 1 or "p" in (board[:8] + board[56:]).lower():
        return False
    is_home = all(
        board[king] + board[rook] == ("KR" if right.isupper() else "kr")
        for right, (king, _, rook, _) in _CASTLINGS.items()
        if right in rights
    )
    at = _NUMBERS.get(passed, 0)
    return is_home and (not at or board[at - 8 : at + 9 : 8] == ("..p" if turn == "w" else "P.."))


def _is_attacked(board: list[str], at: int, is_white: bool) -> bool:
    for rays, pieces in _THREATS[is_white]:
        for ray in rays[at]:
            for other in ray:
                if board[other] != ".":
                    if board[other] in pieces:
                        return True
                    break
    return False


def _moved(board: list[str], source: int, target: int) -> list[str]:
    after = board.copy()
    if board[source] in "Pp" and board[target] == "." and (target - source) % 8:
        after[source - source % 8 + target % 8] = "."
    after[source], after[target] = ".", board[source]
    return after


def _targets(board: list[str], at: int, is_white: bool, passed: int | None) -> Iterator[int]:
    enemies = "pnbrqk" if is_white else "PNBRQK"
    if (kind := board[at].lower()) == "p":
        ahead = -8 if is_white else 8
        if board[at + ahead] == ".":
            yield at + ahead
            if at // 8 == (6 if is_white else 1) and board[at + 2 * ahead] == ".":
                yield at + 2 * ahead
        yield from (to for (to,) in _PAWN_TAKES[is_white][at] if board[to] in enemies or to == passed)
        return
    for ray in _RAYS[kind][at]:
        for to in ray:
            if board[to] == "." or board[to] in enemies:
                yield to
            if board[to] != ".":
                break


def _legal(board: list[str], is_white: bool, rights: str, passed: int | None) -> tuple[dict[str, str], bool]:
    """Each move in the notation and in coordinates, and whether the mover is in check."""
    own = "PNBRQK" if is_white else "pnbrqk"
    king = board.index(own[-1])
    is_check = _is_attacked(board, king, is_white)
    may_be_pinned = {next((at for at in ray if board[at] != "."), king) for ray in _RAYS["q"][king]}
    moves: dict[str, str] = {}
    for at in (at for at, piece in enumerate(board) if piece in own):
        is_risky = is_check or at == king or at in may_be_pinned
        for to in _targets(board, at, is_white, passed):
            if (is_risky or to == passed) and _is_attacked(_moved(board, at, to), to if at == king else king, is_white):
                continue
            text, uci = f"{_NAMES[at]}:{_NAMES[to]}".upper(), _NAMES[at] + _NAMES[to]
            if board[at] == own[0] and not 8 <= to < 56:
                moves |= {f"{text}({letter.upper()})": uci + letter for letter in "qrbn"}
            else:
                moves[text] = uci
    for right in () if is_check else (right for right in rights if right in own):
        _, to, rook, crossed = _CASTLINGS[right]
        is_clear = set(board[min(king, rook) + 1 : max(king, rook)]) == {"."}
        if is_clear and not any(_is_attacked(board, at, is_white) for at in (crossed, to)):
            text = f"{_NAMES[king]}:{_NAMES[to]}&{_NAMES[rook]}:{_NAMES[crossed]}".upper()
            moves[text] = _NAMES[king] + _NAMES[to]
    return moves, is_check


def fen_after(fen: str, uci: str) -> str:
    """The move must be legal."""
    placement, turn, rights, _, quiet, number = fen.split()
    before, is_white = list(placement.translate(_SPREAD)), turn == "w"
    source, target = _NUMBERS[uci[:2]], _NUMBERS[uci[2:4]]
    board, is_pawn = _moved(before, source, target), before[source] in "Pp"
    if uci[4:]:
        board[target] = uci[4].upper() if is_white else uci[4]
    for right, (king, to, rook, crossed) in _CASTLINGS.items():
        if right in rights and (source, target) == (king, to):
            board = _moved(board, rook, crossed)
        if source in (king, rook) or target == rook:
            rights = rights.replace(right, "")
    passed = "-"
    if is_pawn and abs(target - source) == 16:
        # As pyffish has it: whenever a pawn stands ready, even a pinned one.
        middle = (source + target) // 2
        if any(board[at] == before[source].swapcase() for (at,) in _PAWN_TAKES[is_white][middle]):
            passed = _NAMES[middle]
    placement = "/".join("".join(board[at : at + 8]) for at in range(0, 64, 8))
    for count in range(8, 0, -1):
        placement = placement.replace("." * count, str(count))
    clock = 0 if is_pawn or before[target] != "." else int(quiet) + 1
    return f"{placement} {'wb'[is_white]} {rights or '-'} {passed} {clock} {int(number) + (not is_white)}"


def facts_of(fen: str, earlier: Iterator[str], plies: int) -> dict[str, Any]:
    """As `judge.Variant.after`. `earlier` gives the FENs before this one, the latest first."""
    placement, turn, rights, passed, quiet, _ = fen.split()
    board = list(placement.translate(_SPREAD))
    moves, is_check = _legal(board, turn == "w", rights, _NUMBERS.get(passed))
    pieces = {(at % 8, at // 8): piece for at, piece in enumerate(board) if piece != "."}
    can_win = [can_mate(pieces, is_white) for is_white in (True, False)]
    same = f"{placement} {turn} {rights} {passed} "
    if not moves:
        ending = "checkmate" if is_check else "stalemate"
    elif plies >= MAX_PLIES:
        ending = f"the limit of {MAX_PLIES} plies"
    elif int(quiet) >= 100:
        ending = "the move count"
    elif sum(each.startswith(same) for _, each in zip(range(int(quiet)), earlier, strict=False)) >= 2:
        ending = "repetition"
    else:
        ending = "" if any(can_win) else "insufficient material"
    spelt = {"is_check": is_check, "moves": " ".join(moves), "uci": " ".join(moves.values())}
    return {"fen": fen, "ending": ending, "value": -(ending == "checkmate"), "can_win": can_win, **spelt}
