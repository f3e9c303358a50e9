"""The arena, from Python."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from plyhall._arena import summary
from plyhall._arena.functions import Function, FunctionFailed, spec_of
from plyhall._arena.progress import Progress
from plyhall._arena.run import Run
from plyhall._arena.settings import KEYS, read_settings
from plyhall._engines.spec import EngineSpec
from plyhall._engines.spec_reading import checked_name, parse_spec
from plyhall._errors import PlyhallError
from plyhall._rules import Game, Position


class Figures(dict[str, Any]):
    """An object of the JSON, whose fields are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


@dataclass(frozen=True)
class MatchResult:
    """The fields of `match --json`. `str()` is the command's summary."""

    game: str
    seed: int
    finished: bool
    games: int
    moves: int
    repeats: int
    adjudicated: int
    engines: list[Figures]
    meetings: list[Figures]
    sprt: Figures | None
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


def _spec(name: str | None, engine: str | Function) -> EngineSpec:
    if not (isinstance(engine, str) or callable(engine)):
        raise PlyhallError("an engine is a SPEC or a function, not {kind}", kind=type(engine).__name__)
    spec = parse_spec(engine) if isinstance(engine, str) else spec_of(engine)
    return spec if name is None else replace(spec, name=checked_name(name))


def run_match(
    game: Game | str,
    engines: Iterable[str | Function] | Mapping[str, str | Function],
    *,
    games: int | None = None,
    clock: str | None = None,
    seed: int | None = None,
    position: Position | str | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    resume_anyway: bool = False,
    rejudge: bool = False,
    progress: bool = False,
    **flags: Any,
) -> MatchResult:
    """`plyhall match`, whose other flags are keywords here. An engine is a SPEC, or a function that returns a move.

    A function's exception ends the run, and is raised here.
    """
    if unknown := flags.keys() - (set(KEYS) - {"engine", "param"}):
        message = f"run_match() got an unexpected keyword argument {min(unknown)!r}"
        raise TypeError(message)
    if isinstance(engines, str):
        engines = [engines]
    named = list(engines.items()) if isinstance(engines, Mapping) else [(None, each) for each in engines]
    flags |= {"game": game, "engine": [_spec(*each) for each in named] or None, "games": games, "clock": clock}
    flags |= {"seed": seed, "out": out, "position": None if position is None else str(position)}
    flags |= {key: Path(flags[key]) for key in ("out", "openings", "variants") if flags.get(key) is not None}
    settings = read_settings(flags)
    functions = {number: engine for number, (_, engine) in enumerate(named) if not isinstance(engine, str)}
    run = Run(settings, Progress(is_silent=not progress), resume, resume_anyway, functions)
    failure = None
    try:
        run.rejudge() if rejudge else run.play()
    except FunctionFailed as failed:
        failure = failed.error
    if failure is not None:
        raise failure
    fields = summary.as_json(settings, run.seed, run.tally, run.is_finished)
    fields |= {key: list(map(Figures, fields[key])) for key in ("engines", "meetings")}
    fields["sprt"] = fields["sprt"] and Figures(fields["sprt"])
    return MatchResult(**fields, _text=summary.as_text(settings, run.seed, run.tally))
