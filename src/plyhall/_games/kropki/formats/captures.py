"""Captures that the rules make by themselves, as SGF must show them."""

from collections.abc import Iterable, Iterator

from plyhall._games.kropki import KropkiPosition, read_choice, write_choice
from plyhall._notation import Move
from plyhall._records.model import RecordedMove
from plyhall._rules import IllegalMove, Position

_AUTOMATIC = "XA"
"""How many of a move's last chains the rules made, so that the move can be read back as it was."""


def as_played(line: Iterable[RecordedMove]) -> Iterator[RecordedMove]:
    """Without the chains that `spelt_out` added."""
    for each in line:
        if each.variations:
            each = each._replace(variations=tuple(tuple(as_played(other)) for other in each.variations))
        count, parts = dict(each.properties).get(_AUTOMATIC, ""), each.move.parts
        if count and count in map(str, range(1, len(parts))):
            properties = tuple(pair for pair in each.properties if pair[0] != _AUTOMATIC)
            each = each._replace(move=Move(parts[: -int(count)]), properties=properties)
        yield each


def spelt_out(position: Position, line: Iterable[RecordedMove]) -> Iterator[RecordedMove]:
    """With the chains of the captures that the rules made, since other programs enclose nothing by themselves."""
    rest = iter(line)
    for each in rest:
        if each.variations:
            each = each._replace(variations=tuple(tuple(spelt_out(position, other)) for other in each.variations))
        try:
            after = position.replay(each.move, each.seat)
        except IllegalMove:
            yield each
            yield from rest
            return
        assert isinstance(position, KropkiPosition) and isinstance(after, KropkiPosition)
        if after.field.owned != position.field.owned:
            each = _with_captures(each, position, after)
        yield each
        position = after


def _with_captures(each: RecordedMove, before: KropkiPosition, after: KropkiPosition) -> RecordedMove:
    paper = before.field.paper
    choice = read_choice(paper, each.move)
    known = {frozenset(chain) for chain in (*choice.chains, *(base.chain for base in before.field.bases))}
    made = tuple(base.chain for base in after.field.bases if frozenset(base.chain) not in known)
    # Where the rules choose the chains, those that a record already has stand for the same captures.
    if not made or (choice.chains and not before.game.chooses_chains):
        return each
    move = write_choice(paper, choice._replace(chains=(*choice.chains, *made)))
    try:
        same = before.replay(move, each.seat)
    except IllegalMove:
        return each
    if (same.field.owned, same.to_move, same.outcome) != (after.field.owned, after.to_move, after.outcome):
        return each
    properties = (*(pair for pair in each.properties if pair[0] != _AUTOMATIC), (_AUTOMATIC, str(len(made))))
    return each._replace(move=move, properties=properties)
