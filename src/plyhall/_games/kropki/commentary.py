"""How a Kropki result is made up."""

from collections.abc import Sequence
from decimal import Decimal

from plyhall._games.kropki import counting
from plyhall._games.kropki.position import KropkiPosition
from plyhall._rules import Position
from plyhall._rules.commentary import Commentary, Tally
from plyhall._rules.grid import indexes
from plyhall._rules.phrases import phrase
from plyhall._texts import marked


class KropkiCommentary(Commentary):
    def tally(self, position: Position) -> Tally:
        assert isinstance(position, KropkiPosition)
        field, rules, (first, second) = position.field, position.game.rules, position.scores
        rows: list[tuple[str, Decimal | int, Decimal | int]] = [(marked("Captured dots"), first, second)]
        if position.outcome:
            counts_pools = rules.score_territory and position.passes == 2
        else:
            counts_pools = rules.score_territory or not (rules.can_pass or rules.can_stop)
        if not counts_pools:
            return Tally(rows)
        dots, territory = zip(*counting.pool_scores(field, rules), strict=True)
        rows.append((marked("Dots in the counted areas"), dots[0] - first, dots[1] - second))
        rows.append((marked("Territory, half a point each"), territory[0], territory[1]))
        if not position.outcome and (
            half := counting.agreed_count(field, rules, position.to_move) - counting.pool_count(field, rules)
        ):
            rows.append((marked("The last free point"), half * (half > 0), -half * (half < 0)))
        pools = (field.pools(seat) & ~field.owned[seat] for seat in (0, 1))
        return Tally(rows, [(field.paper.spaces[at], seat) for seat, pool in enumerate(pools) for at in indexes(pool)])

    def ending(self, position: Position, names: Sequence[str]) -> str:
        assert isinstance(position, KropkiPosition)
        if position.stopped:
            stopper = names[1 - position.to_move]
            return phrase("{name} stopped the game, and so lost every group not tied to the edge.", name=stopper)
        if 0 < (lead := position.game.rules.instant_win) <= abs(position.scores[0] - position.scores[1]):
            return phrase("A lead of {count} captured dots wins at once.", count=lead)
        return marked("Both players passed.") if position.passes == 2 else marked("No free point is left.")
