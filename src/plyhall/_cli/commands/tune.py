from typing import Annotated

from typer import Option

from plyhall._cli import run_options as flag

_PARAM = "An option of the engine; repeatable. It stays whole unless a figure has a decimal point."


def command(
    game: flag.Game,
    engine: flag.Engines = None,
    param: Annotated[list[str] | None, Option(metavar="NAME=START,MIN,MAX", help=_PARAM)] = None,
    games: Annotated[int | None, Option(help="[default: 1000]")] = None,
    clock: flag.Clock = None,
    depth: flag.Depth = None,
    nodes: flag.Nodes = None,
    concurrency: flag.Concurrency = None,
    seed: flag.Seed = None,
    openings: flag.Openings = None,
    opening_plies: flag.OpeningPlies = None,
    random_plies: flag.RandomPlies = None,
    position: flag.Position = None,
    variants: flag.Variants = None,
    adjudicate_win: flag.Win = None,
    adjudicate_draw: flag.Draw = None,
    adjudicate_solve: flag.Solve = None,
    out: flag.Out = None,
    resume: flag.Resume = False,
    resume_anyway: flag.ResumeAnyway = False,
    margin: flag.Margin = None,
    start_timeout: flag.StartTimeout = None,
    hang_timeout: flag.HangTimeout = None,
    memory: flag.Memory = None,
    log_size: flag.LogSize = None,
    wrapper: flag.Wrapper = None,
    scheduler: flag.Scheduler = None,
    as_json: flag.Json = False,
) -> None:
    """Tune an engine's options by SPSA, in games against itself.

    It ends with the `match` command that tests the result. With --out, the same command and --resume go on with a run
    that was stopped.
    """
    flags = dict(locals()) | {"engine": engine or None, "param": param or None}

    import json

    from plyhall._arena.progress import Progress
    from plyhall._arena.settings import read_settings, with_file
    from plyhall._arena.tuning import Tuning

    given = with_file(flags)
    run = Tuning(read_settings(given, tunes=True), Progress(), resume, resume_anyway)
    flag.play(run)
    test = run.test_command(given)
    print(json.dumps(run.as_json(test)) if as_json else run.as_text(test))
    flag.leave(run)
