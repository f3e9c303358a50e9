from typing import Annotated

from typer import Option

from plyhall._cli import run_options as flag


def command(
    game: flag.Game,
    engine: flag.Engines = None,
    games: Annotated[int | None, Option(help="For each two engines.  [default: 10; with --sprt, no limit]")] = None,
    clock: flag.Clock = None,
    depth: flag.Depth = None,
    nodes: flag.Nodes = None,
    gauntlet: Annotated[
        bool, Option("--gauntlet", help="The first engine meets each other; not all meet all.")
    ] = False,
    concurrency: flag.Concurrency = None,
    seed: flag.Seed = None,
    openings: flag.Openings = None,
    opening_plies: flag.OpeningPlies = None,
    random_plies: flag.RandomPlies = None,
    position: flag.Position = None,
    variants: flag.Variants = None,
    sprt: Annotated[str | None, Option(metavar="ELO0,ELO1", help="Stop once the test decides.")] = None,
    sprt_model: Annotated[str | None, Option(metavar="normalized|logistic", help="[default: normalized]")] = None,
    alpha: Annotated[float | None, Option(help="The chance of accepting H1 wrongly.  [default: 0.05]")] = None,
    beta: Annotated[float | None, Option(help="The chance of accepting H0 wrongly.  [default: 0.05]")] = None,
    adjudicate_win: flag.Win = None,
    adjudicate_draw: flag.Draw = None,
    adjudicate_solve: flag.Solve = None,
    out: flag.Out = None,
    resume: flag.Resume = False,
    resume_anyway: flag.ResumeAnyway = False,
    rejudge: Annotated[
        bool, Option("--rejudge", help="Play nothing: judge the games in --out by this --sprt.")
    ] = False,
    margin: flag.Margin = None,
    start_timeout: flag.StartTimeout = None,
    hang_timeout: flag.HangTimeout = None,
    memory: flag.Memory = None,
    log_size: flag.LogSize = None,
    wrapper: flag.Wrapper = None,
    scheduler: flag.Scheduler = None,
    as_json: flag.Json = False,
) -> None:
    """Play engines against each other, in pairs of games with the colours swapped.

    Engines are trusted programs unless --wrapper confines them. Ctrl-C stops a run; with --out, the same command
    and --resume then go on with it, also for more --games or under another --sprt.
    """
    flags = dict(locals()) | {"engine": engine or None, "gauntlet": gauntlet or None}

    import json

    from plyhall._arena import summary
    from plyhall._arena.progress import Progress
    from plyhall._arena.run import Run
    from plyhall._arena.settings import read_settings

    settings = read_settings(flags)
    run = Run(settings, Progress(), resume, resume_anyway)
    if rejudge:
        run.rejudge()
    else:
        flag.play(run)
    if as_json:
        print(json.dumps(summary.as_json(settings, run.seed, run.tally, run.is_finished), allow_nan=False))
    else:
        print(summary.as_text(settings, run.seed, run.tally))
    flag.leave(run)
