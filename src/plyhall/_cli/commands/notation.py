import sys
from typing import Annotated

import typer

# A space can start with a minus sign, as in -B-3.
CONTEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def command(text: Annotated[str, typer.Argument(help="Moves in the notation, or - for standard input.")]) -> None:
    """Print moves in the notation's canonical form."""
    from plyhall._decoding import decode
    from plyhall._errors import PlyhallError
    from plyhall._notation import format_rounds, parse_rounds

    try:
        print(format_rounds(parse_rounds(decode(sys.stdin.buffer.read()) if text == "-" else text)))
    except PlyhallError as error:
        print(f"plyhall: {error}", file=sys.stderr)
        raise typer.Exit(1) from None
