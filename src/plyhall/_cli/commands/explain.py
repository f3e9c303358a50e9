import textwrap
from pathlib import Path
from typing import Annotated

import typer


def command(
    game: Annotated[str | None, typer.Argument(help="A game's name.  [default: list the games]")] = None,
    variants: Annotated[Path | None, typer.Option(metavar="FILE", help="A variants.ini that defines the game.")] = None,
) -> None:
    """Print a game's canonical name, then its rules in plain words."""
    from plyhall._cli.variants import named_game
    from plyhall._rules import families

    if game is None:
        for family in families():
            print(f"{family.title}:", *(preset.game for preset in family.offered()), *family.tournament_games)
        return
    rules = named_game(game, variants)
    print(rules.name)
    for paragraph in rules.explain():
        print(textwrap.fill(paragraph, 100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False))
