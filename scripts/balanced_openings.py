"""Makes the lists of balanced random openings for Othello's XOT types: python scripts/balanced_openings.py [TYPE…]

An opening is eight random moves after which the engine finds the game within two discs of even. On 4x4 it is four
moves, and the search is exact. No two in a list are the same under symmetry.
"""

import sys
from random import Random

from plyhall import parse_game
from plyhall._engines.builtin import STRONG, BuiltinSession, Player
from plyhall._engines.session import Request, Terms
from plyhall._games.othello.board import BOARD_NUMBERS
from plyhall._games.othello.starts import openings_file
from plyhall._notation import PASS

MARGIN = 2
DEPTHS = {4: 16, 6: 12, 8: 10, 88: 8, 10: 8, 12: 6, 14: 6}
TRIES = 60_000


def balanced(name):
    game, rng, seen = parse_game(name), Random(name), set()
    board, start = game.board.number, game.start()
    deepest = 6 if game.anti and board > 6 else DEPTHS[board]
    glance, search = (BuiltinSession(Player(STRONG, depth, seed="x"), Terms(start)) for depth in (4, deepest))
    for _ in range(TRIES):
        position, moves = start, []
        for _ in range(4 if board == 4 else 8):
            moves.append(rng.choice(position.legal_moves() or [PASS]))
            if moves[-1] == PASS:
                break
            position = position.play(moves[-1])
        key = position.canonical_form().key
        if PASS in moves or position.legal_moves() in ([], [PASS]) or key in seen:
            continue
        seen.add(key)
        is_near = board == 4 or abs(glance.think(Request(position)).score) <= 2 * MARGIN
        if is_near and abs(search.think(Request(position)).score) <= MARGIN:
            yield " ".join(map(str, moves)).lower()


for name in sys.argv[1:] or [f"{board}{anti}" for board in BOARD_NUMBERS for anti in ("", "a")]:
    openings = [opening for _, opening in zip(range(1000 if name == "8" else 200), balanced(name), strict=False)]
    file = openings_file(int(name.rstrip("a")), name.endswith("a"))
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(f"{opening}\n" for opening in sorted(openings)), "ascii")
    print(f"{name}: {len(openings)}", flush=True)
