"""An 8x8 Othello engine that looks one move ahead, with two options for `plyhall tune`: corner and mobility.

It imports nothing of Plyhall, and so starts at once: tuning starts it anew for each pair of games.
"""

import sys

ALL, CORNERS, INNER = 2**64 - 1, 0x8100000000000081, 0x7E7E7E7E7E7E7E7E
DIRECTIONS = [(1, INNER), (7, INNER), (8, ALL), (9, INNER)]


def runs(start, other):
    """For each direction, the opponent's discs in a row from `start`, and the cells just past them."""
    for step, mask in DIRECTIONS:
        for shift in (lambda bits, n=step: bits << n & ALL, lambda bits, n=step: bits >> n):
            run, front = 0, start
            while front := shift(front) & other & mask:
                run |= front
            yield run, shift(run)


def value(own, other, move, weights):
    disc = 1 << "ABCDEFGH".index(move[0]) + 8 * (int(move[1]) - 1)
    flipped = sum(run for run, past in runs(disc, other) if past & own)
    own, other, replies = own | disc | flipped, other ^ flipped, 0
    for _, past in runs(other, own):
        replies |= past & ~(own | other)
    corners = (own & CORNERS).bit_count() - (replies & CORNERS).bit_count()
    return weights["corner"] * corners - weights["mobility"] * replies.bit_count() + 10 * flipped.bit_count()


weights = {"corner": 0.0, "mobility": 0.0}
for verb, *words in map(str.split, sys.stdin):
    fields = dict(word.split("=", 1) for word in words if "=" in word)
    if verb == "welcome":
        weights = {name: float(fields.get(name, 0)) for name in weights}
    elif verb == "state":
        cells, mover = fields["position"].replace("/", "").split(":")
        own = sum(1 << n for n, cell in enumerate(cells) if cell == mover)
        other = sum(1 << n for n, cell in enumerate(cells) if cell not in (mover, "-"))
    elif verb == "legal":
        moves = words[2:]
    elif verb == "turn":
        best = moves[0] if len(moves) == 1 else max(moves, key=lambda move: value(own, other, move, weights))
        print("move", words[0], words[1], best, flush=True)
    elif verb == "quit":
        break
