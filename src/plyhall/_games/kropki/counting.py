"""Black's margin, before komi, by each way of counting."""

from decimal import Decimal

from plyhall._games.kropki.field import Field
from plyhall._games.kropki.rules import Rules


def lead(field: Field, rules: Rules) -> int:
    """Only the drawn bases count."""
    return field.captures(0, rules.punish) - field.captures(1, rules.punish)


def pool_scores(field: Field, rules: Rules) -> list[tuple[int, Decimal]]:
    """Each seat's dots and territory. Every pool counts as a base, and each free point in it as half a dot."""
    pools = (field.pools(0), field.pools(1))
    counted = field.take(0, pools[0]).take(1, pools[1])

    def score(seat: int) -> tuple[int, Decimal]:
        # Punish holds for the dots that died in play, but not for those that die only here.
        lost = counted.owned[seat] | (field.dead if rules.punish else 0)
        return (field.dots[1 - seat] & lost).bit_count(), Decimal((pools[seat] & field.free).bit_count()) / 2

    return [score(0), score(1)]


def pool_count(field: Field, rules: Rules) -> Decimal:
    black, white = (dots + territory for dots, territory in pool_scores(field, rules))
    return black - white


def filled_count(field: Field, rules: Rules, to_move: int) -> Decimal:
    """The pool count rounded as if the board were filled."""
    margin = pool_count(field, rules)
    if margin % 1:
        neutral = (field.free & ~field.pools(0) & ~field.pools(1)).bit_count()
        plays_last = to_move if neutral % 2 else 1 - to_move
        margin += Decimal("-0.5" if plays_last else "0.5")
    return margin


def agreed_count(field: Field, rules: Rules, to_move: int) -> Decimal | int:
    if rules.score_territory:
        return pool_count(field, rules)
    # Territory is worth something only where the players would have to fill the board.
    return lead(field, rules) if rules.can_pass or rules.can_stop else filled_count(field, rules, to_move)
