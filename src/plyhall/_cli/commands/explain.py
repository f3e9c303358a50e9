import textwrap
from pathlib import Path
from typing import Annotated

import typer


def command(
    game: Annotated[str, typer.Argument(help="Such as s8r18, chess:shogi or kropki:39x32:russian:cross.")],
    variants: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A variants.ini that defines the chess variant named.")
    ] = None,
) -> None:
    """Print a game's canonical name, then its rules in plain words."""
    from plyhall._cli.variants import named_game

    rules = named_game(game, variants)
    print(rules.name)
    for paragraph in rules.explain():
        print(textwrap.fill(paragraph, 100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False))
