import textwrap
from typing import Annotated

import typer


def command(game: Annotated[str, typer.Argument(help="Such as s8r18 or kropki:39x32:russian:cross.")]) -> None:
    """Print a game's canonical name, then its rules in plain words."""
    from plyhall._games import parse_game

    rules = parse_game(game)
    print(rules.name)
    for paragraph in rules.explain():
        print(textwrap.fill(paragraph, 100, subsequent_indent="  "))
