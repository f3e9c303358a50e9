"""GTP version 2. Each game that has it brings a dialect."""

from collections.abc import Sequence

from plyhall._engines.dialects import GtpDialect
from plyhall._engines.driver import Driver
from plyhall._engines.faults import Fault, Resigned, Unsupported
from plyhall._engines.part import all_engines, engines_of, titles_where
from plyhall._engines.session import Request, Terms, Thought
from plyhall._errors import quoted
from plyhall._notation import Move
from plyhall._rules import Position


class GtpDriver(Driver):
    @classmethod
    def takes_depth(cls, command: Sequence[str]) -> bool:
        return False

    def _answer(self) -> tuple[bool, str]:
        """An answer's first line. Its other lines are skipped on the way to the next, like any chatter."""
        while (line := self.process.read())[0] not in "=?":
            pass
        return line[0] == "=", line[1:].strip()

    def _try(self, command: str) -> tuple[bool, str]:
        # No ids: Edax mishandles them.
        self.process.send(command)
        return self._answer()

    def _set(self, command: str, what: str) -> None:
        done, text = self._try(command)
        if not done:
            raise Unsupported("it refuses {what} ({text})", what=what, text=quoted(text))

    def greet(self) -> None:
        if self.spec.depth or self.spec.nodes:
            raise Unsupported(
                "GTP cannot set {limit}: put that on its command line, and give it clock=none",
                limit="a depth" if self.spec.depth else "a number of nodes",
            )
        self._name = self._try("name")[1]
        names = [name for each in all_engines() if each.gtp for name in each.gtp.extensions]
        names += ("time_settings", "time_left")
        self._knows = {name for name in names if self._try(f"known_command {name}") == (True, "true")}
        for name, value in self.spec.options.items():
            self._set(f"{name} {value}", f"the option {name}")

    def _dialect_for(self, terms: Terms) -> GtpDialect:
        if not (dialect := engines_of(terms.start.game).gtp):
            raise Unsupported("GTP is for {titles_where}", titles_where=titles_where(lambda each: each.gtp))
        return dialect(terms, self._name, self._knows)

    def check(self, terms: Terms) -> None:
        self._dialect_for(terms)

    def new_game(self) -> None:
        self._dialect, clock = self._dialect_for(self.terms), self.terms.clock
        for command, what in self._dialect.set_up():
            if what:
                self._set(command, what)
            else:
                self._try(command)
        if clock and "time_settings" in self._knows:
            seconds = max(1, clock.main // 1000)
            self._try(f"time_settings 0 {seconds} 1" if clock.main_moves == 1 else f"time_settings {seconds} 0 0")

    def tell(self, before: Position, move: Move) -> None:
        if word := self._dialect.write(before, move):
            done, text = self._try(f"play {self._dialect.colour(before.to_move)} {word}")
            if not done:
                raise Fault("protocol", f"refused the legal move {word} ({quoted(text)})")

    def think(self, request: Request) -> Thought:
        position, clock = request.position, self.terms.clock
        colour = self._dialect.colour(position.to_move)
        if forced := self._dialect.unasked(position):
            return Thought(forced)
        if clock and "time_left" in self._knows:
            self._try(f"time_left {colour} {request.left // 1000} {int(clock.main_moves == 1)}")
        self.process.go(f"genmove {colour}")
        done, word = self._answer()
        if not done:
            raise Fault("protocol", f"refused to move ({quoted(word)})")
        if word.lower() == "resign":
            raise Resigned
        if (move := self._dialect.read(position, word)) is None:
            raise Fault("illegal", f"answered {quoted(word)}, which is not a move")
        return Thought(move)
