from typing import Annotated

import typer


def command(
    protocol: Annotated[str, typer.Option(help="line, or one that a game brings, such as gtp or nboard.")] = "line",
    player: Annotated[str, typer.Option(help="A built-in player, such as random, basic or strong.")] = "strong",
    depth: Annotated[int | None, typer.Option(min=1, help="Search no deeper than this.")] = None,
    seconds: Annotated[float | None, typer.Option(min=0.001, max=1e6, help="Think no longer on a move.")] = None,
    seed: Annotated[int | None, typer.Option(help="Fix its choices among equal moves.")] = None,
) -> None:
    """Run a built-in player on standard streams, for a GUI or another match runner."""
    from plyhall._engines.builtin import Player
    from plyhall._engines.serving import serve

    serve(protocol, Player.named(player, depth, seconds, "" if seed is None else str(seed)))
