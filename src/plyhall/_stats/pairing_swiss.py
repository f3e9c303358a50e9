"""Swiss rounds by FIDE's Dutch system, in its 2017 wording. A large field takes seconds.

The rules try a bracket's pairings in a set order, and take the first of the best. Here each criterion, and then that
order, is a digit of a pair's weight, so the same pairing comes out of one matching of greatest weight.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import NamedTuple

_NONE, _MILD, _STRONG, _ABSOLUTE = range(4)
# In a larger field a bracket is paired with only part of the next in view, unless that leaves the rest unpairable.
_WHOLE_FIELD = 64
_IN_VIEW = 16
_MOST_TRIES = 5000
# One matching can take minutes for a bracket of 128, so a large one is dealt out into parts.
_LARGEST_WHOLE, _PART = 64, 32


class Turnout(NamedTuple):
    """One player's part in one round."""

    opponent: str | None = None
    first: bool = False  # had the first seat
    points: float = 0
    played: bool = False


@dataclass(eq=False)
class _Player:
    name: str | None  # None stands for the bye
    seed: int = 0
    score: int = 0  # in half points
    met: frozenset[str | None] = frozenset()
    seats: tuple[int, ...] = ()  # 1 for the first and -1 for the second, in the games played
    floats: tuple[int, ...] = (0, 0)  # in the last round and the one before: -1 down, 1 up
    is_top: bool = False  # with over half the points before the last round

    def __post_init__(self) -> None:
        self.balance = sum(self.seats)
        self.is_run = len(self.seats) > 1 and self.seats[-1] == self.seats[-2]
        by_balance = abs(self.balance) > 1 or (self.balance and not self.is_run)
        self.wish = -(self.balance // abs(self.balance) if by_balance else sum(self.seats[-1:]))
        is_absolute = abs(self.balance) > 1 or self.is_run
        self.need = _ABSOLUTE if is_absolute else _STRONG if self.balance else _MILD if self.seats else _NONE


_Pair = tuple[_Player, _Player]
_Weigh = Callable[[_Player, _Player], Sequence[int]]


def _players(
    history: Mapping[str, Sequence[Turnout]], present: Collection[str], rounds: int, forgotten: int
) -> list[_Player]:
    def score(name: str, before: int) -> int:
        return round(2 * sum(each.points for each in history[name][:before]))

    def floated(name: str, number: int) -> int:
        if number < forgotten:
            return 0
        turnout = history[name][number]
        if not (turnout.played and turnout.opponent):
            return -1
        lead = score(turnout.opponent, number) - score(name, number)
        return (lead > 0) - (lead < 0)

    players = []
    for seed, name in enumerate((name for name in history if name in present), 1):
        count, known = len(history[name]), history[name][forgotten:]
        games = [each for each in known if each.played]
        has_had_bye = any(each.points == 1 and not each.played for each in known)
        players.append(
            _Player(
                name,
                seed,
                score(name, count),
                frozenset([*(each.opponent for each in games), *[None] * has_had_bye]),
                tuple(1 if each.first else -1 for each in games),
                (floated(name, count - 1), floated(name, count - 2)),
                count == rounds - 1 and score(name, count) > count,
            )
        )
    return sorted(players, key=lambda each: -each.score)


def _may_meet(a: _Player, b: _Player) -> bool:
    is_clash = a.need == b.need == _ABSOLUTE and a.wish == b.wish and not (a.is_top or b.is_top)
    return not (b.name in a.met or a.name in b.met or is_clash)


def _matching(players: Sequence[_Player], weigh: _Weigh) -> list[_Pair]:
    """As many pairs as there can be, each in the order of `players`. An earlier digit outweighs all later ones."""
    import networkx  # slow to load, and a server may never need it

    edges = {(i, j): weigh(a, b) for (i, a), (j, b) in combinations(enumerate(players), 2) if _may_meet(a, b)}
    bases = [2 * len(players) * max(map(abs, digits)) + 1 for digits in zip(*edges.values(), strict=True)]
    graph = networkx.Graph()
    for (i, j), digits in edges.items():
        weight = 0
        for base, digit in zip(bases, digits, strict=True):
            weight = weight * base + digit
        graph.add_edge(i, j, weight=weight)
    found = networkx.max_weight_matching(graph, maxcardinality=True)
    return [(players[i], players[j]) for i, j in sorted(map(sorted, found))]


def _can_be_paired(players: Sequence[_Player]) -> bool:
    left = list(players)
    while left and (other := next((each for each in reversed(left[:-1]) if _may_meet(each, left[-1])), None)):
        left.pop()
        left.remove(other)
    return not left or 2 * len(_matching(players, lambda a, b: [1])) == len(players)


def _seated(a: _Player, b: _Player) -> _Pair:
    """`a` is ranked higher."""
    if a.wish != b.wish:
        seat = a.wish or -b.wish
    elif a.need != b.need:
        seat = a.wish if a.need > b.need else -b.wish
    elif a.need == _ABSOLUTE and abs(a.balance) != abs(b.balance):
        seat = a.wish if abs(a.balance) > abs(b.balance) else -b.wish
    else:
        last_unlike = next((y for x, y in zip(a.seats[::-1], b.seats[::-1], strict=False) if x != y), 0)
        seat = last_unlike or a.wish or (1 if a.seed % 2 else -1)
    return (a, b) if seat == 1 else (b, a)


def _quality(a: _Player, b: _Player) -> list[int]:
    """Of a pair within a bracket: colours first, and then floats."""
    clash = a.wish == b.wish != 0
    denied = _seated(a, b)[a.wish == 1]
    is_forced = clash and denied.need == _ABSOLUTE
    digits = [
        -(is_forced and abs(denied.balance - denied.wish) > 2),
        -(is_forced and denied.seats[-2:] == (-denied.wish,) * 2),
        -clash,
        -(clash and denied.need >= _STRONG),
    ]
    is_float = a.score > b.score
    for ago in (0, 1):  # a resident who is paired here does not float down again
        digits += (b.floats[ago] < 0) + (a.floats[ago] < 0 and not is_float), -(is_float and b.floats[ago] > 0)
    for ago in (0, 1):
        digits += (is_float and a.floats[ago] < 0) << 9 * a.score, -((is_float and b.floats[ago] > 0) << 9 * a.score)
    return digits


def _wishes(players: Sequence[_Player], need: int) -> list[int]:
    """How many want each seat at least so much."""
    wishes = [each.wish for each in players if each.need >= need]
    return [wishes.count(1), wishes.count(-1)]


def _clashes(upper: Sequence[_Player], lower: Sequence[_Player], need: int) -> int:
    """The fewest pairs in which both want one seat, if each of `upper` meets one of `lower`."""
    return sum(max(0, a + b - len(lower)) for a, b in zip(_wishes(upper, need), _wishes(lower, need), strict=True))


class _Bracket:
    """The residents of a score group, and those who have moved down to it."""

    def __init__(self, moved: list[_Player], residents: list[_Player], below: list[_Player]) -> None:
        self._moved, self._residents, self._below = moved, residents, below
        self._members = {*moved, *residents}
        self._next = {each for each in below if each.name and each.score == below[0].score}

    def _weight(self, a: _Player, b: _Player, order: _Weigh) -> list[int]:
        is_here = b in self._members and b not in self._moved
        is_next = b in self._next
        digits = [is_here, is_here << 9 * a.score, is_next, is_next << 9 * a.score]
        return digits + ([*_quality(a, b), *order(a, b)] if is_here else [0] * 17)

    def _best(self, members: list[_Player], order: _Weigh) -> list[_Pair]:
        for below in self._views(members):
            pairs = _matching(members + below, lambda a, b: self._weight(a, b, order))
            pairs = [(a, b) for a, b in pairs if b in self._members and b not in self._moved]
            if _can_be_paired(_without(members, pairs) + self._below):
                break
        return pairs

    def _views(self, members: list[_Player]) -> Iterable[list[_Player]]:
        if len(members) + len(self._below) > _WHOLE_FIELD and self._next:
            shown = min(len(self._next), _IN_VIEW + len(self._next) % 2)
            yield self._below[:shown]
        yield self._below

    def _first_flawless(self) -> list[_Pair] | None:
        """The first transposition with no fault but the clashes that any has, which saves the matching."""
        half = len(self._residents) // 2
        upper, lower = self._residents[:half], self._residents[half:]
        tries = iter(range(_MOST_TRIES))

        def pair_from(at: int, free: list[_Player], clashes: int, strong: int) -> list[_Pair] | None:
            if _clashes(upper[at:], free, _MILD) > clashes or _clashes(upper[at:], free, _STRONG) > strong:
                return None
            if at == half:
                return []
            a = upper[at]
            for b, _ in zip(free, tries, strict=False):
                need = min(a.need, b.need) if a.wish == b.wish else _NONE
                if _may_meet(a, b) and need < _ABSOLUTE:
                    others = [each for each in free if each is not b]
                    rest = pair_from(at + 1, others, clashes - (need >= _MILD), strong - (need >= _STRONG))
                    if rest is not None:
                        return [(a, b), *rest]
            return None

        if self._moved or (len(lower) > half and self._next):
            return None
        least = (max(0, max(_wishes(self._residents, need)) - len(lower)) for need in (_MILD, _STRONG))
        if (pairs := pair_from(0, lower, *least)) is None:
            return None
        left = _without(lower, pairs)
        return pairs if all(min(each.floats) >= 0 for each in left) and _can_be_paired(left + self._below) else None

    def _side_parts(self) -> list[_Pair]:
        """The pairs of all parts of a large bracket but the first, which keeps those who float."""
        half = len(self._residents) // 2
        count = -(-2 * half // _PART) | 1  # odd, since the seats of neighbours alternate
        parts = (
            self._residents[at:half:count] + self._residents[half + at : 2 * half : count] for at in range(1, count)
        )
        pairs = [pair for part in parts for pair in _Bracket([], part, []).pair()]
        return pairs if _can_be_paired(self._moved + _without(self._residents, pairs) + self._below) else []

    def pair(self) -> list[_Pair]:
        if flawless := self._first_flawless():
            return flawless
        if len(self._residents) > _LARGEST_WHOLE and (pairs := self._side_parts()):
            return pairs + _Bracket(self._moved, _without(self._residents, pairs), self._below).pair()
        members, size = self._moved + self._residents, len(self._members)
        place = {each: number for number, each in enumerate(members)}

        def transposition(a: _Player, b: _Player) -> int:
            return int((size - place[b]) * (size + 1) ** (size - place[a]))

        def moved_first(a: _Player, b: _Player) -> list[int]:
            return [1 << size - place[a], 0, 0, 0, transposition(a, b)] if a in self._moved else [0] * 5

        found = self._best(members, moved_first) if self._moved else []
        fixed = [pair for pair in found if pair[0] in self._moved]
        rest = _without(self._residents, fixed)
        place = {each: number for number, each in enumerate(rest)}
        half = len(found) - len(fixed) if self._moved else len(rest) // 2

        def fewest_exchanges(a: _Player, b: _Player) -> list[int]:
            if a in self._moved:
                return [0] * 5
            at, is_upper = place[a], place[a] < half
            return [is_upper, -at, -(is_upper << at), (not is_upper) << size - at, transposition(a, b)]

        pairs = self._best(_without(members, fixed), fewest_exchanges) if half else []
        if len(pairs) < half:
            half = len(pairs)
            pairs = self._best(_without(members, fixed), fewest_exchanges)
        return fixed + pairs


def _without(players: Sequence[_Player], pairs: Iterable[_Pair]) -> list[_Player]:
    paired = {each for pair in pairs for each in pair}
    return [each for each in players if each not in paired]


def swiss(
    history: Mapping[str, Sequence[Turnout]], present: Collection[str], rounds: int
) -> list[tuple[str, str | None]]:
    """The next round; a bye has no second player. `history` has everyone, best seed first, and every round so far.

    Where the Dutch rules allow no round at all, the earliest rounds are forgotten one by one, so players meet again.
    """
    for forgotten in range(max(map(len, history.values())) + 1):
        players = _players(history, present, rounds, forgotten)
        below = players + [_Player(None)] * (len(players) % 2)
        if _can_be_paired(below):
            break
    pairs: list[_Pair] = []
    moved: list[_Player] = []
    for _, group in groupby(players, lambda each: each.score):
        residents = list(group)
        below = below[len(residents) :]
        pairs += _Bracket(moved, residents, below).pair()
        moved = _without(moved + residents, pairs)
    # Those who are left could meet only each other, or have the bye.
    pairs += _matching(moved + below, lambda a, b: [a.score * b.score + 1])
    pairs.sort(key=lambda pair: (pair[1].name is None, -pair[0].score, -pair[1].score, pair[0].seed))
    return [(str(a.name), b.name) for a, b in (_seated(*pair) if pair[1].name else pair for pair in pairs)]
