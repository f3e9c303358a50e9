from pathlib import Path
from typing import Annotated

import typer

from plyhall._cli.options import GAME_HELP, Insecure


def command(
    game: Annotated[str | None, typer.Argument(help=GAME_HELP)] = None,
    opponent: Annotated[
        str, typer.Option(help="A built-in opponent; on a server also a player, or `anyone`. Several take commas.")
    ] = "builtin:basic",
    clock: Annotated[str | None, typer.Option(help="Such as 5m+3s.  [default: none; on a server, its own]")] = None,
    position: Annotated[str | None, typer.Option(help="Start from this position's text, or a FEN.")] = None,
    variants: Annotated[Path | None, typer.Option(metavar="FILE", help="A variants.ini that defines the game.")] = None,
    server: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Play on this server.")] = None,
    name: Annotated[str | None, typer.Option(help="Log in by this name.  [default: as a guest]")] = None,
    register: Annotated[bool, typer.Option("--register", help="Create that account first.")] = False,
    rated: Annotated[bool, typer.Option("--rated", help="Ask for a rated game.")] = False,
    seat: Annotated[str | None, typer.Option(help="Your seat, such as black or 1.  [default: by lot]")] = None,
    match: Annotated[int | None, typer.Option(metavar="ID", help="On a server, go on with this game.")] = None,
    save: Annotated[Path | None, typer.Option(help="Write a local game to this .ggf, .sgf, .pgn or .txt file.")] = None,
    seed: Annotated[int | None, typer.Option(help="Fix a local game's start and colours.")] = None,
    insecure: Insecure = False,
) -> None:
    """Play in the terminal, against a built-in opponent or on a server.

    On a server, leave GAME out to choose among your unfinished games or wait for offers. The password is asked
    for, or taken from PLYHALL_PASSWORD.
    """
    import os

    from plyhall import _platform
    from plyhall._cli.terminal.connecting import GameRequest, Login, play_locally, play_on_server
    from plyhall._cli.variants import named_game

    request = None
    if game:
        request = GameRequest(
            named_game(game, variants), None if opponent == "anyone" else opponent, clock, position, rated, seat
        )
    if match is not None and (game or not server):
        raise typer.BadParameter("--match needs --server, and no GAME")
    if server:
        if save or seed is not None:
            raise typer.BadParameter("--save and --seed are for local games; a server keeps its games for download")
        login = None
        if name:
            password = os.environ.get("PLYHALL_PASSWORD") or typer.prompt(
                "Password", hide_input=True, confirmation_prompt=register, err=True
            )
            login = Login(name, password, register)
        elif register:
            raise typer.BadParameter("--register needs --name")
        _platform.run(play_on_server(server, login, request, insecure, match))
    elif request is None or request.opponent is None or name or register or rated:
        raise typer.BadParameter("give a GAME to play here, or --server for accounts, ratings and other people")
    else:
        _platform.run(play_locally(request, save, seed))
