from dataclasses import replace
from typing import Annotated

import typer

from plyhall._cli.options import Insecure


def command(
    protocol: Annotated[str, typer.Option(help="line, or one that a game brings: gtp, nboard, xboard.")] = "line",
    player: Annotated[str, typer.Option(help="A built-in player, such as random, basic or strong.")] = "strong",
    depth: Annotated[int | None, typer.Option(min=1, help="Search no deeper than this.")] = None,
    nodes: Annotated[int | None, typer.Option(min=1, help="Search no more positions for a move.")] = None,
    seconds: Annotated[float | None, typer.Option(min=0.001, max=1e6, help="Think no longer on a move.")] = None,
    seed: Annotated[int | None, typer.Option(help="Fix its choices among equal moves.")] = None,
    threads: Annotated[int, typer.Option(min=1, max=256, help="Search on so many.")] = 1,
    ponder: Annotated[bool, typer.Option("--ponder", help="Think in the opponent's time too.")] = False,
    resign: Annotated[bool, typer.Option("--resign", help="Give up a hopeless game, if the engine can tell.")] = False,
    server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Stand for your opponent on this server instead.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Log in there by this name.")] = None,
    match: Annotated[int | None, typer.Option(metavar="ID", help="Which of your unfinished matches.")] = None,
    ask: Annotated[
        str | None, typer.Option(metavar="OFFER", help="If you have none, offer one such as 'GAME clock=10m to=bob'.")
    ] = None,
    insecure: Insecure = False,
) -> None:
    """Run a built-in player on standard streams, for a GUI or another match runner.

    With --server, play your games on that server in the GUI. You log in by PLYHALL_TOKEN, or by --name and
    PLYHALL_PASSWORD; with neither you are a guest.
    """
    from plyhall._engines.builtin import Player
    from plyhall._engines.serving import serve

    if server:
        _stand_in(protocol, server, name, match, ask, insecure)
    elif name or ask or match is not None:
        raise typer.BadParameter("--name, --match and --ask need --server")
    else:
        named = Player.named(player, depth, seconds, "" if seed is None else str(seed), nodes)
        serve(protocol, replace(named, threads=threads, ponders=ponder, resigns=resign))


def _stand_in(protocol: str, server: str, name: str | None, match: int | None, ask: str | None, insecure: bool) -> None:
    import os

    from plyhall import _platform
    from plyhall._client import Client
    from plyhall._engines.bridge.preferences import read_seek
    from plyhall._engines.serving import gui_for, read_lines, write_line
    from plyhall._engines.serving.stand_in import StandIn
    from plyhall._errors import PlyhallError
    from plyhall._protocol.lines import as_text

    token, password = os.environ.get("PLYHALL_TOKEN", "").strip(), os.environ.get("PLYHALL_PASSWORD")

    async def log_in(client: Client) -> None:
        if name and not password:
            raise PlyhallError("--name needs the password in PLYHALL_PASSWORD")
        await (client.login(name, password) if name and password else client.resume(token) if token else client.guest())

    gui = gui_for(protocol)
    try:
        seek = read_seek(ask) if ask else None
        if seek and (not gui.shows(game := seek.terms.game) or game.synchro or game.bidding):
            raise PlyhallError("{game} cannot be played through {protocol}", game=seek.terms.name, protocol=protocol)
        stand_in = StandIn(gui, write_line, match, seek.line if seek else None)
        _platform.run(stand_in.run(server, insecure, log_in, read_lines()))
    except PlyhallError as error:
        write_line(gui.notice(as_text(str(error))))  # a GUI hides standard error
        raise
