from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from plyhall._cli.options import Insecure


def command(
    address: Annotated[str, typer.Argument(metavar="HOST:PORT", help="A server's line port.")],
    engine: Annotated[str, Option(metavar="SPEC", help="As for `match`.")],
    token_file: Annotated[Path | None, Option(help="Holds the token.  [default: $PLYHALL_TOKEN]")] = None,
    accept: Annotated[
        list[str] | None,
        Option(metavar="GAME", help="A game, a family or a pattern with *.  [default: all it can play]"),
    ] = None,
    opponent: Annotated[list[str] | None, Option(metavar="NAME", help="Accept only these players.")] = None,
    rated: Annotated[
        bool | None, Option("--rated/--casual", help="Accept only such games.", show_default=False)
    ] = None,
    min_time: Annotated[float, Option(metavar="SECONDS", min=0, help="The least main time to accept.")] = 0,
    max_time: Annotated[
        float, Option(metavar="SECONDS", min=0, help="The most time for 40 moves, with increments, to accept.")
    ] = 10_800,
    first_move_wait: Annotated[
        float, Option(metavar="SECONDS", min=21, help="Then call off a match whose opponent has never moved.")
    ] = 30,
    takes_open: Annotated[bool, Option("--open", help="Also accept offers that are open to all.")] = False,
    seek: Annotated[
        list[str] | None,
        Option(metavar="OFFER", help="Keep offering, in turn, games such as 'GAME clock=5m rated=1'."),
    ] = None,
    concurrency: Annotated[int, Option(min=1, max=1000, help="Matches at once.")] = 1,
    games: Annotated[int | None, Option(min=1, help="Leave after so many matches.")] = None,
    tournament: Annotated[int | None, Option(metavar="ID", min=0, help="Join this tournament.")] = None,
    start_timeout: Annotated[float, Option(metavar="SECONDS", min=0.01, max=1e6, help="For the engine.")] = 15,
    out: Annotated[Path | None, Option(metavar="DIR", help="Keep the games, and the engine's log.")] = None,
    log_size: Annotated[float, Option(metavar="MB", min=0, max=1e6, help="Cap each log.")] = 10,
    insecure: Insecure = False,
) -> None:
    """Keep an engine on a server, coming back by itself after any break. Each result goes to standard output."""
    import asyncio
    import os
    from contextlib import suppress

    from plyhall import _platform
    from plyhall._decoding import decode
    from plyhall._engines.bridge.bridge import Bridge
    from plyhall._engines.bridge.keeper import Keeper
    from plyhall._engines.bridge.preferences import Preferences, read_pattern, read_seek
    from plyhall._engines.process_session import Patience
    from plyhall._engines.spec_reading import parse_spec
    from plyhall._errors import PlyhallError

    token = os.environ.get("PLYHALL_TOKEN", "").strip()
    if token_file:
        with token_file.open("rb") as file:
            token = decode(file.read(4096)).strip()
    if not token or len(token.split()) > 1 or not token.isprintable():
        raise PlyhallError("put the account's token, and nothing else, in PLYHALL_TOKEN or the file of --token-file")
    spec = parse_spec(engine)
    if spec.clock or spec.name:
        raise PlyhallError("on a server the account names the engine, and each offer sets the clock")
    patterns, seeks = tuple(map(read_pattern, accept or ())), tuple(map(read_seek, seek or ()))
    preferences = Preferences(
        patterns,
        tuple(opponent or ()),
        rated,
        min_time,
        max_time,
        takes_open,
        seeks,
        concurrency,
        games,
        tournament,
        first_move_wait,
    )
    keeper = Keeper(out, int(log_size * 1e6)) if out else None

    async def stay() -> None:
        bridge = Bridge(address, token, spec, Patience(start_timeout), preferences, keeper)
        task = asyncio.create_task(bridge.run(insecure))
        _platform.on_shutdown(task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    _platform.run(stay())
