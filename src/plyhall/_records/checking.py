"""Replays a record and compares its result with the one that the rules give."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from plyhall._notation import PASS
from plyhall._numbers import plain
from plyhall._records.model import Record, RecordedMove
from plyhall._referee import scoring
from plyhall._referee.timer import Timer
from plyhall._rules import IllegalMove, Outcome, Position
from plyhall._rules.phrases import phrase

# Some old records have a komi of three decimals and a result of two.
TOLERANCE = Decimal("0.01")


@dataclass(frozen=True)
class Verdict:
    status: Literal["ok", "mismatch", "illegal"]
    moves: int  # that were legal
    position: Position  # after them
    computed: Outcome | None = None
    message: str = ""


def describe(outcome: Outcome, seats: tuple[str, ...]) -> str:
    if outcome.winner is None:
        return phrase("a draw")
    seat = phrase(seats[outcome.winner])
    if outcome.margin is None:
        return phrase("a win for {seat}", seat=seat)
    return phrase("a win for {seat} by {margin}", seat=seat, margin=plain(abs(outcome.margin)))


def check_record(record: Record) -> Verdict:
    """Replay the main line, and compare the result that the record claims with the one that the moves give."""
    if record._replayed and record._replayed[0] is record.start and record._replayed[1] == record.moves:
        position = record._replayed[2]
    else:
        moves_made, seats_of_moves = [each.move for each in record.moves], [each.seat for each in record.moves]
        played, position = record.start.replay_quickly(moves_made, seats_of_moves)
        for number, each in enumerate(record.moves[played:], played):
            try:
                position = position.replay(each.move, each.seat)
            except IllegalMove as error:
                # Many files leave out passes, so their readers count without them.
                passes = sum(earlier.move == PASS for earlier in record.moves[:number])
                why = _refusal(number, each, error)
                if passes:
                    why = phrase("{why} (move {number} if passes are not counted)", why=why, number=number + 1 - passes)
                return Verdict("illegal", number, position, message=why)
    for move, _ in record.solutions:
        try:
            record.start.play(move)
        except IllegalMove as error:
            why = phrase("the scored move {move}'{name}': {error}", move=str(move), name=error.name, error=error)
            return Verdict("illegal", 0, record.start, message=why)
    claimed, moves = record.result, len(record.moves)
    possible = _possible_results(record, position)
    if claimed is None or not possible:
        return Verdict("ok", moves, position, possible[0] if possible else None)
    if agreeing := next((outcome for outcome in possible if _agree(claimed, outcome)), None):
        return Verdict("ok", moves, position, agreeing)
    if claimed.reason == "agreed":
        return Verdict("ok", moves, position)  # players may agree on any score
    seats = record.game.seats
    said, given = describe(claimed, seats), describe(possible[0], seats)
    message = phrase("the record says {said}, but its moves give {given}", said=said, given=given)
    return Verdict("mismatch", moves, position, possible[0], message)


def _refusal(number: int, each: RecordedMove, error: IllegalMove) -> str:
    move = "&".join(str(part._replace(messages=())) for part in each.move.parts)
    short = move if len(move) <= 60 else move[:60] + "…"
    return phrase(
        "move {number}, {move}{name}: {error}", number=number + 1, move=short, name=f"'{error.name}'", error=error
    )


def departures_of(record: Record) -> list[str]:
    """Where a record leaves its format's standard, or has moves that are accepted only in old records."""
    found = dict.fromkeys(record.departures)
    for part in (record, *record.studies):
        _walk(part.start, part.moves, 0, "" if part is record else "in another set-up, ", found)
    return [how + (f" (first at move {number})" if number else "") for how, number in found.items()]


def _walk(position: Position, line: Sequence[RecordedMove], before: int, where: str, found: dict[str, Any]) -> None:
    for number, each in enumerate(line, before):
        for variation in each.variations:
            _walk(position, variation, number, "in a variation, ", found)
        try:
            after = position.replay(each.move, each.seat)
        except IllegalMove as error:
            if where:
                found.setdefault(where + _refusal(number, each, error))
            return
        if position.outcome:
            found.setdefault(f"{where}play goes on after the game is over", number + 1)
        elif each.seat != position.to_move:
            found.setdefault(f"{where}a move is out of turn", number + 1)
        elif len(each.move.parts) > 1 or any(len(part.steps) > 1 for part in each.move.parts):
            try:
                position.play(each.move)
            except IllegalMove as error:
                found.setdefault(f"{where}a move would be refused in play as {error.name}", number + 1)
        position = after


def _agree(claimed: Outcome, computed: Outcome) -> bool:
    if claimed.margin is None or computed.margin is None:
        return claimed.winner == computed.winner
    return abs(claimed.margin - computed.margin) <= TOLERANCE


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
    return position.early_results(claimed) if claimed else []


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
        # After an overrun that GGS's timer found, a late move shows only the time since then.
        came_late = record.moves and record.moves[-1].seat == overran
        return losses if came_late or (game.bidding and not record.moves) else losses[:1]
    if overran is not None:
        return [scoring.played_out(game, outcome, komi, overran), losses[1]]
    # The times of a record need not show the overrun, so believe the flag.
    return [*(scoring.played_out(game, outcome, komi, seat) for seat in (0, 1)), losses[1]]


def dropped_bids(record: Record) -> list[RecordedMove]:
    """Those whose moves were not played, but whose time is charged."""
    return [bid for bid in record.bids if bid.seat != record.start.to_move and not record.game.synchro]


def _replay_clocks(record: Record) -> tuple[int | None, int | None]:
    """The seat that first overran its main time, and the seat whose last move came too late."""
    timers = [Timer(clock) for clock in record.clocks]
    overran = fell = None
    for seat, _, spent, *_ in [*dropped_bids(record), *record.moves] if timers else ():
        fell = None if timers[seat].charge(spent or 0) else seat
        if overran is None and timers[seat].overran:
            overran = seat
    return overran, fell
