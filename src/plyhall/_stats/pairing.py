"""Who plays whom next. A pair's first player takes the first seat."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from random import Random

Pair = tuple[str, str]

# How far apart, in rating points, a ladder's opponents typically are allowed to drift.
_LADDER_SPREAD = 200


def berger_round(players: Sequence[str], number: int) -> list[Pair]:
    """Round `number`, from 0, of the Berger tables. Every second cycle has the seats swapped."""
    seats: list[str | None] = [*players, *[None] * (len(players) % 2)]
    size = len(seats) - 1
    cycle, number = divmod(number, size)
    pivot = number * (size + 1) // 2 % size
    pairs = [(seats[size], seats[pivot]) if number % 2 else (seats[pivot], seats[size])]
    pairs += ((seats[(pivot + step) % size], seats[(pivot - step) % size]) for step in range(1, (size + 1) // 2))
    return [(b, a) if cycle % 2 else (a, b) for a, b in pairs if a and b]


def owed(players: Sequence[str], met: Collection[Pair], cycles: int) -> list[Pair]:
    """The games that a round robin still lacks, a pair for each."""
    counts = Counter(met)
    return [(a, b) for a, b in combinations(players, 2) for _ in range(cycles - counts[a, b] - counts[b, a])]


def round_robin(
    starters: Sequence[str], present: Sequence[str], met: Collection[Pair], number: int, cycles: int
) -> list[Pair]:
    """The starters follow the Berger tables. Those left idle make up games with late or returning players."""
    lacking = owed(present, met, cycles)
    possible = {*lacking, *((b, a) for a, b in lacking)}
    pairs = [pair for pair in berger_round(starters, number) if pair in possible] if len(starters) > 1 else []
    busy = {name for pair in pairs for name in pair}
    debts, counts = Counter(name for pair in lacking for name in pair), Counter(met)
    firsts = Counter(a for a, _ in met)
    firsts.subtract(b for _, b in met)
    for a, b in sorted(lacking, key=lambda pair: -debts[pair[0]] - debts[pair[1]]):
        if busy.isdisjoint((a, b)):
            busy |= {a, b}
            pairs.append((a, b) if (counts[a, b], firsts[a]) <= (counts[b, a], firsts[b]) else (b, a))
    return pairs


def ladder(ratings: Mapping[str, float], recent: Sequence[Pair], rng: Random) -> list[Pair]:
    """Neighbours in rating, with enough chance that all meet. `recent` is the last games, oldest first."""
    names = sorted(ratings, key=lambda name: rng.gauss(ratings[name], _LADDER_SPREAD))
    last_opponent = {a: b for pair in recent for a, b in (pair, pair[::-1])}
    if len(names) % 2:
        # Who has gone longest without sitting out does so now.
        games = Counter(name for pair in recent[-len(names) * (len(names) // 2) :] for name in pair)
        names.remove(max(names, key=lambda name: (games[name], rng.random())))
    last_first = {frozenset(pair): pair[0] for pair in recent}
    pairs = []
    while names:
        a = names.pop()
        b = names.pop(-2 if len(names) > 1 and last_opponent.get(a) == names[-1] else -1)
        was_first = last_first.get(frozenset((a, b))) or rng.choice((a, b))
        pairs.append((b, a) if was_first == a else (a, b))
    return pairs
