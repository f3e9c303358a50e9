"""The XBoard or WinBoard protocol (CECP), version 2. The engine is kept in force mode except while it thinks."""

import re
from time import monotonic

from plyhall._engines.dialects import XBoardDialect, result_of
from plyhall._engines.driver import Driver
from plyhall._engines.faults import Fault, Resigned, Unsupported
from plyhall._engines.part import engines_of, titles_where
from plyhall._engines.process import Process
from plyhall._engines.session import Request, Terms, Thought
from plyhall._engines.spec import EngineSpec
from plyhall._errors import quoted
from plyhall._notation import Move
from plyhall._rules import Outcome, Position

# How long the protocol lets an engine go on listing features, unless it says done=0.
_FEATURE_SECONDS = 2.0
# A claim may come just before the move that makes it true.
_CLAIM_SECONDS = 1.0
_MOST_FEATURES = 2000
_ACCEPTED = (
    "done ping setboard usermove time variants myname option memory smp sigint sigterm colors draw name debug reuse nps"
)
_FEATURE = re.compile(r'(\w+)=(?:"([^"]*)"|(\S*))')
_MOVE = re.compile(r"(?:move|My move is ?:|[0-9]+\.? \.\.\.) +(\S+)")
_THINKING = re.compile(r"([0-9]{1,9})[.&]?\s+([+-]?[0-9]{1,9})\s+[0-9]+\s+[0-9]+(?:[\s0-9.]*\s(\S+))?")
_REFUSAL = re.compile(r"Illegal move|Error \(|tellusererror|telluser variant", re.IGNORECASE)
_NO_DEPTH = re.compile(r"(?:Illegal move|Error \().*\bsd\b", re.IGNORECASE)
_RESULT = re.compile(r"1-0|0-1|1/2-1/2")
_RESIGNS = re.compile(r"resign|(?:computer|white|black) resigns", re.IGNORECASE)


def _squeezed(variant: str) -> str:
    """Engines differ in dashes: los-alamos, losalamos, mini_xiangqi."""
    return re.sub("[-_]", "", variant.lower())


def _dialect_for(terms: Terms) -> XBoardDialect:
    if not (dialect := engines_of(terms.start.game).xboard):
        raise Unsupported("XBoard is for {titles_where}", titles_where=titles_where(lambda each: each.xboard))
    return dialect(terms)


class XBoardDriver(Driver):
    move_now = "?"

    def __init__(self, process: Process, spec: EngineSpec) -> None:
        super().__init__(process, spec)
        self._features: dict[str, str] = {}
        self._options: set[str] = set()
        self._pings = 0
        self._has_resigned = False
        self._told: list[str] = []

    def _has(self, feature: str) -> bool:
        return self._features.get(feature) == "1"

    def _note_features(self, line: str) -> None:
        # Sjaak's prompt may stand before them.
        for name, in_quotes, word in _FEATURE.findall(line.partition("feature ")[2]):
            if len(self._features) + len(self._options) > _MOST_FEATURES:
                raise Fault("flood", f"listed more than {_MOST_FEATURES} features")
            self._features[name] = in_quotes or word
            if name == "option":
                self._options.add(in_quotes.partition(" -")[0])
            self.process.send(f"{'accepted' if name in _ACCEPTED.split() else 'rejected'} {name}")

    def greet(self) -> None:
        self.process.send("xboard\nprotover 2")
        while not self._has("done"):
            is_patient = not self._features or "done" in self._features
            line = self.process.read() if is_patient else self.process.read_within(_FEATURE_SECONDS)
            if line is None:
                break
            self._note_features(line)
        # Without ping, nothing tells the last words about one game from the first about the next.
        self.can_play_again = self._has("ping") and self._features.get("reuse") != "0"
        for name, value in self.spec.options.items():
            if name in self._options:
                self._told.append(f"option {name}={value}" if value else f"option {name}")
            elif name in self._settable():
                self._told.append(f"{name} {value}")
        self._synchronise()

    def _settable(self) -> set[str]:
        return self._options | {name for name, needs in (("memory", "memory"), ("cores", "smp")) if self._has(needs)}

    def _synchronise(self) -> list[str]:
        """Send what is waiting, and return the engine's complaints once it has dealt with it all."""
        lines, self._told, complaints = self._told, [], []
        if not self._has("ping"):
            if lines:
                self.process.send("\n".join(lines))
            return []
        self._pings += 1
        self.process.send("\n".join([*lines, f"ping {self._pings}"]))
        while (line := self.process.read()).split() != ["pong", str(self._pings)]:
            if line.startswith("feature "):  # an option may bring more variants
                self._note_features(line)
            # Fairy-Max moves first and resigns afterwards.
            self._has_resigned |= bool(_RESIGNS.match(line))
            complaints += [line] * bool(_REFUSAL.match(line))
        return complaints

    def _its_name_for(self, dialect: XBoardDialect) -> str:
        offered, variant = self._features.get("variants", "normal").split(","), dialect.variant
        if found := [name for name in offered if _squeezed(name) in map(_squeezed, (variant, *dialect.aliases))]:
            return found[0]
        # It must never be asked anyway: Sjaak crashes, and Fairy-Stockfish silently plays another game.
        more = ", …" * (len(offered) > 12)
        raise Unsupported(
            "it does not list the variant {variant}, only {choices}{more}",
            variant=variant,
            choices=quoted(", ".join(offered[:12]), 200),
            more=more,
        )

    def check(self, terms: Terms) -> None:
        if unknown := self.spec.options.keys() - self._settable():
            known = quoted(", ".join(sorted(self._settable())) or "none", 600)
            raise Unsupported("it has no option {unknown}, only {known}", unknown=quoted(min(unknown)), known=known)
        if (terms.nodes or self.spec.nodes) and not self._has("nps"):
            raise Unsupported("it does not list the feature nps, so it cannot be held to a number of nodes")
        dialect = _dialect_for(terms)
        self._its_name_for(dialect)
        dialect.set_up(self._has("setboard"))

    def _as_usermove(self, word: str) -> str:
        return f"usermove {word}" if self._has("usermove") else word

    def new_game(self) -> None:
        self._dialect = dialect = _dialect_for(self.terms)
        # `new` forgets the depth, so that comes after it. Engines may refuse `easy` or `post`, which does no harm.
        variant = [] if dialect.variant == "normal" else [f"variant {self._its_name_for(dialect)}"]
        depth = [f"sd {self.terms.depth}"] if self.terms.depth else []
        # Under `nps` its clock counts nodes, so it is given one such second for each move.
        self._nodes = self.terms.nodes or self.spec.nodes
        limit = ["st 1", f"nps {self._nodes}"] if self._nodes else dialect.time_control()
        self._told = ["new", *variant, "force", "easy", "post", *limit, *depth]
        complaints = [line for line in self._synchronise() if "variant" in line.lower() or _NO_DEPTH.match(line)]
        for line in dialect.set_up(self._has("setboard")):
            self._told.append(self._as_usermove(line[9:]) if line.startswith("usermove ") else line)
        if complaints := complaints + self._synchronise():
            raise Unsupported("it answered {complaint}", complaint=quoted(complaints[0], 200))
        self._has_resigned = False

    def tell(self, before: Position, move: Move) -> None:
        self._told.append(self._as_usermove(self._dialect.write(before, move)))

    def think(self, request: Request) -> Thought:
        position = request.position
        if forced := self._dialect.unasked(position):
            self.tell(position, forced)
            return Thought(forced)
        if complaints := self._synchronise():
            raise Fault("protocol", f"refused a legal move: {quoted(complaints[0], 200)}")
        if self._has_resigned:
            raise Resigned
        clocks = self._dialect.clocks(request) if self._features.get("time") != "0" and not self._nodes else []
        hurry = self._dialect.hurry_after(request)
        # Nothing may follow `go`: Sjaak stops searching when there is input.
        self.process.go("\n".join([*clocks, "go"]))
        word, score = self._answer(position, hurry and monotonic() + hurry)
        self._told.append("force")
        move = self._dialect.read(position, word)
        if move is None:
            raise Fault("illegal", f"played {quoted(word)}, which is not a legal move")
        return Thought(move, score)

    def _answer(self, position: Position, hurry_at: float | None) -> tuple[str, float | None]:
        score, legs, claim = None, "", ""
        while True:
            wait = _CLAIM_SECONDS if claim else hurry_at and hurry_at - monotonic()
            line = self.process.read() if wait is None else self.process.read_within(wait)
            if line is None and claim:
                raise Fault("illegal", f"claimed {quoted(claim, 200)} instead of moving, but the game is not over")
            if line is None:
                self.process.send(self.move_now)
                hurry_at = None
            elif found := _MOVE.match(line):
                legs += found[1]
                if not legs.endswith(","):  # a move in several legs may come a leg to a line
                    return legs, score
            elif found := _THINKING.match(line):
                score = int(found[2]) / 100
                if self.report and found[3] and (move := self._dialect.read(position, found[3])):
                    self.report(Thought(move, score, int(found[1])))
            elif _RESIGNS.match(line) or line.startswith("0-1" if position.to_move == 0 else "1-0"):
                raise Resigned
            elif _RESULT.match(line):
                claim = line
            elif _NO_DEPTH.match(line):
                raise Unsupported("it answered {line}", line=quoted(line, 200))
            elif line.lower().startswith("illegal move"):
                raise Fault("protocol", f"refused a legal move: {quoted(line, 200)}")

    def end_game(self, outcome: Outcome) -> None:
        self._told = []
        self.process.send(f"force\nresult {result_of(outcome)} {{{outcome.reason}}}")
