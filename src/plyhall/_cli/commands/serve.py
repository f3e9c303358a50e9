from functools import partial
from pathlib import Path
from typing import Annotated

import typer


def command(
    data: Annotated[Path | None, typer.Option(help="The data folder.  [default: your user data folder]")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    http_port: Annotated[int, typer.Option(min=0, max=65535, help="For HTTP and WebSockets; 0 picks one.")] = 8000,
    line_port: Annotated[int, typer.Option(min=0, max=65535, help="For the line protocol; 0 picks one.")] = 5100,
    ggs_port: Annotated[int, typer.Option(min=0, max=65535, help="For GGS clients; 0 picks one.")] = 5000,
) -> None:
    """Run the server, with the built-in opponents logged in."""
    import logging

    from plyhall import _platform
    from plyhall._gateways.server import Settings, serve
    from plyhall._hall.store import default_folder

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    settings = Settings(data or default_folder(), host, http_port, line_port, ggs_port)
    _platform.run(serve(settings, partial(print, flush=True)))
