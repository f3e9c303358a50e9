"""The `--variants` option."""

from pathlib import Path

from plyhall._decoding import decode
from plyhall._errors import PlyhallError
from plyhall._games import Game, parse_game
from plyhall._games.chess.definitions import MAX_FILE_LENGTH


def named_game(name: str, variants: Path | None) -> Game:
    if variants is None:
        return parse_game(name)
    with variants.open("rb") as file:
        data = file.read(MAX_FILE_LENGTH + 1)
    try:
        if len(data) > MAX_FILE_LENGTH:
            raise PlyhallError(f"a file of variants has at most {MAX_FILE_LENGTH} bytes")
        return parse_game(name, decode(data) if data else "\n")
    except PlyhallError as error:
        raise PlyhallError(f"{variants}: {error}") from None
