"""The `plyhall` command. Exit status: 0 done, 1 the input failed its check, 2 a wrong call."""

import io
import sys
from typing import Annotated

import typer

from plyhall._cli import commands
from plyhall._discovery import modules_of
from plyhall._errors import PlyhallError


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"plyhall {version('plyhall')}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A server, referee and engine-match runner for board games."""


def application() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, module in modules_of(commands).items():
        if isinstance(module.command, typer.Typer):
            app.add_typer(module.command, name=name.rstrip("_"))
        else:
            app.command(name.rstrip("_"), context_settings=getattr(module, "CONTEXT", None))(module.command)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        application()(prog_name="plyhall")
    except (PlyhallError, OSError) as error:
        print(f"plyhall: {error}", file=sys.stderr)
        sys.exit(2)
