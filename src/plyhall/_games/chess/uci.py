"""The Universal Chess Interface, with variants as Fairy-Stockfish has them. Moves are written as pyffish does."""

import re

from plyhall._engines.driver import Driver
from plyhall._engines.faults import Fault, Unsupported
from plyhall._engines.session import Request, Terms, Thought
from plyhall._errors import quoted
from plyhall._games.chess.game import Chess
from plyhall._games.chess.position import ChessPosition
from plyhall._games.chess.xboard import is_shuffled
from plyhall._notation import Move
from plyhall._rules import Position

_MOST_OPTIONS = 2000
_MATE = 1000.0
_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s(.*)")
_SCORE = re.compile(r"\bscore\s+(cp|mate)\s+([+-]?[0-9]{1,9})")
_DEPTH = re.compile(r"\bdepth\s+([0-9]{1,9})")
_LINE = re.compile(r"\bpv\s+(\S+)")
_OTHER_LINE = re.compile(r"info\s+string\b|.*\bmultipv\s+(?!1\b)")
# Engines keep milliseconds in 32 bits, and multiply them.
_LONGEST = 86_400_000


class UciDriver(Driver):
    move_now = "stop"

    def _list_options(self) -> None:
        self.process.send("uci")
        self._options: dict[str, tuple[str, list[str]]] = {}  # by the name in lower case: the name, and the rest
        while (line := self.process.read()) != "uciok":
            if found := _OPTION.match(" ".join(line[:100_000].split())):
                self._options[found[1].lower()] = found[1], found[2].split()
            if len(self._options) > _MOST_OPTIONS:
                raise Fault("flood", f"listed more than {_MOST_OPTIONS} options")

    def _set(self, name: str, value: str) -> None:
        if known := self._options.get(name.lower()):
            name, (kind, *_) = known
            value = {"1": "true", "0": "false"}.get(value, value.lower()) if kind == "check" else value
            self.process.send(f"setoption name {name}" + f" value {value}" * (kind != "button"))

    def _synchronise(self) -> None:
        self.process.send("isready")
        while self.process.read() != "readyok":
            pass

    def greet(self) -> None:
        self._list_options()
        self._set("Ponder", "false")
        for name, value in self.spec.options.items():
            self._check_option(name, value)
            self._set(name, value)
        self._synchronise()
        if any(name.lower() == "variantpath" for name in self.spec.options):
            self._list_options()

    def _check_option(self, name: str, value: str) -> None:
        """Engines pass over what they cannot use, and the match would measure something else."""
        if name.lower() not in self._options:
            known = quoted(", ".join(each for each, _ in self._options.values()) or "none", 600)
            raise Unsupported("it has no option {unknown}, only {known}", unknown=quoted(name), known=known)
        about = " ".join(self._options[name.lower()][1])
        if found := re.fullmatch(r"spin .*\bmin (-?[0-9]{1,20}) max (-?[0-9]{1,20})", about):
            fits = bool(re.fullmatch(r"-?[0-9]{1,20}", value)) and int(found[1]) <= int(value) <= int(found[2])
        elif about.startswith("combo"):
            fits = value.lower() in about.lower().split(" var ")[1:]
        else:
            fits = not about.startswith("check") or value.lower() in ("0", "1", "true", "false")
        if not fits:
            raise Unsupported(
                "its option {name} cannot be {value}: it is {about}",
                name=name,
                value=quoted(value),
                about=quoted(about, 200),
            )

    def _its_name_for(self, game: Chess) -> str:
        """The value of UCI_Variant, or "" if it has no such option."""
        offered = " ".join(self._options.get("uci_variant", ("", []))[1]).split(" var ")[1:]
        is_chess = game.variant == "chess" or (game.variant == "fischerandom" and "uci_chess960" in self._options)
        if is_chess:
            return next((name for name in offered if name in ("chess", "standard", "normal")), "")
        if game.variant not in offered:
            raise Unsupported(
                "it does not list the variant {variant}, only {choices}{more}",
                variant=game.variant,
                choices=quoted(", ".join(offered[:12]) or "chess", 200),
                more=", …" * (len(offered) > 12),
            )
        return game.variant

    def check(self, terms: Terms) -> None:
        if not isinstance(game := terms.start.game, Chess):
            raise Unsupported("UCI is for chess and its variants")
        self._its_name_for(game)

    def new_game(self) -> None:
        start = self.terms.start
        assert isinstance(start, ChessPosition)
        if name := self._its_name_for(start.game):
            self._set("UCI_Variant", name)
        self._set("UCI_Chess960", str(is_shuffled(start.game)))
        self.process.send("ucinewgame")
        self._synchronise()
        is_usual = start == start.game.start() and not is_shuffled(start.game)
        self._start = "position startpos" if is_usual else f"position fen {start.fen}"
        self._moves: list[str] = []

    def tell(self, before: Position, move: Move) -> None:
        assert isinstance(before, ChessPosition)
        self._moves.append(before.uci(move))

    def _limits(self, request: Request) -> dict[str, int | None]:
        clock = self.terms.clock
        limits = {"depth": self.terms.depth, "nodes": self.terms.nodes or self.spec.nodes}
        if clock is None:
            return limits if any(limits.values()) else {"movetime": 1000}
        own, other = (min(max(1, each), _LONGEST) for each in (request.left, request.opponent_left))
        if clock.main_moves == 1:
            return limits | {"movetime": max(1, own - max(10, own // 20))}
        white, black = (other, own) if request.position.to_move else (own, other)
        increment = 0 if clock.bronstein else min(clock.increment // clock.increment_moves, _LONGEST)
        to_go = clock.main_moves - len(self._moves) // 2
        times = {"wtime": white, "btime": black, "winc": increment, "binc": increment}
        return limits | times | {"movestogo": max(to_go, 0)}

    def think(self, request: Request) -> Thought:
        position = request.position
        assert isinstance(position, ChessPosition)
        self.process.send(" ".join([self._start, *["moves"] * bool(self._moves), *self._moves]))
        self.process.go(" ".join(["go", *(f"{name} {n}" for name, n in self._limits(request).items() if n)]))
        score = None
        while not (line := self.process.read()).startswith("bestmove"):
            if (found := _SCORE.search(line)) and not _OTHER_LINE.match(line):
                figure = int(found[2])
                score = figure / 100 if found[1] == "cp" else _MATE if figure > 0 else -_MATE
                depth, first = _DEPTH.search(line), _LINE.search(line)
                if self.report and depth and first and len(meant := position.meanings(first[1])) == 1:
                    self.report(Thought(meant[0], score, int(depth[1])))
        word = [*line.split(), ""][1]
        if len(meant := position.meanings(word[:40])) != 1:
            raise Fault("illegal", f"played {quoted(word)}, which is not a legal move")
        self.tell(position, meant[0])
        return Thought(meant[0], score)
