import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from plyhall._cli.options import GAME_HELP


def command(
    game: Annotated[str, typer.Argument(help=GAME_HELP)],
    out: Annotated[Path, Option(metavar="DIR", help="Keeps the games and the weights.")],
    rounds: Annotated[int, Option(min=0, help="Of playing and learning, with those that --out already has.")] = 20,
    games: Annotated[int | None, Option(min=1, max=10**6, help="In each round.  [default: by the game]")] = None,
    depth: Annotated[int | None, Option(min=1, max=30, help="Of self-play's search.  [default: by the game]")] = None,
    seed: Annotated[int | None, Option(help="[default: 1]")] = None,
    start: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Begin with these weights.  [default: the engine's own]")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Begin with nothing learnt.")] = False,
    threads: Annotated[int, Option(min=1, max=1024, help="Play on so many cores of this machine.")] = 1,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
) -> None:
    """Improve a built-in engine by self-play.

    Ctrl-C stops it, and the same command goes on. To play with the new weights, set PLYHALL_WEIGHTS to DIR.
    """
    from plyhall._engines.part import engines_of, titles_where
    from plyhall._engines.search import Lesson
    from plyhall._engines.training import Training
    from plyhall._engines.workers import Workers
    from plyhall._errors import PlyhallError
    from plyhall._rules import parse_game

    if start and fresh:
        raise typer.BadParameter("give --from or --fresh, not both")
    parsed = parse_game(game)
    if not (kind := engines_of(parsed).search.trainer):
        titles = titles_where(lambda each: each.search.trainer)
        raise PlyhallError("only the engines of {titles} can be trained", titles=titles)
    trainer = kind(parsed)
    training, lesson = Training(trainer, out), Lesson(games or trainer.usual.games, depth or trainer.usual.depth)
    with Workers(scheduler, threads) as workers:
        workers.callback(training.lock().release)
        if not training.has_begun:
            training.begin(1 if seed is None else seed, None if fresh else start or trainer.installed())
        else:
            training.resume()
            if seed not in (None, training.seed):
                raise PlyhallError("the training in {out} has the seed {seed}", out=out, seed=training.seed)
            print(f"going on after round {len(training.rounds)}", file=sys.stderr)
        try:
            for done in training.run(rounds, lesson, workers):
                print(f"round {len(training.rounds)}: {done.games} games, {done.note}", file=sys.stderr)
        except KeyboardInterrupt:
            print("Stopped. The same command goes on.", file=sys.stderr)
            raise typer.Exit(130) from None
    print(training.weights_file)
