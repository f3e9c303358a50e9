"""The results so far."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from plyhall._arena.work import Played
from plyhall._stats.elo import Estimate, estimate, fit_jointly
from plyhall._stats.sprt import Sprt

# After so many pairs in a row that are no evidence, an SPRT has run out of new games.
_MOST_IDLE_PAIRS = 20


@dataclass
class Score:
    """One engine's results, against one other or against all."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    margins: list[float] = field(default_factory=lambda: [0.0, 0])  # their sum, and how many
    pairs: list[int] = field(default_factory=lambda: [0] * 5)  # by the half points taken
    cells: bytearray = field(default_factory=bytearray)  # the same, pair by pair
    synchro: list[int] = field(default_factory=lambda: [0] * 3)  # matches won, drawn and lost by the mean
    faults: Counter[str] = field(default_factory=Counter)  # games lost by each kind
    thinking: float = 0
    cpu: float = 0
    has_moved: bool = False

    @property
    def never_played(self) -> bool:
        """It has been asked to move, and has not."""
        return not self.has_moved and (bool(self.faults) or self.losses > 1)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def mean_margin(self) -> float | None:
        return self.margins[0] / self.margins[1] if self.margins[1] else None

    @property
    def estimate(self) -> Estimate:
        return estimate(self.pairs)

    def add(self, played: Played, side: int, pair_points: int | None) -> None:
        points = [2 - each if side else each for each in played.points]
        margins = [-each if side else each for each in played.margins if each is not None]
        self.wins += points.count(2)
        self.draws += points.count(1)
        self.losses += points.count(0)
        self.thinking += played.thinking[side]
        self.cpu += played.cpu[side]
        if len(points) == 2:
            self.synchro[0 if sum(margins) > 0 else 2 if sum(margins) < 0 else 1] += 1
        if played.forfeit is None:
            # What a forfeit is worth says nothing of either engine's play.
            self.margins = [self.margins[0] + sum(margins), self.margins[1] + len(margins)]
        elif played.forfeit.engine == played.engines[side]:
            is_one_board = played.forfeit.kind == "timeout"
            self.faults[played.forfeit.kind] += 1 if is_one_board else len(points)
        if pair_points is not None:
            self.cells.append(4 - pair_points if side else pair_points)
            self.pairs[self.cells[-1]] += 1


class Tally:
    def __init__(self, engines: int, sprt: Sprt | None) -> None:
        self.scores = [Score() for _ in range(engines)]
        self.meetings: dict[tuple[int, int], Score] = defaultdict(Score)
        self.done: set[tuple[int, int]] = set()  # pair and half
        self.games = self.moves = self.repeats = self.adjudicated = 0
        self.sprt = sprt
        self.llr = 0.0
        self._halves: dict[int, Played] = {}  # of pairs with one game played
        self._seen: set[tuple[object, ...]] = set()
        self._idle_pairs = 0

    @property
    def verdict(self) -> str | None:
        return self.sprt.verdict(self.llr) if self.sprt else None

    @property
    def has_run_out(self) -> bool:
        return self.sprt is not None and self._idle_pairs >= _MOST_IDLE_PAIRS

    def estimates(self) -> list[Estimate]:
        """Of two engines, each against the other. Of more, the Elo is against the field's mean."""
        estimates = [score.estimate for score in self.scores]
        if len(estimates) == 2:
            return estimates
        fit = fit_jointly({engines: score.pairs for engines, score in self.meetings.items()})
        figures = (fit.get(number, (None, None)) for number in range(len(estimates)))
        return [each._replace(elo=elo, elo_error=error) for each, (elo, error) in zip(estimates, figures, strict=True)]

    def add(self, played: Played, judge: bool = True) -> None:
        self.done.add((played.pair, played.half))
        self.games += len(played.points)
        self.moves += played.moves
        self.adjudicated += played.adjudicated
        for engine, has_moved in zip(played.engines, played.has_moved, strict=True):
            self.scores[engine].has_moved |= has_moved
        pair_points = None
        if len(played.points) == 2:
            pair_points = self._evidence([played])
        elif played.pair in self._halves:
            pair_points = self._evidence([self._halves.pop(played.pair), played])
        else:
            self._halves[played.pair] = played
        for side, engine in enumerate(played.engines):
            self.scores[engine].add(played, side, pair_points)
        self.meetings[played.engines].add(played, 0, pair_points)
        if judge and pair_points is not None:
            self.judge()

    def _evidence(self, pair: list[Played]) -> int | None:
        """A whole pair's points, unless it says nothing new of the engines' play."""
        engines = pair[0].engines
        key = (engines, *sorted(each.digest for each in pair))
        self._idle_pairs += 1
        if any(each.forfeit and each.forfeit.at_start for each in pair):
            return None
        if not all(self.scores[engine].has_moved for engine in engines):
            return None
        if key in self._seen:
            self.repeats += 2
            return None
        self._seen.add(key)
        self._idle_pairs = 0
        return sum(sum(each.points) for each in pair)

    def judge(self) -> None:
        if self.sprt:
            self.llr = self.sprt.llr(self.scores[0].pairs)
