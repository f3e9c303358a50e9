from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from plyhall._cli.options import Data, Db


def _option(name: str, help: str, **more: Any) -> Any:
    return typer.Option(f"--{name}", envvar="PLYHALL_" + name.upper().replace("-", "_"), help=help, **more)


_port = partial(_option, min=0, max=65535)


def command(
    data: Data = None,
    db: Db = None,
    host: Annotated[str, _option("host", "The address to listen on.")] = "127.0.0.1",
    http_port: Annotated[
        int | None, _port("http-port", "For the pages and WebSockets; 0 picks one.  [default: 8000]")
    ] = None,
    line_port: Annotated[int | None, _port("line-port", "For the line protocol.  [default: 5100]")] = None,
    ggs_port: Annotated[int | None, _port("ggs-port", "For GGS clients.  [default: 5000]")] = None,
    standby: Annotated[bool, _option("standby", "Wait while another server has the store, then take over.")] = False,
    tls_cert: Annotated[
        Path | None, _option("tls-cert", "A PEM certificate chain: the web and line ports use TLS.")
    ] = None,
    tls_key: Annotated[Path | None, _option("tls-key", "Its private key, if that is another file.")] = None,
    insecure_ggs: Annotated[
        bool, _option("insecure-ggs", "With TLS on, still open the GGS port to other machines.")
    ] = False,
    proxies: Annotated[str, _option("proxies", "Reverse proxies whose X-Forwarded headers count.")] = "127.0.0.1,::1",
    limit: Annotated[list[str] | None, _option("limit", "Change a limit; may be repeated.", metavar="NAME=N")] = None,
    bot: Annotated[
        list[str] | None, typer.Option(metavar="SPEC", help="Seat this engine as an opponent; may be repeated.")
    ] = None,
    smtp: Annotated[
        str | None, _option("smtp", "Send players' mail through smtp[s]://[USER:PASSWORD@]HOST[:PORT].", metavar="URL")
    ] = None,
    mail_from: Annotated[str, _option("mail-from", "The address that mail comes from.", metavar="ADDRESS")] = "",
    site_url: Annotated[str, _option("site-url", "The pages' public address, for links in mail.", metavar="URL")] = "",
    no_rate_limits: Annotated[bool, _option("no-rate-limits", "Lift the limits on each address and player.")] = False,
) -> None:
    """Run the server, with the built-in opponents logged in.

    Each flag but --bot can also be set in the environment: --http-port is PLYHALL_HTTP_PORT.
    """
    import logging

    from plyhall import _platform
    from plyhall._addresses import is_loopback
    from plyhall._engines.seated import read_bots
    from plyhall._hall.limits import Limits
    from plyhall._hall.smtp import Smtp
    from plyhall._hall.store import default_folder
    from plyhall._server.serving import Settings, load_tls, serve

    if tls_key and not tls_cert:
        raise typer.BadParameter("--tls-key needs --tls-cert")
    if (mail_from or site_url) and not smtp:
        raise typer.BadParameter("--mail-from and --site-url need --smtp")
    mail = Smtp(smtp, mail_from, site_url) if smtp else None
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    limits = Limits(limit or (), rationed=not no_rate_limits)
    tls = load_tls(tls_cert, tls_key) if tls_cert else None
    # GGS clients have no TLS, so their passwords would cross the network in the clear.
    ggs_host = "127.0.0.1" if tls and not (insecure_ggs or is_loopback(host)) else host
    settings = Settings(
        data or default_folder(),
        db,
        host,
        ggs_host,
        http_port,
        line_port,
        ggs_port,
        limits,
        tls,
        proxies,
        standby,
        mail,
    )
    _platform.run(serve(settings, partial(print, flush=True), read_bots(bot or [])))
