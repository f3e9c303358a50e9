"""kropla, a Kropki engine: it is sent the whole game as SGF, and sends it back with one more move."""

import re
from collections.abc import Sequence

from plyhall._engines.driver import Driver
from plyhall._engines.faults import Fault, Unsupported
from plyhall._engines.session import Request, Terms, Thought
from plyhall._engines.spec import EngineSpec
from plyhall._errors import quoted
from plyhall._games.kropki import Choice, KropkiPosition, read_choice, write_choice
from plyhall._games.kropki.text import point_letters, read_points
from plyhall._notation import Move
from plyhall._rules import GameError, IllegalMove, Position
from plyhall._rules.grid import indexes

_MAX_SIDE = 40
# It looks at the time only now and then.
_OVERSHOOT = 60
_NODE = re.compile(r";[BW]\[([A-Za-z]{2})((?:\.[A-Za-z]+)*)\]")


class KroplaDriver(Driver):
    farewell = "END"
    needs = ("patterns.bin",)

    @classmethod
    def command(cls, spec: EngineSpec) -> Sequence[str]:
        if "-" in spec.command:
            return spec.command
        # Depth and nodes both count playouts. A time limit works only with two threads or more.
        playouts = min(filter(None, (spec.depth, spec.nodes)), default=0)
        return [*spec.command, "-", "10000", *((str(playouts), "1") if playouts else ("100000000", "2"))]

    @classmethod
    def takes_depth(cls, command: Sequence[str]) -> bool:
        return "-" not in command

    def _answer(self) -> str:
        while not (line := self.process.read()).startswith("(;"):
            pass
        return line

    def greet(self) -> None:
        if self.spec.options:
            raise Unsupported("kropla has no options beyond its command line")
        if (self.spec.depth or self.spec.nodes) and not self.takes_depth(self.spec.command):
            raise Unsupported("its command line sets its playouts, so it cannot have a depth or nodes: use clock=none")
        # It loads its patterns only once it has a game.
        self.process.send("(;GM[40]FF[4]SZ[9];B[ee];W[ed])10")
        self._answer()

    def check(self, terms: Terms) -> None:
        start = terms.start
        if not isinstance(start, KropkiPosition):
            raise Unsupported("kropla plays only Kropki")
        rules, paper = start.game.rules, start.game.paper
        if max(paper.width, paper.height) > _MAX_SIDE:
            raise Unsupported("kropla's boards have at most {limit} points a side", limit=_MAX_SIDE)
        for tag, is_on in (("Holes=0", not rules.holes), ("AddTurn=1", rules.add_turn), ("Pass=1", rules.can_pass)):
            if is_on:
                raise Unsupported("kropla cannot follow a game with {tag}", tag=tag)
        if start.field.dead or not (start.field.dots[1 - start.to_move] or start.to_move == 0 == start.field.dots[0]):
            raise Unsupported("kropla cannot be given this starting position")

    def new_game(self) -> None:
        start = self.terms.start
        assert isinstance(start, KropkiPosition)
        paper = start.game.paper
        size = paper.width if paper.width == paper.height else f"{paper.width}:{paper.height}"
        self._game = f"(;GM[40]FF[4]SZ[{size}]"
        # It moves for the side that did not move last, so the starting dots are moves.
        for seat in (start.to_move, 1 - start.to_move):
            self._game += "".join(f";{'BW'[seat]}[{point_letters(paper, p)}]" for p in indexes(start.field.dots[seat]))

    def tell(self, before: Position, move: Move) -> None:
        assert isinstance(before, KropkiPosition)
        paper, after = before.game.paper, before.play(move)
        assert isinstance(after, KropkiPosition)
        point = read_choice(paper, move).point
        if point is not None:
            # It encloses nothing by itself, so the rules' own captures are spelt out too.
            known = set(before.field.bases)
            chains = [(*base.chain, base.chain[0]) for base in after.field.bases if base not in known]
            words = ("".join(point_letters(paper, p) for p in points) for points in ((point,), *chains))
            self._game += f";{'BW'[before.to_move]}[{'.'.join(words)}]"

    def think(self, request: Request) -> Thought:
        position, clock = request.position, self.terms.clock
        assert isinstance(position, KropkiPosition)
        limit = max(1, round(1000 * request.share_of(clock)) - _OVERSHOOT) if clock else 0
        self.process.go(f"{self._game}){limit}")
        added = self._answer()[len(self._game) :]
        try:
            move = self._read_move(position, added)
            self.tell(position, move)
        except (GameError, IllegalMove) as error:
            raise Fault("illegal", f"answered {quoted(added)}: {error}") from None
        return Thought(move)

    def _read_move(self, position: KropkiPosition, text: str) -> Move:
        found = _NODE.match(text)
        if not found:
            raise GameError("that is not a move")
        paper = position.game.paper
        choice = Choice(read_points(paper, found[1])[0])
        if position.game.rules.min_area:
            # Its chains need not be the smallest, which these rules demand.
            return position.enclosing(choice) if found[2] else write_choice(paper, choice)
        chains = tuple(read_points(paper, letters)[:-1] for letters in found[2].split(".")[1:])
        return write_choice(paper, choice._replace(chains=chains))
