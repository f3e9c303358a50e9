"""Small records, and random ones, for the tests of the formats."""

import struct
from random import Random

from plyhall._games.kropki import KropkiPosition, read_choice
from plyhall._records.checking import check_record
from plyhall._records.formats import read_records
from plyhall._records.model import Record, RecordedMove
from plyhall._rules import parse_game

WIPEOUT = "d3c3b3d2e1d6d7e3f4"  # Black takes all 13 discs
WITH_PASS = "d3c3b3b2f5a3a1c1e3"  # Black must pass before the last move
CELLS = [WIPEOUT[at : at + 2] for at in range(0, len(WIPEOUT), 2)]
BOARD = "-" * 27 + "O*------*O" + "-" * 27
GGF = (
    f"(;GM[Othello]PB[ann]PW[bob]TY[8]RE[+64.000]BO[8 {BOARD} *]"
    + "".join(f"{'BW'[n % 2]}[{cell}]" for n, cell in enumerate(CELLS))
    + ";)\n"
)
PGN = '[Event "Cup"]\n[Black "ann"]\n[White "bob"]\n[Result "64-0"]\n\n1. d3 c3 2. b3 d2 3. e1 d6 4. d7 e3 5. f4 64-0\n'
OTHELLO_SGF = "(;GM[2]FF[4]SZ[8]RE[B+64]" + "".join(f";{'BW'[n % 2]}[{cell}]" for n, cell in enumerate(CELLS)) + ")\n"
KROPKI_SGF = (
    "(;FF[4]GM[40]SZ[5]RU[russian]PB[Иван]PW[Пётр]RE[B+R]\nAB[ba][ab][bc]AW[bb]\n;B[cb]C[взял]\n(;W[ee])(;W[dd]))\n"
)
NOTATION = (
    "Game: othello:8\nPlayer: ann\nPlayer: bob\nResult: winner=1 margin=64\n\nD3/C3#\nB3/D2#\nE1/D6#\nD7/E3#\nF4\n"
)
OBF = BOARD.replace("*", "X") + " X; D3:+0; F5:-2;\n"
GGS_LOG = (
    f"/os: join .5 (;GM[Othello]PB[ann]PW[bob]\n|TY[8]RE[?]\n|BO[8 {BOARD} *]\n|;)\nREADY\n"
    + "".join(f"/os: update .5 {cell}//1.00\nREADY\n" for cell in CELLS)
    + "/os: - match .5 1720 bob 1720 ann 8 U -64.00\n"
)


def wthor(games, promised=None):
    """A .wtb file of (transcript, Black's discs) pairs, all between players 1 and 0 at event 0."""
    data = struct.pack("<4BIHH4B", 20, 24, 1, 2, len(games) if promised is None else promised, 0, 1999, 8, 0, 24, 0)
    for moves, score in games:
        cells = bytes(10 * int(moves[at + 1]) + ord(moves[at]) - 96 for at in range(0, len(moves), 2))
        data += struct.pack("<3H2B60s", 0, 1, 0, score, score, cells)
    return data


def wthor_names(names, size):
    header = struct.pack("<4BIHH4B", 20, 24, 1, 2, 0, len(names), 0, 0, 0, 0, 0)
    return header + b"".join(name.encode("latin-1").ljust(size, b"\0") for name in names)


def pointsxt(dots, red="", blue=""):
    names = red.encode("cp1251").ljust(9) + blue.encode("cp1251").ljust(9)
    header = (struct.pack("<BH", 121, len(dots) - 1) + b"\xff\xff" + bytes(6) + names).ljust(58, b"\0")
    return header + b"".join(struct.pack("<BBxHd", x, y, 0xFFFF * is_red, 40179.5) for x, y, is_red in dots)


def read(data, **options):
    return list(read_records(data.encode() if isinstance(data, str) else data, **options))


def one(data, **options):
    (record,) = read(data, **options)
    assert isinstance(record, Record), record
    return record


def refusal(data, **options):
    (error,) = read(data, **options)
    assert not isinstance(error, Record), error
    return str(error)


def statuses(data, **options):
    return [check_record(each).status if isinstance(each, Record) else "unreadable" for each in read(data, **options)]


def played(record):
    return " ".join(str(each.move) for each in record.moves)


def _line(position, rng, length, texts=(), depth=0):
    """Legal moves, with comments from `texts` and variations if there are any texts."""
    line = []
    while len(line) < length and not position.outcome:
        move = rng.choice(position.legal_moves())
        if isinstance(position, KropkiPosition) and move.parts[0].steps:
            move = position.enclosing(read_choice(position.field.paper, move))
        each = RecordedMove(position.to_move, position.canonical(move))
        if texts and rng.random() < 0.2:
            each = each._replace(comment=rng.choice(texts))
        if texts and depth < 2 and (line or not depth) and rng.random() < 0.1:
            lines = (tuple(_line(position, rng, 4, texts, depth + 1)[0]) for _ in range(rng.randint(1, 2)))
            each = each._replace(variations=tuple(lines))
        line.append(each)
        position = position.play(move)
    return line, position


def random_record(name, seed, texts=(), length=200):
    rng = Random(seed)
    start = parse_game(name).start(rng)
    moves, end = _line(start, rng, length, texts)
    return Record(start, moves, ("",) * len(start.game.seats), end.outcome)
