"""The dots and bases on the paper, whoever is to move."""

from __future__ import annotations

from typing import NamedTuple

from plyhall._games.kropki.paper import Chain, Paper, segments
from plyhall._rules.grid import bits_of, indexes
from plyhall._rules.interface import IllegalMove
from plyhall._rules.symmetry import Symmetry


class Base(NamedTuple):
    seat: int
    chain: Chain
    interior: int


class Field(NamedTuple):
    paper: Paper
    dots: tuple[int, int] = (0, 0)  # by seat, alive or dead
    owned: tuple[int, int] = (0, 0)  # the dead points, by the owner of the outermost base over them
    bases: tuple[Base, ...] = ()

    @property
    def dead(self) -> int:
        return self.owned[0] | self.owned[1]

    @property
    def free(self) -> int:
        return self.paper.all ^ (self.dots[0] | self.dots[1] | self.dead)

    def live(self, seat: int) -> int:
        return self.dots[seat] & ~self.dead

    def prey(self, seat: int) -> int:
        """The live enemy dots that `seat` could enclose now."""
        return self.paper.cut_off(self.live(seat)) & self.live(1 - seat)

    def captures(self, seat: int, punish: bool) -> int:
        return (self.dots[1 - seat] & (self.dead if punish else self.owned[seat])).bit_count()

    def image(self, symmetry: Symmetry) -> Field:
        paper = self.paper

        def moved(point: int) -> int:
            return paper.index[symmetry.space(paper.spaces[point])]

        def all_moved(points: int) -> int:
            return bits_of(map(moved, indexes(points)))

        black, white, blacks, whites = map(all_moved, (*self.dots, *self.owned))
        bases = tuple(Base(seat, tuple(map(moved, chain)), all_moved(inside)) for seat, chain, inside in self.bases)
        return Field(paper, (black, white), (blacks, whites), bases)

    def put(self, seat: int, point: int) -> Field:
        dot = 1 << point
        black, white = self.dots
        if dot & self.dead:
            raise IllegalMove("Captured", "{point} is inside a base", point=self.paper.name(point))
        if dot & (black | white):
            raise IllegalMove("Occupied", "{point} already has a dot", point=self.paper.name(point))
        return Field(self.paper, (black, white | dot) if seat else (black | dot, white), self.owned, self.bases)

    def take(self, seat: int, points: int) -> Field:
        """Make `points` dead and `seat`'s, covering any bases among them."""
        black, white = self.owned
        owned = (black & ~points, white | points) if seat else (black | points, white & ~points)
        return Field(self.paper, self.dots, owned, tuple(base for base in self.bases if base.interior & ~points))

    def enclose(self, seat: int, chain: Chain) -> Field:
        interior = self.paper.cut_off(bits_of(chain))
        field = self.take(seat, interior)
        return field._replace(bases=(*field.bases, Base(seat, chain, interior)))

    def minimal_chain(self, seat: int, point: int) -> Chain:
        return self.paper.minimal_chain(point, self.live(seat))

    def enclose_all(self, seat: int) -> tuple[Field, list[Chain]]:
        """Minimally enclose all of `seat`'s prey."""
        field, chains = self, []
        # From the top, so that an outer ring is drawn before any that it covers.
        for point in indexes(self.prey(seat)):
            if not field.dead >> point & 1:
                chains.append(field.minimal_chain(seat, point))
                field = field.enclose(seat, chains[-1])
        return field, chains

    def draw(self, seat: int, chain: Chain, must_be_minimal: bool) -> Field:
        """Enclose with a chain that a player chose, if it is a valid one."""
        name, live = self.paper.name, self.live(seat)
        if len(chain) < 4 or len(set(chain)) < len(chain):
            raise IllegalMove("Enclosure", "a chain has at least four dots, and visits each once")
        for point, following in segments(chain):
            if not live >> point & 1:
                raise IllegalMove(
                    "Enclosure", "the chain runs through {point}, not a live dot of its colour", point=name(point)
                )
            if not self.paper.are_neighbours(point, following):
                raise IllegalMove(
                    "Enclosure",
                    "the chain jumps from {point} to {following}",
                    point=name(point),
                    following=name(following),
                )
        prey = self.paper.cut_off(bits_of(chain)) & self.live(1 - seat)
        if not prey:
            raise IllegalMove("Enclosure", "the chain holds no live enemy dot")
        return self.enclose(seat, self._as_minimal(seat, chain, prey) if must_be_minimal else chain)

    def _as_minimal(self, seat: int, chain: Chain, prey: int) -> Chain:
        while prey:
            point = next(indexes(prey))
            minimal = self.minimal_chain(seat, point)
            if set(minimal) == set(chain):
                return minimal
            prey &= ~self.paper.flood(1 << point, self.paper.all ^ self.live(seat))
        raise IllegalMove("NotMinimal", "the chain is not the smallest one round any enemy dot")

    def fill_holes(self, seat: int) -> Field:
        chains = [base.chain for base in self.bases if base.seat == seat]
        if len(chains) < 2:
            return self
        live = self.live(seat)
        lines = [(a, b) for chain in chains for a, b in segments(chain) if live >> a & 1 and live >> b & 1]
        holes = self.paper.behind(lines) & ~self.owned[seat]
        return self.take(seat, holes)

    def loose(self, seat: int) -> int:
        """What `seat` loses by stopping: its dots and bases that are not tied to the edge."""
        held = self.live(seat) | self.owned[seat]
        return held ^ self.paper.flood(self.paper.edge, held)

    def pools(self, seat: int) -> int:
        """What is ringed by those of `seat`'s dots that the opponent cannot take."""
        return self.paper.cut_off(self.live(seat) & ~self.prey(1 - seat))
