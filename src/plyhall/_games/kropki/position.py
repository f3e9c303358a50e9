"""A Kropki position, and the order in which one move is carried out."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from hashlib import blake2b
from random import Random
from typing import TYPE_CHECKING

from plyhall import _native
from plyhall._games.kropki import counting, heuristics
from plyhall._games.kropki.field import Field
from plyhall._games.kropki.kernel import native_board
from plyhall._games.kropki.moves import STOP, Choice, read_choice, write_choice
from plyhall._games.kropki.paper import segments
from plyhall._games.kropki.replaying import replayed
from plyhall._games.kropki.text import write_field
from plyhall._notation import PASS, Move, Space, format_space
from plyhall._rules.diagram import Diagram, Outline, Piece
from plyhall._rules.grid import indexes
from plyhall._rules.interface import IllegalMove, Outcome, Position
from plyhall._rules.symmetry import CanonicalForm, Symmetry, images_of, least_of, symmetries_of

if TYPE_CHECKING:
    from plyhall._games.kropki.game import Kropki


class KropkiPosition(Position):
    __slots__ = ("_outcome", "field", "game", "passes", "recent", "stopped", "to_move")

    game: Kropki

    def __init__(
        self,
        game: Kropki,
        field: Field,
        to_move: int,
        *,
        passes: int = 0,
        stopped: bool = False,
        recent: tuple[int, ...] = (),
        outcome: Outcome | None = None,
    ) -> None:
        self.game = game
        self.field = field
        self.to_move = to_move
        self.passes = passes
        self.stopped = stopped
        self.recent = recent  # the last dots played; only a hint for searching
        self._outcome = outcome or self._judge()

    @property
    def outcome(self) -> Outcome | None:
        return self._outcome

    @property
    def scores(self) -> tuple[int, ...]:
        punish = self.game.rules.punish
        return self.field.captures(0, punish), self.field.captures(1, punish)

    @property
    def free_spaces(self) -> int:
        return self.field.free.bit_count()

    def _after_komi(self, margin: Decimal | int, reason: str = "played") -> Outcome:
        return Outcome.by_margin(margin - self.game.komi, reason)

    def _instant_win(self, field: Field) -> Outcome | None:
        rules = self.game.rules
        if rules.instant_win and abs(lead := counting.lead(field, rules)) >= rules.instant_win:
            return Outcome.by_margin(lead)
        return None

    def _judge(self) -> Outcome | None:
        field, rules = self.field, self.game.rules
        if not self.stopped and (won := self._instant_win(field)):
            return won
        if self.passes == 2 and rules.score_territory:
            return self._after_komi(counting.pool_count(field, rules))
        if self.stopped or self.passes == 2 or not field.free:
            return self._after_komi(counting.lead(field, rules))
        return None

    def legal_moves(self) -> list[Move]:
        if self._outcome:
            return []
        rules, moves = self.game.rules, self.field.paper.moves
        dots = [moves[point] for point in indexes(self.field.free)]
        plain = dots + [PASS] * rules.can_pass + [STOP] * rules.can_stop
        return plain if rules.must_surround else plain + self._captures()

    def _captures(self) -> list[Move]:
        """Each move again with all that it can enclose. Those that close a ring themselves come first."""
        field, seat, rules = self.field, self.to_move, self.game.rules
        paper, live = field.paper, field.live(seat)
        waiting = tuple(field.enclose_all(seat)[1])
        closing, others = list[Choice](), list[Choice]()
        ringed = paper.cut_off(live)
        for point in indexes(field.free if waiting else field.free & paper.around(live)):
            chains = waiting
            if ringed >> point & 1 or paper.may_close_ring(point, live):
                chains = tuple(field.put(seat, point).enclose_all(seat)[1])
            if chains:
                (others if chains == waiting else closing).append(Choice(point, chains))
        acts = [Choice(None, waiting)] * rules.can_pass + [Choice(None, waiting, stop=True)] * rules.can_stop
        return [write_choice(paper, choice) for choice in (*closing, *(acts if waiting else ()), *others)]

    def after(self, move: Move) -> KropkiPosition:
        choice, rules = read_choice(self.field.paper, move), self.game.rules
        if choice.stop and not rules.can_stop:
            raise IllegalMove("Stop", "these rules have no stop")
        if choice.point is None and not choice.stop and not rules.can_pass:
            raise IllegalMove("Pass", "these rules have no pass, so every move places a dot")
        return self.carry_out(choice, self.to_move)

    def replay(self, move: Move, seat: int) -> KropkiPosition:
        """Old records move out of turn, play on past the end, and draw chains for either colour."""
        choice, rules = read_choice(self.field.paper, move), self.game.rules
        if choice.point is None and not choice.chains:
            return KropkiPosition(self.game, self.field, seat, passes=self.passes).after(move)
        if rules.must_surround and rules.min_area:
            # Some programs write a house capture on the capturer's next move, so recompute instead.
            if choice.point is None and not choice.stop:
                return self
            choice = choice._replace(chains=())
        return self.carry_out(choice, seat, any_colour=True)

    def replay_quickly(self, moves: Sequence[Move], seats: Sequence[int]) -> tuple[int, KropkiPosition]:
        return replayed(self, moves, seats)

    def carry_out(self, choice: Choice, seat: int, any_colour: bool = False) -> KropkiPosition:
        game, rules, point = self.game, self.game.rules, choice.point
        if choice == Choice():
            return KropkiPosition(game, self.field, 1 - seat, passes=min(self.passes + 1, 2), recent=self.recent)
        field = self.field if point is None else self.field.put(seat, point)
        enclosers = set()
        for chain in choice.chains:
            owner = field.dots[1] >> chain[0] & 1 if any_colour else seat
            field = field.draw(owner, chain, rules.min_area)
            enclosers.add(owner)
        if rules.must_surround and point is not None and self._may_close_ring(field, seat, point):
            field, chains = field.enclose_all(seat)
            if chains:
                enclosers.add(seat)
        if not rules.holes:
            for owner in sorted(enclosers):
                field = field.fill_holes(owner)
        if choice.stop and not self._instant_win(field):
            return KropkiPosition(game, field.take(1 - seat, field.loose(seat)), 1 - seat, stopped=True)
        outcome = None
        if point is not None:
            field, outcome = self._answer_dot(field, seat, point)
        to_move = seat if rules.add_turn and seat in enclosers else 1 - seat
        recent = self.recent if point is None else (*self.recent[-1:], point)
        return KropkiPosition(game, field, to_move, recent=recent, outcome=outcome)

    @staticmethod
    def _may_close_ring(field: Field, seat: int, point: int) -> bool:
        # Under MustSurr nothing was left to enclose, so a new ring runs through the dot and two neighbours.
        return (field.paper.around(1 << point) & field.live(seat)).bit_count() >= 3

    def _answer_dot(self, field: Field, seat: int, point: int) -> tuple[Field, Outcome | None]:
        """The opponent's automatic capture of a dot put in its house, or of the last dot on the board."""
        rules, enemy = self.game.rules, 1 - seat
        is_last = not field.free
        at_risk = not rules.last_safe if is_last else rules.must_surround
        if not at_risk or field.dead >> point & 1 or not field.paper.is_ringed(point, field.live(enemy)):
            return field, None
        enclosed = field.enclose(enemy, field.minimal_chain(enemy, point))
        if not is_last:
            return enclosed if rules.holes else enclosed.fill_holes(enemy), None
        alone = field.take(enemy, 1 << point)
        if alone.owned == enclosed.owned:
            alone = enclosed  # the same, with its chain drawn
        if rules.must_surround:
            return alone, None
        # This capture belongs to the final count, so InstantWin is tested before it.
        if self._instant_win(field):
            return field, None
        return alone, self._after_komi(counting.lead(alone, rules))

    def enclosing(self, choice: Choice) -> Move:
        """The move that also draws the smallest chain round everything that it can take."""
        field = self.field if choice.point is None else self.field.put(self.to_move, choice.point)
        chains = () if self.game.rules.must_surround else tuple(field.enclose_all(self.to_move)[1])
        return write_choice(field.paper, choice._replace(chains=chains))

    def enclosures(self, move: Move | str) -> list[tuple[Space, ...]]:
        field, seat = self.field, self.to_move
        point = read_choice(field.paper, self.typed(move) if isinstance(move, str) else move).point
        chains = (field if point is None else field.put(seat, point)).enclose_all(seat)[1]
        return [tuple(field.paper.spaces[dot] for dot in (*chain, chain[0])) for chain in chains]

    def open_chains(self, move: Move) -> list[str]:
        chains = self.enclosures(move) if self.game.chooses_chains else []
        return [":".join(map(format_space, chain)) for chain in chains]

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        return symmetries_of(self.field.paper.width, self.field.paper.height)

    def image(self, symmetry: Symmetry) -> KropkiPosition:
        field = self.field.image(symmetry)
        return KropkiPosition(
            self.game, field, self.to_move, passes=self.passes, stopped=self.stopped, outcome=self._outcome
        )

    def canonical_form(self) -> CanonicalForm:
        """A digest, since a board has up to 2,704 points."""
        field, spaces = self.field, self.field.paper.spaces
        images = images_of(write_field(field)[0].split("/"))
        if not self.game.rules.holes:
            # Only here do the drawn lines bear on later play.
            lines = {frozenset((spaces[a], spaces[b])) for base in field.bases for a, b in segments(base.chain)}
            for each in self.symmetries:
                images[each.number] += str(sorted(sorted(map(each.space, line)) for line in lines))
        least, symmetries = least_of(images, self.symmetries)
        state = f"{least} {self.to_move} {self.passes} {self.stopped:d}"
        return CanonicalForm(blake2b(state.encode(), digest_size=16).digest(), symmetries)

    def typed(self, text: str) -> Move:
        word = text.removesuffix("!")
        move = STOP if word.lower() == "stop" else super().typed(word)
        return move if word == text else self.enclosing(read_choice(self.field.paper, move))

    def count(self) -> Outcome:
        return self._after_komi(counting.agreed_count(self.field, self.game.rules, self.to_move), "agreed")

    def early_results(self, claimed: Outcome) -> list[Outcome]:
        counts = [self.count()] if claimed.margin is not None else []
        if self.game.rules.can_stop and (counts or claimed.reason == "stopped"):
            # Some sites leave the stop itself out of the record.
            counts += filter(None, [self.play(STOP).outcome])
        return counts

    def candidates(self) -> Sequence[Move]:
        moves = [self.enclosing(Choice(point)) for point in heuristics.points(self.field, self.to_move, self.recent)]
        if self.game.rules.can_pass:
            moves.append(PASS)
        if self.game.rules.can_stop:
            moves.append(self.enclosing(Choice(stop=True)))
        return moves

    def estimate(self) -> float:
        return counting.lead(self.field, self.game.rules) + heuristics.pressure(self.field) - float(self.game.komi)

    def playouts(self, count: int, seed: int) -> list[float]:
        """Black's margins in games of random dots, each enclosing all that it can, with no pass or stop."""
        if self._outcome:
            return [float(self._outcome.margin or 0)] * count
        if not _native.find("kropki"):
            rng = Random(seed)
            return [self._playout(rng) for _ in range(count)]
        margins: list[float] = native_board(self).playouts(count, seed % 2**64)[0]
        return margins

    def _playout(self, rng: Random) -> float:
        position = self
        while not position._outcome:
            point = rng.choice(list(indexes(position.field.free)))
            position = position.after(position.enclosing(Choice(point)))
        return float(position._outcome.margin or 0)

    def diagram(self) -> Diagram:
        field, spaces, dead = self.field, self.field.paper.spaces, self.field.dead
        return Diagram(
            field.paper.axes,
            "crossings",
            tuple(
                Piece(spaces[p], seat, dead=bool(dead >> p & 1)) for seat in (0, 1) for p in indexes(field.dots[seat])
            ),
            owned=tuple((spaces[p], seat) for seat in (0, 1) for p in indexes(field.owned[seat])),
            outlines=tuple(Outline(base.seat, tuple(spaces[p] for p in base.chain)) for base in field.bases),
            colours=("blue", "orange"),
            figures={"": "dot"},
            shows_scores=True,
        )

    def __str__(self) -> str:
        rows, chains = write_field(self.field)
        turn = "XO"[self.to_move] + "p" * self.passes + "s" * self.stopped
        return f"{rows}:{turn}:{chains}".removesuffix(":")
