"""Replays a record and compares its result with the one that the rules give."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from plyhall._games import IllegalMove, Outcome, Position
from plyhall._games.kropki import STOP, KropkiPosition
from plyhall._numbers import plain
from plyhall._records.model import Record
from plyhall._referee import scoring
from plyhall._referee.timer import Timer

# Old GGF has a komi of three decimals and a result of two.
_TOLERANCE = Decimal("0.01")


@dataclass(frozen=True)
class Verdict:
    status: Literal["ok", "mismatch", "illegal"]
    moves: int  # that were legal
    position: Position  # after them
    computed: Outcome | None = None
    message: str = ""


def describe(outcome: Outcome, seats: tuple[str, ...]) -> str:
    if outcome.winner is None:
        return "a draw"
    margin = "" if outcome.margin is None else f" by {plain(abs(outcome.margin))}"
    return f"a win for {seats[outcome.winner]}{margin}"


def check_record(record: Record) -> Verdict:
    position = record.start
    for number, (seat, move, *_) in enumerate(record.moves):
        try:
            position = position._replay(move, seat)
        except IllegalMove as error:
            return Verdict("illegal", number, position, message=f"move {number + 1}, {move}'{error.name}': {error}")
    claimed, moves = record.result, len(record.moves)
    possible = _possible_results(record, position)
    if claimed is None or not possible:
        return Verdict("ok", moves, position, possible[0] if possible else None)
    if agreeing := next((outcome for outcome in possible if _agree(claimed, outcome)), None):
        return Verdict("ok", moves, position, agreeing)
    if claimed.reason == "agreed":
        return Verdict("ok", moves, position)  # players may agree on any score
    seats = record.game.seats
    message = f"the record says {describe(claimed, seats)}, but its moves give {describe(possible[0], seats)}"
    return Verdict("mismatch", moves, position, possible[0], message)


def _agree(claimed: Outcome, computed: Outcome) -> bool:
    if claimed.margin is None or computed.margin is None:
        return claimed.winner == computed.winner
    return abs(claimed.margin - computed.margin) <= _TOLERANCE


def _possible_results(record: Record, position: Position) -> list[Outcome]:
    """The results that follow from the record, the likeliest first; none if it does not decide."""
    game, claimed = record.game, record.result
    reason = claimed.reason if claimed else "played"
    if reason in ("resigned", "timeout") and game.stake is not None:
        return _forfeits(record, position, reason)
    if reason in ("resigned", "timeout", "aborted") or (reason == "agreed" and game.stake is not None):
        return []
    if outcome := position.outcome:
        return [scoring.played_out(game, outcome, record.komi, None)]
    if isinstance(position, KropkiPosition) and claimed:
        return _early_counts(position, claimed)
    return []


def _early_counts(position: KropkiPosition, claimed: Outcome) -> list[Outcome]:
    counts = [position._count()] if claimed.margin is not None else []
    if position.game.rules.can_stop and (counts or claimed.reason == "stopped"):
        # Some sites leave the stop itself out of the record.
        counts += filter(None, [position.play(STOP).outcome])
    return counts


def _forfeits(record: Record, position: Position, reason: str) -> list[Outcome]:
    game, komi = record.game, record.komi
    losses = [scoring.forfeited(game, 1 - loser, komi, reason) for loser in (position.to_move, 1 - position.to_move)]
    if reason == "resigned":
        return losses  # either side may resign at any time
    overran, fell = _replay_clocks(record)
    if fell is not None:
        return [scoring.forfeited(game, 1 - fell, komi, reason)]
    if not (outcome := position.outcome):
        # A silent player's flag fell. During the bids both clocks run.
        return losses if game.bidding and not record.moves else losses[:1]
    if overran is not None:
        return [scoring.played_out(game, outcome, komi, overran), losses[1]]
    # The times of a record need not show the overrun, so believe the flag.
    return [*(scoring.played_out(game, outcome, komi, seat) for seat in (0, 1)), losses[1]]


def _replay_clocks(record: Record) -> tuple[int | None, int | None]:
    """The seat that first overran its main time, and the seat whose last move came too late."""
    timers = [Timer(clock) for clock in record.clocks]
    overran = fell = None
    dropped = [bid for bid in record.bids if bid.seat != record.start.to_move and not record.game.synchro]
    for seat, _, spent, *_ in [*dropped, *record.moves] if timers else ():
        fell = None if timers[seat].charge(spent or 0) else seat
        if overran is None and timers[seat].overran:
            overran = seat
    return overran, fell
