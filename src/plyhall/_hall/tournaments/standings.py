"""Points, tie-breaks and the cross-table. All of it is worked out from the results, so a correction needs no more."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from plyhall._hall.tournaments.model import LADDER, SWISS, Entrant, Side, Tournament


@dataclass
class Row:
    entrant: Entrant
    rank: int = 0  # shared by those whom no tie-break parts
    points: float = 0.0
    wins: int = 0  # these three count played games only
    draws: int = 0
    losses: int = 0
    margin: float = 0.0
    buchholz: float = 0.0
    berger: float = 0.0  # Sonneborn-Berger
    discs: float = 0.0  # these two where discs are counted over the board
    brightwell: float = 0.0
    direct: float = 0.0  # points against those with the same points
    rating: float = 0.0  # the present one in a ladder, and otherwise that on entering
    sides: list[Side] = field(default_factory=list)  # empty in a ladder
    cells: dict[object, list[Side]] = field(default_factory=dict)  # by round in a Swiss, and otherwise by opponent
    versus: dict[str, tuple[float, int]] = field(default_factory=dict)  # points and games against each opponent

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


def _count_ladder(row: Row) -> None:
    for opponent, (wins, draws, losses, margin) in list(row.entrant.versus.items()):
        row.wins, row.draws, row.losses = row.wins + int(wins), row.draws + int(draws), row.losses + int(losses)
        row.margin += margin
        row.versus[opponent] = wins + draws / 2, int(wins + draws + losses)
    row.points = row.wins + row.draws / 2


def _count(row: Row, sides: list[Side]) -> None:
    row.sides = sides
    for side in sides:
        row.points += side.points
        row.margin += side.margin
        if side.played:
            row.wins += side.points == 1
            row.draws += side.points == 0.5
            row.losses += side.points == 0
        if side.opponent:
            points, games = row.versus.get(side.opponent, (0.0, 0))
            row.versus[side.opponent] = points + side.points, games + 1


def _break_ties(row: Row, rows: dict[str, Row], is_swiss: bool, rounds: int) -> None:
    if is_swiss:
        row.buchholz = row.points * max(rounds - len(row.sides), 0)
    for side in row.sides:
        row.cells.setdefault(side.pairing.round if is_swiss else side.opponent, []).append(side)
        if side.opponent and (side.played or not is_swiss):
            strength = rows[side.opponent].points
            row.direct += side.points * (strength == row.points)
        else:
            # As by FIDE's rule, any round without play counts as one against an equal.
            strength = row.points
        row.buchholz += strength
        row.berger += strength * side.points


def _count_discs(row: Row, rows: dict[str, Row], tournament: Tournament, rounds: int) -> None:
    """As PAPP does it. What was not played against someone who is still in counts as a draw against oneself."""
    half, constant = (tournament.plan.game.stake or 0) / 2, tournament.brightwell
    row.discs = sum(half + side.margin / 2 for side in row.sides if side.played or side.points)
    real = [
        (side, side.opponent) for side in row.sides if side.played and side.opponent and tournament.has(side.opponent)
    ]
    row.brightwell = sum(half + side.margin / 2 + constant * rows[opponent].points for side, opponent in real)
    row.brightwell += (max(rounds, len(row.sides)) - len(real)) * (half + constant * row.points)
    if not constant:
        row.brightwell = row.discs


def standings(tournament: Tournament, rating_of: Callable[[str], tuple[float, float]]) -> list[Row]:
    """Best first. `rating_of` gives a present rating and the figure to rank it by, which a rated ladder goes by."""
    plan = tournament.plan
    rows = {each.name: Row(each, rating=each.rating) for each in tournament.players}
    keys: dict[str, tuple[float, ...]] = {}
    if plan.format == LADDER:
        for name, row in rows.items():
            _count_ladder(row)
            row.rating, proven = rating_of(name)
            keys[name] = row.games > 0, proven if plan.rated else (row.points + 1) / (row.games + 2)
    else:
        sides = defaultdict(list)
        for pairing in tournament.pairings.values():
            for side in pairing.sides():
                sides[side.name].append(side)
        for name, row in rows.items():
            _count(row, sides[name])
        rounds = tournament.round - bool(tournament.undecided())
        for name, row in rows.items():
            _break_ties(row, rows, plan.format == SWISS, rounds)
            first = row.buchholz if plan.format == SWISS else row.direct
            keys[name] = row.points, first, row.berger, row.wins, round(row.margin, 3)
            if plan.is_counted:
                _count_discs(row, rows, tournament, rounds)
                keys[name] = row.points, row.brightwell
    ordered = sorted(rows.values(), key=lambda row: keys[row.name], reverse=True)
    ranks: dict[tuple[float, ...], int] = {}
    for place, row in enumerate(ordered, 1):
        row.rank = ranks.setdefault(keys[row.name], place)
    return ordered
