import sys
from typing import Annotated

import typer

from plyhall._cli.options import GAME_HELP


def command(
    game: Annotated[str, typer.Argument(help=GAME_HELP)],
    depth: Annotated[int, typer.Argument(min=0, max=1000, help="The number of moves; a pass is one.")],
    threads: Annotated[int, typer.Option(min=1, max=256, help="For a game whose kernel has them.")] = 1,
    position: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Count from this position, diagram or list of moves.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Draws a random start.")] = 0,
) -> None:
    """Count the lines of play of one length, to test move generation."""
    from random import Random

    from plyhall._records.pasted import read_position
    from plyhall._rules import parse_game
    from plyhall._rules.playouts import perft

    rules = parse_game(game)
    start = rules.start(Random(seed)) if position is None else read_position(position, rules)
    print(perft(start, depth, threads, lambda why: print(f"plyhall: counting slowly, since {why}", file=sys.stderr)))
