"""The next round of each format, from the tournament so far."""

from collections.abc import Sequence

from plyhall._engines.builtin import PLAYERS
from plyhall._hall.scheduler import REPLAYS, Lane
from plyhall._hall.tournaments.context import Context
from plyhall._hall.tournaments.model import LADDER, SWISS, Tournament
from plyhall._stats import pairing
from plyhall._stats.pairing_swiss import Turnout, swiss

Pairs = Sequence[tuple[str, str | None]]

# A thread shares the interpreter's lock with the clocks, so a field that takes longer than a blink gets a process.
_MOST_FOR_A_THREAD = 32
_PAIRINGS = Lane("pairings", 1, 1)  # players wait for these, so they do not queue behind analyses


def _met(tournament: Tournament) -> list[tuple[str, str]]:
    return [(each.first, each.second) for each in tournament.pairings.values() if each.second]


def unplayed(tournament: Tournament) -> list[tuple[str, str]]:
    """A round robin's games that were never paired."""
    return pairing.owed([each.name for each in tournament.players], _met(tournament), tournament.plan.rounds or 1)


def has_more(tournament: Tournament) -> bool:
    """Whether a round is still to come."""
    plan, active = tournament.plan, tournament.active
    if plan.format == LADDER:
        return True
    if plan.format == SWISS:
        return len(active) > 1 and tournament.round < (tournament.rounds or 0)
    return bool(pairing.owed(active, _met(tournament), plan.rounds or 1))


def _ladder(hall: Context, tournament: Tournament) -> Pairs:
    # Many engines can play only one game at a time.
    free = [
        name
        for name in tournament.active
        if hall.presence.visitors(name)
        and (name in PLAYERS or all(each in hall.adjournments for each in hall.tables.of(name)))
    ]
    if all(name in PLAYERS for name in free):  # they never leave, and would play for ever
        return []
    ratings = {name: hall.ratings.rating(name, tournament.plan.game.pool).value for name in free}
    return pairing.ladder(ratings, _met(tournament), hall.rng)


async def _swiss(hall: Context, tournament: Tournament) -> Pairs:
    history = {each.name: [Turnout()] * tournament.round for each in tournament.players}
    for each in tournament.pairings.values():
        for side in each.sides():
            history[side.name][each.round - 1] = Turnout(
                side.opponent, side.name == each.first, side.points, side.played
            )
    lane = REPLAYS if len(history) <= _MOST_FOR_A_THREAD else _PAIRINGS
    return await hall.scheduler.run(lane, swiss, history, set(tournament.active), tournament.rounds or 0)


async def next_round(hall: Context, tournament: Tournament) -> Pairs:
    """Empty if a ladder has nobody to pair just now."""
    if tournament.plan.format == LADDER:
        return _ladder(hall, tournament)
    if tournament.plan.format == SWISS:
        return await _swiss(hall, tournament)
    starters = [each.name for each in tournament.players if not each.late]
    cycles = tournament.plan.rounds or 1
    arguments = starters, tournament.active, _met(tournament), tournament.round, cycles
    lane = REPLAYS if len(tournament.players) * cycles <= 2 * _MOST_FOR_A_THREAD else _PAIRINGS
    return await hall.scheduler.run(lane, pairing.round_robin, *arguments)
