"""What each way of ending is worth. `komi` here is the one set by bids, from Black's side."""

from collections.abc import Sequence
from decimal import Decimal

from plyhall._referee.board import Board
from plyhall._referee.events import Result
from plyhall._rules import Game, Outcome

ABORTED = Outcome(None, None, "aborted")


def played_out(game: Game, outcome: Outcome, komi: Decimal | None, overran_seat: int | None) -> Outcome:
    if komi and outcome.margin is not None:
        outcome = Outcome.by_margin(outcome.margin - komi, outcome.reason)
    if overran_seat is None:
        return outcome
    return game.after_overtime(outcome, overran_seat, komi or Decimal(0))


def drawn(game: Game, reason: str) -> Outcome:
    return Outcome(None, None if game.stake is None else Decimal(0), reason)


def forfeited(game: Game, winning_seat: int, komi: Decimal | None, reason: str) -> Outcome:
    if game.stake is None:
        return Outcome(winning_seat, None, reason)
    side = -1 if winning_seat else 1
    margin = Decimal(side * game.stake) - (komi or 0)
    # Bids can set a komi beyond the stake, and that must not let anyone win by resigning.
    return Outcome(winning_seat, margin if side * margin > 0 else Decimal(side), reason)


def match_result(boards: Sequence[Board]) -> Result:
    first = boards[0]
    assert first.outcome is not None
    if first.outcome == ABORTED:
        return Result(None, None, aborted=True)
    margins = [margin for board in boards if (margin := board.margin_of(0)) is not None]
    if not margins:
        return Result(None if first.outcome.winner is None else first.seating[first.outcome.winner], None)
    mean = sum(margins, Decimal(0)) / len(margins)
    return Result(Outcome.by_margin(mean).winner, (mean, -mean))
