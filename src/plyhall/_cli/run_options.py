"""The flags that `match` and `tune` share, and how either is run to its end."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from plyhall._cli.options import GAME_HELP

if TYPE_CHECKING:
    from plyhall._arena.run import Run

_SPEC = "builtin:NAME, or a protocol such as line:, gtp: or uci: and a command. Settings go first, as in name=new."
_SCORES = "SCORE,MOVES[,PLIES]"

Game = Annotated[str, typer.Argument(help=f"{GAME_HELP} Or a .toml file.")]
Engines = Annotated[list[str] | None, Option(metavar="SPEC", help=_SPEC)]
Clock = Annotated[str | None, Option(help="[default: 10s+0.1s; with --depth or --nodes, none]")]
Depth = Annotated[int | None, Option(help="Search to this depth.")]
Nodes = Annotated[int | None, Option(help="Search so many positions a move.")]
Concurrency = Annotated[int | None, Option(help="Games at once.  [default: 1; on a cluster, its threads]")]
Seed = Annotated[int | None, Option(help="Reproduces the schedule.  [default: drawn, and printed]")]
Openings = Annotated[Path | None, Option(metavar="FILE", help="XOT, OBF, EPD or any record.")]
OpeningPlies = Annotated[int | None, Option(help="Use only so many plies of each opening.")]
RandomPlies = Annotated[int | None, Option(help="Add so many to each opening.  [default: a few, if none is given]")]
Position = Annotated[str | None, Option(help="Start from this position, diagram, FEN or list of moves.")]
Variants = Annotated[Path | None, Option(metavar="FILE", help="A variants.ini that defines the game.")]
Win = Annotated[str | None, Option(metavar=_SCORES, help="End a game once both engines see such a lead for so long.")]
Draw = Annotated[str | None, Option(metavar=_SCORES, help="Draw it once both see no more than this.")]
Solve = Annotated[int | None, Option(metavar="EMPTIES", help="Let the exact solver end it from here.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="Keep records, logs and reports.")]
Resume = Annotated[bool, Option("--resume", help="Go on with the run that --out holds.")]
ResumeAnyway = Annotated[bool, Option("--resume-anyway", help="Although a program has changed.")]
Margin = Annotated[int | None, Option(metavar="MS", help="Forgive a move this late.  [default: 0]")]
StartTimeout = Annotated[float | None, Option(metavar="SECONDS", help="[default: 15]")]
HangTimeout = Annotated[
    float | None, Option(metavar="SECONDS", help="For any answer that no clock limits.  [default: 60]")
]
Memory = Annotated[int | None, Option(metavar="MB", help="Cap each engine process.")]
LogSize = Annotated[float | None, Option(metavar="MB", help="Cap each engine's log.  [default: 10]")]
Wrapper = Annotated[str | None, Option(metavar="COMMAND", help="Run each engine under this.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")]
Json = Annotated[bool, Option("--json", help="Print the results as JSON.")]


def play(run: "Run") -> None:
    import signal

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: run.interrupt())
    run.play()


def leave(run: "Run") -> None:
    """Once the results are printed."""
    if run.absentees:
        print(f"plyhall: {run.absentees}", file=sys.stderr)
    if not run.is_finished:
        advice = "The same command with --resume goes on." if run.settings.out else "With --out, a run can be resumed."
        print(f"Stopped. {advice}", file=sys.stderr)
        raise typer.Exit(130)
    raise typer.Exit(int(bool(run.absentees)))
