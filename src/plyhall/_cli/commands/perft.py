import sys
from typing import Annotated

import typer


def command(
    game: Annotated[str, typer.Argument(help="Such as 8, 10 or chess.")],
    depth: Annotated[int, typer.Argument(min=0, max=1000, help="The number of moves; a pass is one.")],
    threads: Annotated[int, typer.Option(min=1, max=256, help="For Othello.")] = 1,
    position: Annotated[str | None, typer.Option(metavar="TEXT", help="Count from this position.")] = None,
    seed: Annotated[int, typer.Option(help="Draws a random start.")] = 0,
) -> None:
    """Count the lines of play of one length, to test move generation."""
    from random import Random

    from plyhall._games import parse_game
    from plyhall._games.othello import Othello, kernel
    from plyhall._games.playouts import perft
    from plyhall._native import KernelMissing

    rules = parse_game(game)
    start = rules.start(Random(seed)) if position is None else rules.position(position)
    if isinstance(rules, Othello):
        try:
            kernel.require()
        except KernelMissing as error:
            print(f"plyhall: counting slowly, since {error}", file=sys.stderr)
    print(perft(start, depth, threads))
