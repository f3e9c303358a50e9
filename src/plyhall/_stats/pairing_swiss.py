"""Swiss rounds by FIDE's Dutch system, through py4swiss. A large field takes seconds."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from py4swiss.engines import DutchEngine
from py4swiss.engines.common import PairingError
from py4swiss.trf import ParsedTrf
from py4swiss.trf.codes import PlayerCode
from py4swiss.trf.results import ColorToken, ResultToken, RoundResult
from py4swiss.trf.sections import PlayerSection, XSection


class Turnout(NamedTuple):
    """One player's part in one round."""

    opponent: str | None = None
    first: bool = False  # had the first seat
    points: float = 0
    played: bool = False


_PLAYED = {1: ResultToken.WIN, 0.5: ResultToken.DRAW, 0: ResultToken.LOSS}
_FORGOTTEN = {1: ResultToken.FULL_POINT_BYE, 0.5: ResultToken.HALF_POINT_BYE, 0: ResultToken.ZERO_POINT_BYE}


def _result(turnout: Turnout, numbers: Mapping[str, int], forget: bool) -> RoundResult:
    if forget or turnout.opponent is None:
        token = _FORGOTTEN[turnout.points] if forget or not turnout.points else ResultToken.PAIRING_ALLOCATED_BYE
        return RoundResult(id=0, color=ColorToken.BYE_OR_NOT_PAIRED, result=token)
    forfeit = ResultToken.FORFEIT_WIN if turnout.points else ResultToken.FORFEIT_LOSS
    return RoundResult(
        id=numbers[turnout.opponent],
        color=ColorToken.WHITE if turnout.first else ColorToken.BLACK,
        result=_PLAYED[turnout.points] if turnout.played else forfeit,
    )


def swiss(
    history: Mapping[str, Sequence[Turnout]], present: Collection[str], rounds: int
) -> list[tuple[str, str | None]]:
    """The next round; a bye has no second player. `history` has everyone, best seed first, and every round so far.

    Where the Dutch rules allow no round at all, the earliest rounds are forgotten one by one, so players meet again.
    """
    names = list(history)
    numbers = {name: number for number, name in enumerate(names, 1)}
    settings = XSection(number_of_rounds=rounds, zeroed_ids={numbers[name] for name in names if name not in present})
    forgotten = 0
    while True:
        players = [
            PlayerSection(
                code=PlayerCode.PLAYER,
                starting_number=numbers[name],
                points_times_ten=round(10 * sum(turnout.points for turnout in turnouts)),
                rank=numbers[name],
                results=[_result(turnout, numbers, n < forgotten) for n, turnout in enumerate(turnouts)],
            )
            for name, turnouts in history.items()
        ]
        try:
            pairs = DutchEngine.generate_pairings(ParsedTrf(player_sections=players, x_section=settings))
            return [(names[pair.white - 1], names[pair.black - 1] if pair.black else None) for pair in pairs]
        except PairingError:
            if forgotten == len(history[names[0]]):
                raise
            forgotten += 1
