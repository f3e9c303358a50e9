"""A run's settings, from flags and a TOML file with the same names."""

import math
import tomllib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from plyhall._arena.adjudication import Adjudication, read_adjudication
from plyhall._arena.spsa import Parameter, read_parameter
from plyhall._decoding import decode
from plyhall._engines.builtin import search_for
from plyhall._engines.process_session import Patience
from plyhall._engines.spec import FUNCTION, EngineSpec
from plyhall._engines.spec_reading import clock_named, parse_spec, read_spec, words_of
from plyhall._errors import PlyhallError, quoted
from plyhall._rules import Game, parse_game
from plyhall._stats.sprt import Sprt

_USUAL_CLOCK = "10s+0.1s"
_USUAL_GAMES, _USUAL_TUNING_GAMES = 10, 1000
_MAX_GAMES = 100_000_000
_MAX_FILE = 1 << 20

# Each key's type, and for numbers the range.
_NUMBERS: dict[str, tuple[type, float, float]] = {
    "games": (int, 1, _MAX_GAMES),
    "depth": (int, 1, 999_999_999),
    "nodes": (int, 1, 999_999_999),
    "adjudicate_solve": (int, 1, 30),
    "concurrency": (int, 1, 4096),
    "seed": (int, -(2**63), 2**64),
    "opening_plies": (int, 0, 10_000),
    "random_plies": (int, 0, 1000),
    "margin": (int, 0, 3_600_000),
    "memory": (int, 1, 999_999_999),
    "log_size": (float, 0, 1e6),
    "start_timeout": (float, 0.01, 1e6),
    "hang_timeout": (float, 0.01, 1e6),
    "alpha": (float, 0, 1),
    "beta": (float, 0, 1),
}
_PATHS = ("openings", "variants", "out")
_TEXTS = ("game", "clock", "position", "sprt_model", "wrapper", "scheduler", *_PATHS)
KEYS = (*_NUMBERS, *_TEXTS, "engine", "gauntlet", "sprt", "adjudicate_win", "adjudicate_draw", "param")


@dataclass(frozen=True)
class Conditions:
    """All that is needed to play a game, wherever that happens."""

    game: str
    definition: str
    engines: tuple[EngineSpec, ...]  # each with its name, clock and depth filled in
    margin: int  # milliseconds by which a move may overrun unpunished
    patience: Patience
    adjudication: Adjudication
    seed: int = 0

    @property
    def rules(self) -> Game:
        return parse_game(self.game, self.definition)


@dataclass(frozen=True)
class Settings:
    conditions: Conditions
    games: int  # between each two engines that meet
    gauntlet: bool
    seed: int | None
    sprt: Sprt | None
    position: str | None
    openings: Path | None
    opening_plies: int | None
    random_plies: int | None  # None suits them to the game
    concurrency: int | None
    scheduler: str | None
    out: Path | None
    log_bytes: int
    parameters: tuple[Parameter, ...]  # to tune

    @property
    def names(self) -> list[str]:
        return [engine.name for engine in self.conditions.engines]

    def stored(self, openings: str | None) -> dict[str, Any]:
        """What must not change while a run is resumed. A later key must have None as its usual value."""
        conditions = self.conditions
        stored: dict[str, Any] = {"game": conditions.game, "definition": conditions.definition or None}
        stored["margin"] = conditions.margin
        stored |= {"games": self.games, "gauntlet": self.gauntlet, "sprt": self.sprt and asdict(self.sprt)}
        stored |= {"position": self.position, "openings": openings, "random_plies": self.random_plies}
        stored["adjudication"] = conditions.adjudication._asdict() if any(conditions.adjudication) else None
        stored["parameters"] = [each._asdict() for each in self.parameters] or None
        engines = [asdict(engine) for engine in conditions.engines]
        for engine in engines:
            del engine["home"]
        return stored | {"engines": engines}


def read_text(path: Path, as_text: Callable[[bytes], str] = decode) -> str:
    with path.open("rb") as file:
        data = file.read(_MAX_FILE + 1)
    try:
        if len(data) > _MAX_FILE:
            raise PlyhallError("it is larger than 1 MB")
        return as_text(data).replace("\r\n", "\n").replace("\r", "\n")
    except PlyhallError as error:
        raise PlyhallError("{path}: {error}", path=path, error=error) from None


def _read_file(path: Path) -> dict[str, Any]:
    try:
        text = read_text(path, lambda data: data.decode("utf-8-sig"))
        table = {key.replace("-", "_"): value for key, value in tomllib.loads(text).items()}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise PlyhallError("{path} is not TOML in UTF-8: {error}", path=path, error=error) from None
    if unknown := table.keys() - KEYS:
        raise PlyhallError(
            "{path}: there is no setting {unknown}: use {choices}",
            path=path,
            unknown=quoted(min(unknown)),
            choices=", ".join(sorted(KEYS)),
        )
    if type(table.get("game")) is int:
        table["game"] = str(table["game"])
    for key in _TEXTS:
        if not isinstance(table.get(key, ""), str):
            raise PlyhallError("{path}: {key} must be text in quotes", path=path, key=key)
    if not isinstance(table.get("gauntlet", False), bool):
        raise PlyhallError("{path}: gauntlet must be true or false", path=path)
    if not isinstance(params := table.get("param", []), list) or not all(isinstance(each, str) for each in params):
        raise PlyhallError('{path}: param is a list such as ["corner=10,0,100"]', path=path)
    engines = table.get("engine", [])
    if not isinstance(engines, list) or not all(isinstance(each, dict) for each in engines):
        raise PlyhallError("{path}: each engine is an [[engine]] table with a command", path=path)
    table["engine"] = [read_spec(each, path.parent) for each in engines]
    return table | {key: path.parent / Path(table[key]).expanduser() for key in _PATHS if key in table}


def with_file(flags: Mapping[str, Any]) -> dict[str, Any]:
    """A flag that is None was not given. The game may be the name of a TOML file, which flags override."""
    given = {key: value for key, value in flags.items() if value is not None}
    if "engine" in given:
        given["engine"] = [parse_spec(each) if isinstance(each, str) else each for each in given["engine"]]
    if isinstance(given["game"], str) and given["game"].lower().endswith(".toml"):
        path = Path(given.pop("game"))
        given = _read_file(path) | given
        if "game" not in given:
            raise PlyhallError('{path} names no game: add a line such as game = "8"', path=path)
    return given


def read_settings(flags: Mapping[str, Any], tunes: bool = False) -> Settings:
    given = with_file(flags)
    for key, (kind, low, high) in _NUMBERS.items():
        if key in given and (type(given[key]) not in (kind, int) or not low <= given[key] <= high):
            raise PlyhallError(
                "{key} must be a {value}number from {low:,} to {high:,}, not {given!r:.40}",
                key=key,
                value="whole " * (kind is int),
                low=low,
                high=high,
                given=given[key],
            )
    if not isinstance(game := given["game"], Game):
        game = parse_game(game, read_text(given["variants"]) if "variants" in given else "")
    if len(game.seats) != 2 or not game.has_rules:
        raise PlyhallError("a match needs a game with rules, for two players")
    if "position" in given and "openings" in given:
        raise PlyhallError("give a position or openings, not both")
    if "opening_plies" in given and "openings" not in given:
        raise PlyhallError("--opening-plies cuts the games of --openings, which is missing")
    if "param" in given and not tunes:
        raise PlyhallError("parameters are for `plyhall tune`")
    games = given.get("games", _USUAL_TUNING_GAMES if tunes else _MAX_GAMES if "sprt" in given else _USUAL_GAMES)
    games += games % 2 if game.synchro or tunes else 0
    parameters = tuple(read_parameter(text, games // 2) for text in given.get("param", ()))
    engines = _complete(_twins(given, game, parameters) if tunes else given.get("engine", []), given)
    sprt = _read_sprt(given, len(engines))
    usual = Patience()
    patience = Patience(given.get("start_timeout", usual.start), given.get("hang_timeout", usual.hang))
    return Settings(
        Conditions(
            game.name, game.definition, engines, given.get("margin", 0), patience, read_adjudication(given, game)
        ),
        games,
        given.get("gauntlet", False),
        given.get("seed"),
        sprt,
        given.get("position"),
        given.get("openings"),
        given.get("opening_plies"),
        given.get("random_plies", 0 if given.keys() & {"position", "openings"} else None),
        given.get("concurrency"),
        given.get("scheduler"),
        given.get("out"),
        int(given.get("log_size", 10) * 1e6),
        parameters,
    )


def _twins(given: Mapping[str, Any], game: Game, parameters: Sequence[Parameter]) -> list[EngineSpec]:
    """The engine that is tuned, twice, with its first values."""
    if len(given.get("engine", ())) != 1 or not parameters:
        raise PlyhallError("tuning needs one --engine, and a --param NAME=START,MIN,MAX for each option to tune")
    if "sprt" in given:
        raise PlyhallError("an SPRT is for `plyhall match`")
    engine: EngineSpec = given["engine"][0]
    starts = {each.name: each.text(each.start) for each in parameters}
    if len(starts) < len(parameters):
        raise PlyhallError("two parameters have the same name")
    if engine.protocol == "builtin":
        known = search_for(engine.usual_name, game).options
        if unknown := starts.keys() - known:
            raise PlyhallError(
                "{name} has no option {unknown} to tune in this game: it has {known}",
                name=engine.usual_name,
                unknown=quoted(min(unknown)),
                known=", ".join(known) or "none",
            )
    name = engine.name or engine.usual_name
    return [replace(engine, name=name + sign, options=engine.options | starts) for sign in "+-"]


def _complete(engines: Sequence[EngineSpec], given: Mapping[str, Any]) -> tuple[EngineSpec, ...]:
    """Each engine with the run's limits where it has none of its own, and a name that no other has."""
    if len(engines) < 2:
        raise PlyhallError("a match needs two engines or more: give --engine for each")
    taken = Counter(engine.name.lower() for engine in engines if engine.name)
    if twice := [name for name, count in taken.items() if count > 1]:
        raise PlyhallError("two engines are named {twice}", twice=twice[0])
    clock = clock_named(given["clock"]) if "clock" in given else None
    if clock is None and not given.keys() & {"depth", "nodes"} and not all(e.depth or e.nodes for e in engines):
        clock = _USUAL_CLOCK
    complete = []
    for engine in engines:
        name, number = engine.name or engine.usual_name, 1
        while not engine.name and name.lower() in taken:
            number += 1
            name = f"{engine.usual_name}#{number}"
        taken[name.lower()] = 1
        depth, nodes = engine.depth or given.get("depth"), engine.nodes or given.get("nodes")
        is_untimed = (depth or nodes or engine.protocol == FUNCTION) and "clock" not in given
        if engine.protocol == FUNCTION:
            depth = nodes = None
        complete.append(
            replace(
                engine,
                name=name,
                depth=depth,
                nodes=nodes,
                clock=engine.clock or (None if is_untimed else clock),
                memory=engine.memory or given.get("memory"),
                wrapper=engine.wrapper or words_of(given.get("wrapper", ""), "the wrapper"),
            )
        )
    return tuple(complete)


def _read_sprt(given: Mapping[str, Any], engines: int) -> Sprt | None:
    if "sprt" not in given:
        if given.keys() & {"alpha", "beta", "sprt_model"}:
            raise PlyhallError("--alpha, --beta and --sprt-model need --sprt")
        return None
    if engines != 2:
        raise PlyhallError("an SPRT compares exactly two engines")
    bounds = given["sprt"]
    try:
        elo0, elo1 = map(float, bounds.split(",") if isinstance(bounds, str) else bounds)
    except (ValueError, TypeError):
        elo0 = elo1 = math.nan
    if math.isnan(elo0 + elo1):
        raise PlyhallError("the SPRT's bounds are two numbers such as 0,5, not {bounds}", bounds=quoted(str(bounds)))
    return Sprt(elo0, elo1, given.get("alpha", 0.05), given.get("beta", 0.05), given.get("sprt_model", "normalized"))
