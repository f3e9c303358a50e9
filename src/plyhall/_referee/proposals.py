"""What takes every player's consent: a draw, a score, a count, an undo, an abort, a pause or its end."""

from decimal import Decimal

from plyhall._errors import PlyhallError

KINDS = ("draw", "score", "count", "undo", "abort", "pause", "unpause")


class Refusal(PlyhallError):
    """A command, other than a move, that cannot be carried out as the match stands."""

    code = "not-now"


class Proposals:
    """Each player's standing proposal. A move or a rejection clears them all."""

    def __init__(self) -> None:
        self.standing: dict[int, tuple[str, Decimal | None]] = {}

    def value_of(self, kind: str) -> Decimal | None:
        return next((value for made, value in self.standing.values() if made == kind), None)

    def drop(self, kind: str) -> None:
        self.standing = {player: each for player, each in self.standing.items() if each[0] != kind}

    def add(self, player: int, kind: str, value: Decimal | None, players: list[int]) -> list[Decimal] | None:
        """If `players` now all agree, clear the proposals and return their values in that order."""
        self.standing[player] = (kind, value)
        made = [self.standing.get(each) for each in players]
        values = [proposal[1] or Decimal(0) for proposal in made if proposal and proposal[0] == kind]
        if len(values) < len(players):
            return None
        # A score is what each claims for themselves, so the claims must not add up to more than there is.
        if sum(values) > 0 if kind == "score" else len(set(values)) > 1:
            return None
        self.standing.clear()
        return values
