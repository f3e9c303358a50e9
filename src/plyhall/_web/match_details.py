"""What a match's page says in words: how it came to its result, and why its clocks stand still."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from plyhall._hall.hall import Hall
from plyhall._hall.table import Table
from plyhall._hall.vacations import VACATION
from plyhall._notation import format_space
from plyhall._numbers import plain, signed
from plyhall._referee import Match
from plyhall._referee.board import Board
from plyhall._referee.log import parse_entry
from plyhall._referee.match import bid_of
from plyhall._rules import Position, family_of
from plyhall._rules.commentary import Commentary
from plyhall._rules.interface import blamed_on
from plyhall._rules.phrases import in_words, phrase
from plyhall._texts import Translate, marked

_LOSSES = {
    "resigned": marked("{name} resigned."),
    "timeout": marked("{name} ran out of time."),
    "abandoned": marked("{name} left the game, and did not come back."),
}
# By the reasons that are given to `Table.hold`.
_HOLDS = {
    "the tournament is paused": marked("The clocks stand still: the organiser has paused the tournament."),
    "a player has not come": marked("The clocks stand still until both players have come."),
    "a player is in a rated game": marked("The computer waits until its opponent's rated game is over."),
    "adjourned": marked("The game is adjourned until both players are back."),
}


def _day(seconds: float | Decimal) -> str:
    return f"{datetime.fromtimestamp(float(seconds), UTC):%Y-%m-%d %H:%M} UTC"


def _bids(match: Match, names: Sequence[str]) -> Iterator[str]:
    if match.bidding or match.komi is None:
        return
    bids = {player: bid_of(each.move) for player, each in sorted(match.bids.items())}
    yield phrase(
        "{first} bid {one} and {second} bid {other}, so the komi is {komi}.",
        first=names[0],
        one=signed(bids[0]),
        second=names[1],
        other=signed(bids[1]),
        komi=plain(match.komi),
    )
    if match.game.synchro:
        return
    name, mean = names[match.boards[0].seating[match.setup.start.to_move]], plain((bids[0] + bids[1]) / 2)
    if bids[0] == bids[1]:
        yield phrase("By lot, {name} moves first, and must do better than {mean} to win.", name=name, mean=mean)
    else:
        yield phrase("{name} bid more, so moves first, and must do better than {mean} to win.", name=name, mean=mean)


def _overtime(board: Board, names: Sequence[str], now: int) -> Iterator[str]:
    for player, timer in enumerate(board.timers):
        has_begun = not board.outcome and timer.left < timer.spent(now) <= timer.allowance
        if player == board.overran_first or (
            has_begun and board.overran_first is None and not timer.clock.overrun_is_free
        ):
            yield phrase(
                "{name} went into overtime, and so can win only if the other gives up or runs out of time.",
                name=names[player],
            )
        elif has_begun or (timer.extended and not timer.clock.main_moves and not board.outcome):
            yield phrase("{name} has used up the main time, and plays on the extension.", name=names[player])


def _losses(match: Match, names: Sequence[str]) -> Iterator[str]:
    losers = dict(match.left)
    last = parse_entry(match.log[-1]) if match.log else None
    for board in match.boards:
        if not board.outcome or board.veil or not last:
            continue
        if board.outcome.reason == "timeout" and not board.position.outcome:
            is_drawn = board.outcome.winner is None
            winner = None if board.outcome.winner is None else board.seating[board.outcome.winner]
            loser = last.player if is_drawn else next(p for p in board.seating if p != winner and p not in match.left)
            losers[loser] = "timeout"
    if last and last.verb == "forfeit":
        losers[last.player] = last.text
    for player, reason in losers.items():
        yield phrase(_LOSSES.get(reason, marked("{name} has forfeited the game.")), name=names[player])
    if last and last.verb == "abort" and (absent := [names[int(player)] for player in last.text.split()]):
        if came := [name for name in names if name not in absent]:
            yield phrase(
                "{absent} did not come, so {name} wins the tournament game by forfeit.", absent=absent, name=came
            )
        else:
            yield marked("Neither player came, so both have forfeited the tournament game.")


def notes_on(match: Match, now: int, _: Translate) -> list[str]:
    """Only what every watcher may know."""
    names, commentary = match.setup.players, family_of(match.game).part(Commentary)
    notes = [*_bids(match, names)]
    for each in match.objections[-3:]:
        notes.append(
            phrase(
                "Move {number}: {name} objected to {move} ({why}), and it was taken back.",
                number=each.ply + 1,
                name=names[each.player],
                move=str(each.move)[:60],
                why=" ".join(each.why)[:200],
            )
        )
    for board in match.boards:
        notes += _overtime(board, names, now)
        if board.outcome and board.position.outcome and not board.veil:
            with blamed_on(match.game.family):
                notes.append(commentary.ending(board.position, [names[player] for player in board.seating]))
    return [in_words(note, _) for note in dict.fromkeys([*notes, *_losses(match, names)]) if note]


def counted(match: Match) -> list[tuple[Position, Decimal] | None]:
    """For each board that is counted, or that a player proposes to count: its position, and the margin to explain."""

    def of(board: Board) -> tuple[Position, Decimal] | None:
        if board.veil:
            return None
        is_agreed = match.result and parse_entry(match.log[-1]).text.startswith("count ")
        if board.outcome:
            outcome = board.outcome if board.position.outcome or is_agreed else None
            margin = outcome and outcome.margin
        else:
            margin = match.proposed("count")
        return None if margin is None else (board.position, margin)

    return list(map(of, match.boards))


def tally_of(position: Position, margin: Decimal, komi: Decimal | None, _: Translate) -> dict[str, Any] | None:
    """None unless its rows add up to the margin, which overtime, for one, can overrule."""
    with blamed_on(position.game.family):
        tally = family_of(position.game).part(Commentary).tally(position)
    if not tally:
        return None
    rows = [row for number, row in enumerate(tally.rows) if not number or any(row[1:])]
    lead, komi = sum(first - second for _label, first, second in rows), komi or position.game.komi
    if lead != margin:
        if lead - komi != margin:
            return None
        rows.append((marked("Komi"), -komi * (komi < 0), komi * (komi > 0)))
    rows.append((marked("In all"), sum(row[1] for row in rows), sum(row[2] for row in rows)))
    return {
        "rows": [[_(label), *(plain(Decimal(each)) for each in points)] for label, *points in rows],
        "areas": {format_space(space): seat for space, seat in tally.areas},
    }


def why_held(hall: Hall, table: Table, _: Translate) -> list[str]:
    match = table.match
    notes: list[str] = [_HOLDS[reason] for reason in sorted(table.holds & _HOLDS.keys())]
    if match.is_paused:
        notes.append(marked("The players have agreed to pause the clocks."))
    if match.pause_ends:
        notes.append(phrase("They run again by {date} at the latest.", date=_day(match.pause_ends)))
    for name in table.players if VACATION in table.holds else ():
        if until := hall.vacations.until(name):
            notes.append(
                phrase("{name} is on vacation until {date}, and the clocks stand still.", name=name, date=_day(until))
            )
    if table.awaited:
        notes.append(
            phrase("The server has restarted, and the clocks wait a little for: {names}.", names=sorted(table.awaited))
        )
    return [in_words(note, _) for note in notes]
