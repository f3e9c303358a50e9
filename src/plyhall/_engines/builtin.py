"""The built-in players."""

import math
import threading
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from plyhall._engines.faults import Resigned
from plyhall._engines.part import engines_of
from plyhall._engines.search import BasicSearch, Effort, RandomSearch, Search
from plyhall._engines.session import Report, Request, Session, Terms, Thought
from plyhall._errors import PlyhallError, quoted
from plyhall._rules import Game, Outcome, Position
from plyhall._rules.interface import blamed_on

_SECONDS_WITHOUT_CLOCK = 1.0
_MAX_SECONDS = 60.0
_MAX_THREADS = 256
_PONDERING_PATIENCE = 0.002


class Level(NamedTuple):
    search: type[Search] | None = None  # None is the game's own
    depth: int | None = None
    noise: float = 0.0


RANDOM, BASIC, STRONG = "builtin:random", "builtin:basic", "builtin:strong"
PLAYERS = {
    RANDOM: Level(RandomSearch),
    BASIC: Level(BasicSearch),
    f"{STRONG}-1": Level(None, 1, 8.0),
    f"{STRONG}-2": Level(None, 2, 4.0),
    f"{STRONG}-3": Level(None, 3, 2.0),
    f"{STRONG}-4": Level(None, 5, 0.7),
    f"{STRONG}-5": Level(None, 8, 0.2),
    STRONG: Level(),
}


def search_for(name: str, game: Game) -> Search:
    """Raises KernelMissing."""
    return (PLAYERS[name].search or engines_of(game).search)(game)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _is_on(fields: Mapping[str, str], name: str, otherwise: bool) -> bool:
    return fields[name].lower() in ("1", "true", "on", "yes") if name in fields else otherwise


@dataclass(frozen=True)
class Player:
    """A built-in player with its limits."""

    name: str
    depth: int | None = None
    seconds: float | None = None  # the most that a move may take
    seed: str = ""
    nodes: int | None = None
    options: tuple[tuple[str, float], ...] = ()  # for its search, which heeds those that it knows
    tells_scores: bool = False  # in a message on each move
    threads: int = 1
    ponders: bool = False
    resigns: bool = False

    def told(self, fields: Mapping[str, str]) -> "Player":
        """With the settings of a `welcome` line, or of a spec's options."""
        numbers = {name: number for name, text in fields.items() if math.isfinite(number := _number(text))}
        return replace(
            self,
            depth=int(fields["depth"]) if "depth" in fields else self.depth,
            seconds=float(fields["seconds"]) if "seconds" in fields else self.seconds,
            seed=fields.get("seed", self.seed),
            nodes=int(fields["nodes"]) if "nodes" in fields else self.nodes,
            options=tuple(numbers.items()),
            tells_scores=fields.get("scores") == "1",
            threads=min(max(int(numbers.get("threads", self.threads)), 1), _MAX_THREADS),
            ponders=_is_on(fields, "ponder", self.ponders),
            resigns=_is_on(fields, "resign", self.resigns),
        )

    @classmethod
    def named(
        cls, name: str, depth: int | None = None, seconds: float | None = None, seed: str = "", nodes: int | None = None
    ) -> "Player":
        """With or without its `builtin:`."""
        whole = "builtin:" + name.removeprefix("builtin:")
        if whole not in PLAYERS:
            raise PlyhallError(
                "there is no player {name}: use {choices}", name=quoted(name), choices=", ".join(PLAYERS)
            )
        return cls(whole, depth, seconds, seed, nodes)


class _Pondering:
    """A search in the opponent's time, for what it leaves in the engine's tables or tree."""

    def __init__(self, search: Search, position: Position, effort: Effort) -> None:
        self._is_over = False
        effort = effort._replace(seconds=_MAX_SECONDS, watch=lambda _: self._is_over, patience=_PONDERING_PATIENCE)
        self._thread = threading.Thread(target=search.think, args=(position, effort), daemon=True)
        self._thread.start()

    def end(self) -> None:
        self._is_over = True
        self._thread.join()


class BuiltinSession(Session):
    """It thinks in the caller's thread. Unless it ponders, it can be pickled between moves."""

    _end_pondering: Callable[[], object] | None = None

    def __init__(self, player: Player, terms: Terms) -> None:
        self._player = player
        self._search = search_for(player.name, terms.start.game)
        self._is_stopped = False
        self.terms = terms

    def begin(self, terms: Terms) -> None:
        self.close()
        if terms.start.game != self._search.game:
            self._search = search_for(self._player.name, terms.start.game)
        self.terms = terms

    def _seconds(self, request: Request) -> float:
        most = self._player.seconds if request.seconds is None else request.seconds
        if self.terms.clock:
            return request.time_on(self.terms.clock, _MAX_SECONDS if most is None else most)
        if most is not None:
            return most
        is_limited = self.terms.depth or self.terms.nodes or self._player.depth or self._player.nodes
        return 1e6 if is_limited else _SECONDS_WITHOUT_CLOCK

    def think(self, request: Request, report: Report | None = None) -> Thought:
        def watch(thought: Thought | None) -> bool:
            if thought and report:
                report(thought)
            return self._is_stopped

        self.close()
        player, game, level = self._player, self._search.game, PLAYERS[self._player.name]
        effort = Effort(
            self._seconds(request),
            Random(f"{player.seed} {request.salt}" if player.seed else None),
            min(filter(None, (level.depth, player.depth, self.terms.depth)), default=None),
            level.noise,
            float((self.terms.komi or game.komi) - game.komi),
            request.every_move,
            watch,
            min(filter(None, (player.nodes, self.terms.nodes)), default=None),
            request.lines,
            {name: value for name, value in player.options if name in self._search.options},
            player.threads,
        )
        self._is_stopped = False
        with blamed_on(game.family):
            thought = self._search.think(request.position, effort)
        if player.resigns and thought.hopeless:
            raise Resigned
        may_ponder = player.ponders and self._search.remembers and not effort.must_repeat
        if may_ponder and not (next_up := request.position.play(thought.move)).outcome:
            # It also ends when the session is dropped, or Python exits.
            self._end_pondering = weakref.finalize(self, _Pondering(self._search, next_up, effort).end)
        if player.tells_scores and thought.score is not None:
            return thought._replace(move=thought.move.with_messages(f"Eval{thought.score:+.2f}"))
        return thought

    def stop(self) -> None:
        self._is_stopped = True

    def end(self, outcome: Outcome) -> None:
        self.close()

    def close(self) -> None:
        if self._end_pondering:
            self._end_pondering()
