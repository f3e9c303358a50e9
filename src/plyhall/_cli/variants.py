"""The `--variants` option."""

from pathlib import Path

from plyhall._decoding import decode
from plyhall._errors import PlyhallError
from plyhall._rules import Game, parse_game

MAX_FILE_LENGTH = 1_000_000


def named_game(name: str, variants: Path | None) -> Game:
    if variants is None:
        return parse_game(name)
    with variants.open("rb") as file:
        data = file.read(MAX_FILE_LENGTH + 1)
    try:
        if len(data) > MAX_FILE_LENGTH:
            raise PlyhallError("a file of variants has at most {limit} bytes", limit=MAX_FILE_LENGTH)
        return parse_game(name, decode(data) if data else "\n")
    except PlyhallError as error:
        raise PlyhallError("{variants}: {error}", variants=variants, error=error) from None
