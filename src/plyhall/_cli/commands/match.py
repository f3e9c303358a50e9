import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from plyhall._cli.options import GAME_HELP

_SPEC = "builtin:NAME, or a protocol such as line:, gtp: or xboard: and a command. Settings go first, as in name=new."


def command(
    game: Annotated[str, typer.Argument(help=f"{GAME_HELP} Or a .toml file.")],
    engine: Annotated[list[str] | None, Option(metavar="SPEC", help=_SPEC)] = None,
    games: Annotated[int | None, Option(help="For each two engines.  [default: 10; with --sprt, no limit]")] = None,
    clock: Annotated[str | None, Option(help="[default: 10s+0.1s; with --depth, none]")] = None,
    depth: Annotated[int | None, Option(help="Search to this depth.")] = None,
    gauntlet: Annotated[
        bool, Option("--gauntlet", help="The first engine meets each other; not all meet all.")
    ] = False,
    concurrency: Annotated[int | None, Option(help="Games at once.  [default: 1; on a cluster, its threads]")] = None,
    seed: Annotated[int | None, Option(help="Reproduces the schedule.  [default: drawn, and printed]")] = None,
    openings: Annotated[Path | None, Option(metavar="FILE", help="XOT, OBF or any record.")] = None,
    opening_plies: Annotated[int | None, Option(help="Use only so many plies of each opening.")] = None,
    random_plies: Annotated[
        int | None, Option(help="Add so many to each opening.  [default: a few, if none is given]")
    ] = None,
    position: Annotated[str | None, Option(help="Start from this position's text or FEN.")] = None,
    variants: Annotated[Path | None, Option(metavar="FILE", help="A variants.ini that defines the game.")] = None,
    sprt: Annotated[str | None, Option(metavar="ELO0,ELO1", help="Stop once the test decides.")] = None,
    sprt_model: Annotated[str | None, Option(metavar="normalized|logistic", help="[default: normalized]")] = None,
    alpha: Annotated[float | None, Option(help="The chance of accepting H1 wrongly.  [default: 0.05]")] = None,
    beta: Annotated[float | None, Option(help="The chance of accepting H0 wrongly.  [default: 0.05]")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Keep records, logs and reports.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run that --out holds.")] = False,
    resume_anyway: Annotated[
        bool, Option("--resume-anyway", help="Although a program has changed, or --games has grown.")
    ] = False,
    margin: Annotated[int | None, Option(metavar="MS", help="Forgive a move this late.  [default: 0]")] = None,
    start_timeout: Annotated[float | None, Option(metavar="SECONDS", help="[default: 15]")] = None,
    hang_timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="For any answer that no clock limits.  [default: 60]")
    ] = None,
    memory: Annotated[int | None, Option(metavar="MB", help="Cap each engine process.")] = None,
    log_size: Annotated[float | None, Option(metavar="MB", help="Cap each engine's log.  [default: 10]")] = None,
    wrapper: Annotated[str | None, Option(metavar="COMMAND", help="Run each engine under this.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Play engines against each other, in pairs of games with the colours swapped.

    Engines are trusted programs unless --wrapper confines them. Ctrl-C stops a run; with --out, the same command
    and --resume then go on with it.
    """
    flags = dict(locals()) | {"engine": engine or None, "gauntlet": gauntlet or None}

    import json
    import signal

    from plyhall._arena import summary
    from plyhall._arena.progress import Progress
    from plyhall._arena.run import Run
    from plyhall._arena.settings import read_settings
    from plyhall._errors import PlyhallError

    settings = read_settings(flags)
    run = Run(settings, Progress(settings.names), resume, resume_anyway)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: run.interrupt())
    run.play()
    if run.absentees and len(settings.names) == 2:
        raise PlyhallError(run.absentees)
    if as_json:
        print(json.dumps(summary.as_json(settings, run.seed, run.tally, run.is_finished), allow_nan=False))
    else:
        print(summary.as_text(settings, run.seed, run.tally))
    if run.absentees:
        print(f"plyhall: {run.absentees}", file=sys.stderr)
    if not run.is_finished:
        advice = "The same command with --resume goes on." if settings.out else "With --out, a run can be resumed."
        print(f"Stopped. {advice}", file=sys.stderr)
        raise typer.Exit(130)
    raise typer.Exit(int(bool(run.absentees)))
